//! Locking and leaving: the real swaylock, and stand-ins for the services on private buses.

use std::{
    fs,
    os::unix::fs::symlink,
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use deskhand_desktop::{
    Presence::{self, Away, Here, Locked},
    Watch,
};
use deskhand_harness::{Process, Session, require, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use zbus::{
    blocking::{Connection, connection::Builder},
    fdo, interface,
    zvariant::ObjectPath,
};

struct Reports(Receiver<Presence>, Watch);

impl Reports {
    fn of(session: &Session, more: &[(&str, &str)]) -> Self {
        let more = more.iter().map(|(name, value)| (*name, value.as_ref()));
        let login = deskhand_freedesktop::Session::new(session.vars().chain(more)).login();
        let (changed, reports) = mpsc::channel();
        Self(reports, login.watch(Box::new(move |it| changed.send(it).unwrap_or_default())))
    }

    #[track_caller]
    fn next_is(&self, presence: Presence) {
        assert_eq!(self.0.recv_timeout(Duration::from_secs(30)), Ok(presence));
    }

    /// On a busy machine a slow source makes the very first report a cautious one.
    #[track_caller]
    fn start_with(self, presence: Presence) -> Self {
        match self.0.recv_timeout(Duration::from_secs(30)) {
            Ok(Locked) if presence != Locked => self.next_is(presence),
            first => assert_eq!(first, Ok(presence)),
        }
        self
    }

    /// This outlasts the looks for a locker that follow a start.
    #[track_caller]
    fn stay_quiet(&self) {
        assert_eq!(self.0.recv_timeout(Duration::from_millis(1300)).ok(), None);
    }
}

fn start(session: &Session, locker: &str) -> Process {
    session.spawn("locker", &mut session.command(locker))
}

#[test]
fn swaylock_locks_its_own_session_only() {
    let (session, other) = (Session::sway(), Session::sway());
    let reports = Reports::of(&session, &[]).start_with(Here);
    let _elsewhere = start(&other, "swaylock");
    reports.stay_quiet();

    let began = Instant::now();
    let locker = start(&session, "swaylock");
    reports.next_is(Locked);
    eprintln!("locked after {:?}", began.elapsed());
    Reports::of(&session, &[]).start_with(Locked);
    reports.stay_quiet();
    locker.terminate();
    reports.next_is(Here);
}

#[test]
fn a_swaylock_that_forks_locks_until_its_child_ends() {
    let session = Session::sway();
    let reports = Reports::of(&session, &[]).start_with(Here);
    session.run("swaylock", &["-f"]);
    reports.next_is(Locked);
    reports.stay_quiet();

    let ours = format!("HARNESS_SESSION={}\0", session.var("HARNESS_SESSION"));
    for process in fs::read_dir("/proc").unwrap().flatten() {
        let read = |file| fs::read_to_string(process.path().join(file)).unwrap_or_default();
        if read("comm") == "swaylock\n" && read("environ").contains(&ours) {
            let pid = process.file_name().to_str().unwrap().parse().unwrap();
            kill_process(Pid::from_raw(pid).unwrap(), Signal::TERM).ok();
        }
    }
    reports.next_is(Here);
}

#[test]
fn a_locker_is_seen_once_installed_or_replaced_and_through_a_link() {
    let session = Session::sway();
    let reports = Reports::of(&session, &[]).start_with(Here);
    let locks = |name| {
        reports.stay_quiet();
        let locker = start(&session, name);
        reports.next_is(Locked);
        locker.terminate();
        reports.next_is(Here);
    };
    let script = "#!/bin/sh\nwhile sleep 0.1; do :; done\n";
    let program = session.install_program("waylock", script);
    locks("waylock");
    fs::rename(session.install_program("upgrade", script), &program).unwrap();
    locks("waylock");
    symlink(require("swaylock"), program.with_file_name("lock")).unwrap();
    locks("lock");
}

#[test]
fn dropping_the_watch_ends_it() {
    let Reports(reports, watch) = Reports::of(&Session::bus_only(), &[]).start_with(Here);
    drop(watch);
    wait_until("the end", || reports.try_recv() == Err(mpsc::TryRecvError::Disconnected));
}

fn bus_of(session: &Session) -> zbus::Result<Builder<'static>> {
    Builder::address(session.var("DBUS_SESSION_BUS_ADDRESS").as_str())
}

struct ScreenSaver(bool);

#[interface(name = "org.mate.ScreenSaver")]
impl ScreenSaver {
    fn get_active(&self) -> bool {
        self.0
    }
}

#[test]
fn a_screensaver_locks_while_it_is_active_and_running() -> zbus::Result<()> {
    let (session, name, path) =
        (Session::bus_only(), "org.mate.ScreenSaver", "/org/mate/ScreenSaver");
    let tell = |from: &Connection, active: bool| {
        from.emit_signal(None::<&str>, path, name, "ActiveChanged", &active)
    };
    let reports = Reports::of(&session, &[]).start_with(Here);
    let screensaver = bus_of(&session)?.serve_at(path, ScreenSaver(true))?.name(name)?.build()?;
    reports.next_is(Locked);
    tell(&bus_of(&session)?.build()?, false)?;
    reports.stay_quiet();
    for (active, presence) in [(false, Here), (true, Locked)] {
        tell(&screensaver, active)?;
        reports.next_is(presence);
    }
    screensaver.close()?;
    reports.next_is(Here);
    Ok(())
}

#[test]
fn no_service_is_started() {
    let session = Session::bus_only();
    let mark = session.dir("HOME").join("started");
    for name in ["org.gnome.ScreenSaver", "org.freedesktop.login1", "org.fcitx.Fcitx5"] {
        let service = format!("[D-BUS Service]\nName={name}\nExec=/bin/touch {}\n", mark.display());
        session.write(format!(".local/share/dbus-1/services/{name}.service"), service);
    }
    let bus = session.var("DBUS_SESSION_BUS_ADDRESS");
    let reports = Reports::of(&session, &[("DBUS_SYSTEM_BUS_ADDRESS", &bus)]).start_with(Here);
    deskhand_freedesktop::Session::new(session.vars()).input_method().switch(true).unwrap_err();
    reports.stay_quiet();
    assert!(!mark.exists());
}

const LOGIND: &str = "/org/freedesktop/login1";
const OURS: &str = "/org/freedesktop/login1/session/_37";
const INACTIVE: &str = "/org/freedesktop/login1/session/_38";

struct Manager;

#[interface(name = "org.freedesktop.login1.Manager")]
impl Manager {
    fn get_session(&self, id: &str) -> fdo::Result<ObjectPath<'static>> {
        match id {
            "auto" => Ok(ObjectPath::from_static_str_unchecked(OURS)),
            "8" => Ok(ObjectPath::from_static_str_unchecked(INACTIVE)),
            _ => Err(fdo::Error::Failed("no such session".into())),
        }
    }
}

