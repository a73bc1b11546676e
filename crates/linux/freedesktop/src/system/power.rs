//! Locking, sleeping and ending the session.

use deskhand_desktop::SessionRequest;
use zbus::zvariant::OwnedObjectPath;

use super::Daemon;
use crate::{
    Session,
    bus::{self, Object, SLOW_CALL_TIMEOUT},
    launch,
    login::{Owner, WAYLAND_LOCKERS, logind},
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
        let path = graphical_session(session, manager).await?;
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

/// Started from a terminal multiplexer, we may belong to an earlier login that only that keeps alive.
async fn graphical_session(
    session: &Session,
    manager: Object<'_>,
) -> zbus::Result<OwnedObjectPath> {
    let own = logind::own_session(&session.environment, manager).await?;
    let state = LOGIND.at(manager.bus, &own, logind::SESSION).property("State").await?;
    if String::try_from(state)? != "closing" {
        return Ok(own);
    }
    let user =
        LOGIND.at(manager.bus, "/org/freedesktop/login1/user/self", "org.freedesktop.login1.User");
    Ok(<(String, OwnedObjectPath)>::try_from(user.property("Display").await?)?.1)
}

pub async fn is_locked(session: &Session) -> bool {
    let hint = async {
        let bus = LOGIND.connect(session).await.ok()?;
        let path = graphical_session(session, LOGIND.at(&bus, logind::PATH, logind::MANAGER))
            .await
            .ok()?;
        LOGIND.at(&bus, &path, logind::SESSION).property("LockedHint").await.ok()?.try_into().ok()
    };
    Owner::new(&session.environment).is_some_and(|it| it.find(&WAYLAND_LOCKERS).is_some())
        || hint.await == Some(true)
}

pub fn lockers(session: &Session) -> Vec<String> {
    let is_wayland = session.environment.text("WAYLAND_DISPLAY").is_some();
    let known = if is_wayland { &WAYLAND_LOCKERS } else { X11_LOCKERS };
    known
        .iter()
        .filter(|it| session.environment.find_program(it).is_some())
        .map(|it| (*it).into())
        .collect()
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
