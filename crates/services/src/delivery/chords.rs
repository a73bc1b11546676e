//! Which keys copy and paste in which app.

use std::{collections::BTreeMap, sync::LazyLock};

use deskhand_core::{
    Host,
    chords::{ctrl, ctrl_shift, shift},
    config::Settings,
};
use deskhand_desktop::{Category, Chord, Focus, Key, Modifiers, Offer};
use deskhand_key_engine::{Held, KeyName, Step};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{AppIndex, AppList};

const SHIFT_INSERT: Chord = shift(Key::Insert);

/// These take Ctrl+Shift+C for Ctrl+C, and Ctrl+Shift+V for Ctrl+V.
static OLD_TERMINALS: LazyLock<AppList> =
    LazyLock::new(|| AppList::of(&["xterm|uxterm|koi8rxterm|lxterm|rxvt*|urxvt*|mlterm"]));

/// Those whose desktop entry says so are known too.
static TERMINALS: LazyLock<AppList> = LazyLock::new(|| {
    AppList::of(&[
        "*terminal|*terminal-server|*console|*konsole|kgx|*ptyxis|*ghostty|*wezterm*|*tilix|*blackbox",
        "foot|footclient|kitty|alacritty|st|st-256color|rio|*contour|sakura|terminator|terminology",
        "tilda|guake|*yakuake|cool-retro-term|*cosmicterm|cosmic-term|*warp|tabby|hyper",
    ])
});

/// The chord that pastes, by the apps that it is for.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "BTreeMap<String, String>")]
#[schemars(with = "BTreeMap<String, String>")]
pub struct PasteKeys(Vec<(AppList, Chord)>);

impl TryFrom<BTreeMap<String, String>> for PasteKeys {
    type Error = String;

    fn try_from(written: BTreeMap<String, String>) -> Result<Self, String> {
        let read = written.into_iter().map(|(apps, chord)| {
            Ok((vec![apps].try_into()?, chord.parse::<Chord>().map_err(|it| it.to_string())?))
        });
        read.collect::<Result<_, String>>().map(Self)
    }
}

/// Of the table that the clipboard history declares.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Pasting {
    paste_keys: PasteKeys,
}

impl Settings for Pasting {
    const TABLE: &str = "clipboard";
}

#[derive(Clone, Copy)]
pub struct PasteChord {
    pub chord: Chord,
    /// In a terminal, Shift+Insert pastes what is selected.
    pub takes_selection: bool,
}

pub fn to_paste(host: &Host, app: &Focus, offer: &Offer) -> PasteChord {
    let PasteKeys(chosen) = &host.config.get::<Pasting>().paste_keys;
    let chosen = chosen.iter().find(|(apps, _)| apps.has(app)).map(|it| it.1);
    let is_old = OLD_TERMINALS.has(app) || AppList::of(&["emacs*"]).has(app);
    let is_terminal = is_old || is_terminal(host, app);
    // Under a Cyrillic or Greek layout, only some apps know the key of V. File managers and image editors
    // know no other.
    let lacks_v = || {
        let is_text = offer.get(Offer::TEXT).is_some() && offer.get(Offer::URI_LIST).is_none();
        is_text && host.desktop.display.remapping.context().layout.key_for('v').is_none()
    };
    let chord = chosen.unwrap_or_else(|| match is_terminal {
        _ if is_old || lacks_v() => SHIFT_INSERT,
        true => ctrl_shift(Key::Char('v')),
        false => ctrl(Key::Char('v')),
    });
    PasteChord {
        chord,
        takes_selection: chord == SHIFT_INSERT && (is_terminal || chosen.is_some()),
    }
}

/// Never Ctrl+C, which would end a job in a terminal that we do not know. For the same reason, what a
/// desktop entry says is not enough here.
pub fn to_copy(app: &Focus) -> Option<Chord> {
    match TERMINALS.has(app) {
        _ if OLD_TERMINALS.has(app) => None,
        true => Some(ctrl_shift(Key::Char('c'))),
        false => Some(ctrl(Key::Insert)),
    }
}

pub fn is_terminal(host: &Host, app: &Focus) -> bool {
    let entry = || host.service::<AppIndex>().of_class(app.names.first()?, None);
    TERMINALS.has(app)
        || OLD_TERMINALS.has(app)
        || entry().is_some_and(|it| it.category == Some(Category::Terminal))
}

pub fn tap(Chord { modifiers, key }: Chord) -> Step {
    let kinds = [
        (Modifiers::CTRL, Held::LEFT_CTRL),
        (Modifiers::SHIFT, Held::LEFT_SHIFT),
        (Modifiers::ALT, Held::LEFT_ALT),
        (Modifiers::SUPER, Held::LEFT_SUPER),
    ];
    let held = kinds
        .into_iter()
        .filter(|it| modifiers.contains(it.0))
        .fold(Held::NONE, |all, it| all | it.1);
    Step::Tap(held, KeyName::of(key).unwrap_or(KeyName::NONE))
}
