//! Locking, sleeping and ending the session.

use deskhand_desktop::SessionRequest;

use super::Daemon;
use crate::{
    Session,
    bus::{self, Object, SLOW_CALL_TIMEOUT},
    launch,
    login::{WAYLAND_LOCKERS, logind},
};

const LOGIND: Daemon = Daemon { title: "logind", name: logind::NAME };

const X11_LOCKERS: &[&str] = &["xflock4", "xsecurelock", "i3lock", "slock"];

/// sway leaves a dark output dark whatever is pressed. swayidle lights it again, and then ends,
/// even if Deskhand has ended first.
const DARKEN_SWAY: [&str; 9] = [
    "swayidle",
    "-w",
    "-C",
    "/dev/null",
    "timeout",
    "1",
    "swaymsg 'output * dpms off'",
    "resume",
    "swaymsg 'output * dpms on'; kill $PPID",
];

pub async fn request(session: &Session, request: SessionRequest) -> Result<(), String> {
    let (method, is_for_session) = match request {
        SessionRequest::StartLocker => return start_locker(session),
        SessionRequest::ScreensOff => return darken(session),
        SessionRequest::Logout if let Some(outcome) = ask_session_manager(session).await => {
            return outcome;
        }
        SessionRequest::Logout => ("Terminate", true),
        SessionRequest::Lock => ("Lock", true),
        SessionRequest::Suspend => ("Suspend", false),
        SessionRequest::Reboot => ("Reboot", false),
        SessionRequest::Shutdown => ("PowerOff", false),
    };
    let bus = LOGIND.connect(session).await?;
    let manager = LOGIND.at(&bus, logind::PATH, logind::MANAGER);
    let call = async {
        if !is_for_session {
            let may_ask_for_password = true;
            return manager.call_within(SLOW_CALL_TIMEOUT, method, &may_ask_for_password).await;
        }
        let path = logind::own_session(&session.environment, manager).await?;
        LOGIND.at(&bus, &path, logind::SESSION).call(method, &()).await
    };
    call.await.map_err(|error| LOGIND.explain(error))
}

/// It lets apps save their work, which logind does not. `None` if the desktop has none.
async fn ask_session_manager(session: &Session) -> Option<Result<(), String>> {
    const GNOME: &str = "org.gnome.SessionManager";
    const KDE: &str = "org.kde.Shutdown";
    const XFCE: &str = "org.xfce.SessionManager";
    let bus = &session.bus.connection()?;
    let at = |owner, path, interface| Object { bus, owner, path, interface };
    let outcome = if bus::owner(bus, "org.kde.ksmserver").await.is_some() {
        at(KDE, "/Shutdown", KDE).call("logout", &()).await
    } else if bus::owner(bus, XFCE).await.is_some() {
        let (shows_dialog, may_save) = (false, true);
        let manager = at(XFCE, "/org/xfce/SessionManager", "org.xfce.Session.Manager");
        manager.call("Logout", &(shows_dialog, may_save)).await
    } else {
        let (owner, without_asking) = (bus::owner(bus, GNOME).await?, 1u32);
        Object { owner: &owner, ..at(GNOME, "/org/gnome/SessionManager", GNOME) }
            .call("Logout", &without_asking)
            .await
    };
    Some(outcome.map_err(|error| format!("The session manager did not log out: {error}")))
}

fn start_locker(session: &Session) -> Result<(), String> {
    let is_wayland = session.environment.text("WAYLAND_DISPLAY").is_some();
    let lockers = if is_wayland { &WAYLAND_LOCKERS } else { X11_LOCKERS };
    let locker = lockers.iter().find(|it| session.environment.find_program(it).is_some());
    let absent = || {
        format!("The screen is not locked: nothing here locks it. Install {}", lockers.join(" or "))
    };
    run(session, &[locker.ok_or_else(absent)?])
}

fn darken(session: &Session) -> Result<(), String> {
    match session.environment.text("SWAYSOCK") {
        Some(_) => run(session, &DARKEN_SWAY),
        None => {
            Err("This desktop gives no way to turn the screen off. Use its power settings".into())
        }
    }
}

fn run(session: &Session, command: &[&str]) -> Result<(), String> {
    let words = Vec::from_iter(command.iter().map(|word| (*word).to_owned()));
    launch::run(session, &words).map_err(|cause| format!("Cannot start {}: {cause}", command[0]))
}
