//! The overview and the app switcher, which are screens of the palette.

use std::{
    cell::OnceCell,
    rc::{Rc, Weak},
    sync::Arc,
};

use deskhand_core::{
    Host, Registration, Result,
    chords::CLOSE_APP,
    command::{Args, Call, Caller},
    icon::{Icon, Symbol},
    screen::{Action, Input, Row, Screen, Section, Traits},
};
use deskhand_desktop::App;
use deskhand_search::{Entry, Index, Query};
use deskhand_spatial_engine::{Command, Model, Outcome, Tab, TabCommand};

use crate::{
    Mode,
    actions::OVERVIEW,
    apps::{icon_of, name_of, title_of},
};

const APP_SWITCHER: &str = "tab.app-next";
const MOST_APPS: usize = 12;

/// With the prefix still held, its key steps on, and letting go then opens what is selected.
pub fn open(mode: &Rc<Mode>, call: &Call) -> Outcome {
    if !step(mode, OVERVIEW, 1) {
        match is_open(mode, OVERVIEW) && !matches!(call.caller, Caller::Palette) {
            true => call.host.palette().hide(),
            false => call.open(Overview::new(mode, OVERVIEW, None, 0), ""),
        }
    }
    Outcome::Done
}

/// Where no key is held to choose with, it goes straight to the next window.
pub async fn step_app(mode: &Rc<Mode>, call: &Call, by: isize) -> Result<Outcome> {
    if step(mode, APP_SWITCHER, by) {
        return Ok(Outcome::Done);
    }
    let app = mode.world().model().focused_tab().map(|tab| tab.app.key.clone());
    let mut windows = windows(mode.world().model());
    windows.retain(|(tab, _)| Some(&tab.app.key) == app.as_ref());
    if windows.len() < 2 {
        return Ok(Outcome::Noop("This app has no other window"));
    }
    let next = if by > 0 { 1 } else { windows.len() - 1 };
    if mode.held.get().is_empty() {
        return mode.run(Command::Tab(Some(windows[next].0.id), TabCommand::Focus)).await;
    }
    call.open(Overview::new(mode, APP_SWITCHER, app, next), "");
    call.host.palette().step_until_release(0, mode.held.get());
    Ok(Outcome::Done)
}

fn is_open(mode: &Mode, which: &str) -> bool {
    mode.host.palette().is_visible()
        && mode.open_screen.borrow().upgrade().is_some_and(|it| *it == which)
}

fn step(mode: &Mode, which: &str, by: isize) -> bool {
    let steps = is_open(mode, which) && !mode.held.get().is_empty();
    if steps {
        mode.host.palette().step_until_release(by, mode.held.get());
    }
    steps
}

/// Each with where it is, the latest first.
fn windows(model: &Model) -> Vec<(Tab, String)> {
    let mut all = Vec::new();
    for (index, row) in model.screens.iter().flat_map(|screen| screen.rows.iter().enumerate()) {
        let name = name_of(row, index);
        all.extend(
            row.listed().filter(|tab| tab.window.is_some()).map(|tab| (tab.clone(), name.clone())),
        );
    }
    all.extend(model.visitors.iter().map(|tab| (tab.clone(), "Visitor".into())));
    all.sort_by_cached_key(|(tab, _)| {
        model.used.iter().position(|it| Some(*it) == tab.window).unwrap_or(usize::MAX)
    });
    all
}

fn entry(App { name, english_name, keywords, .. }: &App) -> Entry<'_> {
    Entry { title: name, alternates: english_name.as_slice(), keywords, ..Entry::default() }
}

struct Overview {
    host: Host,
    mode: Weak<Mode>,
    /// The one app whose windows it lists.
    app: Option<Rc<str>>,
    first_choice: usize,
    windows: Vec<(Tab, String)>,
    installed: Arc<Vec<App>>,
    installed_index: OnceCell<Index>,
    /// Positions in `installed`.
    apps: Vec<usize>,
    _origin: Rc<String>,
    _following: Registration,
}

