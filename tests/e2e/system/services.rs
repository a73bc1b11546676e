//! logind, UDisks and BlueZ, as python-dbusmock plays them on the session's private bus.

use deskhand_harness::{Process, run, wait_for_eq, wait_until};
use serde_json::json;

use super::*;

const SYSTEM_BUS: &str = "DBUS_SYSTEM_BUS_ADDRESS";

struct Mock<'a> {
    session: &'a Session,
    name: &'a str,
    root: &'a str,
    process: Process,
}

impl<'a> Mock<'a> {
    fn start(session: &'a Session, name: &'a str, root: &'a str, arguments: &[&str]) -> Self {
        let mut python = session.command("/usr/bin/python3");
        python
            .args(["-u", "-m", "dbusmock"])
            .args(arguments)
            .env(SYSTEM_BUS, session.var("DBUS_SESSION_BUS_ADDRESS"));
        let mut process = session.spawn("dbusmock", &mut python);
        wait_until(name, || {
            assert!(
                process.is_running(),
                "install the Debian package python3-dbusmock: {}",
                process.stderr()
            );
            run(session.command("gdbus").args(["introspect", "-e", "-d", name, "-o", root])).code
                == Some(0)
        });
        Self { session, name, root, process }
    }

    fn call_at(&self, path: &str, method: &str, arguments: &[&str]) -> String {
        self.session.run(
            "gdbus",
            &[&["call", "-e", "-d", self.name, "-o", path, "-m", method], arguments].concat(),
        )
    }

    fn call(&self, method: &str, arguments: &[&str]) -> String {
        self.call_at(self.root, &format!("org.freedesktop.DBus.Mock.{method}"), arguments)
    }

    /// Those of `methods` that it has got, in order.
    fn calls(&self, methods: &[&str]) -> Vec<String> {
        let log = self.process.stdout();
        let called = log
            .lines()
            .filter(|line| !line.contains(" raised: "))
            .filter_map(|line| line.split(' ').nth(1));
        called.filter(|it| methods.contains(it)).map(String::from).collect()
    }
}

fn started_with_system_bus(session: &Session) -> Deskhand<'_> {
    let deskhand = deskhand(session);
    deskhand.write_config(&config("[commands.'system.reboot']\nkey = 'F7'"));
    deskhand.start_with_env(&[
        (SYSTEM_BUS, &session.var("DBUS_SESSION_BUS_ADDRESS")),
        ("XDG_SESSION_ID", "c1"),
    ]);
    deskhand
}

#[test]
fn logind_is_asked_only_after_the_user_has_agreed() {
    const OURS: &str = "/org/freedesktop/login1/session/c1";
    let session = &Session::x11();
    let logind = Mock::start(
        session,
        "org.freedesktop.login1",
        "/org/freedesktop/login1",
        &["-t", "logind"],
    );
    logind.call("AddSession", &["c1", "seat0", "1000", "user", "true"]);
    let locks = "self.UpdateProperties('org.freedesktop.login1.Session', {'LockedHint': dbus.Boolean(True)})";
    logind.call_at(
        OURS,
        "org.freedesktop.DBus.Mock.AddMethod",
        &["org.freedesktop.login1.Session", "Lock", "''", "''", &format!("\"{locks}\"")],
    );
    let calls = || logind.calls(&["Suspend", "Reboot", "PowerOff", "Terminate", "Lock"]);
    let deskhand = started_with_system_bus(session);

    for action in ["shutdown", "logout", "close-all", "reboot"] {
        let asking = deskhand.spawn(&["run", &format!("system.{action}")], "");
        deskhand.wait_for_state(|state| state.dialog.is_some() && state.has_keyboard);
        session.press("Esc");
        assert_eq!(asking.wait().code, Some(1));
    }
    session.press("F7");
    deskhand
        .wait_for_state(|state| state.dialog.as_deref() == Some("Restart?") && state.has_keyboard);
    assert!(calls().is_empty());
    session.press("Enter");
    wait_for_eq(calls, ["Reboot"]);

    let own_locker = session.install_recorder("i3lock");
    for action in ["suspend", "shutdown", "lock", "logout"] {
        act(&deskhand, action);
    }
    assert_eq!(calls(), ["Reboot", "Suspend", "PowerOff", "Lock", "Terminate"]);
    assert_eq!(own_locker.launches(), []);

    let (name, path) = ("org.gnome.SessionManager", "/org/gnome/SessionManager");
    let manager = Mock::start(session, name, path, &[name, path, name]);
    manager.call("AddMethod", &[name, "Logout", "u", "''", "''"]);
    act(&deskhand, "logout");
    assert_eq!((manager.calls(&["Logout"]).len(), calls().len()), (1, 5));
}