struct Seat {
    active: bool,
    locked: bool,
}

#[interface(name = "org.freedesktop.login1.Session")]
impl Seat {
    #[zbus(property)]
    fn active(&self) -> bool {
        self.active
    }

    #[zbus(property)]
    fn locked_hint(&self) -> bool {
        self.locked
    }
}

#[test]
fn logind_tells_of_locking_other_logins_and_sleep() -> zbus::Result<()> {
    let (session, system) = (Session::bus_only(), Session::bus_only());
    let logind = (bus_of(&system)?.serve_at(LOGIND, Manager)?)
        .serve_at(OURS, Seat { active: true, locked: false })?
        .serve_at(INACTIVE, Seat { active: false, locked: false })?
        .name("org.freedesktop.login1")?
        .build()?;
    let address = system.var("DBUS_SESSION_BUS_ADDRESS");
    let with_id = |id| {
        Reports::of(&session, &[("DBUS_SYSTEM_BUS_ADDRESS", &address), ("XDG_SESSION_ID", id)])
    };
    with_id("8").start_with(Away);
    with_id("stale").start_with(Here);
    let reports = with_id("").start_with(Here);

    let seat = logind.object_server().interface::<_, Seat>(OURS)?;
    for (active, locked, presence) in
        [(true, true, Locked), (false, true, Away), (true, true, Locked)]
    {
        *seat.get_mut() = Seat { active, locked };
        async_io::block_on(seat.get().active_changed(seat.signal_emitter()))?;
        reports.next_is(presence);
    }
    for (sleeps, presence) in [(true, Away), (false, Locked)] {
        let manager = "org.freedesktop.login1.Manager";
        logind.emit_signal(None::<&str>, LOGIND, manager, "PrepareForSleep", &sleeps)?;
        reports.next_is(presence);
    }
    logind.release_name("org.freedesktop.login1")?;
    reports.next_is(Here);
    Ok(())
}

#[test]
fn without_logind_another_terminal_in_front_is_away() {
    let session = Session::bus_only();
    let on = |number| Reports::of(&session, &[("XDG_VTNR", number)]);
    match fs::read_to_string("/sys/class/tty/tty0/active") {
        Ok(active) => {
            on(active.trim().trim_start_matches("tty")).start_with(Here);
            on("63").start_with(Away);
        }
        Err(_) => drop(on("63").start_with(Here)),
    }
}
