//! What an app's command does.

use deskhand_core::{
    Error, Host, Result,
    command::{Call, Caller},
    tasks::on_worker,
};
use deskhand_desktop::{Launch, Window};
use deskhand_services::AppIndex;

use crate::{AppSettings, app_of};

pub async fn run(Call { host, command, caller, args }: Call) -> Result<()> {
    let index = host.service::<AppIndex>();
    let gone = || Error::failed(format!("{} is no longer installed", command.title));
    let app = app_of(&index, &command).ok_or_else(gone)?;
    let windows = &host.desktop.display.windows;

    // A key goes to the app and away again, rather than opening it once more.
    if matches!(caller, Caller::Key)
        && let Some(window) = windows_of(&host, &index, &app.id).first()
    {
        let is_there = windows.focused() == Some(window.id) && !window.minimized;
        let outcome = if is_there { windows.minimize(window.id) } else { windows.focus(window.id) };
        return Ok(outcome?);
    }

    let action = Some(args.text("action")).filter(|id| !id.is_empty());
    if let Some(id) = action.filter(|id| app.actions.iter().all(|action| action.id != *id)) {
        let known: Vec<_> = app.actions.iter().map(|action| action.id.as_str()).collect();
        let message = format!("{} has no action `{id}`; use `{}`", app.name, known.join("`, `"));
        return Err(Error::wrong_call(message));
    }
    let launch = Launch {
        action: action.map(String::from),
        open: Vec::new(),
        // An app without a token still starts.
        activation_token: windows.activation_token().await.ok().flatten(),
        terminal: host.config.get::<AppSettings>().terminal.clone(),
        app,
    };
    let applications = host.desktop.applications.clone();
    Ok(on_worker(move || applications.launch(&launch)).await??)
}

/// The most recently focused first.
pub fn windows_of(host: &Host, index: &AppIndex, app_id: &str) -> Vec<Window> {
    let mut windows = host.desktop.display.windows.list();
    windows.retain(|window| index.of_window(window).is_some_and(|app| app.id == app_id));
    windows
}
