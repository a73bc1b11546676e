//! The virtual machine, checked against its kernel, udev and sway. A boot is slow, so each test
//! checks several things.

use std::{
    env,
    fs::{self, File},
    io::Read,
    os::fd::AsRawFd,
    panic,
    path::Path,
    process::Command,
};

use deskhand_harness::{
    Machine, Session, in_virtual_machine, require, run, wait_for_eq, wait_until,
};

/// Grabs the built-in keyboard until the file is dropped.
fn grab_keyboard() -> File {
    let device = File::open("/dev/input/by-path/platform-i8042-serio-0-event-kbd");
    let device = device.expect("udev names the keyboard");
    let request = libc::_IOW::<libc::c_int>(b'E'.into(), 0x90);
    // SAFETY: EVIOCGRAB takes a number, and touches no memory of ours.
    assert_eq!(unsafe { libc::ioctl(device.as_raw_fd(), request, 1_usize) }, 0);
    device
}

in_virtual_machine!(full_the_keyboard_loses_nothing_and_shows_its_light_and_grab, |machine| {
    let session = machine.sway();
    let recorder = session.open_recorder("editor", "Editor");
    let keys = "Escape A F12 RCtrl RAlt LWin RWin Apps Home End PageUp PageDown Insert Delete Up \
                Down Left Right Pause Pause Pause #86 #92 #96 #98 #99 #115 #164";
    let taps = Vec::from_iter(keys.split(' ').map(|key| format!("+{key} -{key}"))).join(" ");
    let burst = [taps.as_str(); 10].join(" ");
    session.play(&burst);
    wait_for_eq(|| recorder.events(), burst);

    for lit in [true, false] {
        session.play("CapsLock");
        wait_for_eq(|| machine.caps_lock_light(), lit);
    }
    wait_until("the last release", || {
        recorder.events().ends_with("+CapsLock -CapsLock +CapsLock -CapsLock")
    });
    recorder.take();

    assert!(!machine.is_keyboard_grabbed());
    let mut grab = grab_keyboard();
    assert!(machine.is_keyboard_grabbed() && session.is_keyboard_grabbed());
    session.play("+A");
    // The type, the code and the value with which the event of a repeating A ends.
    let (mut event, repeat) = ([0; size_of::<libc::input_event>()], [1, 0, 30, 0, 2, 0, 0, 0]);
    while !event.ends_with(&repeat) {
        grab.read_exact(&mut event).unwrap();
    }
    session.play("-A");
    drop(grab);
    assert!(!machine.is_keyboard_grabbed());
    session.play("B");
    wait_for_eq(|| recorder.events(), "+B -B");
});

in_virtual_machine!(full_keyboards_come_and_go_and_the_mouse_clicks, |machine| {
    let session = machine.sway();
    let recorder = session.open_recorder("editor", "Editor");
    let (first, second) = (machine.plug_keyboard(), machine.plug_keyboard());
    let grab = grab_keyboard();
    session.play("X");
    first.play("+A");
    second.play("B");
    assert!(!first.is_grabbed() && machine.is_keyboard_grabbed());
    first.unplug();
    wait_for_eq(|| recorder.events(), "+A +B -B -A");
    recorder.take();
    drop(grab);

    machine.plug_keyboard().play("C");
    session.play("D");
    session.move_pointer((30, 40));
    machine.click();
    wait_for_eq(|| recorder.events(), "+C -C +D -D +Mouse1 -Mouse1");
    assert_eq!(recorder.pointer_position(), Some((30, 40)));
});

in_virtual_machine!(full_layouts_apply_and_a_lock_screen_takes_the_keyboard, |machine| {
    let session = machine.sway();
    let window = session.open_window("editor", "Editor");
    session.set_layout("fr");
    session.play("Q");
    session.set_layout("us(dvorak),ru");
    session.play("S");
    session.switch_layout(1);
    session.type_text("Да");
    wait_for_eq(|| window.text(), "aoДа");

    let recorder = session.open_recorder("notes", "Notes");
    let lock = session.spawn("swaylock", session.command("swaylock").args(["-u", "-c", "ff0000"]));
    let is_locked = || session.screenshot().pixel(900, 20) == [255, 0, 0];
    wait_until("the lock screen", is_locked);
    session.play("A");
    lock.terminate();
    wait_until("the lock screen to go", || !is_locked());
    session.play("B");
    wait_for_eq(|| recorder.events(), "+B -B");
});

const RULES: &str = "/etc/udev/rules.d/70-harness-test.rules";

in_virtual_machine!(full_a_udev_rule_opens_the_devices_to_the_user, |_| {
    let session = Session::bus_only();
    let opens =
        |path| run(session.command("sh").args(["-c", r#": <> "$0""#, path])).code == Some(0);
    assert!(
        Path::new("/dev/uinput").exists() && !opens("/dev/uinput") && !opens("/dev/input/event0")
    );

    fs::write(RULES, "KERNEL==\"uinput|event*\", TAG+=\"uaccess\"\n").unwrap();
    run(Command::new(require("modprobe")).arg("uinput")).success();
    for arguments in ["control --reload", "trigger --settle -s misc -s input"] {
        run(Command::new(require("udevadm")).args(arguments.split(' '))).success();
    }
    assert!(opens("/dev/uinput") && opens("/dev/input/event0"));
});

mod full_a_failure_comes_back_with_its_evidence_and_nothing_else {
    use super::*;

    #[test]
    fn vm() {
        const WRITTEN: &str = "/etc/written-by-harness-test";
        let failure = panic::catch_unwind(|| {
            Machine::run_test(concat!(module_path!(), "::vm"), |machine| {
                fs::write(WRITTEN, "").unwrap();
                let _session = machine.sway();
                panic!("on purpose");
            });
        });
        if env::var_os("HARNESS_IN_MACHINE").is_some() {
            panic::resume_unwind(failure.unwrap_err());
        }
        assert!(failure.is_err() && !Path::new(WRITTEN).exists());
        let test = module_path!().split_once("::").unwrap().1;
        let kept = format!("{}/../test-failures/{test}.vm.Sway", env!("CARGO_TARGET_TMPDIR"));
        assert!(fs::read(format!("{kept}/screen.png")).unwrap().starts_with(b"\x89PNG"));
        fs::remove_dir_all(kept).unwrap();
    }
}
