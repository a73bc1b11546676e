//! Whatever the script does, the keyboard works.

use super::*;

#[test]
fn a_load_that_fails_keeps_the_last_and_shows_where() {
    let session = &Session::x11();
    write(session, "extensions/word.py", "KEY = 'A'");
    let good = script("import word\nkt['F1'] = lambda: send(word.KEY)");
    let (deskhand, window) = (running(session, &good), session.open_recorder("editor", "Editor"));
    let sends = |key: &str| {
        session.play("F1");
        wait_for_eq(|| window.events(), format!("+{key} -{key}"));
        window.take();
    };
    for (body, notice, console) in [
        ("kt['F1'] = 'B' +", "config.py, line 8: SyntaxError", "'B' +"),
        ("kt['F1'] = 'B'\n1 / 0", "config.py, line 9: ZeroDivisionError", "1 / 0"),
        ("os._exit(3)", "Python has ended", "Python has ended"),
        ("while True: pass", "not returned after 10 seconds", "while True: pass"),
    ] {
        write(session, "config.py", &script(body));
        sends("A");
        wait_for_notice(&deskhand, notice);
        console_has(&deskhand, session, console);
        sends("A");
    }
    write(session, "extensions/word.py", "KEY = 'C'");
    write(session, "config.py", &good);
    command(&deskhand, "script.reload");
    command(&deskhand, "keys.status");
    sends("C");

    let last = python(&deskhand);
    std::fs::remove_file(deskhand.dir("XDG_CONFIG_HOME").join("config.py")).unwrap();
    wait_until("Python and the grab to end", || !session.is_keyboard_grabbed() && !is_alive(last));
}

fn is_alive(process: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|it| !it.contains(") Z "))
}

#[test]
fn a_script_that_dies_lets_go_and_is_started_again_and_ends_with_deskhand() {
    let session = &Session::x11();
    let body = "while os.path.exists('wait'): time.sleep(0.01)
kt['F1'] = 'A'
kt['F2'] = lambda: send('B')
if not os.fork(): time.sleep(100); os._exit(0)
kt['F3'] = lambda: (send('D-LShift'), open('wait', 'w'), os._exit(1))";
    let (deskhand, window) =
        (running(session, &script(body)), session.open_recorder("editor", "Editor"));
    session.play("F3");
    wait_until("its key to come up", || {
        window.events().starts_with("+LShift") && session.keys_down().is_empty()
    });
    wait_for_notice(&deskhand, "The script has ended");
    command(&deskhand, "keys.status");
    session.play("F1 F2");
    wait_until("both keys", || window.events().ends_with("+A -A +F2 -F2"));
    std::fs::remove_file(session.dir("HOME").join("wait")).unwrap();
    let second = python(&deskhand);
    command(&deskhand, "keys.status");
    session.play("F2");
    wait_until("its function", || window.events().ends_with("+B -B"));
    deskhand.kill();
    wait_until("Python to end", || !is_alive(second));
}

#[test]
fn typing_goes_on_while_it_is_stopped_spins_or_floods() {
    let session = &Session::x11();
    let body = "kt['F1'] = 'A'
kt['F2'] = lambda: send('B')
def spin():
    while True: pass
def flood():
    while True: print('x' * 1000)
kt['F3'], kt['F4'] = spin, flood";
    let (deskhand, window) =
        (running(session, &script(body)), session.open_recorder("editor", "Editor"));
    let types = |events: &str, expected: &str| {
        session.play(events);
        wait_for_eq(|| window.events(), expected);
        window.take();
    };
    let process = python(&deskhand);
    signal(session, "STOP", process);
    types("F2 F1 Z", "+A -A +Z -Z");
    signal(session, "CONT", process);
    types("", "+B -B");

    for (key, line) in [("F3", Some("while True: pass")), ("F4", None)] {
        types(&format!("{key} F1 Z"), "+A -A +Z -Z");
        line.into_iter().for_each(|line| console_has(&deskhand, session, line));
        wait_until("Esc to interrupt it", || {
            session.play("Escape F2");
            window.events().contains("+B")
        });
        command(&deskhand, "script.reload");
        session.play("Y");
        wait_until("the rest", || window.events().ends_with("+Y -Y"));
        window.take();
    }
    assert!(!deskhand.log().contains("xxx"));
}

#[test]
fn the_key_of_a_function_that_raises_comes_late_unless_another_has_followed() {
    let session = &Session::x11();
    let body = "kt['F1'] = lambda: 1 / 0
def slow():
    while not os.path.exists('go'): time.sleep(0.005)
    raise KeyError('late')
kt['F2'] = slow";
    let (deskhand, window) =
        (running(session, &script(body)), session.open_recorder("editor", "Editor"));
    session.play("F2 Z");
    wait_for_eq(|| window.events(), "+Z -Z");
    session.write("go", "");
    console_has(&deskhand, session, "KeyError: 'late'");
    assert_eq!(window.take(), "+Z -Z");
    // On a loaded machine, one may take too long.
    wait_until("the key", || {
        session.play("F1");
        window.next_event(std::time::Duration::from_secs(1)).is_some_and(|it| it.0 == "+F1")
    });
}

#[test]
fn only_a_real_esc_cancels_an_action() {
    let session = &Session::x11();
    let body = "class Long(ThreadedAction):
    def run(self):
        send('Escape')
        send('A')
        try: self.ui.wait(lambda: False, timeout=100)
        except Exception: send('E')
        finally: send('B')
    def finished(self, result): send('F')
kt['F1'] = Long()";
    let (deskhand, window) =
        (running(session, &script(body)), session.open_recorder("editor", "Editor"));
    session.play("F1");
    wait_for_eq(|| window.events(), "+Escape -Escape +A -A");
    search(session, &deskhand, "");
    session.play("Escape");
    wait_until("the palette to close", || !deskhand.state().visible && window.is_focused());
    assert_eq!(command(&deskhand, "script.result name=Long")["state"], "running");
    command(&deskhand, "keys.status");
    window.take();
    session.play("Escape");
    assert_eq!(command(&deskhand, "script.result name=Long wait=20")["state"], "cancelled");
    command(&deskhand, "keys.status");
    session.play("Escape");
    wait_for_eq(|| window.events(), "+B -B +Escape -Escape");
}

#[test]
fn without_python_it_says_so_and_without_a_script_it_needs_none() {
    let session = &Session::x11();
    let deskhand = started(session, "[script]\npython = 'no-such-python'");
    assert!(!deskhand.run(&["doctor"]).success().contains("Script"));
    write(session, "config.py", &script(""));
    wait_for_notice(&deskhand, "Install Python");
}

#[test]
fn with_the_engine_off_a_key_that_is_held_across_batches_comes_up() {
    let session = &Session::x11();
    let source = "from keyhac import *
class Hold(ThreadedAction):
    def run(self):
        for key in 'D-A', 'U-A', 'B':
            with self.keymap.get_input_context() as ctx: ctx.send_key(key)";
    write(session, "extensions/job.py", source);
    let (deskhand, window) =
        (started(session, "[keys]\nenabled = false"), session.open_recorder("editor", "Editor"));
    command(&deskhand, "script.start name=job.Hold");
    wait_for_eq(|| window.events(), "+A -A +B -B");
}
