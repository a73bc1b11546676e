//! The physical keyboard and the recorder, checked against real display servers.

use std::time::{Duration, Instant};

use deskhand_harness::{Button, Desktop, Session, on_both_desktops, wait_for_eq, wait_until};
use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    protocol::{
        Event,
        xinput::{ConnectionExt as _, Device, GrabOwner, XIEventMask},
        xproto::{GrabMode, GrabStatus},
    },
    rust_connection::RustConnection,
};

on_both_desktops!(a_recorder_gets_what_is_played_whatever_the_layout, |session| {
    let recorder = session.open_recorder("editor", "Editor");
    session.set_layout("fr");
    session.play("+LCtrl Q -LCtrl F24 #26 #30");
    wait_for_eq(|| recorder.events(), "+LCtrl +Q -Q -LCtrl +F24 -F24 +#26 -#26 +A -A");
    assert!(recorder.take().ends_with("-A"));
    let burst = ["+J +K -J -K"; 250].join(" ");
    session.play(&burst);
    wait_for_eq(|| recorder.events(), burst);
});

on_both_desktops!(names_stand_for_the_keys_of_a_us_keyboard, |session| {
    let window = session.open_window("editor", "Editor");
    session.play("1 0 Minus Plus Tab Q P A L Semicolon Quote BackQuote Z M Comma Period Slash");
    session.play("Space +RShift B -RShift Up Left Right Down Delete Return");
    wait_for_eq(|| window.text(), "10-=\tqpal;'`zm,./ B\x1b[A\x1b[D\x1b[C\x1b[B\x1b[3~\n");
});

on_both_desktops!(a_recorder_gets_the_pointer, |session| {
    let recorder = session.open_recorder("editor", "Editor");
    let rect = recorder.info().unwrap().rect;
    session.click(Button::Right, (rect.x + 30, rect.y + 40));
    session.scroll(1);
    session.scroll(-1);
    wait_for_eq(|| recorder.events(), "+Mouse3 -Mouse3 +Mouse5 -Mouse5 +Mouse4 -Mouse4");
    assert_eq!(recorder.pointer_position(), Some((30, 40)));
});

on_both_desktops!(a_recorder_changes_its_title_times_events_and_closes, |session| {
    let recorder = session.open_recorder("org.example.Editor", "Editor");
    recorder.set_title("Première");
    let info = session.focused_window().unwrap();
    assert_eq!((&*info.app_id, &*info.title), ("org.example.Editor", "Première"));

    assert_eq!(recorder.next_event(Duration::ZERO), None);
    let sent = Instant::now();
    session.play("A");
    let (event, arrived) = recorder.next_event(Duration::from_secs(30)).unwrap();
    assert!(event == "+A" && arrived > sent);
    wait_for_eq(|| recorder.events(), "-A");

    drop(recorder);
    wait_for_eq(|| session.windows().len(), 0);
});

#[test]
fn x11_tells_held_keys_repeats_the_light_and_the_pointer() {
    let session = Session::start(Desktop::BareX11);
    let recorder = session.open_recorder("editor", "Editor");
    session.play("+LShift +C");
    assert_eq!(session.keys_down(), ["LShift", "C"]);
    wait_until("a repeat", || recorder.events().starts_with("+LShift +C +C"));
    session.play("-C -LShift");
    assert!(session.keys_down().is_empty());

    for lit in [true, false] {
        session.play("CapsLock");
        assert_eq!(session.caps_lock_light(), lit);
    }
    session.move_pointer((12, 34));
    assert_eq!(session.pointer_position(), (12, 34));
}

#[test]
fn played_keys_go_to_a_client_that_grabs_the_physical_keyboard() {
    let session = Session::x11();
    let recorder = session.open_recorder("editor", "Editor");
    assert!(!session.is_keyboard_grabbed());

    let (grabber, screen) = RustConnection::connect(Some(&session.var("DISPLAY"))).unwrap();
    grabber.xinput_xi_query_version(2, 2).unwrap().reply().unwrap();
    let devices = grabber.xinput_xi_query_device(Device::ALL).unwrap().reply().unwrap().infos;
    let id = devices.iter().find(|device| device.name == b"Xvfb keyboard").unwrap().deviceid;
    let (root, mode) = (grabber.setup().roots[screen].root, GrabMode::ASYNC);
    let (owner, mask) = (GrabOwner::NO_OWNER, [XIEventMask::KEY_PRESS.into()]);
    let grab =
        grabber.xinput_xi_grab_device(root, CURRENT_TIME, NONE, id, mode, mode, owner, &mask);
    assert_eq!(grab.unwrap().reply().unwrap().status, GrabStatus::SUCCESS);
    assert!(session.is_keyboard_grabbed());

    session.play("A");
    wait_until(
        "the grabber to get the key",
        || matches!(grabber.poll_for_event(), Ok(Some(Event::XinputKeyPress(key))) if key.detail == 38),
    );
    session.press("B");
    drop(grabber);
    wait_until("the grab to end", || !session.is_keyboard_grabbed());
    session.play("C");
    wait_for_eq(|| recorder.events(), "+B -B +C -C");
}
