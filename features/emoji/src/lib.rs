//! The emoji picker.

mod catalogue;
mod glyphs;
mod grid;

use std::{cell::OnceCell, collections::BTreeMap, rc::Rc};

use deskhand_core::{
    Feature, Host, Service,
    command::{Arg, ArgType, Command, Effects},
    config::{Declaration, Settings},
    icon::Symbol,
    storage::{Store, Stored},
};
use deskhand_services::{Delivery, templates::locale_for};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{catalogue::Catalogue, glyphs::Glyphs, grid::Grid};

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<EmojiSettings>()],
    enabled: |config| config.get::<EmojiSettings>().enabled,
    commands,
    start: |scope| scope.keep((scope.service::<Picker>(), scope.service::<Delivery>())),
    ..Feature::named("emoji")
};

const TITLE: &str = "Search Emoji";

/// The emoji picker.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct EmojiSettings {
    /// Whether it has a row and a key.
    enabled: bool,
    /// For the emoji that have one.
    skin_tone: SkinTone,
    /// How many are in a line: 6 to 10.
    #[schemars(with = "u8")]
    columns: Columns,
    /// Those that come first.
    pinned: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum SkinTone {
    None,
    Light,
    MediumLight,
    Medium,
    MediumDark,
    Dark,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "u8")]
struct Columns(i8);

impl Columns {
    const FEWEST: i8 = 6;
    const MOST: i8 = 10;
}

impl TryFrom<u8> for Columns {
    type Error = String;

    fn try_from(count: u8) -> Result<Self, String> {
        let fits = (Self::FEWEST..=Self::MOST).contains(&(count as i8));
        fits.then_some(Self(count as i8))
            .ok_or(format!("{count} is out of range; write a number from 6 to 10"))
    }
}

impl Default for EmojiSettings {
    fn default() -> Self {
        Self { enabled: true, skin_tone: SkinTone::None, columns: Columns(8), pinned: Vec::new() }
    }
}

impl Settings for EmojiSettings {
    const TABLE: &str = "emoji";
}

/// Each emoji is written without a skin tone.
#[derive(Default, Serialize, Deserialize)]
struct Habits {
    /// The latest first.
    recent: Vec<String>,
    uses: BTreeMap<String, u32>,
    /// How many columns fewer than the config says.
    zoom: i8,
}

impl Stored for Habits {
    const NAME: &str = "emoji";
    const VERSION: u32 = 1;
}

/// Each part is made when it is first used.
struct Picker {
    host: Host,
    catalogue: OnceCell<Catalogue>,
    habits: OnceCell<Rc<Store<Habits>>>,
    glyphs: Rc<Glyphs>,
}

impl Service for Picker {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new(Self {
            host: host.clone(),
            catalogue: OnceCell::new(),
            habits: OnceCell::new(),
            glyphs: Glyphs::new(host),
        })
    }
}

impl Picker {
    fn settings(&self) -> Rc<EmojiSettings> {
        self.host.config.get()
    }

    fn catalogue(&self) -> &Catalogue {
        self.catalogue.get_or_init(|| Catalogue::with_language_of(&locale_for("LC_MESSAGES")))
    }

    fn habits(&self) -> &Store<Habits> {
        self.habits.get_or_init(|| Store::open(&self.host))
    }

    /// Positions in the catalogue, the best first.
    fn find(&self, query: &str) -> Vec<usize> {
        let habits = self.habits().get();
        self.catalogue().find(query, |glyph| habits.uses.get(glyph).copied().unwrap_or(0))
    }
}

fn commands() -> Vec<Command> {
    let query = || Arg::optional("query", "Query", ArgType::Text).without_field();
    vec![
        Command::new("emoji.search", TITLE, Effects::OPENS_SCREEN, async |call| {
            call.open(Grid::new(call.host.service()), call.args.text("query"));
            Ok(())
        })
        .arg(query())
        .icon(Symbol::Smile)
        .keywords(&["picker", "symbols"])
        .suggested(),
        Command::new("emoji.find", "Find Emoji", Effects::empty(), async |call| {
            let picker = call.host.service::<Picker>();
            let found = picker
                .find(call.args.text("query"))
                .into_iter()
                .map(|at| &picker.catalogue().all[at]);
            let tone = picker.settings().skin_tone;
            Ok(Vec::from_iter(
                found.map(|it| json!({ "emoji": it.in_tone(tone), "name": it.name })),
            ))
        })
        .arg(query())
        .for_scripts(),
    ]
}
