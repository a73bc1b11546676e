//! The editor of a layout. The query is its name, and the rows are the entries of one display.

use std::{cell::RefCell, rc::Rc};

use deskhand_core::{
    Error, Host, Result,
    chords::{DELETE, DELETE_ALL, NEW, PIN, SECONDARY, alt, plain, shift},
    command::Call,
    icon::{Icon, Symbol},
    palette::Notice,
    preview::{Body, Floor, Outline, Preview},
    screen::{Action, Input, Layout, Row, Screen, Section, Traits},
};
use deskhand_desktop::{Key, Size};
use deskhand_frames::Stage;
use serde_json::json;

use super::{Display, Entry, Layouts, SYMBOL, SavedLayout, entry_form::EntryForm};
use crate::{
    apps::Apps,
    desk::Sight,
    named::{self, Named},
};

/// What a display that is not connected is drawn as.
const USUAL_DISPLAY: Size = Size { width: 1920, height: 1080 };

pub struct Draft {
    /// What it replaces.
    pub saved: Option<SavedLayout>,
    pub layout: SavedLayout,
    pub is_captured: bool,
    pub tab: usize,
    /// The entry that was changed last.
    pub latest: Option<usize>,
}

impl Draft {
    pub fn of(saved: Option<SavedLayout>) -> Self {
        Self {
            layout: saved.clone().unwrap_or_default(),
            saved,
            is_captured: false,
            tab: 0,
            latest: None,
        }
    }

    /// Esc clears the name on the way out, which is no change.
    fn name_or(&self, earlier: &str) -> String {
        if self.layout.name.is_empty() { earlier } else { &self.layout.name }.into()
    }

    fn is_edited(&self) -> bool {
        self.saved.as_ref().map_or(!self.layout.apps.is_empty(), |saved| {
            *saved != SavedLayout { name: self.name_or(&saved.name), ..self.layout.clone() }
        })
    }
}

/// What the editor shares with its actions and its form.
pub struct Bench {
    pub host: Host,
    pub draft: Rc<RefCell<Draft>>,
    pub sight: Sight,
    pub apps: Apps,
    /// The connected displays, and then the others that the layout names.
    pub tabs: Vec<Display>,
}

/// A draft without changes of its own gives way to an earlier one of the same layout that has some.
pub fn open(call: &Call, mut draft: Draft, sight: Sight, apps: Apps) {
    let layouts = call.host.service::<Layouts>();
    let mut drafts = layouts.drafts.take();
    drafts.retain(|it| it.borrow().is_edited());
    let earlier = drafts
        .extract_if(.., |it| {
            (&it.borrow().saved, it.borrow().is_captured) == (&draft.saved, draft.is_captured)
        })
        .last()
        .filter(|_| !draft.is_edited());
    draft.tab = sight.here;
    let draft = drafts.push_mut(earlier.unwrap_or_else(|| Rc::new(draft.into()))).clone();
    layouts.drafts.replace(drafts);

    let mut tabs = Vec::from_iter(sight.monitors.iter().map(Display::of));
    for absent in draft.borrow().layout.apps.iter().filter(|it| it.display_in(&sight).is_none()) {
        tabs.extend(
            absent.display.clone().filter(|display| tabs.iter().all(|it| it.id != display.id)),
        );
    }
    draft.borrow_mut().tab %= tabs.len();
    let name = draft.borrow().name_or(draft.borrow().saved.as_ref().map_or("", |it| &it.name));
    call.open(
        Editor {
            bench: Rc::new(Bench { host: call.host.clone(), draft, sight, apps, tabs }),
            rows: Vec::new(),
        },
        &name,
    );
}

impl Bench {
    pub fn tab_of(&self, entry: &Entry) -> usize {
        let named = || {
            self.tabs
                .iter()
                .position(|tab| entry.display.as_ref().is_some_and(|it| it.id == tab.id))
        };
        entry.display_in(&self.sight).or_else(named).unwrap_or(0)
    }

