//! Starts applications. An error here is the end of a sentence that begins "Cannot start X: ".

mod activation;
mod exec;
mod job;
mod process;
mod scope;
mod terminal;

use std::path::Path;

use deskhand_desktop::{Finding, Launch};

use self::process::Process;
pub use self::{exec::program_name, job::start as start_job};
use crate::{
    Session,
    entries::{Entry, action_group},
    keyfile,
};

pub fn launch(session: &Session, launch: &Launch) -> Result<(), String> {
    let (app, environment) = (&launch.app, &session.environment);
    let file = app.path.display();
    // Command lines are read when needed, so that the index does not hold thousands of them.
    let bytes = keyfile::read(&app.path).map_err(|error| format!("cannot read {file}: {error}"))?;
    let entry = Entry::parse(&bytes, &[]);
    let main = entry.main()?;
    let group = match &launch.action {
        Some(id) => entry.group(&action_group(id)).ok_or(format!("it has no action \"{id}\""))?,
        None => main,
    };

    let mut no_exec = format!("{file} has no Exec line");
    if main.get("DBusActivatable").is_true() {
        match activation::activate(&session.bus, launch) {
            Ok(()) => return Ok(()),
            Err(cause) => no_exec = format!("{cause}, and {no_exec}"),
        }
    }
    let exec = group.get("Exec").text().ok_or(no_exec)?;
    let commands = exec::expand(&exec, app, &launch.open)
        .map_err(|fault| format!("the Exec line of {file} {fault}"))?;
    let folder = main.get("Path").text().map(|path| environment.expand_home(Path::new(&path)));
    for command in commands {
        let mut process = Process {
            app_id: &app.id,
            command,
            folder: folder.as_deref(),
            activation_token: launch.activation_token.as_deref(),
            variables: &[],
        };
        if main.get("Terminal").is_true() {
            // A terminal would flash and close without telling anybody that it is missing.
            let program = process.program(environment)?;
            let mut wrapped = terminal::command(environment, &launch.terminal)?;
            wrapped.push(program.to_string_lossy().into_owned());
            wrapped.extend(process.command.drain(1..));
            process.command = wrapped;
        }
        process.start(session)?;
    }
    Ok(())
}

pub fn reveal(session: &Session, path: &Path) -> Result<(), String> {
    let path = std::path::absolute(path).map_err(|error| error.to_string())?;
    path.symlink_metadata().map_err(|error| error.to_string())?;
    activation::ask_file_manager(&session.bus, "ShowItems", &path)
        .or_else(|_| open_folder(session, path.parent().unwrap_or(&path)))
}

pub fn show_folder(session: &Session, uri: &str) -> Result<(), String> {
    activation::ask_file_manager(&session.bus, "ShowFolders", Path::new(uri))
}

pub fn open_folder(session: &Session, folder: &Path) -> Result<(), String> {
    if session.environment.find_program("xdg-open").is_none() {
        return Err("no file manager answered. Install one, and xdg-utils".into());
    }
    run(
        session,
        &["xdg-open".into(), folder.to_str().map_or_else(|| activation::uri(folder), String::from)],
    )
}

pub fn run(session: &Session, command: &[String]) -> Result<(), String> {
    Process::of(command).start(session)
}

pub fn diagnose(session: &Session) -> [Finding; 2] {
    let terminal = match terminal::command(&session.environment, &[]) {
        Ok(command) => Finding::works("Terminal", shell_words::join(command)),
        Err(_) => Finding::fails("Terminal", "none was found", terminal::HOW_TO_GET_ONE),
    };
    let started = match session.bus.connection_to(scope::SYSTEMD) {
        Some(_) => "each gets its own systemd scope",
        None => "each gets its own session; no systemd user manager is on the bus",
    };
    [terminal, Finding::works("Started apps", started)]
}