impl Overview {
    fn new(mode: &Rc<Mode>, origin: &str, app: Option<Rc<str>>, first_choice: usize) -> Self {
        let (_origin, host) = (Rc::new(origin.to_owned()), mode.host.clone());
        mode.open_screen.replace(Rc::downgrade(&_origin));
        Self {
            host: host.clone(),
            mode: Rc::downgrade(mode),
            app,
            first_choice,
            windows: Vec::new(),
            installed: mode.apps.index.all(),
            installed_index: OnceCell::new(),
            apps: Vec::new(),
            _origin,
            _following: mode.changed.subscribe(move || host.palette().refresh()),
        }
    }

    fn app_at(&self, index: usize) -> &App {
        &self.installed[self.apps[index - self.windows.len()]]
    }
}

impl Screen for Overview {
    fn traits(&self) -> Traits {
        let (title, placeholder) = match self.app {
            Some(_) => ("App Windows", "Search this app’s windows…"),
            None => ("Overview", "Search windows and apps…"),
        };
        let (title, placeholder, icon) =
            (title.into(), placeholder.into(), Some(Symbol::LayoutGrid.into()));
        Traits { title, icon, placeholder, empty: "No Windows".into(), ..Traits::default() }
    }

    fn search(&mut self, text: &str, _filter: usize) -> Vec<Section> {
        let mut all =
            self.mode.upgrade().map(|mode| windows(mode.world().model())).unwrap_or_default();
        all.retain(|(tab, _)| self.app.as_ref().is_none_or(|app| *app == tab.app.key));
        (self.windows, self.apps) = (all, Vec::new());
        if !text.trim().is_empty() {
            let query = Query::new(text).layouts(&self.host.desktop.display.keyboard.layouts());
            let index = Index::new(self.windows.iter().map(|(tab, place)| Entry {
                title: &tab.title,
                alternates: std::slice::from_ref(&tab.app.name),
                keywords: std::slice::from_ref(place),
                ..Entry::default()
            }));
            self.windows =
                index.filter(&query).into_iter().map(|at| self.windows[at].clone()).collect();
            if self.app.is_none() {
                self.apps = self
                    .installed_index
                    .get_or_init(|| Index::new(self.installed.iter().map(entry)))
                    .filter(&query);
                self.apps.truncate(MOST_APPS);
            }
            self.first_choice = 0;
        }
        vec![
            Section::titled("Windows", self.windows.len()),
            Section::titled("Applications", self.apps.len()),
        ]
    }

    fn row(&self, index: usize) -> Row {
        let Some((tab, place)) = self.windows.get(index) else {
            let App { id, name, icon, .. } = self.app_at(index).clone();
            let icon = Some(icon.map_or(Icon::Initial, |icon| Icon::Themed(icon.into())));
            return Row {
                id: format!("app.{id}"),
                title: name,
                icon,
                detail: Some("Application".into()),
                ..Row::default()
            };
        };
        Row {
            id: tab.id.0.to_string(),
            title: title_of(tab).into(),
            subtitle: Some(tab.app.name.clone())
                .filter(|name| name != title_of(tab) && name != place),
            icon: Some(icon_of(&tab.app)),
            detail: Some(if tab.is_minimized {
                format!("{place}, minimized")
            } else {
                place.clone()
            }),
            ..Row::default()
        }
    }

    fn position(&self, id: &str) -> Option<usize> {
        (0..self.windows.len() + self.apps.len()).find(|index| self.row(*index).id == id)
    }

    fn preselected(&self) -> usize {
        self.first_choice
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let Some(index) = index else { return Vec::new() };
        let Some(id) = self.windows.get(index).map(|(tab, _)| tab.id) else {
            return vec![Action::command("Open Application", &self.row(index).id, Args::default())];
        };
        let action = |title, command, hides: bool| {
            Action::new(title, async move |Input { host, .. }| {
                hides.then(|| host.palette().hide());
                Mode::ready(&host).await?.run(Command::Tab(Some(id), command)).await.map(drop)
            })
        };
        vec![
            action("Go to Window", TabCommand::Focus, true).icon(Symbol::AppWindow),
            action("Float or Tile", TabCommand::Float, true).icon(Symbol::PictureInPicture2),
            action("Close Window", TabCommand::Close, false).icon(Symbol::CircleX).chord(CLOSE_APP),
        ]
    }
}