#[test]
fn bluetooth_goes_off_if_any_adapter_is_on_and_then_on() {
    let session = &Session::x11();
    let (bluez, deskhand) = (
        Mock::start(session, "org.bluez", "/", &["-t", "bluez5"]),
        started_with_system_bus(session),
    );
    assert!(refusal(&deskhand, "bluetooth").contains("no Bluetooth adapter"));
    for name in ["hci0", "hci1"] {
        bluez.call_at("/", "org.bluez.Mock.AddAdapter", &[name, "computer"]);
    }
    for is_on in [false, true] {
        assert_eq!(act(&deskhand, "bluetooth"), json!({ "on": is_on }));
        let powered = bluez.call_at(
            "/org/bluez/hci1",
            "org.freedesktop.DBus.Properties.Get",
            &["org.bluez.Adapter1", "Powered"],
        );
        assert_eq!(powered.trim(), format!("(<{is_on}>,)"));
    }
    wait_for_notice(&deskhand, "Bluetooth is on");
}

#[test]
fn only_removable_disks_that_the_system_does_not_need_are_ejected() {
    const NAME: &str = "org.freedesktop.UDisks2";
    const ROOT: &str = "/org/freedesktop/UDisks2";
    let session = &Session::x11();
    let udisks =
        Mock::start(session, NAME, ROOT, &["-m", NAME, ROOT, "org.freedesktop.DBus.ObjectManager"]);
    let add = |name: &str, interface: &str, properties: &str| {
        udisks.call(
            "AddObject",
            &[&format!("{ROOT}/{name}"), &format!("{NAME}.{interface}"), properties, "[]"],
        );
    };
    let extend = |name: &str, method: &str, interface: &str, rest: &[&str]| {
        let (path, method) =
            (format!("{ROOT}/{name}"), format!("org.freedesktop.DBus.Mock.{method}"));
        udisks.call_at(&path, &method, &[&[&*format!("{NAME}.{interface}")], rest].concat());
    };
    let allow = |name: &str, interface: &str, method: &str, code: &str| {
        extend(name, "AddMethod", interface, &[method, "a{sv}", "''", code])
    };
    let block = |name: &str, link: &str, owner: &str| {
        add(name, "Block", &format!("{{'{link}': <objectpath '{ROOT}/{owner}'>}}"))
    };
    let mount = |name: &str, point: &str, code: &str| {
        extend(name, "AddProperty", "Filesystem", &["MountPoints", &format!("<[b'{point}']>")]);
        allow(name, "Filesystem", "Unmount", code);
    };
    let drive = |name: &str, is_removable: bool| {
        add(
            name,
            "Drive",
            &format!(
                "{{'Model': <'{name}'>, 'Removable': <{is_removable}>, 'CanPowerOff': <true>, 'Ejectable': <{}>}}",
                name == "stick"
            ),
        );
        ["PowerOff", "Eject"].iter().for_each(|method| allow(name, "Drive", method, "''"));
        block(&format!("{name}1"), "Drive", name);
    };
    for (name, is_removable, point) in [
        ("inner", false, "/data"),
        ("live", true, "/"),
        ("home", true, &session.var("HOME")),
        ("stick", true, "/media/s"),
    ] {
        drive(name, is_removable);
        mount(&format!("{name}1"), point, "''");
    }
    drive("vault", true);
    allow("vault1", "Encrypted", "Lock", "''");
    block("clear", "CryptoBackingDevice", "vault1");
    mount("clear", "/media/v", "''");

    let (deskhand, calls) = (started_with_system_bus(session), || {
        udisks.calls(&["Unmount", "Lock", "Eject", "PowerOff"])
    });
    assert_eq!(act(&deskhand, "eject-all"), json!({ "ejected": ["stick", "vault"] }));
    assert_eq!(calls(), ["Unmount", "Unmount", "Lock", "Eject", "PowerOff"]);
    allow("stick1", "Filesystem", "Unmount", "\"raise Exception('target is busy')\"");
    let said = refusal(&deskhand, "eject-all");
    assert!(said.contains("Do not take out stick") && said.contains("target is busy"), "{said}");
    assert_eq!(calls()[5..], ["Unmount", "Unmount", "Lock", "PowerOff"]);
    drive("pool", true);
    extend("pool1", "AddProperty", "Block", &["IdUsage", "<'raid'>"]);
    assert!(refusal(&deskhand, "eject-all").contains("Do not take out pool or stick"));
}
