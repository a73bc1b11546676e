//! Apps as layouts and rooms name them: by the id of an installed one, or by what its windows call
//! themselves.

use std::{rc::Rc, time::Duration};

use deskhand_core::{Host, icon::Icon};
use deskhand_desktop::{App, Client};
use deskhand_services::{AppIndex, opener};

/// How long an app may take to show a window.
pub const LAUNCH_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Apps(pub Rc<AppIndex>);

impl Apps {
    /// Once they are all known.
    pub async fn load(host: &Host) -> Self {
        let index = host.service();
        host.loaded().await;
        Self(index)
    }

    pub fn installed(&self, name: &str) -> Option<App> {
        let name = name.trim();
        let id = name.strip_suffix(".desktop").unwrap_or(name);
        self.0.get(name).or_else(|| self.0.get(id)).or_else(|| self.0.of_class(id, None))
    }

    /// The name to write down.
    pub fn of(&self, client: &Client) -> String {
        self.0
            .of_class(&client.app_id, client.instance.as_deref())
            .map_or_else(|| client.app_id.clone(), |app| app.id)
    }

    /// The same for all ways to write one app.
    pub fn key(&self, name: &str) -> String {
        self.installed(name).map_or_else(|| name.trim().into(), |app| app.id).to_lowercase()
    }

    /// A browser's web app has the browser's class, and is not the browser.
    pub fn has_key(&self, client: &Client, key: &str) -> bool {
        let is_called_so = || {
            client.instance.iter().chain([&client.app_id]).any(|name| name.to_lowercase() == key)
        };
        match self.0.of_class(&client.app_id, client.instance.as_deref()) {
            Some(app) => {
                app.id.to_lowercase() == key || is_called_so() && self.installed(key).is_none()
            }
            None => is_called_so(),
        }
    }

    pub fn title(&self, name: &str) -> String {
        self.installed(name).map_or_else(|| name.trim().into(), |app| app.name)
    }

    pub fn icon(&self, name: &str) -> Icon {
        Icon::Themed(
            self.installed(name)
                .and_then(|app| app.icon)
                .unwrap_or_else(|| name.to_lowercase())
                .into(),
        )
    }

    /// The error goes on from the app's name.
    pub async fn launch(
        &self,
        host: &Host,
        name: &str,
        open: Option<String>,
    ) -> Result<(), String> {
        let app = self.installed(name).ok_or("is not installed")?;
        opener::launch(host, app, Vec::from_iter(open))
            .await
            .map_err(|error| format!("did not start: {error}"))
    }
}
