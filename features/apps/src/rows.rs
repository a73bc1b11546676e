//! What an app's row has beyond a command's: the running dot, more actions, and dragging.

use std::{
    cell::RefCell,
    collections::HashSet,
    rc::{Rc, Weak},
};

use deskhand_core::{
    Host, Registration,
    chords::{CLOSE_APP, COPY_PATH, REVEAL},
    command::{Args, Command},
    icon::{Icon, Symbol},
    provider::Provider,
    screen::{Action, Input, Row},
    storage::now,
};
use deskhand_desktop::{App, Error, Offer};
use deskhand_services::{AppIndex, opener};

use crate::{PREFIX, app_of, launch::windows_of};

/// For how many seconds an app counts as just installed.
const NEW_FOR: u64 = 5 * 60;

pub struct AppRows {
    host: Host,
    index: Rc<AppIndex>,
    /// The ids of the apps that have a window; `None` until a row asks.
    running: RefCell<Option<HashSet<String>>>,
    _subscriptions: [Registration; 3],
}

impl AppRows {
    pub fn new(host: &Host, index: Rc<AppIndex>) -> Rc<Self> {
        Rc::new_cyclic(|me: &Weak<Self>| {
            let me = me.clone();
            let forget = move || {
                let Some(rows) = me.upgrade() else { return };
                rows.running.take();
                rows.host.palette().redraw();
            };
            let signals = [&host.palette_shown, &host.windows_changed, &index.changed];
            Self {
                _subscriptions: signals.map(|signal| signal.subscribe(forget.clone())),
                host: host.clone(),
                index: index.clone(),
                running: RefCell::default(),
            }
        })
    }

    fn is_running(&self, app_id: &str) -> bool {
        let find = || {
            let windows = self.host.desktop.display.windows.list();
            windows.iter().filter_map(|it| Some(self.index.of_window(it)?.id)).collect()
        };
        self.running.borrow_mut().get_or_insert_with(find).contains(app_id)
    }

    fn switch_to(&self, app: &App) -> Action {
        let (index, id) = (self.index.clone(), app.id.clone());
        let switch = Action::new("Switch to Window", async move |Input { host, .. }| {
            let window = windows_of(&host, &index, &id).first().ok_or(Error::WindowGone)?.id;
            host.palette().hide();
            Ok(host.desktop.display.windows.focus(window)?)
        });
        switch.icon(Symbol::AppWindow)
    }

    fn close(&self, app: &App) -> Action {
        let (index, id) = (self.index.clone(), app.id.clone());
        let close = Action::new("Close Application", async move |Input { host, .. }| {
            // It may ask whether to save, and the user has to see that.
            host.palette().hide();
            for window in windows_of(&host, &index, &id) {
                match host.desktop.display.windows.close(window.id) {
                    Ok(()) | Err(Error::WindowGone) => {}
                    Err(error) => return Err(error.into()),
                }
            }
            Ok(())
        });
        close.icon(Symbol::CircleX).chord(CLOSE_APP)
    }
}

fn reveal(app: &App) -> Action {
    let path = app.path.clone();
    let reveal = Action::new("Show in File Manager", async move |Input { host, .. }| {
        opener::reveal(&host, path.clone()).await
    });
    reveal.icon(Symbol::FolderOpen).chord(REVEAL)
}

impl Provider for AppRows {
    fn newcomers(&self) -> Vec<String> {
        let (apps, now) = (self.index.all(), now());
        let mut new: Vec<_> =
            apps.iter().filter(|it| it.installed.abs_diff(now) <= NEW_FOR).collect();
        new.sort_by_key(|app| std::cmp::Reverse(app.installed));
        // The first few are all that is ever suggested.
        new.iter().take(16).map(|app| [PREFIX, &app.id].concat()).collect()
    }

    fn decorate(&self, command: &Command, row: &mut Row) {
        row.running |= command.id.strip_prefix(PREFIX).is_some_and(|id| self.is_running(id));
    }

    fn actions(&self, command: &Command) -> Vec<Action> {
        let Some(app) = app_of(&self.index, command) else { return Vec::new() };
        let is_running = self.is_running(&app.id);
        let own = app.actions.iter().map(|action| {
            let args = Args::default().with("action", action.id.as_str());
            let themed = action.icon.as_deref().map(|name| Icon::Themed(name.into()));
            Action::command(&action.name, &command.id, args)
                .icon(themed.unwrap_or(Symbol::ArrowUpRight.into()))
        });
        let copy = Action::copy("Copy Path", app.path.to_string_lossy().into());
        (is_running.then(|| self.switch_to(&app)).into_iter())
            .chain(own)
            .chain([reveal(&app), copy.icon(Symbol::Copy).chord(COPY_PATH)])
            .chain(is_running.then(|| self.close(&app)))
            .collect()
    }

    fn drag(&self, command: &Command) -> Option<Offer> {
        Some(Offer::files(&[app_of(&self.index, command)?.path]))
    }
}
