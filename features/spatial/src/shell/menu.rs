//! What each menu offers.

use deskhand_core::icon::{Icon, Symbol};
use deskhand_desktop::{Category, Key, Point};
use deskhand_spatial_engine::{Command, Pattern, RowCommand, RowId, TabCommand, TabId};

use super::{Intent, Sight, views::symbol_of};
use crate::{
    apps::{icon_of, name_of, title_of},
    commands::EDIT_LAYOUT,
};

pub struct Menu {
    /// Its top left corner, if there is room.
    pub at: Point,
    pub items: Vec<Item>,
    pub selected: Option<usize>,
    /// Of a menu that is taller than the screen, the first item in view.
    pub first: usize,
}

pub enum Item {
    Heading(String),
    Choice {
        title: String,
        mark: Mark,
        is_checked: bool,
        intent: Intent,
    },
    /// A cause, and what to do.
    Problem(String, String),
}

pub enum Mark {
    Icon(Icon),
    Layout(Pattern),
}

fn choice(title: impl Into<String>, icon: impl Into<Icon>, command: Command) -> Item {
    Item::Choice {
        title: title.into(),
        mark: Mark::Icon(icon.into()),
        is_checked: false,
        intent: Intent::Run(command),
    }
}

impl Item {
    fn checked(mut self, is_it: bool) -> Self {
        if let Self::Choice { is_checked, .. } = &mut self {
            *is_checked = is_it;
        }
        self
    }
}

impl Menu {
    fn new(at: Point, items: Vec<Item>) -> Option<Self> {
        (!items.is_empty()).then_some(Self { at, items, selected: None, first: 0 })
    }

    pub fn of_tab(Sight { model, .. }: Sight, id: TabId, at: Point) -> Option<Self> {
        let (tab, on_tab) =
            (model.tabs().find(|tab| tab.id == id)?, |command| Command::Tab(Some(id), command));
        let can_close = tab.window.is_some() || !tab.is_pinned;
        let mut items = Vec::from_iter(
            can_close.then(|| choice("Close", Symbol::X, on_tab(TabCommand::Close))),
        );
        items.push(choice(
            if tab.is_floating { "Tile" } else { "Float" },
            Symbol::PictureInPicture2,
            on_tab(TabCommand::Float),
        ));
        items.push(choice(
            if tab.is_pinned { "Unpin" } else { "Pin" },
            Symbol::Pin,
            on_tab(TabCommand::Pin),
        ));
        for (number, screen) in (1..).zip(&model.screens) {
            items.push(Item::Heading(if model.screens.len() > 1 {
                format!("Move to Display {number}")
            } else {
                "Move To".into()
            }));
            for (index, row) in screen
                .rows
                .iter()
                .enumerate()
                .filter(|(_, row)| row.tabs.iter().all(|it| it.id != id))
            {
                let command = on_tab(TabCommand::MoveTo { row: row.id, follows: false });
                items.push(match index + 1 == screen.rows.len() {
                    true => choice("New Workspace", Symbol::Plus, command),
                    false => choice(
                        name_of(row, index),
                        symbol_of(row).unwrap_or(Symbol::LayoutGrid),
                        command,
                    ),
                });
            }
        }
        Self::new(at, items)
    }

    pub fn of_row(Sight { model, .. }: Sight, id: RowId, at: Point) -> Option<Self> {
        let (screen, index) = model.find_row(|row| row.id == id)?;
        let (rows, on_row) =
            (&model.screens[screen].rows, |command| Command::Row(Some(id), command));
        rows.get(index + 1)?;
        let mut items = vec![Item::Heading("Category".into())];
        items.extend(Category::ALL.map(Some).into_iter().chain([None]).map(|category| {
            let (title, symbol) = category.map_or(("None".into(), Symbol::Minus), |it| {
                (it.title(), super::views::symbol_for(it))
            });
            choice(title, symbol, on_row(RowCommand::SetCategory(category)))
                .checked(rows[index].category == category)
        }));
        items.extend([
            Item::Heading(name_of(&rows[index], index)),
            choice("Remove Workspace", Symbol::Trash2, on_row(RowCommand::Remove)),
        ]);
        Self::new(at, items)
    }

