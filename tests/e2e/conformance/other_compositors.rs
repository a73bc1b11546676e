//! A compositor with the standard protocols alone, and the real portal before a back end of the test's.

use deskhand_harness::Process;

use super::*;

/// Prints what it is asked to bind. It answers with its first argument, and a signal presses each key.
const BACK_END: &str = r#"import signal, sys
from gi.repository import Gio, GLib
NAME, PATH = 'org.freedesktop.impl.portal.GlobalShortcuts', '/org/freedesktop/portal/desktop'
def method(name, types):
    taken = ''.join(f'<arg type="{it}" direction="in"/>' for it in types)
    return f'<method name="{name}">{taken}<arg type="u" direction="out"/><arg type="a{{sv}}" direction="out"/></method>'
methods = method('CreateSession', ['o', 'o', 's', 'a{sv}']) + method('BindShortcuts', ['o', 'o', 'a(sa{sv})', 's', 'a{sv}'])
bus, bound = Gio.bus_get_sync(Gio.BusType.SESSION), []
def answer(_bus, _sender, _path, _interface, name, arguments, call):
    if name == 'CreateSession':
        return call.return_value(GLib.Variant('(ua{sv})', (0, {})))
    bound[:] = [(arguments[1], key) for key, _ in arguments[2]]
    given = [(key, {'trigger_description': GLib.Variant('s', it['preferred_trigger'])}) for key, it in arguments[2]]
    print(*[it['preferred_trigger'] for _, it in arguments[2]], flush=True)
    call.return_value(GLib.Variant('(ua{sv})', (int(sys.argv[1]), {'shortcuts': GLib.Variant('a(sa{sv})', given)})))
def press():
    bus.emit_signal(None, PATH, NAME, 'Activated', GLib.Variant('(osta{sv})', (*bound[0], 0, {})))
    return True
bus.register_object(PATH, Gio.DBusNodeInfo.new_for_xml(f'<node><interface name="{NAME}">{methods}</interface></node>').interfaces[0], answer)
GLib.unix_signal_add(0, signal.SIGUSR1, press)
Gio.bus_own_name_on_connection(bus, 'test.Portal', 0, None, None)
GLib.MainLoop().run()"#;

fn start_portal(session: &Session, answer: &str) -> [Process; 2] {
    let back_end = session
        .spawn("back-end", session.command("/usr/bin/python3").args(["-c", BACK_END, answer]));
    session.run("gdbus", &["wait", "--session", "test.Portal"]);
    let entry = "[portal]\nDBusName=test.Portal\nInterfaces=org.freedesktop.impl.portal.GlobalShortcuts;\nUseIn=phoc\n";
    session.write("portals/test.portal", entry);
    let portal = session.spawn(
        "portal",
        session.command("xdg-desktop-portal").env("XDG_DESKTOP_PORTAL_DIR", "portals"),
    );
    session.run("gdbus", &["wait", "--session", "org.freedesktop.portal.Desktop"]);
    [back_end, portal]
}

fn doctor_says(deskhand: &Deskhand, words: &str) {
    wait_until(words, || deskhand.run(&["doctor"]).success().contains(words));
}

#[test]
fn the_palette_the_switcher_and_pasting_work_with_no_helper() {
    let session = &Session::start(Desktop::Phoc);
    let deskhand = started(session, "");
    assert_eq!(deskhand.status().expect("a daemon")["backend"], "wayland");
    doctor_says(&deskhand, "Bind a key to the command `deskhand`");
    let _terminals = ["first", "second"].map(|name| {
        let terminal = session.spawn(
            name,
            session.command("foot").args(["--title", name, "sh", "-c", "cat > $0", name]),
        );
        wait_until("its window", || command(&deskhand, "window.list")[0]["title"] == name);
        terminal
    });
    open_screen(&deskhand, "window.switch");
    session.type_text("first\n");
    wait_until("the switch", || command(&deskhand, "window.list")[0]["title"] == "first");
    crate::clipboard::copy(session, &deskhand, "Grüße");
    open_screen(&deskhand, "clipboard.history");
    deskhand.wait_for_state(|state| state.selected.is_some());
    session.press("Enter");
    deskhand.wait_for_state(|state| !state.visible);
    let received = || {
        session.press("Enter");
        std::fs::read_to_string(session.dir("HOME").join("first"))
            .unwrap_or_default()
            .trim()
            .to_owned()
    };
    wait_for_eq(received, "Grüße");
    assert!(!deskhand.run(&["commands"]).success().contains("window.left-half"));
    doctor_says(&deskhand, "does not let Deskhand place windows");
}

#[test]
fn keys_are_bound_through_the_portal_and_follow_the_config() {
    let session = &Session::start(Desktop::Phoc);
    let [back_end, _portal] = start_portal(session, "0");
    let deskhand = started(session, "[commands.'window.switch']\nkey = 'Super-W'");
    wait_for_eq(|| back_end.stdout(), "CTRL+ALT+p LOGO+w\n");
    doctor_says(&deskhand, "bound through the desktop's portal");
    signal(session, "USR1", back_end.pid());
    deskhand.wait_for_state(|state| state.visible && state.has_keyboard);
    deskhand.write_config("palette.hotkey = 'Super-Space'");
    wait_for_eq(|| back_end.stdout(), "CTRL+ALT+p LOGO+w\nLOGO+space\n");
    signal(session, "USR1", back_end.pid());
    deskhand.wait_for_state(|state| !state.visible);
}

#[test]
fn a_refused_portal_is_not_asked_again_and_leaves_the_rest_working() {
    let session = &Session::start(Desktop::Phoc);
    let [back_end, _portal] = start_portal(session, "1");
    let deskhand = started(session, "");
    doctor_says(&deskhand, "portal has refused");
    wait_until("no key to be named", || deskhand.status().is_some_and(|it| it["hotkey"].is_null()));
    open_screen(&deskhand, "window.switch");
    assert_eq!(back_end.stdout(), "CTRL+ALT+p\n");
}
