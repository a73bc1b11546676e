//! Other programs' automations: scripts in a folder, systemd units, and a program's own list.

use std::{fs, os::unix::fs::PermissionsExt};

use deskhand_harness::{on_both_desktops, wait_for_eq};

use crate::*;

const SOURCE: &str = "[automations]\nenabled = true\n\
    [[automations.sources]]\nname = 'home'\nlist = ['cat', 'listed']\nrun = ['scene', '--id={id}']\n\
    [commands.'automation.home.dim']\nkey = 'F7'";

fn write_script(session: &Session, name: &str, body: &str) {
    let file = session
        .write(format!(".local/share/nautilus/scripts/{name}"), format!("#!/bin/sh\n{body}"));
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).expect("a mode");
}

fn automations(deskhand: &Deskhand) -> Vec<String> {
    let all: serde_json::Value = deskhand.run(&["commands", "--json"]).json();
    let own = all.as_array().expect("a list").iter().filter_map(|it| {
        Some(format!(
            "{} {}",
            it["id"].as_str()?.strip_prefix("automation.")?,
            it["title"].as_str()?
        ))
    });
    own.collect()
}

on_both_desktops!(a_new_script_is_found_on_opening_and_runs_in_the_window_behind, |session| {
    let deskhand = started(session, "[automations]\nenabled = true");
    let window = session.open_recorder("editor", "Draft");
    write_script(
        session,
        "Tools/Mark it.sh",
        &format!("{} run window.list --json > seen", deskhand.program()),
    );
    search(session, &deskhand, "mark it");
    deskhand.wait_for_state(|state| {
        state.selected.as_deref() == Some("automation.scripts.Tools/Mark it.sh")
    });
    keep_picture(session, "automations");
    session.press("Enter");
    let focused = wait_for("the script", || {
        serde_json::from_slice::<serde_json::Value>(
            &fs::read(session.dir("HOME").join("seen")).ok()?,
        )
        .ok()
    });
    assert_eq!((&focused[0]["title"], &focused[0]["focused"]), (&"Draft".into(), &true.into()));
    deskhand.run(&["run", "automation.scripts.Tools/Mark it.sh"]).success();
    assert!(!deskhand.state().visible && deskhand.state().notice.is_none());
    drop(window);
});

#[test]
fn only_programs_and_units_that_run_once_are_listed_and_a_failure_shows_its_end() {
    let session = &Session::x11();
    write_script(session, "Shrink to 0.5", "seq 30; exit 3");
    write_script(session, ".hidden", "");
    write_script(session, "backup~", "");
    session.write(".local/share/nautilus/scripts/README", "");
    let once = "[Unit]\r\nDescription = Sync mail\r\n[Service]\r\nType=simple\r\nType = oneshot\r\nRemainAfterExit=Yes";
    for (name, text) in [("mail", once), ("each@", once), ("server", "[Service]\n#Type=oneshot\n")]
    {
        session.write(
            session.dir("XDG_CONFIG_HOME").join(format!("systemd/user/{name}.service")),
            text,
        );
    }
    session.install_program("systemctl", "#!/bin/sh\necho \"$@\" >&2; exit 1");
    session.install_program(
        "journalctl",
        "#!/bin/sh\necho \"$*\" | grep -q since=@ && echo No network",
    );
    let deskhand = started(session, "");
    assert!(deskhand.run(&["run", "automation.systemd.mail"]).stderr.contains("is off"));

    deskhand.write_config(&config("[automations]\nenabled = true"));
    wait_for_eq(
        || automations(&deskhand),
        ["scripts.Shrink to 0.5 Shrink to 0.5", "systemd.mail Sync mail"],
    );
    let said = deskhand.run(&["run", "automation.scripts.Shrink to 0.5"]).stderr;
    assert!(said.contains("status 3\n21\n") && said.ends_with("\n30\n"), "{said}");
    let said = deskhand.run(&["run", "automation.systemd.mail"]).stderr;
    assert!(said.contains("--user restart -- mail.service\nNo network"), "{said}");
}

#[test]
fn a_programs_list_outlasts_its_failures_and_only_a_new_one_frees_a_key() {
    let session = &Session::x11();
    let (scene, window) =
        (session.install_recorder("scene"), session.open_recorder("editor", "Draft"));
    let listed = session
        .write("listed", "\u{feff}dim\tDim the lights\r\n\r\n$(x); 'y'\tOdd\r\ndim\tAgain\r\n");
    let source = SOURCE.replace("'scene'", &format!("'{}'", scene.program().display()));
    let deskhand = started(session, &source);
    let reload = || deskhand.run(&["run", "automations.reload"]);
    reload().success();
    assert_eq!(automations(&deskhand), ["home.$(x); 'y' Odd", "home.dim Dim the lights"]);
    deskhand.run(&["run", "automation.home.$(x); 'y'"]).success();
    assert_eq!(scene.launches()[0].arguments, ["--id=$(x); 'y'"]);

    fs::remove_file(&listed).unwrap();
    deskhand.restart();
    assert!(reload().stderr.contains("`home`: `cat` has failed"));
    assert_eq!(ids(&deskhand, "dim the lights"), ["automation.home.dim"]);

    session.write(&listed, "");
    reload().success();
    assert_eq!(ids(&deskhand, "dim the lights"), [""; 0]);
    session.press("F7");
    wait_for_eq(|| scene.launches().len(), 2);

    session.write(&listed, "bright");
    reload().success();
    assert_eq!(automations(&deskhand), ["home.bright bright"]);
    window.take();
    session.press("F7");
    wait_for("the freed key", || window.events().contains("+F7").then_some(()));

    deskhand.write_config(&config(&source.replace("['cat', 'listed']", "['yes']")));
    wait_for("the refusal", || reload().stderr.contains("more than 1 MB").then_some(()));
    deskhand.write_config(&config(&source.replace("{id}", "")));
    assert!(deskhand.run(&["check"]).stderr.contains("has no `{id}`"));
}