    pub fn stage(&self, tab: usize) -> Stage {
        self.sight.stages.get(tab).copied().unwrap_or(Stage {
            area: USUAL_DISPLAY.into(),
            scale: 1.0,
            ..self.sight.stages[0]
        })
    }

    pub fn preview(&self, layout: &SavedLayout, tab: usize, marked: Option<usize>) -> Preview {
        let stage = self.stage(tab);
        let mut shown =
            Vec::from_iter(layout.apps.iter().enumerate().filter(|(_, it)| self.tab_of(it) == tab));
        shown.sort_by_key(|(at, entry)| (Some(*at) == marked, entry.frontmost));
        let windows = shown.into_iter().map(|(at, entry)| {
            let frame = entry.aim(stage, layout.uses_gap).frame;
            Outline {
                shares: stage.without_gap().shares_of(frame).map(|it| it as f32),
                icon: self.apps.icon(&entry.app),
                title: self.apps.title(&entry.app),
                caption: format!("{} × {}", frame.width, frame.height),
                is_marked: Some(at) == marked,
            }
        });
        let names = self.tabs.iter().map(|it| it.title().into()).collect();
        let aspect = stage.area.width as f32 / stage.area.height.max(1) as f32;
        let display = match tab < self.sight.stages.len() {
            true => format!("{} × {}", stage.area.width, stage.area.height),
            false => "Not connected".into(),
        };
        let gap = if layout.uses_gap { format!("{} px", stage.gap) } else { "Not used".into() };
        Preview {
            body: Body::Floor(Floor { tabs: (names, tab), aspect, windows: windows.collect() }),
            facts: vec![("Display", display), ("Gap", gap)],
        }
    }

    async fn save(&self) -> Result<()> {
        let (id, layout) =
            (self.draft.borrow().saved.as_ref().map(Named::id), self.draft.borrow().layout.clone());
        let is_empty = || layout.apps.is_empty().then(|| "The layout has no apps. Add one".into());
        if let Some(objection) =
            SavedLayout::objection_to(&self.host, &layout.name, id.as_deref()).or_else(is_empty)
        {
            return Err(Error::failed(objection));
        }
        let record =
            json!({ "name": layout.name(), "uses_gap": layout.uses_gap, "apps": layout.apps });
        match &id {
            Some(id) => SavedLayout::RECORDS.change(&self.host, id, record).await?,
            None => SavedLayout::RECORDS.add(&self.host, vec![record]).await?,
        }
        self.close(Notice::success("Saved"));
        Ok(())
    }

    fn close(&self, notice: Notice) {
        self.host
            .service::<Layouts>()
            .drafts
            .borrow_mut()
            .retain(|it| !Rc::ptr_eq(it, &self.draft));
        self.host.palette().back();
        self.host.palette().notify(notice);
    }
}

struct Editor {
    bench: Rc<Bench>,
    /// Positions of entries. After them come a row that adds one, and one that saves.
    rows: Vec<usize>,
}

impl Editor {
    fn entry(&self, index: Option<usize>) -> Option<usize> {
        self.rows
            .get(index?)
            .copied()
            .filter(|at| *at < self.bench.draft.borrow().layout.apps.len())
    }

    fn changing(
        &self,
        title: &str,
        symbol: Symbol,
        change: impl Fn(&mut Draft) + 'static,
    ) -> Action {
        let draft = self.bench.draft.clone();
        let action = Action::new(title, async move |Input { host, .. }| {
            change(&mut draft.borrow_mut());
            host.palette().refresh();
            Ok(())
        });
        action.icon(symbol)
    }

    fn opening_form(&self, title: &str, at: Option<usize>) -> Action {
        let bench = self.bench.clone();
        Action::push(title, "window-layout.entry", move |_| EntryForm::new(bench.clone(), at))
    }
}

