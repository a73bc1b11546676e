//! What works on this desktop, and the fix for what does not.

use std::process::ExitCode;

use deskhand_core::{
    Host, Result,
    builtin::TOGGLE,
    command::Args,
    config::{CommandSettings, Config},
    hotkeys::Hotkeys,
    paths::Paths,
    socket::Connection,
};
use deskhand_desktop::Finding;

use crate::{FEATURES, client, daemon, output::print, setup};

/// It fails only where the palette cannot open at all.
pub fn run() -> Result<ExitCode> {
    let display = of_display();
    let code = if display.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    let mut findings = display.unwrap_or_else(|error| {
        let (cause, fix) = error.cause_and_fix();
        vec![Finding::fails("Display", cause, fix)]
    });
    findings.extend(of_files(&Paths::from_environment()?));
    findings.extend(deskhand_linux::applications().diagnose());
    findings.extend(setup::diagnose());

    let width = findings.iter().map(|finding| finding.subject.len()).max().unwrap_or(0);
    for Finding { subject, detail, fix } in findings {
        print(format!("{} {subject:width$}  {detail}", if fix.is_some() { '✗' } else { '✓' }))?;
        fix.map(|fix| print(format!("  {:width$}  → {fix}", ""))).transpose()?;
    }
    Ok(code)
}

/// What only the daemon knows.
pub async fn of_daemon(host: &Host, has_watchdog: bool) -> Vec<Finding> {
    let hotkeys = host.service::<Hotkeys>();
    let mut findings = vec![Finding::works("Daemon", format!("process {}", std::process::id()))];
    findings.extend(host.desktop.display.connection.diagnose());
    findings.extend(hotkeys.key_of(TOGGLE).map(|key| Finding::works("Hotkey", key.to_string())));
    findings.extend(hotkeys.refused());
    findings.extend(deskhand_keys::diagnose(host));
    findings.extend(deskhand_script::diagnose(host).await);
    findings.extend(deskhand_clipboard::diagnose(host));
    findings.extend(deskhand_snippets::diagnose(host));
    findings.extend(deskhand_files::diagnose(host));
    findings.extend(deskhand_spatial::diagnose(host).await);
    if !has_watchdog {
        let detail = "it has been ended, so a hang could hold up the keyboard";
        findings.push(Finding::fails(
            "Watchdog",
            detail,
            "Run `deskhand quit`, and start it again",
        ));
    }
    // Not a problem of the config, since an app may be away only for now.
    let choices = host.config.get::<CommandSettings>();
    let ids = choices.0.keys().filter(|id| host.config.feature_that_is_off(id).is_none());
    let absent = ids.filter_map(|id| host.commands.find(id).err());
    findings.extend(
        absent.map(|it| Finding::fails("Config", it.message, "Correct the id, or install it")),
    );
    findings
}

fn of_display() -> Result<Vec<Finding>> {
    if let Some(connection) = Connection::open(&client::address()?)? {
        return Ok(serde_json::from_value(client::ask(
            connection,
            daemon::DIAGNOSE,
            Args::default(),
        )?)?);
    }
    let mut findings = deskhand_linux::connect(&Default::default())?.display.connection.diagnose();
    let absent = Finding::fails("Daemon", "not running, so no key is bound", "Run `deskhand`");
    findings.insert(0, absent);
    Ok(findings)
}

fn of_files(paths: &Paths) -> Vec<Finding> {
    let file = paths.config_file();
    let problems = Config::new(FEATURES).check(&file).into_iter().map(|problem| {
        Finding::fails(
            "Config",
            format!("{}: {}", problem.place(&file), problem.cause),
            problem.advice,
        )
    });
    let mut findings: Vec<_> = problems.collect();
    if findings.is_empty() {
        let absent = if file.exists() { "" } else { " (absent, so the defaults apply)" };
        findings.push(Finding::works("Config", format!("{}{absent}", file.display())));
    }
    let nearest = paths.state.ancestors().find(|folder| folder.exists()).unwrap_or(&paths.state);
    findings.push(match rustix::fs::access(nearest, rustix::fs::Access::WRITE_OK) {
        Ok(()) => Finding::works("Log", paths.log_file().display().to_string()),
        Err(_) => Finding::fails(
            "State",
            format!("{} is read-only, so nothing learned is kept", nearest.display()),
            "Make it writable, or set XDG_STATE_HOME",
        ),
    });
    findings
}
