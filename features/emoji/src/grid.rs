//! The picker's screen.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use deskhand_core::{
    chords::{MOVE_DOWN, MOVE_UP, PIN, ctrl, ctrl_shift},
    command::Caller,
    config::{LiveConfig, Settings},
    icon::{Drawing, Icon, IconLookup, Symbol},
    screen::{Action, Input, Layout, Row, Screen, Section, Traits},
};
use deskhand_desktop::{Key, Offer, Size};
use deskhand_services::Delivery;
use serde_json::Value;

use crate::{
    Columns, EmojiSettings, Picker, TITLE,
    catalogue::{Emoji, GROUPS},
};

const LINES_OF_RECENT: usize = 2;
const PINS: &[&str] = &[EmojiSettings::TABLE, "pinned"];
/// A few screens of pictures.
const MOST_KEPT: usize = 120;

type Pictures = Rc<RefCell<HashMap<(&'static str, u32), IconLookup>>>;

pub struct Grid {
    picker: Rc<Picker>,
    /// Positions in the catalogue.
    cells: Vec<usize>,
    /// How many of the first are pinned or recent, and so are there twice.
    repeats: usize,
    /// The same pixels must be the same value, or each frame would draw all of them again.
    pictures: Pictures,
    paste_title: String,
}

struct Picture {
    picker: Rc<Picker>,
    glyph: &'static str,
    known: Pictures,
}

impl Drawing for Picture {
    fn get(&self, room: Size) -> IconLookup {
        let (Self { picker, glyph, .. }, mut known) = (self, self.known.borrow_mut());
        if let Some(found) = known.get(&(*glyph, room.width)) {
            return found.clone();
        }
        let all = || {
            picker
                .catalogue()
                .all
                .iter()
                .map(|it| it.in_tone(picker.settings().skin_tone))
                .collect()
        };
        let found = picker.glyphs.get(glyph, room.width, all);
        if known.len() >= MOST_KEPT {
            known.clear();
        }
        if matches!(found, IconLookup::Ready(_)) {
            known.insert((glyph, room.width), found.clone());
        }
        found
    }
}

impl Grid {
    pub fn new(picker: Rc<Picker>) -> Self {
        let paste_title = picker.host.service::<Delivery>().paste_title();
        Self { picker, cells: Vec::new(), repeats: 0, pictures: Rc::default(), paste_title }
    }

    fn columns(&self) -> i8 {
        let zoom = self.picker.habits().get().zoom;
        self.picker.settings().columns.0.saturating_sub(zoom).clamp(Columns::FEWEST, Columns::MOST)
    }

    fn emoji(&self, index: usize) -> &Emoji {
        &self.picker.catalogue().all[self.cells[index]]
    }

    fn positions(&self, glyphs: &[String]) -> Vec<usize> {
        glyphs.iter().filter_map(|glyph| self.picker.catalogue().position(glyph)).collect()
    }

    fn using(&self, title: &str, index: usize, pastes: bool) -> Action {
        let (picker, emoji) = (self.picker.clone(), self.emoji(index));
        let (plain, toned) = (emoji.glyph, emoji.in_tone(picker.settings().skin_tone));
        Action::new(title, async move |Input { host, .. }| {
            picker.habits().update(|habits| {
                habits.recent.retain(|it| it != plain);
                habits.recent.insert(0, plain.into());
                habits.recent.truncate(LINES_OF_RECENT * Columns::MOST as usize);
                *habits.uses.entry(plain.into()).or_default() += 1;
            });
            let delivery = host.service::<Delivery>();
            if pastes {
                delivery.paste_text(delivery.target(&Caller::Palette), toned).await
            } else {
                host.copy(Offer::text(toned))
            }
        })
    }

    /// As the config writes it.
    fn as_pinned(&self, index: usize) -> Option<String> {
        let is_it = |pin: &&String| {
            self.picker.catalogue().position(pin).as_ref() == Some(&self.cells[index])
        };
        self.picker.settings().pinned.iter().find(is_it).cloned()
    }

    fn moving(&self, index: usize) -> impl Iterator<Item = Action> {
        let ways = [
            ("Move Left", -1, Symbol::ArrowLeft, MOVE_UP),
            ("Move Right", 1, Symbol::ArrowRight, MOVE_DOWN),
        ];
        ways.into_iter().filter_map(move |(title, step, icon, chord)| {
            let other =
                index.checked_add_signed(step).filter(|other| index.max(*other) < self.repeats)?;
            let pair = [self.as_pinned(index)?, self.as_pinned(other)?];
            let swap = Action::new(title, async move |Input { host, .. }| {
                host.service::<LiveConfig>().swap(PINS, pair.clone()).await
            });
            Some(swap.icon(icon).chord(chord))
        })
    }

    fn pin(&self, index: usize) -> Action {
        let (glyph, written) = (self.emoji(index).glyph, self.as_pinned(index));
        let (title, icon) =
            if written.is_some() { ("Unpin", Symbol::PinOff) } else { ("Pin", Symbol::Pin) };
        let pin = Action::new(title, async move |Input { host, .. }| {
            let written = written.clone();
            let change = move |pins: &mut Vec<Value>| {
                pins.retain(|it| it.as_str() != written.as_deref() && it != glyph);
                pins.extend(written.is_none().then(|| glyph.into()));
            };
            host.service::<LiveConfig>().edit_list(PINS, change).await
        });
        pin.icon(icon).chord(PIN)
    }

    fn zooming(&self) -> [Action; 5] {
        let (usual, now) = (self.picker.settings().columns.0, self.columns());
        let zoom = |title: &str, columns: i8, icon: Symbol, chord| {
            let (picker, zoom) =
                (self.picker.clone(), usual - columns.clamp(Columns::FEWEST, Columns::MOST));
            let action = Action::new(title, async move |Input { host, .. }| {
                picker.habits().update(|habits| habits.zoom = zoom);
                host.palette().refresh();
                Ok(())
            });
            action.icon(icon).chord(chord)
        };
        [
            zoom("Zoom In", now - 1, Symbol::ZoomIn, ctrl(Key::Char('='))),
            zoom("Zoom Out", now + 1, Symbol::ZoomOut, ctrl(Key::Char('-'))),
            zoom("Reset Zoom", usual, Symbol::RotateCcw, ctrl(Key::Char('0'))),
            // Where the plus sign is on other keyboards.
            zoom("", now - 1, Symbol::ZoomIn, ctrl(Key::Char('+'))).unlisted(),
            zoom("", now - 1, Symbol::ZoomIn, ctrl_shift(Key::Char('='))).unlisted(),
        ]
    }
}

impl Screen for Grid {
    fn traits(&self) -> Traits {
        Traits {
            title: TITLE.into(),
            icon: Some(Symbol::Smile.into()),
            layout: Layout::Grid(self.columns() as usize),
            placeholder: "Search emoji…".into(),
            empty: "No Emoji".into(),
            filters: ["All Emoji"].iter().chain(&GROUPS).map(|it| (*it).into()).collect(),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, filter: usize) -> Vec<Section> {
        let (picker, settings) = (&self.picker, self.picker.settings());
        let (all, missing, mut found) =
            (&picker.catalogue().all, picker.glyphs.missing.borrow(), picker.find(query));
        found.retain(|at| {
            (filter == 0 || all[*at].group + 1 == filter)
                && !missing.contains(all[*at].in_tone(settings.skin_tone))
        });
        if !query.trim().is_empty() {
            (self.cells, self.repeats) = (found, 0);
            return vec![Section::titled("Results", self.cells.len())];
        }
        let (mut pinned, mut recent) = (Vec::new(), Vec::new());
        if filter == 0 {
            (pinned, recent) =
                (self.positions(&settings.pinned), self.positions(&picker.habits().get().recent));
            recent.retain(|at| !pinned.contains(at));
            recent.truncate(LINES_OF_RECENT * self.columns() as usize);
        }
        let mut sections = vec![
            Section::titled("Pinned", pinned.len()),
            Section::titled("Recently Used", recent.len()),
        ];
        let groups = found.chunk_by(|a, b| all[*a].group == all[*b].group);
        sections.extend(groups.map(|run| Section::titled(GROUPS[all[run[0]].group], run.len())));
        (self.repeats, self.cells) =
            (pinned.len() + recent.len(), [pinned, recent, found].concat());
        sections
    }

    fn row(&self, index: usize) -> Row {
        let (emoji, picker) = (self.emoji(index), self.picker.clone());
        let glyph = emoji.in_tone(picker.settings().skin_tone);
        let (first, rest) = emoji.name.split_at(emoji.name.ceil_char_boundary(1));
        Row {
            id: if index < self.repeats { format!("top:{glyph}") } else { glyph.into() },
            title: first.to_uppercase() + rest,
            icon: Some(Icon::Drawn(Rc::new(Picture {
                picker,
                glyph,
                known: self.pictures.clone(),
            }))),
            ..Row::default()
        }
    }

    fn position(&self, id: &str) -> Option<usize> {
        let (glyph, from) = id.strip_prefix("top:").map_or((id, self.repeats), |glyph| (glyph, 0));
        let wanted = self.picker.catalogue().position(glyph)?;
        Some(from + self.cells[from..].iter().position(|at| *at == wanted)?)
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let Some(index) = index else { return Vec::new() };
        let paste = self.using(&self.paste_title, index, true).icon(Symbol::ClipboardPaste);
        let own = [paste, self.using("Copy", index, false).icon(Symbol::Copy), self.pin(index)];
        own.into_iter().chain(self.moving(index)).chain(self.zooming()).collect()
    }
}
