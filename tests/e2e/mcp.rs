//! `deskhand mcp`, called by the official client library.

use std::process::Stdio;

use deskhand_harness::{Session, wait_for_eq, wait_until};
use rmcp::{RoleClient, ServiceExt, model::CallToolRequestParams, service::RunningService};
use serde_json::{Value, json};

use crate::{desks::*, *};

struct Agent {
    client: RunningService<RoleClient, ()>,
    _server: tokio::process::Child,
    runtime: tokio::runtime::Runtime,
}

impl Agent {
    fn of(deskhand: &Deskhand) -> Self {
        let runtime = tokio::runtime::Runtime::new().expect("a runtime");
        let (client, _server) = runtime.block_on(async {
            let mut command = tokio::process::Command::from(deskhand.command(&["mcp"]));
            let mut server = command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .kill_on_drop(true)
                .spawn()
                .expect("a server");
            let pipes = server.stdout.take().zip(server.stdin.take()).expect("pipes");
            (().serve(pipes).await.expect("a handshake"), server)
        });
        Self { client, _server, runtime }
    }

    fn try_call(&self, tool: &'static str, arguments: Value) -> Result<String, String> {
        let request = CallToolRequestParams::new(tool)
            .with_arguments(arguments.as_object().cloned().unwrap_or_default());
        let result = self.runtime.block_on(self.client.call_tool(request)).expect("a result");
        let text = result.content[0].as_text().expect("a text").text.clone();
        if result.is_error == Some(true) { Err(text) } else { Ok(text) }
    }

    #[track_caller]
    fn call(&self, tool: &'static str, arguments: Value) -> String {
        self.try_call(tool, arguments).expect("a success")
    }

    #[track_caller]
    fn fails(&self, tool: &'static str, arguments: Value, why: &str) {
        let outcome = self.try_call(tool, arguments);
        assert!(outcome.as_ref().is_err_and(|it| it.contains(why)), "{outcome:?}");
    }
}

/// Even `--yes` is asked on screen, where Enter alone says no.
fn answer_the_switch(session: &Session, deskhand: &Deskhand, keys: &[&str]) -> Option<i32> {
    let asking = deskhand.spawn(&["run", "mcp.enable", "--yes"], "");
    deskhand.wait_for_state(|state| state.dialog.is_some() && state.has_keyboard);
    keys.iter().for_each(|key| session.press(key));
    asking.wait().code
}

fn open_access(session: &Session, deskhand: &Deskhand) {
    assert_eq!(answer_the_switch(session, deskhand, &["Right", "Enter"]), Some(0));
    deskhand.wait_for_state(|state| state.banner.as_deref() == Some("Agent access is open"));
}

#[test]
fn it_is_refused_until_the_user_opens_access_and_again_once_locked_or_restarted() {
    let session = &Session::x11();
    let agent = Agent::of(&deskhand(session));
    let tools = agent.runtime.block_on(agent.client.list_all_tools()).unwrap();
    let reading = tools
        .iter()
        .filter(|it| it.annotations.as_ref().is_some_and(|it| it.read_only_hint == Some(true)));
    assert_eq!(
        (
            tools.len(),
            reading.count(),
            deskhand(session).run(&["mcp", "--tools"]).success().lines().count()
        ),
        (20, 12, 20)
    );
    agent.fails("list_windows", json!({}), "not running");

    let (deskhand, _window) = (started(session, ""), session.open_recorder("editor", "Draft"));
    assert_eq!(answer_the_switch(session, &deskhand, &["Enter"]), Some(1));
    agent.fails("write_config", json!({ "source": "" }), "access is closed");
    open_access(session, &deskhand);
    assert!(agent.call("list_windows", json!({})).contains("Draft"));
    agent.fails("list_windows", json!({ "app": 1 }), "no parameter");

    let listed = agent.call("list_commands", json!({}));
    for id in [
        "clipboard.list",
        "keys.macro.play",
        "keys.inspect",
        "ui.press",
        "ui.hints",
        "mcp.enable",
        "palette.state",
        "shell.run",
        "link.open",
        "apps.launch",
        "quicklinks.export",
    ] {
        agent.fails("run_command", json!({ "id": id }), "An agent cannot run");
        assert!(!listed.contains(id));
    }
    agent.call("run_command", json!({ "id": "window.left-half" }));
    wait_for_eq(|| titled(session, "Draft").frame.width, 640);
    std::thread::scope(|scope| {
        let asking =
            scope.spawn(|| agent.try_call("run_command", json!({ "id": "clipboard.clear" })));
        deskhand.wait_for_state(|state| state.dialog.is_some() && state.has_keyboard);
        session.press("Esc");
        assert_eq!(asking.join().unwrap(), Err("Cancelled".into()));
    });
    assert!(deskhand.log().contains("agent: run_command window.left-half"));

    let locker = session.spawn("i3lock", session.command("i3lock").arg("--nofork"));
    wait_until("the lock", || {
        agent.try_call("list_windows", json!({})).is_err_and(|it| it.contains("locked"))
    });
    drop(locker);
    wait_until("the unlock", || agent.try_call("list_windows", json!({})).is_ok());
    deskhand.restart();
    agent.fails("list_windows", json!({}), "access is closed");
}

