use super::*;

fn on(monitor: i32, tile: Rect) -> Rect {
    Rect { x: tile.x + 1280 * monitor, ..tile }
}

on_three_desktops!(windows_and_rows_cross_displays_and_the_keyboard_follows, 3, |session| {
    let deskhand = arranging(session, "");
    command(&deskhand, "display.left");
    command(&deskhand, "display.left");
    let [a, b] = open(session, &deskhand, ["a", "b"]);
    session.press("Super-Shift-Right");
    fills(session, "b", on(1, WHOLE));
    sees(session, "a b*");
    if session.desktop() != Desktop::Sway {
        wait_for_eq(|| session.pointer_position(), on(1, WHOLE).center());
    }
    session.press("Super-bracketright");
    sees(session, "a b");
    session.type_text("lost");
    session.press("Super-bracketright");
    sees(session, "a* b");
    session.press("Super-Alt-Shift-Right");
    fills(session, "a", on(1, WHOLE));
    sees(session, "a*");
    session.type_text("here");
    wait_for_eq(|| [a.text(), b.text()], ["here", ""]);
    assert_eq!(picture(&deskhand), "[] | (b) [a*] () | []");
});

on_three_desktops!(an_unplugged_displays_rows_wait_on_the_first_and_go_back, 3, |session| {
    let deskhand = arranging(session, "default_layout = 'column'");
    command(&deskhand, "display.left");
    command(&deskhand, "display.left");
    let _first = open(session, &deskhand, ["a"]);
    command(&deskhand, "display.right");
    let _second = open(session, &deskhand, ["b"]);
    command(&deskhand, "display.right");
    let _third = open(session, &deskhand, ["c", "d", "e"]);
    command(&deskhand, "tab.move-down");
    command(&deskhand, "workspace.up");
    fills(session, "d", on(2, RIGHT));

    session.plug(2, false);
    wait_for_eq(|| picture(&deskhand), "[a*] (c d) (e) () | [b] ()");
    sees(session, "a* b");
    fills(session, "a", WHOLE);
    fills(session, "b", on(1, WHOLE));
    command(&deskhand, "workspace.2");
    fills(session, "d", RIGHT);
    command(&deskhand, "workspace.1");

    session.plug(2, true);
    if session.desktop() == Desktop::Sway {
        wait_for_eq(|| picture(&deskhand).replace('*', ""), "[a] (c d) (e) () | [b] () | []");
    } else {
        wait_for_eq(|| picture(&deskhand), "[a*] () | [b] () | [c d] (e) ()");
        fills(session, "d", on(2, RIGHT));
        session.plug(2, false);
        sees(session, "a* b");
    }
    deskhand.quit();
    let is_in_reach =
        |it: &deskhand_harness::WindowInfo| it.visible && (0..2560).contains(&it.frame.center().0);
    wait_for_eq(|| session.windows().iter().filter(|it| is_in_reach(it)).count(), 5);
});
