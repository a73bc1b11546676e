//! A chooser of the script's, as a screen of the palette. It opens at once, and its rows come as they do.

use std::{
    cell::RefCell,
    collections::HashMap,
    rc::Rc,
    sync::atomic::{AtomicU64, Ordering},
};

use deskhand_core::{
    Error, Registration, Result,
    chords::{PRIMARY, SECONDARY, alt, plain, shift},
    command::{Arg, ArgType, Call, Caller, Command, Effects},
    icon::{Icon, Symbol},
    palette::{Entrance, Opening},
    preview::{Body, Preview},
    screen::{Action, Input, Layout, Row, Screen, Section, Traits},
};
use deskhand_desktop::Key;
use deskhand_key_engine::{Request, Step};
use deskhand_search::{Entry, Index, Query};
use serde::Deserialize;

use crate::{process::Process, service::Script, wire::Event};

const OPEN: &str = "script.choose";
const MOST_ROWS: usize = 100_000;

static VISITS: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, Deserialize)]
pub struct Candidate {
    id: u64,
    icon: String,
    title: String,
    /// What it is found by, if not its title.
    text: Option<String>,
    badge: String,
    source: String,
    can_remove: bool,
}

pub enum News {
    Rows { visit: u64, page: usize, rows: Vec<Candidate>, is_last: bool },
    Preview { visit: u64, row: u64, text: String },
    Removed { visit: u64, row: u64 },
}

#[derive(Deserialize)]
struct Page {
    name: String,
    has_previews: bool,
    #[serde(skip)]
    rows: Vec<Candidate>,
    #[serde(skip)]
    was_asked_for: bool,
    #[serde(skip)]
    is_whole: bool,
    /// Of the rows, if they have not changed since.
    #[serde(skip)]
    index: Option<Index>,
}

struct Visit {
    process: Rc<Process>,
    id: u64,
    chooser: u64,
    pages: Vec<Page>,
    page: usize,
    /// Empty for one that has been asked for.
    previews: HashMap<u64, Rc<str>>,
}

struct Chooser {
    visit: Rc<RefCell<Visit>>,
    rows: Vec<Candidate>,
    _hearing: Registration,
}

pub fn command() -> Command {
    Command::new(OPEN, "Open a Chooser", Effects::OPENS_SCREEN, open)
        .arg(Arg::required("chooser", "Chooser", ArgType::Integer).without_field())
        .arg(Arg::required("pages", "Pages", ArgType::Any).without_field())
        .for_scripts()
}

async fn open(Call { host, args, caller, .. }: Call) -> Result<()> {
    let process = host
        .service::<Script>()
        .process()
        .ok_or_else(|| Error::failed("No script is running. Run Reload Script"))?;
    let pages = serde_json::from_value::<Vec<Page>>(args.0["pages"].clone())
        .ok()
        .filter(|it| !it.is_empty());
    let pages = pages.ok_or_else(|| Error::wrong_call("A chooser needs a page"))?;
    let (id, chooser) = (
        VISITS.fetch_add(1, Ordering::Relaxed),
        args.integer("chooser").unwrap_or(0).cast_unsigned(),
    );
    let visit = Rc::new(RefCell::new(Visit {
        process: process.clone(),
        id,
        chooser,
        page: (pages.len() - 1) / 2,
        pages,
        previews: HashMap::new(),
    }));
    let (heard, refreshed) = (visit.clone(), host.clone());
    let _hearing = process.chooser_news.subscribe(move |news| {
        heard.borrow_mut().hear(news);
        refreshed.palette().refresh();
    });
    process.open_chooser.set(Some((id, verdict_of(chooser))));
    let entrance =
        if matches!(caller, Caller::Palette) { Entrance::Push } else { Entrance::Toggle };
    let screen = Box::new(Chooser { visit, rows: Vec::new(), _hearing });
    host.palette().open(Opening {
        origin: format!("{OPEN}.{chooser}"),
        screen,
        entrance,
        query: String::new(),
        in_fields: false,
    });
    Ok(())
}

/// It holds while that chooser is open, and is no table's own.
pub fn verdict_of(chooser: u64) -> u32 {
    chooser as u32 | 1 << 31
}

/// The chooser that a binding opens.
pub fn opened_by(steps: &[Step]) -> Option<u64> {
    steps.iter().find_map(|step| match step {
        Step::Request { request, .. } => match &**request {
            Request::Command { id, args } if id == OPEN => args.get("chooser")?.as_u64(),
            _ => None,
        },
        _ => None,
    })
}

impl Visit {
    fn hear(&mut self, news: &News) {
        match *news {
            News::Rows { visit, page, ref rows, is_last } if visit == self.id => {
                if let Some(page) = self.pages.get_mut(page) {
                    page.rows.extend(
                        rows.iter().take(MOST_ROWS.saturating_sub(page.rows.len())).cloned(),
                    );
                    (page.is_whole, page.index) = (page.is_whole || is_last, None);
                }
            }
            News::Preview { visit, row, ref text } if visit == self.id => {
                drop(self.previews.insert(row, text.as_str().into()))
            }
            News::Removed { visit, row } if visit == self.id => {
                self.pages.iter_mut().for_each(|page| {
                    page.rows.retain(|it| it.id != row);
                    page.index = None;
                })
            }
            _ => {}
        }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.process.send(&Event::Closed { visit: self.id });
        self.process.open_chooser.update(|open| open.filter(|it| it.0 != self.id));
    }
}

