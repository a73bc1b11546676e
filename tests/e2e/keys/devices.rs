//! Which keyboards are taken, and the access that Wayland needs for it.

use deskhand_harness::{Session, in_virtual_machine, wait_for_eq, wait_until};

use super::*;
use crate::{config, deskhand, search};

fn state_of(deskhand: &Deskhand, name: &str) -> Value {
    let devices = status(deskhand)["devices"].as_array().cloned().unwrap_or_default();
    let found =
        devices.into_iter().find(|it| it["name"].as_str().is_some_and(|it| it.contains(name)));
    found.map_or(Value::Null, |device| device["state"].clone())
}

in_virtual_machine!(full_setup_gives_access_and_takes_it_back, |machine| {
    let session = machine.sway();
    let (deskhand, window) =
        (started(&session, &bound("A = 'B'")), session.open_recorder("editor", "Editor"));
    let lacks_access = |deskhand: &Deskhand| {
        wait_for_engine(deskhand, "unavailable");
        assert_eq!(status(deskhand)["fix"], "Run `deskhand setup keyboard`");
        assert!(deskhand.run(&["doctor"]).success().contains("→ Run `deskhand setup keyboard`"));
    };
    lacks_access(&deskhand);
    gives(&session, &window, "A", "+A -A");
    search(&session, &deskhand, "hotkeys work");
    deskhand.run(&["run", "palette.hide"]).success();

    let refused = deskhand.run_with_input(&["setup", "keyboard"], "n\n");
    assert!(refused.code == Some(1) && refused.stdout.contains("passwords too"), "{refused:?}");
    assert!(setup_as_root(&[]).contains("/etc/udev/rules.d/70-deskhand.rules"));
    deskhand.run(&["run", "keys.resume"]).success();
    wait_until("the grab", || machine.is_keyboard_grabbed());
    eventually_gives(&session, &window, "A", "+B -B");

    // libinput takes it for the laptop's own keyboard, which is what quiets the touchpad.
    let names = std::fs::read_dir("/sys/class/input").unwrap().flatten();
    let is_ours = |it: &std::fs::DirEntry| {
        std::fs::read_to_string(it.path().join("device/name"))
            .is_ok_and(|name| name.contains("Deskhand"))
            && it.file_name().to_string_lossy().starts_with("event")
    };
    let node =
        std::path::Path::new("/dev/input").join(names.filter(is_ours).last().unwrap().file_name());
    let quirks =
        run(Command::new(deskhand_harness::require("libinput")).args(["quirks", "list"]).arg(node));
    assert!(quirks.success().contains("AttrKeyboardIntegration=internal"));

    deskhand.quit();
    setup_as_root(&["--undo"]);
    assert!(!std::path::Path::new("/etc/libinput/local-overrides.quirks").exists());
    let readable = session.run(
        "sh",
        &["-c", "for f in /dev/input/event* /dev/uinput; do ! [ -r $f ] || echo $f; done"],
    );
    assert_eq!(readable, "");
    deskhand.start();
    lacks_access(&deskhand);
});

in_virtual_machine!(full_keyboards_come_and_go, |machine| {
    let session = sway_with_access(machine);
    let keys = bound("A = 'B'\nCtrl-A = 'Home'\nO-RShift = 'Escape'")
        + "[[keys.table]]\ndevice = '0627:0001'\nbind = { A = 'V' }";
    let (deskhand, window) =
        (remapping(&session, &keys), session.open_recorder("editor", "Editor"));
    let receives = |events: &str| gives(&session, &window, "", events);
    for _ in 0..3 {
        let second = machine.plug_keyboard();
        wait_until("the grab", || second.is_grabbed());
        second.play("A +RCtrl");
        receives("+V -V +RCtrl");
        gives(&session, &window, "A", "-RCtrl +Home -Home +RCtrl");
        second.unplug();
        receives("-RCtrl");
        gives(&session, &window, "A", "+B -B");
    }

    let place = window.info().unwrap().rect;
    session.move_pointer((place.x + 50, place.y + 50));
    gives(&session, &window, "+RShift", "+RShift");
    machine.click();
    receives("+Mouse1 -Mouse1");
    gives(&session, &window, "-RShift RShift", "-RShift +RShift -RShift +Escape -Escape");

    deskhand.write_config(&config(&format!("[keys]\nignore_devices = ['AT Translated*']\n{keys}")));
    wait_for_eq(|| state_of(&deskhand, "AT Translated"), "ignored");
    gives(&session, &window, "A", "+A -A");
});

