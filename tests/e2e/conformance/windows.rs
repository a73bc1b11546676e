//! Listing, focusing, placing and parking windows.

use deskhand_harness::{Button, KeyRecorder};

use super::*;
use crate::editor::Editor;

const SPATIAL: &str = "[spatial]\nenabled = true\ncategory_order = []\ndefault_layout = 'column'";

fn open<'a, const N: usize>(
    session: &'a Session,
    deskhand: &Deskhand,
    titles: [&str; N],
) -> [KeyRecorder<'a>; N] {
    titles.map(|title| {
        let window = session.open_recorder(&format!("app-{title}"), title);
        wait_until("it to be listed", || {
            command(deskhand, "window.list").to_string().contains(&format!("app-{title}"))
        });
        window
    })
}

fn frames(session: &Session) -> Vec<(u64, Rect, bool)> {
    let mut all =
        Vec::from_iter(session.windows().into_iter().map(|it| (it.id, it.frame, it.visible)));
    all.sort_by_key(|it| it.0);
    all
}

on_every_desktop!(the_switcher_lists_by_last_use_and_key_tables_know_the_focus, |session| {
    let deskhand = started(
        session,
        "[[keys.table]]\napp = 'app-Далёкое'\ntitle = 'Renamed'\nbind = { F9 = 'F10' }",
    );
    let [first, _middle, last] = open(session, &deskhand, ["Далёкое", "b", "c"]);
    open_screen(&deskhand, "window.switch");
    deskhand.wait_for_state(|state| state.titles() == ["c", "b", "Далёкое"]);
    drop(last);
    deskhand.wait_for_state(|state| state.titles() == ["b", "Далёкое"]);
    session.press("Ctrl-End");
    session.press("Enter");
    wait_until("the switch", || first.is_focused());
    session.press("Z");
    wait_until("its key", || first.events().ends_with("+Z -Z"));
    let is_active = || {
        command(&deskhand, "keys.list").as_array().and_then(|it| it.last()).expect("a table")["active"]
            == true
    };
    assert!(!is_active());
    first.set_title("Renamed");
    wait_until("its table", is_active);
});

on_every_desktop!(a_window_goes_to_a_half_to_the_next_display_and_back, 2, |session| {
    let deskhand = started(session, "[commands.'window.right-half']\nkey = 'Ctrl-Alt-R'");
    session.move_pointer((600, 400));
    let (_window, area) = (open(session, &deskhand, ["a"]), work_area(session));
    let frame = || titled(session, "a").frame;
    let before = frame();
    assert!(before.x < 1280);
    session.press("Ctrl-Alt-R");
    wait_for_eq(frame, Rect { x: 640, width: 640, ..area });
    command(&deskhand, "window.next-display");
    wait_for_eq(frame, Rect { x: 1920, y: 0, width: 640, height: 800 });
    command(&deskhand, "window.previous-display");
    command(&deskhand, "window.maximize");
    wait_for_eq(frame, area);
    command(&deskhand, "window.left-half");
    wait_for_eq(frame, Rect { width: 640, ..area });
});

on_every_desktop!(a_room_parks_the_rest_and_every_way_out_brings_it_back, |session| {
    let deskhand =
        started(session, "[[windows.rooms]]\nname = 'One'\nwindows = [{ app = 'app-a' }]");
    let _windows = open(session, &deskhand, ["a", "b", "c"]);
    wait_until("the windows to settle", || session.windows().iter().all(|it| it.frame.width < 500));
    let before = frames(session);
    let ways_out: [&dyn Fn(); 3] =
        [&|| drop(command(&deskhand, "room.leave")), &|| deskhand.quit(), &|| deskhand.kill()];
    for (nth, leave) in ways_out.iter().enumerate() {
        println!("way {nth}");
        if deskhand.status().is_none() {
            deskhand.start();
        }
        command(&deskhand, "room.one");
        sees(session, "a*");
        fills(session, "a", work_area(session));
        leave();
        wait_for_eq(|| frames(session), before.clone());
    }
});

