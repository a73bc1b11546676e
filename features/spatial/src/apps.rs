//! Which app a window is of, and what a workspace is called.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use deskhand_core::{Host, icon::Icon};
use deskhand_desktop::Client;
use deskhand_services::AppIndex;
use deskhand_spatial_engine::{App, Row, Tab};

use crate::settings::SpatialSettings;

pub struct Apps {
    host: Host,
    pub index: Rc<AppIndex>,
    /// So that an app's tabs share one.
    known: RefCell<HashMap<Rc<str>, Rc<App>>>,
}

impl Apps {
    pub fn new(host: &Host) -> Self {
        Self { host: host.clone(), index: host.service(), known: RefCell::default() }
    }

    pub fn of_client(&self, client: &Client) -> Rc<App> {
        self.describe(
            self.index.of_class(&client.app_id, client.instance.as_deref()),
            &client.app_id,
        )
    }

    pub fn of_key(&self, key: &str) -> Rc<App> {
        self.describe(self.index.get(key).or_else(|| self.index.of_class(key, None)), key)
    }

    fn describe(&self, installed: Option<deskhand_desktop::App>, class: &str) -> Rc<App> {
        let (id, name, icon, own) = match installed {
            Some(app) => (app.id, app.name, app.icon, app.category),
            None => (class.into(), class.into(), None, None),
        };
        let settings = self.host.config.get::<SpatialSettings>();
        let names_it =
            |app: &String| [id.as_str(), class].iter().any(|name| name.eq_ignore_ascii_case(app));
        let chosen =
            settings.app_categories.iter().find(|(app, _)| names_it(app)).map(|(_, it)| *it);
        let icon = icon.unwrap_or_else(|| class.to_lowercase());
        let app = App { key: id.into(), name, icon, category: chosen.or(own) };
        let mut known = self.known.borrow_mut();
        known.retain(|_, app| Rc::strong_count(app) > 1);
        let shared = known
            .get(&app.key)
            .filter(|known| ***known == app)
            .cloned()
            .unwrap_or_else(|| app.into());
        known.insert(shared.key.clone(), shared.clone());
        shared
    }
}

pub fn icon_of(app: &App) -> Icon {
    Icon::Themed(app.icon.as_str().into())
}

pub fn title_of(tab: &Tab) -> &str {
    [&*tab.title, &tab.app.name].into_iter().find(|it| !it.trim().is_empty()).unwrap_or("Untitled")
}

/// Those with the most windows first.
pub fn apps_in(row: &Row) -> Vec<&App> {
    let mut counted: Vec<(&App, usize)> = Vec::new();
    for tab in row.listed() {
        match counted.iter_mut().find(|(app, _)| app.key == tab.app.key) {
            Some((_, count)) => *count += 1,
            None => counted.push((&tab.app, 1)),
        }
    }
    counted.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counted.into_iter().map(|(app, _)| app).collect()
}

/// `index` is its place in its stack.
pub fn name_of(row: &Row, index: usize) -> String {
    let only_app = || {
        if let [app] = apps_in(row)[..] {
            Some(app.name.clone()).filter(|it| !it.is_empty())
        } else {
            None
        }
    };
    let named = row.name.clone().or_else(|| row.category.map(|category| category.title()));
    named.or_else(only_app).unwrap_or_else(|| format!("Workspace {}", index + 1))
}
