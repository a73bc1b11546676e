//! `keymap.ui`.

use std::io::{BufRead, BufReader, Write};

use super::*;

/// Runs `body` as an action's `run`, with `ui` and `L` at hand, and gives what it has printed.
#[track_caller]
fn run_action(session: &Session, deskhand: &Deskhand, body: &str) -> String {
    let body = format!("ui = self.ui; L = ui.Locator\n{body}").replace('\n', "\n        ");
    crate::script::write(
        session,
        "extensions/job.py",
        &format!(
            "from keyhac import *\nclass Job(ThreadedAction):\n    def run(self):\n        {body}\n"
        ),
    );
    command(deskhand, "script.start name=job.Job");
    let run = command(deskhand, "script.result name=job.Job wait=100");
    let output =
        Vec::from_iter(run["output"].as_array().expect("lines").iter().filter_map(Value::as_str))
            .join("\n");
    assert_eq!(run["state"], "finished", "{output}");
    output
}

#[test]
fn nodes_verbs_and_their_failures() {
    let session = &Session::x11();
    let deskhand = started(session, "");
    let (form, _other) =
        (open_form(session, &deskhand, "3.0"), session.open_recorder("plain", "Plain"));
    let body = "def raises(kind, act):
    try: act()
    except kind as error: return error
    raise AssertionError(f'no {kind}')
window = ui.activate(title='Order')
field = window.find(role='Edit', name='Customer')
print(field.value, field.name_source, window.find(name='Gift').value, window.find(role='PasswordText').value)
ui.fill('first', L(name='Customer'), until=ui.Reads(field, value='first'), given=ui.Stable(quiet=0.05))
print(field.set_text('second', methods=['set_value']), field.has_focus(), window.contains_focus(), ui.focused().element == field.element)
print(field.read_text(), field.line_at_caret(), field.element.get_action_names(), field.element.get_attribute_value('none'))
print(window.reread(roles='Button').dump())
print(window.reread(roles='Label|CheckBox').all_text, window.find(predicate=lambda it: it.value == 0, role='CheckBox'))
ui.click(L(role='Button', name='Send'))
ui.menu('File', 'Export')
raises(WaitTimeout, lambda: window.wait_for(timeout=0.1, name='Never'))
raises(WaitTimeout, lambda: ui.send_key('Right', until=lambda: False, timeout=0.2, retry_interval=0.05))
raises(ValueError, lambda: ui.click(node=field, until=ui.Stable()))
raises(RuntimeError, lambda: ui.on_main_thread(lambda: ui.wait(lambda: True)))
print(raises(FillFailed, lambda: field.set_text('a\\tb', methods=['keys'])).attempted)
print(ui.window(app='plain').find(name='x'))
self.keymap.find_window(title='Order').activate()
import os; os.kill(self.keymap.find_window(title='Order').pid, 15)
ui.wait(ui.Gone(field))
raises(StaleElement, field.press)";
    let output = run_action(session, &deskhand, body);
    let expected = [
        "old labelled-by 0 None",
        "set_value True True True",
        "second second ['activate'] None",
        "Frame 'Order'\n  PushButton 'Send'\n  PushButton 'Closed'",
        "Order Note Customer Secret Gift 0 UINode(CheckBox 'Gift')",
        "('keys',)",
        "UI: plain does not describe its controls",
    ];
    assert!(output.starts_with(&expected.join("\n")) && output.ends_with("\nNone"), "{output}");
    assert_eq!(form.stdout(), "second  False\nexport\n");
}

#[test]
fn full_a_form_in_chromium_is_scrolled_to_filled_and_submitted() {
    const PAGE: &str = "<title>Shop</title><p id=terms>Read <a href=#>the <b>terms</b></a> first</p><div style=height:3000px></div><form action=/order>\
        <label>Customer <input name=who value=old></label><input name=pin id=pin type=password>\
        <label><input type=checkbox name=gift> Gift</label><button>Send</button></form>";
    let (listener, (tell, asked)) =
        (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), std::sync::mpsc::channel());
    let address = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let tell = tell.clone();
            std::thread::spawn(move || {
                let request = Vec::from_iter(
                    BufReader::new(&stream)
                        .lines()
                        .map_while(Result::ok)
                        .take_while(|it| !it.is_empty()),
                )
                .concat();
                let page = if request.starts_with("GET /order") { "<h1>Thanks</h1>" } else { PAGE };
                drop((
                    write!(
                        stream,
                        "HTTP/1.0 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{page}"
                    ),
                    tell.send(request),
                ));
            });
        }
    });
    let session = &Session::start(Desktop::Openbox);
    session.accessibility_bus();
    let deskhand = started(session, "");
    let _browser = crate::chromium(session, &address);
    let body = "ui.activate(title='Shop*', timeout=60)
print(ui.wait(ui.Appears(L(identifier='terms', max_depth=30)), timeout=60).read_text())
page = ui.window().find(role='DocumentWeb', max_depth=30)
ui.scroll(node=page, amount=20, until=lambda: page.find(name='Send', role='Button').rect)
ui.fill('Zoë', L(role='Edit', name='Customer'), within=page)
ui.fill('1234', L(identifier='pin'), within=page)
page.find(role='CheckBox').set_checked(True)
print(len(self.keymap.run_command('ui.find', role='Button', max_depth=30)) > 1)
ui.click(L(role='Button', name='Send'), within=page, until=ui.Appears(L(role='Heading', name='Thanks', max_depth=30)))";
    assert_eq!(run_action(session, &deskhand, body), "Read the terms first\nTrue");
    assert!(asked.try_iter().any(|it| it.starts_with("GET /order?who=Zo%C3%AB&pin=1234&gift=on ")));
}