#[test]
fn an_agent_reads_a_form_and_writes_an_action_that_sends_it() {
    let session = &Session::x11();
    let deskhand = started(session, "");
    let (form, agent) =
        (crate::automation::open_form(session, &deskhand, "3.0"), Agent::of(&deskhand));
    open_access(session, &deskhand);
    assert!(
        agent
            .call("describe_screen", json!({ "title": "Order" }))
            .contains("  CheckBox \"Gift\" = \"0\"")
    );
    assert_eq!(
        agent.call("describe_screen", json!({ "within": { "name": "Send" } })),
        "PushButton \"Send\""
    );
    let found = agent.call("find_elements", json!({ "role": "Button", "limit": 1 }));
    assert!(
        found.contains("\"ancestors\":\"Frame(Order) > ") && found.ends_with("offset=1]"),
        "{found}"
    );
    agent.fails("find_elements", json!({}), "needs a");
    assert_eq!(agent.call("read_text", json!({ "name": "Customer" })), "old");
    wait_until("the focus", || agent.call("get_focus", json!({})).contains("/Window(Order)/"));

    let source = |last: &str| {
        format!(
            "from keyhac import *\nopen('imported', 'w')\nclass Send(ThreadedAction):\n  'Sends it.'\n  def __init__(self, who): self.who = who\n  def run(self):\n    {last}\n"
        )
    };
    agent.fails("write_extension", json!({ "name": "../config", "source": "" }), "must be letters");
    agent.fails("write_extension", json!({ "name": "order", "source": "def (" }), "line 1");
    let waiting = source("self.ui.wait(lambda: False, 100)");
    assert_eq!(
        agent.call("write_extension", json!({ "name": "order", "source": waiting })),
        "order.py: +7/-0"
    );
    assert_eq!(
        agent.call("list_actions", json!({})),
        r#"{"name":"order.Send","summary":"Sends it.","arguments":["who"],"required":["who"]}"#
    );
    assert!(!session.dir("HOME").join("imported").exists());
    let (name, start) = (
        json!({ "name": "order.Send" }),
        json!({ "name": "order.Send", "arguments": { "who": "Agent" } }),
    );
    agent.call("start_action", name.clone());
    assert!(agent.call("get_action_result", name.clone()).starts_with("failed\nTypeError"));
    agent.call("start_action", start.clone());
    agent.call("cancel_action", name.clone());
    assert!(agent.call("get_action_result", name.clone()).starts_with("cancelled"));

    let sending = source(
        "ui = self.ui; ui.fill(self.who, ui.Locator(name='Customer')); ui.click(ui.Locator(name='Send')); print('é' * 3000, end='\\n' * 2); [print('é' * 3000) for _ in range(7)]",
    );
    assert_eq!(
        agent.call("write_extension", json!({ "name": "order", "source": sending })),
        "order.py: +1/-1"
    );
    agent.call("start_action", start);
    let result = agent.call("get_action_result", name);
    assert!(
        result.starts_with("finished")
            && result.chars().count() <= 20_000
            && result.ends_with("start=19900]"),
        "{result:.500}"
    );
    wait_for_eq(|| form.stdout(), "Agent  False\n");
    agent.call("delete_extension", json!({ "name": "order" }));
    assert_eq!(agent.call("list_extensions", json!({})), "There are none");
}

#[test]
fn a_config_is_written_only_if_it_parses_and_five_backups_stay() {
    let session = &Session::x11();
    let deskhand = started(session, "");
    let agent = Agent::of(&deskhand);
    open_access(session, &deskhand);
    let folder = deskhand.dir("XDG_CONFIG_HOME");
    session.write(folder.join("config.py.bak-mine"), "");
    for round in 0..8 {
        agent.call("write_config", json!({ "source": format!("def configure(keymap):\n  keymap.define_keytable(app='x')['F{}'] = 'A'\n", round + 1) }));
    }
    let backups = std::fs::read_dir(&folder)
        .unwrap()
        .flatten()
        .filter(|it| it.file_name().to_string_lossy().contains(".bak-"));
    assert_eq!(backups.count(), 6);
    assert_eq!(agent.call("reload_config", json!({})), "loaded");
    assert!(
        agent
            .call("describe_keymap", json!({}))
            .contains(r#"{"keys":"F8","action":"A","file":"config.py","line":2"#)
    );
    agent.call("write_config", json!({ "source": "1 / 0" }));
    let reload = agent.call("reload_config", json!({}));
    assert!(
        reload.starts_with("FAILED to load") && reload.contains("ZeroDivisionError"),
        "{reload}"
    );

    let toml = |source: &str| json!({ "file": "config.toml", "source": source });
    agent.fails("write_config", toml("[palette"), "does not parse");
    agent.fails("read_config", json!({ "file": "../../.profile" }), "must be config.py");
    agent.call("write_config", toml("palette.hotkey = 'Super-P'\n"));
    assert_eq!(agent.call("reload_config", json!({ "file": "config.toml" })), "loaded");
    assert_eq!(deskhand.status().unwrap()["hotkey"], "Super-P");
}