on_every_desktop!(spatial_mode_tiles_beside_its_panels_and_a_crash_loses_nothing, |session| {
    let deskhand = started(session, SPATIAL);
    let ([a, ..], area) = (&open(session, &deskhand, ["a", "b", "c"]), work_area(session));
    let whole = Rect { x: 56, y: area.y + 42, width: 1216, height: area.height - 50 };
    sees(session, "a b c*");
    command(&deskhand, "tab.move-down");
    sees(session, "c*");
    fills(session, "c", whole);
    // The first row's tile in the rail, and then its first tab.
    wait_until("the tab bar", || session.screenshot().pixel(900, area.y + 10)[0] > 20);
    session.click(Button::Left, (24, area.y + 60));
    sees(session, "a b*");
    fills(session, "a", Rect { width: 604, ..whole });
    fills(session, "b", Rect { x: 668, width: 604, ..whole });
    session.click(Button::Left, (96, area.y + 17));
    sees(session, "a* b");
    session.press("Z");
    wait_until("its key", || a.events().ends_with("+Z -Z"));

    // A parked window that is asked for brings its row along.
    open_screen(&deskhand, "window.switch");
    session.type_text("app-c\n");
    sees(session, "c*");
    deskhand.kill();
    wait_for_eq(|| session.windows().iter().filter(|it| it.visible).count(), 3);
});

on_every_desktop!(
    spatial_keys_are_ours_while_it_is_on_even_those_that_the_desktop_uses,
    |session| {
        let deskhand = started(session, "[spatial]\nenabled = true\ncategory_order = []");
        let windows = open(session, &deskhand, ["a", "b"]);
        sees(session, "b*");
        for (key, in_view) in
            [("Super-A", "a*"), ("Super-D", "b*"), ("Super-S", ""), ("Super-W", "b*")]
        {
            session.press(key);
            sees(session, in_view);
        }
        let pressed = windows.map(|it| it.events()).join(" ");
        assert!(!pressed.split(' ').any(|it| ["+A", "+D", "+S", "+W"].contains(&it)), "{pressed}");
        assert!(!deskhand.run(&["doctor"]).success().contains("another program keeps it"));
    }
);

on_every_desktop!(new_windows_take_their_tiles_and_a_dialog_floats, |session| {
    let (deskhand, area) = (started(session, SPATIAL), work_area(session));
    let whole = Rect { x: 56, y: area.y + 42, width: 1216, height: area.height - 50 };
    let _terminal = session.open_window("shell", "a");
    fills(session, "a", whole);
    let _editor = Editor::open(session, "");
    let (title, tile) = (titled(session, "Mousepad").title, Rect { x: 668, width: 604, ..whole });
    fills(session, &title, tile);
    session.press("Ctrl-O");
    sees(session, &format!("Open File* a {title}"));
    wait_until("the dialog to float", || titled(session, "Open File").frame.width > tile.width);
    // A window that comes after the key would rightly bring its row back.
    wait_until("it to be known", || {
        command(&deskhand, "spatial.state").to_string().contains("Open File")
    });
    session.press("Super-S");
    sees(session, "");
    session.press("Super-W");
    sees(session, &format!("Open File* a {title}"));
    fills(session, &title, tile);
    keep_picture(session, "spatial");
});

on_every_desktop!(a_hidden_rail_comes_out_at_the_edge, |session| {
    let (_deskhand, area) = (
        started(
            session,
            &format!(
                "{SPATIAL}
rail_autohide = true"
            ),
        ),
        work_area(session),
    );
    let _window = session.open_recorder("a", "a");
    fills(session, "a", Rect { x: 8, y: area.y + 42, width: 1264, height: area.height - 50 });
    let shows_rail = || (20..50).contains(&session.screenshot().pixel(40, 500)[0]);
    wait_until("the tab bar", || session.screenshot().pixel(900, area.y + 10)[0] > 20);
    wait_until("the window alone", || !shows_rail());
    wait_until("the rail", || {
        [(0, 401), (0, 400)].into_iter().for_each(|at| session.move_pointer(at));
        shows_rail()
    });
    session.move_pointer((600, 400));
    wait_until("it to go", || !shows_rail());
});