    pub fn of_layouts(Sight { model, .. }: Sight, screen: usize, at: Point) -> Option<Self> {
        let row = model.screens.get(screen)?.active();
        let (own, on_row) = (model.layout_of(row), |command| Command::Row(Some(row.id), command));
        let mut items = Vec::from_iter(model.options.layouts.iter().map(|layout| Item::Choice {
            title: layout.name.clone(),
            mark: Mark::Layout(layout.pattern.clone()),
            is_checked: layout.id == row.layout,
            intent: Intent::Run(on_row(RowCommand::SetLayout(layout.id.clone()))),
        }));
        if own.pattern == Pattern::Split {
            items.push(Item::Heading(format!("{} Columns", row.columns)));
            items.push(choice(
                "More",
                Symbol::Plus,
                on_row(RowCommand::SetColumns(row.columns + 1)),
            ));
            items.push(choice(
                "Fewer",
                Symbol::Minus,
                on_row(RowCommand::SetColumns(row.columns - 1)),
            ));
        }
        let tool = |title: String, intent| Item::Choice {
            title,
            mark: Mark::Icon(Symbol::PencilRuler.into()),
            is_checked: false,
            intent,
        };
        items.push(Item::Heading("Zones".into()));
        items.extend(
            matches!(own.pattern, Pattern::Drawn(_))
                .then(|| tool(format!("Edit {}…", own.name), Intent::EditLayout(own.id.clone()))),
        );
        items.push(tool("Draw a Layout…".into(), Intent::Call(EDIT_LAYOUT)));
        Self::new(at, items)
    }

    pub fn of_tray(Sight { model, .. }: Sight, at: Point) -> Option<Self> {
        let minimized = model.tabs().filter(|tab| tab.is_minimized && tab.is_listed());
        let choices = minimized.map(|tab| {
            choice(title_of(tab), icon_of(&tab.app), Command::Tab(Some(tab.id), TabCommand::Focus))
        });
        Self::new(at, [Item::Heading("Minimized".into())].into_iter().chain(choices).collect())
    }

    pub fn of_problems(Sight { problems, .. }: Sight, at: Point) -> Option<Self> {
        Self::new(
            at,
            problems.iter().cloned().map(|(cause, fix)| Item::Problem(cause, fix)).collect(),
        )
    }

    pub fn select(&mut self, item: usize) {
        self.selected =
            Some(item).filter(|it| !matches!(self.items.get(*it), None | Some(Item::Heading(_))));
    }

    pub fn step(&mut self, by: isize) {
        let stops: Vec<_> = (0..self.items.len())
            .filter(|it| !matches!(self.items[*it], Item::Heading(_)))
            .collect();
        let own = stops.iter().position(|stop| Some(*stop) == self.selected);
        let next = own.map_or(if by > 0 { 0 } else { -1 }, |own| own as isize + by);
        self.selected = stops.get(next.rem_euclid(stops.len().max(1) as isize) as usize).copied();
    }

    pub fn intent_of(&self, item: usize) -> Option<Intent> {
        if let Item::Choice { intent, .. } = self.items.get(item)? {
            Some(intent.clone())
        } else {
            None
        }
    }

    /// `Some` if that closes it, with what was chosen.
    pub fn press(&mut self, key: Key) -> Option<Option<Intent>> {
        match key {
            Key::Up => self.step(-1),
            Key::Down | Key::Tab => self.step(1),
            Key::Enter | Key::Space => {
                return Some(self.selected.and_then(|item| self.intent_of(item)));
            }
            Key::Escape => return Some(None),
            _ => {}
        }
        None
    }
}
