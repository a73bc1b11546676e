//! Opens a path or a link in the user's app for it.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use deskhand_core::{Error, Host, Result, config::Settings, tasks::on_worker};
use deskhand_desktop::{App, Exit, Job, JobNews, Launch};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::AppIndex;

/// `xdg-open` fails at once, or may stay for as long as the app does.
const TIME_TO_FAIL: Duration = Duration::from_secs(1);

/// Of the table that the applications declare.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Launching {
    terminal: Vec<String>,
}

impl Settings for Launching {
    const TABLE: &str = "apps";
}

/// What [`open`] takes for an absolute path: a URL if the path is not UTF-8.
pub fn address(path: &Path) -> String {
    let url = || url::Url::from_file_path(path).map(String::from).unwrap_or_default();
    path.to_str().map_or_else(url, String::from)
}

/// Hides the palette. `what` is an absolute path or a URL, and `app` the id of one to use instead.
pub async fn open(host: &Host, what: &str, app: Option<&str>) -> Result<()> {
    host.palette().hide();
    if let Some(name) = app {
        let (index, id) =
            (host.service::<AppIndex>(), name.strip_suffix(".desktop").unwrap_or(name));
        host.loaded().await;
        let absent = || Error::failed(format!("The app `{id}` is not installed. Choose another"));
        return launch(
            host,
            index.get(id).or_else(|| index.get(name)).ok_or_else(absent)?,
            vec![what.into()],
        )
        .await;
    }
    let (applications, what) = (host.desktop.applications.clone(), what.to_owned());
    let activation_token = host.desktop.display.windows.activation_token().await.ok().flatten();
    let job = Job { command: vec!["xdg-open".into(), what], activation_token, ..Job::default() };
    let running = on_worker(move || applications.start(&job)).await??;
    match host.tasks.within(TIME_TO_FAIL, running.news.recv()).await {
        Some(Ok(JobNews::Ended(Exit::Status(1..)))) => {
            Err(Error::failed("No app could open it. Choose a default one for its kind"))
        }
        _ => Ok(()),
    }
}

/// Starts it even if it has a window, with these paths or URLs.
pub async fn launch(host: &Host, app: App, open: Vec<String>) -> Result<()> {
    let activation_token = host.desktop.display.windows.activation_token().await.ok().flatten();
    let (applications, terminal) =
        (host.desktop.applications.clone(), host.config.get::<Launching>().terminal.clone());
    let launch = Launch { app, action: None, open, activation_token, terminal };
    Ok(on_worker(move || applications.launch(&launch)).await??)
}

/// Hides the palette, and opens the file manager with `path` selected.
pub async fn reveal(host: &Host, path: PathBuf) -> Result<()> {
    host.palette().hide();
    let applications = host.desktop.applications.clone();
    Ok(on_worker(move || applications.reveal(&path)).await??)
}