impl Chooser {
    fn turn(&self, title: &str, key: Key, step: isize) -> Action {
        let visit = self.visit.clone();
        let turn = async move |Input { host, query, .. }| {
            let mut visit = visit.borrow_mut();
            visit.page = visit.page.saturating_add_signed(step).min(visit.pages.len() - 1);
            drop(visit);
            host.palette().set_query(&query);
            host.palette().refresh();
            Ok(())
        };
        Action::new(title, turn).chord(plain(key)).icon(if step < 0 {
            Symbol::ArrowLeft
        } else {
            Symbol::ArrowRight
        })
    }
}

impl Screen for Chooser {
    fn traits(&self) -> Traits {
        let Visit { pages, page: at, .. } = &*self.visit.borrow();
        let names = Vec::from_iter(pages.iter().enumerate().map(|(nth, it)| {
            if nth == *at && pages.len() > 1 {
                format!("‹ {} ›", it.name)
            } else {
                it.name.clone()
            }
        }));
        Traits {
            title: Some(names.join("   ")).filter(|it| !it.is_empty()).unwrap_or("Script".into()),
            icon: Some(Symbol::ScrollText.into()),
            layout: if pages[*at].has_previews { Layout::Split } else { Layout::List },
            placeholder: "Search…".into(),
            empty: if pages[*at].is_whole { "No Results" } else { "Loading…" }.into(),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        let Visit { process, id, chooser, pages, page: at, .. } = &mut *self.visit.borrow_mut();
        let Page { name, rows, was_asked_for, index, .. } = &mut pages[*at];
        if !std::mem::replace(was_asked_for, true) {
            process.send(&Event::Page { visit: *id, chooser: *chooser, page: *at });
        }
        // `@clip` narrows it to the sources whose names begin so.
        let narrowing =
            query.strip_prefix('@').map(|rest| rest.split_once(' ').unwrap_or((rest, "")));
        let is_source = |part: &str, row: &Candidate| {
            row.source.to_lowercase().starts_with(&part.to_lowercase())
        };
        let (part, query) = narrowing
            .filter(|it| rows.iter().any(|row| !row.source.is_empty() && is_source(it.0, row)))
            .unwrap_or(("", query));
        let index = index.get_or_insert_with(|| {
            Index::new(rows.iter().map(|it| Entry {
                title: it.text.as_ref().unwrap_or(&it.title),
                ..Entry::default()
            }))
        });
        let found = index
            .filter(&Query::new(query).layouts(&process.host.desktop.display.keyboard.layouts()));
        self.rows = found
            .into_iter()
            .map(|at| &rows[at])
            .filter(|it| part.is_empty() || is_source(part, it))
            .cloned()
            .collect();
        vec![if name.is_empty() {
            Section::untitled(self.rows.len())
        } else {
            Section::titled(&*name, self.rows.len())
        }]
    }

    /// Enter that is typed ahead waits for the first rows.
    fn is_searching(&self) -> bool {
        let Visit { pages, page, process, .. } = &*self.visit.borrow();
        self.rows.is_empty() && !pages[*page].is_whole && !process.has_ended.get()
    }

    fn row(&self, index: usize) -> Row {
        let Candidate { id, icon, title, badge, .. } = &self.rows[index];
        Row {
            id: id.to_string(),
            title: title.clone(),
            icon: Some(if icon.is_empty() {
                Icon::Initial
            } else {
                Icon::Text(icon.as_str().into())
            }),
            detail: Some(badge.clone()).filter(|it| !it.is_empty()),
            ..Row::default()
        }
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.rows.iter().position(|it| id.parse() == Ok(it.id))
    }

    fn selected(&self, index: Option<usize>) {
        let Visit { process, id, pages, page, previews, .. } = &mut *self.visit.borrow_mut();
        if let Some(row) =
            index.map(|index| self.rows[index].id).filter(|_| pages[*page].has_previews)
        {
            previews.entry(row).or_insert_with(|| {
                process.send(&Event::Preview { visit: *id, row });
                "".into()
            });
        }
    }

    fn preview(&self, index: Option<usize>) -> Option<Preview> {
        let text = self.visit.borrow().previews.get(&self.rows[index?].id)?.clone();
        Some(Preview { body: Body::text(text), facts: Vec::new() })
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let Visit { process, id: visit, pages, .. } = &*self.visit.borrow();
        let mut actions = Vec::new();
        if let Some(&Candidate { id: row, can_remove, .. }) = index.map(|index| &self.rows[index]) {
            let tell = |title, event: Event<'static>| {
                let (process, event) = (process.clone(), Rc::new(event));
                Action::new(title, async move |Input { host, .. }| {
                    process.send(&event);
                    matches!(*event, Event::Chosen { .. }).then(|| host.palette().hide());
                    Ok(())
                })
            };
            let ways = [
                ("Choose", PRIMARY, 0),
                ("Choose with Shift", shift(Key::Enter), 4),
                ("Choose with Ctrl", SECONDARY, 2),
                ("Choose with Alt", alt(Key::Enter), 1),
            ];
            actions.extend(ways.map(|(title, chord, flags)| {
                tell(title, Event::Chosen { visit: *visit, row, flags })
                    .chord(chord)
                    .icon(Symbol::Check)
            }));
            actions.extend(can_remove.then(|| {
                tell("Remove", Event::Remove { visit: *visit, row })
                    .chord(shift(Key::Delete))
                    .icon(Symbol::Trash2)
            }));
        }
        if pages.len() > 1 {
            let turns =
                [self.turn("Previous Page", Key::Left, -1), self.turn("Next Page", Key::Right, 1)];
            actions.extend(turns.map(|it| if index.is_none() { it.unlisted() } else { it }));
        }
        actions
    }
}
