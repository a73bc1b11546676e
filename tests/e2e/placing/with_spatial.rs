use super::*;

const SPATIAL: &str = "[spatial]\nenabled = true\ncategory_order = []\ndefault_layout = 'column'\nrefresh_interval_ms = 100\n";
const ROOM: &str =
    "[[windows.rooms]]\nname = 'R'\nwindows = [{ app = 'app-c' }, { app = 'app-a' }]\n";

/// What the panels and the gaps leave.
const WHOLE: Rect = rect(56, 42, 1216, 750);
const HALVES: [Rect; 2] = [rect(56, 42, 604, 750), rect(668, 42, 604, 750)];

on_three_desktops!(
    a_command_floats_a_tile_which_parks_with_its_row_and_is_tiled_again,
    |session| {
        let layout = "[[windows.layouts]]\nname = 'L'\napps = [{ app = 'app-a', width = 0.5, height = 0.4, position = 'bottom-right' }]";
        let deskhand = started(session, &format!("{SPATIAL}{layout}"));
        let _windows = ["a", "b"].map(|it| gtk_window(session, it, ""));
        lies_at(session, "b", HALVES[1]);
        command(&deskhand, "window.top-left-quarter");
        let quarter = rect(56, 42, 604, 371);
        lies_at(session, "b", quarter);
        lies_at(session, "a", WHOLE);
        command(&deskhand, "window.next-space");
        sees(session, "");
        command(&deskhand, "window.previous-space");
        sees(session, "a b*");
        lies_at(session, "b", quarter);
        command(&deskhand, "window.restore");
        lies_at(session, "b", HALVES[1]);
        lies_at(session, "a", HALVES[0]);

        command(&deskhand, "window.next-space");
        command(&deskhand, "window-layout.l");
        sees(session, "a*");
        lies_at(session, "a", rect(664, 492, 608, 300));
        command(&deskhand, "window.center");
        command(&deskhand, "spatial.toggle");
        sees(session, "a* b");
        assert_eq!(command(&deskhand, "window.restore")["outcome"], "noop");
    }
);

on_three_desktops!(a_tile_crosses_displays_as_a_tile, 2, |session| {
    let deskhand = started(session, SPATIAL);
    command(&deskhand, "display.left");
    let _windows = ["a", "b"].map(|it| gtk_window(session, it, ""));
    lies_at(session, "b", HALVES[1]);
    command(&deskhand, "window.next-display");
    lies_at(session, "b", Rect { x: 1280 + WHOLE.x, ..WHOLE });
    command(&deskhand, "window.right-half");
    command(&deskhand, "window.next-display");
    lies_at(session, "b", HALVES[1]);
    lies_at(session, "a", WHOLE);
    sees(session, "a b*");
});

on_three_desktops!(a_room_is_a_workspace_and_switching_the_mode_on_leaves_one_first, |session| {
    let deskhand = started(session, &format!("{}{ROOM}", SPATIAL.replace("true", "false")));
    let _windows = ["a", "b", "c"].map(|it| gtk_window(session, it, ""));
    command(&deskhand, "room.r");
    sees(session, "a c*");
    command(&deskhand, "spatial.toggle");
    sees(session, "a b c*");
    assert_eq!(command(&deskhand, "room.leave")["outcome"], "noop");

    let (main, side) = (rect(56, 42, 725, 750), rect(789, 42, 483, 750));
    command(&deskhand, "room.r");
    sees(session, "a c*");
    lies_at(session, "c", main);
    lies_at(session, "a", side);
    let _stranger = gtk_window(session, "d", "");
    command(&deskhand, "room.r");
    sees(session, "a c*");
    command(&deskhand, "room.leave");
    sees(session, "b* d");

    deskhand.restart();
    command(&deskhand, "workspace.2");
    sees(session, "a c*");
    lies_at(session, "a", side);
    assert_eq!(command(&deskhand, "spatial.state")["screens"][0]["workspaces"][1]["name"], "R");
});
