//! Where the palette opens, and what it looks like there.

use deskhand_harness::{Desktop, Session, on_both_desktops, wait_until};

use crate::*;

const RED_SQUARE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">
    <rect width="8" height="8" fill="red"/></svg>"#;

fn count(session: &Session, colour: [u8; 3]) -> usize {
    session.screenshot().pixels.iter().filter(|pixel| **pixel == colour).count()
}

on_both_desktops!(it_is_centred_and_follows_the_scale, |session| {
    let deskhand = started(session, "theme = \"light\"");
    for (scale, place) in [(1.0, (265, 144, 750, 475)), (1.25, (171, 144, 938, 594))] {
        session.set_scale(scale);
        search(session, &deskhand, "a");
        assert_near(light_panel(session), place);
        session.press(HOTKEY);
        wait_until("the palette to go", || session.screenshot().pixel(640, 400)[0] < 150);
    }
});

on_both_desktops!(the_compact_bar_grows_downwards_only, |session| {
    let deskhand =
        started(session, "theme = \"light\"\ncompact = true\ninterface_size = \"small\"");
    search(session, &deskhand, "");
    assert_near(light_panel(session), (302, 144, 675, 50));
    session.press("Down");
    wait_until("the list", || light_panel(session).height > 400);
    assert_near(light_panel(session), (302, 144, 675, 428));
});

#[test]
fn it_shrinks_to_a_small_screen() {
    for desktop in [Desktop::Openbox, Desktop::Sway] {
        let session = Session::builder(desktop).size(640, 400).start();
        let deskhand = started(&session, "theme = \"light\"");
        search(&session, &deskhand, "a");
        assert_near(light_panel(&session), (0, 0, 640, 400));
    }
}

#[test]
fn on_x11_it_opens_on_the_pointers_monitor() {
    let session = Session::builder(Desktop::Openbox).size(2000, 800).start();
    session.run("xrandr", &["--setmonitor", "left", "1000/1x800/1+0+0", "screen"]);
    session.run("xrandr", &["--setmonitor", "right", "1000/1x800/1+1000+0", "none"]);
    let deskhand = started(&session, "theme = \"light\"");
    session.move_pointer((1900, 700));
    search(&session, &deskhand, "a");
    assert_near(light_panel(&session), (1125, 144, 750, 475));
}

#[test]
fn on_sway_it_opens_on_a_monitor_that_was_plugged_in_later() {
    let session = Session::sway();
    let deskhand = started(&session, "theme = \"light\"");
    session.run("swaymsg", &["output HEADLESS-1 position 0 0; create_output"]);
    session.run("swaymsg", &["output HEADLESS-2 mode 2000x1600 scale 2 position 1280 0"]);
    session.move_pointer((2000, 700));
    search(&session, &deskhand, "a");
    wait_until("the panel", || light_panel(&session).x > 1280);
    assert_near(light_panel(&session), (1405, 144, 750, 475));
}

on_both_desktops!(the_theme_and_the_icons_follow_the_desktop, |session| {
    let icons = session.dir("XDG_DATA_HOME").join("icons");
    for (theme, svg) in [("Red", RED_SQUARE.into()), ("Blue", RED_SQUARE.replace("red", "blue"))] {
        let index = "[Icon Theme]\nDirectories=apps\n[apps]\nSize=24\nType=Scalable\n";
        session.write(icons.join(theme).join("index.theme"), index);
        session.write(icons.join(theme).join("apps/square.svg"), svg);
    }
    session.install_app_with("square", "Square", "Icon=square");
    session.set_look("Red", true);
    let deskhand = started(session, "");
    search(session, &deskhand, "square");
    wait_until("the red icon", || count(session, [255, 0, 0]) == 24 * 24);
    assert!(session.screenshot().pixel(640, 400)[0] < 80);

    session.set_look("Blue", false);
    wait_until("the blue icon", || count(session, [0, 0, 255]) == 24 * 24);
    assert!(session.screenshot().pixel(640, 400)[0] > 200);
});

#[test]
fn a_broken_icon_or_font_costs_only_itself() {
    let session = Session::x11();
    let bomb = RED_SQUARE.replace("<rect", r#"<image href="/dev/zero" width="8" height="8"/><g"#);
    for (name, content) in [("a", "<svg"), ("b", &bomb), ("c", RED_SQUARE)] {
        let icon = session.write(format!("{name}.svg"), content);
        session.install_app_with(
            name,
            &format!("Zed 日本 {name}"),
            &format!("Icon={}", icon.display()),
        );
    }
    session.write(session.dir("XDG_DATA_HOME").join("fonts/broken.ttf"), b"\0\x01\0\0\xff\xff");
    let deskhand = started(&session, "");
    assert_eq!(search(&session, &deskhand, "zed").titles().len(), 3);
    wait_until("the good icon", || count(&session, [255, 0, 0]) == 24 * 24);
}

#[test]
fn an_icon_whose_file_has_changed_is_drawn_again() {
    let session = Session::x11();
    for (colour, pixel) in [("red", [255, 0, 0]), ("blue", [0, 0, 255])] {
        let file = session.write("thumbnail.svg", RED_SQUARE.replace("red", colour));
        let _chooser =
            deskhand(&session).spawn(&["dmenu"], format!("a\0icon\x1f{}", file.display()));
        wait_until(colour, || count(&session, pixel) == 24 * 24);
    }
}
