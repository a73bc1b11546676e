//! Gives the keyboard and the windows back, whatever state the daemon is in.

use std::time::{Duration, Instant};

use deskhand_core::{
    ErrorKind, Result,
    config::Config,
    paths::Paths,
    socket::{Connection, Request},
};
use deskhand_services::{has_parking_record, recover_windows};
use rustix::process::{Signal, kill_process};

use crate::{FEATURES, client, output::print};

const PATIENCE: Duration = Duration::from_secs(3);

pub fn run() -> Result<()> {
    let mut outcome = "Deskhand is not running".to_owned();
    if let Some(connection) = Connection::open(&client::address()?)? {
        let (daemon, mut connection) = (connection.peer(), connection.impatient(PATIENCE));
        let mut run = |id: &str| {
            connection.call(&Request { cmd: id.into(), ..Request::default() }, |_| Ok(()))
        };
        let paused = run(deskhand_keys::PAUSE).and_then(|_| run("palette.hide"));
        // It fails where window commands are off, and there is no room then.
        let _left = paused.is_ok().then(|| run(deskhand_placing::LEAVE_ROOM));
        match paused.and_then(|_| run(deskhand_spatial::SUSPEND)) {
            Ok(was_arranging) => {
                deskhand_linux::free_keys();
                let windows = if was_arranging == true {
                    ". Spatial mode is off until `deskhand run spatial.toggle`"
                } else {
                    ""
                };
                return print(format!(
                    "Key remapping is paused until `deskhand run keys.resume`{windows}. No key is held"
                ));
            }
            Err(error) if error.kind == ErrorKind::WrongCall => return Err(error),
            Err(_) => {
                let _has_ended = daemon.map(|daemon| kill_process(daemon, Signal::KILL));
                outcome = "Deskhand did not answer, and was ended".into();
            }
        }
    }
    wait_for_watchdog()?;
    deskhand_linux::free_keys();
    let (paths, config) = (Paths::from_environment()?, Config::new(FEATURES));
    config.load_once(&paths.config_file());
    let display = deskhand_linux::display(&Default::default());
    if display.is_ok_and(|display| deskhand_spatial::recover(&display, &paths, &config)) {
        outcome += ". Its windows are back";
    }
    print(format!("{outcome}. No key is held"))
}

/// For the watchdog, which has undone the bindings itself.
pub fn free_windows(paths: &Paths) {
    if has_parking_record(paths)
        && let Ok(display) = deskhand_linux::display(&Default::default())
    {
        recover_windows(paths, display.arranging.as_ref());
    }
}

/// Two that give windows back at once could remove a desktop of the user's.
fn wait_for_watchdog() -> Result<()> {
    let (lock, start) =
        (std::fs::File::open(client::watchdog_lock(&client::address()?)), Instant::now());
    while lock.as_ref().is_ok_and(|lock| lock.try_lock().is_err()) && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}