in_virtual_machine!(full_keys_that_the_kernel_dropped_are_made_up_for, |machine| {
    let session = sway_with_access(machine);
    let (deskhand, window) =
        (remapping(&session, &bound("F1 = 'F2'")), session.open_recorder("editor", "Editor"));
    gives(&session, &window, "+LShift", "+LShift");
    let processes = [safety::watchdog(&deskhand), safety::daemon(&deskhand)];
    processes.iter().for_each(|process| signal(&session, "STOP", *process));
    session.play(&format!("-LShift +RCtrl {}", "A ".repeat(60)));
    processes.iter().rev().for_each(|process| signal(&session, "CONT", *process));
    wait_until("the difference", || window.events().contains("-LShift +RCtrl"));
    assert!(window.take().matches("+A").count() < 60);
    session.play("-RCtrl");
    eventually_gives(&session, &window, "F1", "+F2 -F2");
});

in_virtual_machine!(full_another_remappers_keyboard_is_left_to_it, |machine| {
    let session = sway_with_access(machine);
    let window = session.open_recorder("editor", "Editor");
    let node =
        std::fs::canonicalize("/dev/input/by-path/platform-i8042-serio-0-event-kbd").unwrap();
    let rival = session.spawn("evtest", session.command("evtest").arg("--grab").arg(node));
    wait_until("its grab", || machine.is_keyboard_grabbed());
    let deskhand = started(&session, &bound("A = 'B'"));
    wait_for_eq(|| state_of(&deskhand, "AT Translated"), "taken");
    assert!(deskhand.run(&["doctor"]).success().contains("another program has grabbed"));
    drop(rival);
    deskhand.run(&["run", "keys.resume"]).success();
    wait_for_eq(|| state_of(&deskhand, "AT Translated"), "grabbed");
    gives(&session, &window, "A", "+B -B");
});

#[test]
fn on_x11_a_keyboard_is_taken_again_each_time_that_it_returns() {
    let session = Session::x11();
    let keys = bound("A = 'B'") + "[[keys.table]]\ndevice = 'xvfb*'\nbind = { C = 'D' }";
    let (deskhand, window) =
        (remapping(&session, &keys), session.open_recorder("editor", "Editor"));
    for _ in 0..3 {
        gives(&session, &window, "A C +LCtrl", "+B -B +D -D +LCtrl");
        session.run("xinput", &["disable", "Xvfb keyboard"]);
        gives(&session, &window, "", "-LCtrl");
        wait_for_eq(|| state_of(&deskhand, "Xvfb"), Value::Null);
        session.run("xinput", &["enable", "Xvfb keyboard"]);
        wait_for_eq(|| state_of(&deskhand, "Xvfb"), "grabbed");
    }
    deskhand.write_config(&config(&format!("[keys]\nignore_devices = ['*vfb*']\n{keys}")));
    wait_for_eq(|| state_of(&deskhand, "Xvfb"), "ignored");
    gives(&session, &window, "A", "+A -A");
}

#[test]
fn on_x11_another_remappers_keyboard_is_left_to_it() {
    let session = Session::x11();
    let rival = remapping(&session, &bound("A = 'R'"));
    let window = session.open_recorder("editor", "Editor");
    let (second, elsewhere) = (deskhand(&session), session.create_dir("run"));
    let elsewhere = [("XDG_RUNTIME_DIR", elsewhere.to_str().unwrap())];
    let call = |arguments: &[&str]| run(second.command(arguments).envs(elsewhere));
    let _daemon = session.spawn("second", second.command(&["daemon"]).envs(elsewhere));
    wait_until("the report", || {
        call(&["doctor"]).stdout.contains("another program has grabbed “Xvfb keyboard”")
    });
    gives(&session, &window, "A", "+R -R");
    rival.quit();
    call(&["run", "keys.resume"]).success();
    wait_until("the grab", || session.is_keyboard_grabbed());
}

#[test]
fn where_no_keyboard_can_be_had_hotkeys_work_and_doctor_says_why() {
    let session = Session::sway();
    let deskhand = started(&session, &bound("A = 'B'"));
    wait_for_engine(&deskhand, "unavailable");
    assert!(deskhand.state().notice.unwrap().starts_with("Keys are not remapped"));
    assert!(deskhand.run(&["doctor"]).success().contains("keys can only be remapped on seat0"));
    search(&session, &deskhand, "a");
}

#[test]
fn setup_asks_for_devices_only_where_they_are_needed() {
    let offers_them = |session: &Session, more: &str| {
        let deskhand = deskhand(session);
        deskhand.write_config(&config(more));
        deskhand.run_with_input(&["setup"], "n\n").stdout.contains("/etc/udev")
    };
    let (x11, sway, keys) = (Session::x11(), Session::sway(), bound("A = 'B'"));
    assert_eq!([offers_them(&x11, &keys), offers_them(&sway, "")], [false; 2]);
    // Unless this machine has had it installed.
    let is_installed = std::path::Path::new("/etc/udev/rules.d/70-deskhand.rules").exists();
    assert!(offers_them(&sway, &keys) || is_installed);
}
