//! The system actions. Each gives its new state to a script, and shows it if nothing else would.

mod devices;
mod screen;
mod sound;

use deskhand_core::{
    Feature, Host, Result,
    command::{Call, Command, Effects, Kind},
    icon::Symbol,
    tasks::on_worker,
};
use deskhand_desktop::{SessionRequest, System};
use serde::Serialize;

pub const FEATURE: Feature = Feature {
    commands: || {
        [session_commands(), screen::commands(), sound::commands(), devices::commands()].concat()
    },
    ..Feature::named("system")
};

const KIND: &Kind = &Kind {
    id: "system",
    label: "System Action",
    verb: "Run Action",
    section: "System Actions",
    section_order: 60,
    tie_order: 20,
};

fn action<T: Serialize>(
    name: &str,
    title: &str,
    symbol: Symbol,
    run: impl AsyncFn(Call) -> Result<T> + 'static,
) -> Command {
    let mut command = Command::new(format!("system.{name}"), title, Effects::CHANGES, run);
    command.kind = KIND;
    command.icon(symbol)
}

async fn with_system<T: Send + 'static>(
    host: &Host,
    work: impl FnOnce(&dyn System) -> deskhand_desktop::Result<T> + Send + 'static,
) -> Result<T> {
    let system = host.desktop.system.clone();
    Ok(on_worker(move || work(&*system)).await??)
}

async fn request(host: &Host, request: SessionRequest) -> Result<()> {
    with_system(host, move |system| system.request(request)).await
}

fn session_commands() -> Vec<Command> {
    const UNSAVED: &str = "Work that is not saved may be lost.";
    let asking = |name, title, symbol, wanted| {
        action(name, title, symbol, async move |call| request(&call.host, wanted).await)
    };
    vec![
        asking("suspend", "Suspend", Symbol::Moon, SessionRequest::Suspend).keywords(&["sleep"]),
        asking("reboot", "Restart", Symbol::RotateCw, SessionRequest::Reboot)
            .also("Reboot")
            .destroys(UNSAVED),
        asking("shutdown", "Shut Down", Symbol::Power, SessionRequest::Shutdown)
            .also("Power Off")
            .destroys(UNSAVED),
        asking("logout", "Log Out", Symbol::LogOut, SessionRequest::Logout)
            .also("Sign Out")
            .destroys(UNSAVED),
    ]
}
