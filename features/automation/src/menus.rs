//! Searching the menus of the window in use.

use std::{cell::RefCell, rc::Rc};

use deskhand_core::{
    Error, Result,
    command::{Arg, ArgType, Args, Call, Command, Effects},
    icon::{Icon, Symbol},
    screen::{Action, Row, Screen, Section, Traits},
    tasks::Task,
};
use deskhand_desktop::MenuItem;
use deskhand_key_engine::Glob;
use deskhand_search::{Entry, Index, Query};
use deskhand_services::WindowQuery;

use crate::site::{Site, failure};

const TITLE: &str = "Search Menus";
const MOST_ROWS: usize = 200;
const SEPARATOR: &str = " > ";

pub fn commands() -> Vec<Command> {
    let search = Command::new("menu.search", TITLE, Effects::OPENS_SCREEN, async |call| {
        let window = WindowQuery::of(&Args::default())?.first(&call.host)?;
        call.open(MenuScreen::of(Site::of(&call.host, window)?), call.args.text("query"));
        Ok(())
    });
    let list = Command::new("menu.list", "List Menu Items", Effects::READS_PRIVATE, async |call| {
        items(&site_of(&call)?).await
    });
    let choose = Command::new("menu.choose", "Choose a Menu Item", Effects::TYPES, choose_named)
        .arg(Arg::required("path", "Path", ArgType::Any));
    let for_scripts =
        [list, choose].map(|it| WindowQuery::args().fold(it, Command::arg).for_scripts());
    let search = search
        .arg(Arg::optional("query", "Query", ArgType::Text).without_field())
        .icon(Symbol::SquareMenu)
        .keywords(&["menu bar", "items"]);
    [search].into_iter().chain(for_scripts).collect()
}

fn site_of(Call { host, args, .. }: &Call) -> Result<Site> {
    Site::of(host, WindowQuery::of(args)?.first(host)?)
}

async fn items(site: &Site) -> Result<Vec<MenuItem>> {
    let is_focused = site.is_focused();
    let items = site.ask(move |tree, window| tree.menu(window, is_focused)).await?;
    let none = || {
        failure("absent", format!("{} has no menu bar. Try Click with Hints", site.window.app_id))
    };
    Some(items).filter(|it| !it.is_empty()).ok_or_else(none)
}

async fn choose(site: &Site, item: MenuItem) -> Result<()> {
    // An item such as Copy acts on the control that has the keyboard.
    site.bring_forward().await?;
    site.ask(move |tree, window| tree.choose(window, &item)).await
}

/// The path is a list of globs, or one text with `>` between them. An ellipsis may be left out.
async fn choose_named(call: Call) -> Result<()> {
    let written = serde_json::from_value::<Vec<String>>(call.args.0["path"].clone());
    let written =
        written.unwrap_or_else(|_| call.args.text("path").split('>').map(String::from).collect());
    let globs: Vec<Glob> = written
        .iter()
        .map(|it| Glob::loose(it))
        .collect::<Result<_, _>>()
        .map_err(|it| Error::wrong_call(it.to_string()))?;
    let fits = |(glob, label): (&Glob, &String)| {
        glob.matches(label) || glob.matches(label.trim_end_matches(['.', '…']))
    };
    let site = site_of(&call)?;
    let item = items(&site)
        .await?
        .into_iter()
        .find(|it| it.path.len() == globs.len() && globs.iter().zip(&it.path).all(fits));
    choose(
        &site,
        item.ok_or_else(|| {
            failure("absent", "No such menu item can be chosen now. `menu.list` has those that can")
        })?,
    )
    .await
}

struct MenuScreen {
    site: Site,
    /// `None` while they are being read.
    items: Rc<RefCell<Option<Result<Vec<MenuItem>>>>>,
    rows: Vec<MenuItem>,
    is_searching: bool,
    _reading: Task,
}

impl MenuScreen {
    fn of(site: Site) -> Self {
        let (read, own) = (Rc::<RefCell<_>>::default(), site.clone());
        let slot = read.clone();
        let _reading = site.host.tasks.spawn(async move {
            slot.replace(Some(items(&own).await));
            own.host.palette().refresh();
        });
        Self { site, items: read, rows: Vec::new(), is_searching: true, _reading }
    }
}

fn menu_of(item: &MenuItem) -> String {
    item.path.split_last().map(|it| it.1.join(SEPARATOR)).unwrap_or_default()
}

impl Screen for MenuScreen {
    fn traits(&self) -> Traits {
        let empty = match &*self.items.borrow() {
            None => "Reading the menus…".into(),
            Some(Err(error)) => error.message.clone(),
            Some(Ok(_)) => "No Menu Items".into(),
        };
        Traits {
            title: TITLE.into(),
            icon: Some(Symbol::SquareMenu.into()),
            placeholder: "Search menu items…".into(),
            empty,
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        let read = self.items.borrow();
        self.is_searching = read.is_none();
        let items = read.as_ref().and_then(|it| it.as_deref().ok()).unwrap_or_default();
        let paths = Vec::from_iter(items.iter().map(|it| it.path.join(" ")));
        let entries = items.iter().zip(&paths).map(|(item, path)| Entry {
            title: item.path.last().unwrap_or(path),
            subtitle: Some(path),
            ..Entry::default()
        });
        let found = Index::new(entries)
            .filter(&Query::new(query).layouts(&self.site.host.desktop.display.keyboard.layouts()));
        self.rows = found.into_iter().take(MOST_ROWS).map(|at| items[at].clone()).collect();
        vec![Section::titled(&self.site.window.title, self.rows.len())]
    }

    fn is_searching(&self) -> bool {
        self.is_searching
    }

    fn row(&self, index: usize) -> Row {
        let item = &self.rows[index];
        Row {
            id: format!("{}{}", item.path.join(SEPARATOR), " ".repeat(item.nth)),
            title: item.path.last().cloned().unwrap_or_default(),
            subtitle: Some(menu_of(item)),
            icon: Some(Icon::Plain(Symbol::SquareMenu)),
            key: item.shortcut.clone(),
            ..Row::default()
        }
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let action =
            index.map(|index| (self.site.clone(), self.rows[index].clone())).map(|(site, item)| {
                Action::new("Choose Item", async move |_| choose(&site, item.clone()).await)
                    .icon(Symbol::MousePointerClick)
            });
        Vec::from_iter(action)
    }
}
