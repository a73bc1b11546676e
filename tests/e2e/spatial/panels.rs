use deskhand_harness::{Button, wait_for};

use super::*;

/// The middle of a tab that is as narrow as tabs get, and of a row's tile in the rail.
fn tab(nth: i32) -> (i32, i32) {
    (96 + 90 * nth, 17)
}

fn rail(nth: i32) -> (i32, i32) {
    (24, 60 + 56 * nth)
}

/// What a terminal shows at a point, once it has painted.
fn terminal_at(session: &Session, (x, y): (i32, i32)) -> [u8; 3] {
    wait_for("the terminal", || Some(session.screenshot().pixel(x, y)).filter(|it| *it != [0; 3]))
}

/// Waits until something has come into view in an area, which was as in `before`.
#[track_caller]
fn appears(session: &Session, (x, y): (i32, i32), before: [u8; 3]) {
    wait_until("a panel", || session.screenshot().pixel(x, y) != before);
}

/// The panels are drawn once the command's answer is on its way.
fn drawn(session: &Session, deskhand: &Deskhand, expected: &str) {
    wait_for_eq(|| picture(deskhand), expected);
    wait_until("the tab bar", || session.screenshot().pixel(900, 10)[0] > 20);
}

on_three_desktops!(tabs_and_the_rail_answer_clicks_drags_and_the_wheel, |session| {
    let deskhand = arranging(session, "");
    let [a, ..] = &open(session, &deskhand, ["a", "b", "c", "d"]);
    drawn(session, &deskhand, "[a b c d*] ()");
    session.click(Button::Left, tab(0));
    sees(session, "a*");
    session.type_text("typed");
    wait_for_eq(|| a.text(), "typed");
    session.drag(tab(0), (tab(2).0 + 30, 17));
    drawn(session, &deskhand, "[b c a* d] ()");
    session.drag(tab(0), rail(1));
    drawn(session, &deskhand, "[c a* d] (b) ()");
    session.click(Button::Middle, tab(2));
    drawn(session, &deskhand, "[c a*] (b) ()");
    session.drag(rail(1), rail(0));
    drawn(session, &deskhand, "(b) [c a*] ()");
    session.click(Button::Left, rail(0));
    sees(session, "b*");
    session.scroll(1);
    sees(session, "a*");
    session.click(Button::Left, (24, 17));
    deskhand.wait_for_state(|state| state.screen == "spatial.overview");
});

on_three_desktops!(a_menu_takes_keys_and_gives_the_keyboard_back, |session| {
    let deskhand = arranging(session, "");
    let [_a, b] = open(session, &deskhand, ["a", "b"]);
    drawn(session, &deskhand, "[a b*] ()");
    fills(session, "b", WHOLE);
    let (inside, behind) = ((200, 120), terminal_at(session, (200, 120)));
    session.click(Button::Right, tab(0));
    appears(session, inside, behind);
    ["Up", "Enter"].into_iter().for_each(|key| session.press(key));
    drawn(session, &deskhand, "[b*] (a) ()");
    sees(session, "b*");
    session.type_text("back");
    wait_for_eq(|| b.text(), "back");
});

on_three_desktops!(a_gap_can_be_dragged_and_zen_frees_the_panels_room, |session| {
    let wallpaper = session.screenshot().pixel(2, 400);
    let deskhand = arranging(session, "default_layout = 'column'");
    let _windows = open(session, &deskhand, ["a", "b"]);
    fills(session, "b", RIGHT);
    session.drag((664, 400), (370, 400));
    fills(session, "a", Rect { width: 298, ..LEFT });
    session.press("Super-Ctrl-equal");
    session.press("Super-Escape");
    fills(session, "a", Rect { x: 8, y: 8, width: 628, height: 784 });
    wait_for_eq(|| session.screenshot().pixel(2, 400), wallpaper);
});

on_three_desktops!(the_map_follows_commands_and_a_click_goes_there, |session| {
    let deskhand = arranging(session, "");
    let _windows = open(session, &deskhand, ["a", "b"]);
    command(&deskhand, "tab.move-down");
    fills(session, "b", WHOLE);
    let behind = terminal_at(session, (290, 400));
    session.press("Super-Z");
    appears(session, (290, 400), behind);
    session.press("Super-W");
    sees(session, "a*");
    session.click(Button::Left, (664, 640));
    sees(session, "b*");
    wait_for_eq(|| session.screenshot().pixel(290, 400), behind);
});

on_three_desktops!(a_drawn_layout_is_saved_in_the_config_and_used, |session| {
    let deskhand = arranging(session, "# mine");
    let _windows = open(session, &deskhand, ["a", "b"]);
    fills(session, "b", WHOLE);
    let behind = terminal_at(session, (330, 400));
    deskhand.run(&["run", "layout.edit", "name=Top Heavy"]).success();
    appears(session, (330, 400), behind);
    session.press("H");
    (0..12).for_each(|_| session.press("Ctrl-Down"));
    session.press("Enter");
    fills(session, "b", Rect { y: 611, height: 181, ..WHOLE });
    sees(session, "a b*");
    let config = std::fs::read_to_string(deskhand.dir("XDG_CONFIG_HOME").join("config.toml"))
        .expect("a config");
    assert!(
        config.contains("# mine") && config.contains("[[spatial.layout]]\nid = \"top-heavy\""),
        "{config}"
    );
});

#[test]
fn holding_the_prefix_shows_the_keys_until_it_is_let_go() {
    let session = Session::x11();
    let deskhand = arranging(&session, "");
    let _windows = open(&session, &deskhand, ["a"]);
    fills(&session, "a", WHOLE);
    let behind = terminal_at(&session, (200, 400));
    session.key_down("Super_L");
    appears(&session, (200, 400), behind);
    session.key_up("Super_L");
    wait_for_eq(|| session.screenshot().pixel(200, 400), behind);
}
