//! The mouse.

use deskhand_harness::{Button, Desktop, Session, on_both_desktops, wait_until};

use crate::*;

/// The middle of a row under one header.
fn row_at(panel: Rect, index: i32) -> (i32, i32) {
    (panel.x + 300, panel.y + 108 + 36 * index)
}

fn opened<'a>(session: &'a Session, query: &str) -> (Deskhand<'a>, Rect) {
    let deskhand = started(session, "theme = \"light\"\n[launcher]\nfallbacks = []");
    search(session, &deskhand, query);
    (deskhand, light_panel(session))
}

on_both_desktops!(a_click_opens_the_row_and_a_right_click_its_menu, |session| {
    let [_first, second] = ["Zed A", "Zed B"].map(|name| session.install_app(&name[4..], name));
    let (deskhand, panel) = opened(session, "zed");
    session.click(Button::Right, row_at(panel, 1));
    deskhand
        .wait_for_state(|state| state.menu.is_some() && state.selected.as_deref() == Some("app.B"));
    session.press("Esc");
    deskhand.wait_for_state(|state| state.menu.is_none());
    session.click(Button::Left, row_at(panel, 1));
    second.wait_for_launch();
});

on_both_desktops!(the_wheel_scrolls_and_a_click_outside_hides, |session| {
    let apps: Vec<_> =
        (10..40).map(|n| session.install_app(&format!("a{n}"), &format!("Zed {n}"))).collect();
    let (deskhand, panel) = opened(session, "zed");
    session.click(Button::Left, (20, 700));
    deskhand.wait_for_state(|state| !state.visible);

    search(session, &deskhand, "zed");
    light_panel(session);
    session.move_pointer(row_at(panel, 2));
    let before = session.screenshot();
    session.scroll(30);
    wait_until("the list to move", || {
        session.screenshot().changed_since(&before).is_some_and(|it| it.height > 200)
    });
    deskhand.state();
    session.click(Button::Left, (panel.x + 300, panel.y + 400));
    apps[29].wait_for_launch();
});

/// `open` shows a dark palette over the editor that has the focus.
pub fn drag_into_editor(session: &Session, row: (i32, i32), open: impl Fn()) {
    if session.desktop() != Desktop::Sway {
        session.run("wmctrl", &["-r", ":ACTIVE:", "-b", "add,maximized_vert,maximized_horz"]);
    }
    let text_area = (60, 500);
    let brightness = |(x, y)| session.screenshot().pixel(x, y)[0];
    wait_until("the editor to be drawn", || brightness(text_area) > 200);
    open();
    wait_until("the palette", || brightness(row) < 100);

    session.move_pointer(row);
    session.button_down(Button::Left);
    // Each side answers in its own time, so the pointer keeps moving until the editor takes it up.
    let (before, mut step) = (session.screenshot(), 0);
    wait_until("the editor to offer a drop", || {
        step += 1;
        session.move_pointer(if step < 3 {
            (row.0 - 20 * step, row.1)
        } else {
            (60 + step % 9, 500)
        });
        session.screenshot().changed_since(&before).is_some_and(|it| it.width > 1000)
    });
    session.button_up(Button::Left);
}

on_both_desktops!(a_row_drags_its_desktop_entry_into_another_app, |session| {
    session.install_app("notes", "Notes");
    let deskhand = started(session, "theme = \"dark\"");
    let _editor = session.spawn("editor", session.command("mousepad").arg("--disable-server"));
    wait_for("the editor", || session.focused_window());
    drag_into_editor(session, (600, 252), || drop(search(session, &deskhand, "notes")));
    wait_until("the file to open", || session.windows()[0].title.contains("notes.desktop"));
    deskhand.wait_for_state(|state| !state.visible);
});
