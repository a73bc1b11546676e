//! Actions on the screen and its windows.

use std::time::{Duration, Instant};

use deskhand_core::{
    Error, Host, Result,
    command::{Call, Command},
    icon::Symbol,
    palette::Notice,
    tasks::on_worker,
};
use deskhand_desktop::{self as desktop, SessionRequest};
use serde_json::{Value, json};

use crate::{action, request, with_system};

/// For whoever hears logind, and for a locker that we have started.
const TIME_TO_ANSWER: Duration = Duration::from_secs(1);
const TIME_TO_START: Duration = Duration::from_secs(3);

/// A locker that cannot work has ended by then.
const TIME_TO_FAIL: Duration = Duration::from_secs(1);
const LOOK_AGAIN: Duration = Duration::from_millis(100);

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
    if request(&host, SessionRequest::Lock).await.is_ok()
        && gets_locked(&host, TIME_TO_ANSWER).await?
    {
        return Ok(());
    }
    let lockers = with_system(&host, |system| Ok(system.lockers())).await?;
    for locker in &lockers {
        let (applications, command) = (host.desktop.applications.clone(), [locker.clone()]);
        if on_worker(move || applications.run(&command)).await?.is_ok()
            && gets_locked(&host, TIME_TO_START).await?
        {
            return Ok(());
        }
    }
    Err(Error::failed(match lockers.first() {
        Some(locker) => {
            format!("The screen is not locked: {locker} failed. Run it in a terminal to see why")
        }
        None => {
            "The screen is not locked: nothing here locks it. Install swaylock, or on X11 i3lock"
                .into()
        }
    }))
}

async fn gets_locked(host: &Host, patience: Duration) -> Result<bool> {
    let (start, mut since) = (Instant::now(), None);
    while since.is_some() || start.elapsed() < patience {
        let is_locked = host.desktop.display.remapping.finds_locker()
            || with_system(host, |system| Ok(system.is_locked())).await?;
        since = is_locked.then(|| since.unwrap_or_else(Instant::now));
        if since.is_some_and(|it| it.elapsed() > TIME_TO_FAIL) {
            return Ok(true);
        }
        host.tasks.sleep(LOOK_AGAIN).await;
    }
    Ok(false)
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
