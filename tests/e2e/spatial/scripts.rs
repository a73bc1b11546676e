use std::{
    io::{BufRead, BufReader, Write},
    os::unix::{fs::PermissionsExt, net::UnixStream},
    time::Duration,
};

use serde_json::json;

use super::*;

/// A script that was written for SpacialShell.
struct Script(BufReader<UnixStream>);

impl Script {
    fn connect(deskhand: &Deskhand) -> Self {
        let files = deskhand
            .dir("XDG_RUNTIME_DIR")
            .read_dir()
            .expect("a folder")
            .flatten()
            .map(|it| it.path());
        let socket = files
            .into_iter()
            .find(|it| it.extension().is_some_and(|it| it == "sock"))
            .expect("a socket");
        assert_eq!(socket.metadata().expect("a socket").permissions().mode() & 0o777, 0o600);
        let stream = UnixStream::connect(socket).expect("a daemon");
        stream.set_read_timeout(Some(Duration::from_secs(30))).expect("a timeout");
        Self(BufReader::new(stream))
    }

    fn line(&mut self) -> Option<Value> {
        (&mut self.0)
            .lines()
            .next()
            .map(|line| serde_json::from_str(&line.expect("a line")).expect("JSON"))
    }

    fn ask(&mut self, cmd: &str, args: Value) -> Value {
        writeln!(self.0.get_mut(), "{}", json!({ "id": 7, "cmd": cmd, "args": args }))
            .expect("a daemon");
        self.line().expect("a reply")
    }
}

#[test]
fn spacialshells_verbs_work_and_name_what_is_unknown() {
    let session = Session::x11();
    let deskhand = arranging(&session, "");
    let _windows = open(&session, &deskhand, ["a", "b", "c"]);
    let mut script = Script::connect(&deskhand);
    let screen = script.ask("state", json!({}))["data"]["screens"][0].clone();
    let [a, b, c] = [0, 1, 2].map(|at| screen["windows"][at]["window"].clone());
    let [first, second] = [0, 1].map(|at| screen["workspaces"][at]["id"].clone());
    let calls = [
        ("run", json!({ "command": "focus-window-left" }), "[a b* c] ()"),
        ("move-window-before", json!({ "window": c, "before": a }), "[c a b*] ()"),
        ("move-window-before", json!({ "window": c, "before": null }), "[a b* c] ()"),
        ("swap-window", json!({ "window": a, "onto": c }), "[c b* a] ()"),
        (
            "move-window",
            json!({ "window": a, "workspace": second, "follow": false }),
            "[c b*] (a) ()",
        ),
        ("move-app", json!({ "window": c, "workspace": second }), "[b*] (a c) ()"),
        ("move-workspace", json!({ "workspace": second, "index": 0 }), "(a c) [b*] ()"),
        ("focus-workspace", json!({ "workspace": second }), "[a* c] (b) ()"),
        ("set-layout", json!({ "layout": "split" }), "[a* c] (b) ()"),
        ("set-split-columns", json!({ "workspace": second, "columns": 3 }), "[a* c] (b) ()"),
        ("set-symbol", json!({ "workspace": second, "symbol": "envelope.fill" }), "[a* c] (b) ()"),
        ("set-category", json!({ "workspace": second, "category": "web" }), "[a* c] (b) ()"),
        ("toggle-float", json!({ "window": c }), "[a* c] (b) ()"),
        ("recover-window", json!({ "window": b }), "(a c) [b*] ()"),
        ("remove-workspace", json!({ "workspace": first }), "[a c b*] ()"),
        ("focus-window", json!({ "window": a }), "[a* c b] ()"),
        ("close-window", json!({ "window": b }), "[a* c] ()"),
    ];
    for (verb, args, then) in calls {
        assert_eq!(
            script.ask(verb, args),
            json!({ "id": 7, "v": 1, "ok": true, "data": { "outcome": "ok" } }),
            "{verb}"
        );
        wait_for_eq(|| picture(&deskhand), then);
    }
    let row = state(&deskhand)["screens"][0]["workspaces"][0].clone();
    assert_eq!(
        json!([
            row["layout"],
            row["splitColumns"],
            row["symbol"],
            row["name"],
            row["windows"][1]["isFloating"]
        ]),
        json!(["split", 3, "mail", "Web", true])
    );
    assert_eq!(
        script.ask("set-category", json!({ "workspace": second, "category": null }))["ok"],
        true
    );
    assert_eq!(script.ask("set-category", json!({ "workspace": second }))["ok"], false);
    assert_eq!(
        script.ask("run", json!({ "command": "focus-workspace-up" }))["data"]["outcome"],
        "noop"
    );
    assert_eq!(
        script.ask("focus-window", json!({ "window": b }))["data"]["error"],
        "unknown-window"
    );
    assert_eq!(
        script.ask("focus-workspace", json!({ "workspace": "x" }))["data"]["error"],
        "unknown-workspace"
    );
    for (call, complaint) in [
        (["spatial.focus-window", "window=1"], "unknown-window"),
        (["layout.set", "id=gird"], "`grid`"),
    ] {
        let refusal = deskhand.run(&["run", call[0], call[1]]);
        assert!(refusal.code == Some(1) && refusal.stderr.contains(complaint), "{refusal:?}");
    }

    assert_eq!(script.ask("reset-state", json!({}))["ok"], true);
    deskhand.restart();
    assert_eq!(state(&deskhand)["screens"][0]["workspaces"][0]["layout"], "maximize");
}

#[test]
fn a_subscriber_gets_a_snapshot_and_then_each_change() {
    let session = Session::x11();
    let deskhand = arranging(&session, "");
    let (mut script, bar) = (Script::connect(&deskhand), deskhand.spawn(&["events"], ""));
    wait_until("the stream", || bar.stdout().contains("ready"));
    assert_eq!(script.ask("subscribe", json!({}))["ok"], true);
    assert_eq!(script.line().unwrap()["event"], "shell");
    let mut gets = |events: &str| {
        let lines: Vec<_> = events.split(' ').map(|_| script.line().unwrap()).collect();
        assert_eq!(
            lines.iter().map(|it| it["event"].as_str().unwrap()).collect::<Vec<_>>().join(" "),
            events
        );
        lines[lines.len() - 1]["data"].clone()
    };
    let window = session.open_recorder("editor", "Draft");
    assert_eq!(gets("workspaces-changed window-adopted focus-changed")["title"], "Draft");
    window.set_title("Final");
    assert_eq!(gets("window-title-changed")["title"], "Final");
    command(&deskhand, "tab.to-workspace-2");
    gets("workspace-activated workspaces-changed window-moved");
    drop(window);
    gets("workspaces-changed window-closed focus-changed");
    wait_until("the bar to hear of it", || bar.stdout().contains("spatial.window-closed"));
    command(&deskhand, "spatial.toggle");
    assert_eq!(script.line(), None);
}
