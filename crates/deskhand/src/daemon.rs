//! The resident process: how it starts and ends, and its own commands.

use std::{
    cell::{Cell, RefCell},
    fs::File,
    os::unix::process::CommandExt,
    path::PathBuf,
    rc::Rc,
};

use deskhand_core::{
    Error, Feature, Host, Result, Service,
    builtin::TOGGLE,
    command::{Command, Effects},
    config::{Config, LiveConfig},
    hotkeys::Hotkeys,
    icon::Symbol,
    palette::Notice,
    paths::Paths,
    socket::Server,
    tasks::{Task, on_worker},
};
use deskhand_linux::{Forked, Watchdog};
use rustix::process::{Pid, WaitOptions, waitpid};
use serde_json::json;
use signal_hook::{
    consts::{SIGINT, SIGTERM, SIGTSTP},
    iterator::Signals,
};

use crate::{FEATURES, client, doctor, event_loop::EventLoop, logging, recover};

pub const FEATURE: Feature = Feature { commands, ..Feature::named("deskhand") };

pub const STATUS: &str = "deskhand.status";
pub const DIAGNOSE: &str = "deskhand.diagnose";
pub const QUIT: &str = "deskhand.quit";

pub const ALREADY_RUNNING: &str = "Deskhand is already running on this display";

#[derive(Default)]
struct Process {
    is_asked_to_end: Cell<bool>,
    starts_again: Cell<bool>,
    program: RefCell<PathBuf>,
    watchdog: RefCell<Watchdog>,
}

impl Service for Process {
    fn start(_: &Host) -> Rc<Self> {
        Rc::default()
    }
}

pub fn run(detached: bool, paused: bool) -> Result<()> {
    let taken = || Error::failed(format!("{ALREADY_RUNNING}. Stop it with `deskhand quit`"));
    // Asked now, since an upgrade would change the answer.
    let (program, address) = (std::env::current_exe().unwrap_or_default(), client::address()?);
    let claim = address.claim()?.ok_or_else(taken)?;
    let paths = Paths::from_environment()?;
    let inherited = std::fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
    let broken = |error| Error::failed(format!("The watchdog cannot run: {error}"));
    let watchdog = match Watchdog::fork(&client::watchdog_lock(&address)).map_err(broken)? {
        Forked::Daemon(watchdog) => watchdog,
        Forked::Watchdog(post) => {
            drop(claim);
            let report = |why: &str| {
                logging::start(Some(&paths.log_file()), false);
                tracing::error!("the watchdog gave the keyboard back: {why}");
            };
            let free_windows = || recover::free_windows(&paths);
            return deskhand_linux::serve_as_watchdog(post, report, free_windows).map_err(broken);
        }
    };
    logging::start(Some(&paths.log_file()), !detached);

    let event_loop = EventLoop::new(paths, Config::new(FEATURES), &watchdog)?;
    let host = &event_loop.host;
    let (config, process) = (host.service::<LiveConfig>(), host.service::<Process>());
    process.watchdog.replace(watchdog.clone());
    process.program.replace(program.clone());
    reap(&inherited);
    // Switching them off one by one at exit would only start more work.
    std::mem::forget(host.run_features(FEATURES));
    if paused {
        deskhand_keys::pause(host);
    }
    let hotkeys = host.service::<Hotkeys>();
    let _signals = end_on_signal(host, process.clone());
    let server = Server::start(host, claim)?;
    if config.is_first_start() {
        host.palette().notify(welcome(&hotkeys));
    }
    tracing::info!("started on {}", host.desktop.display.connection.name());
    if detached {
        let _told_at_exit = File::create("/dev/null").map(rustix::stdio::dup2_stderr);
    }

    let mut outcome = event_loop.run_until(|| process.is_asked_to_end.get(), Some(&hotkeys));
    host.ending.notify();
    hotkeys.release();
    host.storage.flush();
    drop(server);
    let was_cut_off = outcome.is_err() && watchdog.has_cut_display();
    if was_cut_off {
        tracing::warn!("starting afresh, since the watchdog had to cut the display off");
    }
    if was_cut_off || process.starts_again.get() {
        let paused = deskhand_keys::is_paused(host).then_some("--paused");
        let error = std::process::Command::new(&program).arg("daemon").args(paused).exec();
        let error = Error::failed(format!("Cannot start {} again: {error}", program.display()));
        outcome = Err(error);
    }
    outcome.inspect_err(|error| tracing::error!("{error}"))
}

/// After a restart, the apps that were started before it are still our children.
fn reap(children: &str) {
    for child in children.split_whitespace().filter_map(|it| Pid::from_raw(it.parse().ok()?)) {
        drop(on_worker(move || waitpid(Some(child), WaitOptions::empty())));
    }
}

fn welcome(hotkeys: &Hotkeys) -> Notice {
    Notice::neutral(match hotkeys.key_of(TOGGLE) {
        Some(chord) => format!("Welcome to Deskhand. Press {chord} to open it"),
        None => "Welcome to Deskhand. Bind a key to the command `deskhand` to open it".into(),
    })
}

fn end_on_signal(host: &Host, process: Rc<Process>) -> Option<Task> {
    let mut signals = Signals::new([SIGTERM, SIGINT, SIGTSTP]).ok()?;
    let signal = on_worker(move || {
        for _ in signals.forever().take_while(|signal| *signal == SIGTSTP) {
            tracing::warn!("not suspending, since a global key would then hold up the keyboard");
        }
    });
    Some(host.tasks.spawn(async move { process.is_asked_to_end.set(signal.await.is_ok()) }))
}

fn commands() -> Vec<Command> {
    vec![
        Command::new(STATUS, "Status", Effects::empty(), async |call| {
            let hotkey = call.host.service::<Hotkeys>().key_of(TOGGLE);
            Ok(json!({
                "pid": std::process::id(),
                "version": env!("CARGO_PKG_VERSION"),
                "backend": call.host.desktop.display.connection.name(),
                "hotkey": hotkey.map(|chord| chord.to_string()),
                "palette_visible": call.host.palette().is_visible(),
            }))
        })
        .verb("version")
        .for_scripts(),
        Command::new(DIAGNOSE, "Diagnose", Effects::READS_PRIVATE, async |call| {
            call.host.loaded().await;
            let has_watchdog = call.host.service::<Process>().watchdog.borrow().is_running();
            Ok(doctor::of_daemon(&call.host, has_watchdog).await)
        })
        .for_scripts(),
        Command::new(QUIT, "Quit Deskhand", Effects::CHANGES, async |call| {
            call.host.service::<Process>().is_asked_to_end.set(true);
            Ok(())
        })
        .verb("quit")
        .icon(Symbol::Power),
        Command::new("deskhand.restart", "Restart Deskhand", Effects::CHANGES, async |call| {
            let process = call.host.service::<Process>();
            if !process.program.borrow().is_file() {
                return Err(Error::failed(
                    "The program has been moved or removed. Quit it, and start it anew",
                ));
            }
            process.starts_again.set(true);
            process.is_asked_to_end.set(true);
            Ok(())
        })
        .icon(Symbol::RotateCw),
    ]
}
