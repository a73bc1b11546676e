//! Actions on the screen and its windows.

use std::time::Duration;

use deskhand_core::{
    Error, Host, Result,
    command::{Call, Command},
    icon::Symbol,
    palette::Notice,
};
use deskhand_desktop::{self as desktop, Presence, SessionRequest};
use deskhand_services::Attendance;
use serde_json::{Value, json};

use crate::{action, request, with_system};

/// For whoever hears logind, and for a locker that we have started.
const TIME_TO_LOCK: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(5)];
const LOOK_AGAIN: Duration = Duration::from_millis(50);

/// Letting go of the keys that asked for it would light the screen again.
const TIME_TO_LET_GO: Duration = Duration::from_millis(700);

pub fn commands() -> Vec<Command> {
    vec![
        action("lock", "Lock Screen", Symbol::Lock, lock),
        action("screen-off", "Turn Screen Off", Symbol::MonitorOff, screen_off)
            .keywords(&["sleep", "display", "monitor"]),
        action("dark-mode", "Toggle Dark Mode", Symbol::SunMoon, dark_mode).keywords(&[
            "light",
            "theme",
            "appearance",
        ]),
        action("show-desktop", "Show Desktop", Symbol::Monitor, async |call| {
            Ok(call.host.desktop.display.windows.toggle_desktop()?)
        })
        .served_if(|desktop| desktop.display.windows.can_list()),
        action("close-all", "Close All Windows", Symbol::SquareX, close_all)
            .keywords(&["quit", "apps"])
            .destroys("Each app is asked to close, and may ask you to save.")
            .served_if(|desktop| desktop.display.windows.can_list()),
    ]
}

/// logind only passes the request on. The user is about to walk away, so it is checked.
async fn lock(Call { host, .. }: Call) -> Result<()> {
    let attendance = host.service::<Attendance>();
    for (wanted, patience) in
        [SessionRequest::Lock, SessionRequest::StartLocker].into_iter().zip(TIME_TO_LOCK)
    {
        match request(&host, wanted).await {
            Err(_) if wanted == SessionRequest::Lock => continue,
            outcome => outcome?,
        }
        if host.tasks.within(patience, locked(&host, &attendance)).await.is_some() {
            return Ok(());
        }
    }
    Err(Error::failed(
        "The screen is not locked: its locker did not start. Run that in a terminal to see why",
    ))
}

async fn locked(host: &Host, attendance: &Attendance) {
    let remapping = &host.desktop.display.remapping;
    while attendance.presence() != Presence::Locked && !remapping.finds_locker() {
        host.tasks.sleep(LOOK_AGAIN).await;
    }
}

async fn screen_off(Call { host, .. }: Call) -> Result<()> {
    host.tasks.sleep(TIME_TO_LET_GO).await;
    match host.desktop.display.connection.switch_screens_off() {
        Err(desktop::Error::Unsupported(_)) => request(&host, SessionRequest::ScreensOff).await,
        outcome => Ok(outcome?),
    }
}

async fn dark_mode(Call { host, .. }: Call) -> Result<Value> {
    let is_dark = with_system(&host, |system| system.toggle_dark_mode()).await?;
    host.palette().notify(Notice::success(if is_dark {
        "Dark mode is on"
    } else {
        "Dark mode is off"
    }));
    Ok(json!({ "dark": is_dark }))
}

async fn close_all(Call { host, .. }: Call) -> Result<Value> {
    let windows = &host.desktop.display.windows;
    // One that fails has closed by itself, as a dialog does with its parent.
    let asked = windows.list().iter().filter(|window| windows.close(window.id).is_ok()).count();
    if asked == 0 {
        host.palette().notify(Notice::neutral("No window is open"));
    }
    Ok(json!({ "windows": asked }))
}