impl Screen for Editor {
    fn traits(&self) -> Traits {
        let title =
            if self.bench.draft.borrow().saved.is_some() { "Edit Layout" } else { "New Layout" };
        Traits {
            title: title.into(),
            icon: Some(SYMBOL.into()),
            layout: Layout::Split,
            placeholder: "Name the layout…".into(),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        let mut draft = self.bench.draft.borrow_mut();
        draft.layout.name = query.into();
        self.rows = (0..draft.layout.apps.len())
            .filter(|at| self.bench.tab_of(&draft.layout.apps[*at]) == draft.tab)
            .collect();
        vec![Section::titled(
            format!("Apps on {}", self.bench.tabs[draft.tab].title()),
            self.rows.len() + 2,
        )]
    }

    fn row(&self, index: usize) -> Row {
        if index > self.rows.len() {
            let (icon, key) = (Some(Icon::Plain(Symbol::Save)), Some(SECONDARY.to_string()));
            return Row { id: "save".into(), title: "Save".into(), icon, key, ..Row::default() };
        }
        let Some(at) = self.entry(Some(index)) else {
            return Row {
                id: "add".into(),
                title: "Add App".into(),
                icon: Some(Icon::Plain(Symbol::Plus)),
                ..Row::default()
            };
        };
        let entry = &self.bench.draft.borrow().layout.apps[at];
        let place = named::positions()
            .into_iter()
            .find(|it| it.0 == named::position(&entry.position).name());
        Row {
            id: at.to_string(),
            title: self.bench.apps.title(&entry.app),
            icon: Some(self.bench.apps.icon(&entry.app)),
            detail: place.map(|it| it.1),
            running: entry.frontmost,
            ..Row::default()
        }
    }

    /// The row that adds an entry gives way to the new one.
    fn position(&self, id: &str) -> Option<usize> {
        let wanted = if id == "add" {
            self.bench.draft.borrow_mut().latest.take()
        } else {
            id.parse().ok()
        }?;
        self.rows.iter().position(|at| *at == wanted)
    }

    fn preview(&self, index: Option<usize>) -> Option<Preview> {
        let draft = self.bench.draft.borrow();
        Some(self.bench.preview(&draft.layout, draft.tab, self.entry(index)))
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let (bench, entry, add) = (
            self.bench.clone(),
            self.entry(index),
            self.opening_form("Add App", None).icon(Symbol::Plus),
        );
        let save = Action::new("Save Layout", async move |_| bench.save().await)
            .icon(Symbol::Save)
            .chord(SECONDARY);
        let mut actions = match entry {
            None if index > Some(self.rows.len()) => vec![save, add.chord(NEW)],
            None => vec![add.clone(), save, add.chord(NEW).unlisted()],
            Some(at) => vec![
                self.opening_form("Edit App", entry).icon(Symbol::Pencil),
                save,
                add.chord(NEW),
                self.changing("Toggle Frontmost", Symbol::BringToFront, move |draft| {
                    draft
                        .layout
                        .apps
                        .iter_mut()
                        .enumerate()
                        .for_each(|(own, it)| it.frontmost = own == at && !it.frontmost);
                })
                .chord(PIN),
                self.changing("Remove App", Symbol::Trash2, move |draft| {
                    (at < draft.layout.apps.len()).then(|| draft.layout.apps.remove(at));
                })
                .chord(DELETE),
            ],
        };
        let count = self.bench.tabs.len();
        let turn = |title, step: usize| {
            self.changing(title, Symbol::Monitor, move |draft| {
                draft.tab = (draft.tab + step) % count
            })
        };
        if count > 1 {
            actions.extend([
                turn("Next Display", 1).chord(plain(Key::Tab)),
                turn("Previous Display", count - 1).chord(shift(Key::Tab)).unlisted(),
            ]);
        }
        actions.push(
            self.changing("Toggle Gap", Symbol::BetweenVerticalStart, |draft| {
                draft.layout.uses_gap ^= true
            })
            .chord(alt(Key::Char('g'))),
        );
        let bench = self.bench.clone();
        let discard = Action::new("Discard Changes", async move |_| {
            bench.close(Notice::neutral("Changes discarded"));
            Ok(())
        });
        actions.push(discard.icon(Symbol::Undo2).chord(DELETE_ALL));
        actions
    }
}
