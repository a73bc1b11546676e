//! Which keys copy and paste in which app.

use std::collections::BTreeMap;

use deskhand_core::{
    Host,
    chords::{ctrl, ctrl_shift, shift},
    config::Settings,
};
use deskhand_desktop::{Category, Chord, Focus, Key, Modifiers};
use deskhand_key_engine::{Held, KeyName, Step};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{AppIndex, AppList};

pub const SHIFT_INSERT: Chord = shift(Key::Insert);

/// These take Ctrl+Shift+C for Ctrl+C, and Ctrl+Shift+V for Ctrl+V.
const OLD_TERMINALS: &[&str] = &["xterm|uxterm|koi8rxterm|lxterm|rxvt*|urxvt*|mlterm"];

/// Those whose desktop entry says so are known too.
const TERMINALS: &[&str] = &[
    "*terminal|*terminal-server|*console|*konsole|kgx|*ptyxis|*ghostty|*wezterm*|*tilix|*blackbox",
    "foot|footclient|kitty|alacritty|st|st-256color|rio|*contour|sakura|terminator|terminology",
    "tilda|guake|*yakuake|cool-retro-term|*cosmicterm|cosmic-term|*warp|tabby|hyper",
];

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

pub fn to_paste(host: &Host, app: &Focus) -> Chord {
    let PasteKeys(chosen) = &host.config.get::<Pasting>().paste_keys;
    match chosen.iter().find(|(apps, _)| apps.has(app)) {
        Some((_, chord)) => *chord,
        None if AppList::of(&[OLD_TERMINALS, &["emacs*"]].concat()).has(app) => SHIFT_INSERT,
        None if is_terminal(host, app) => ctrl_shift(Key::Char('v')),
        None => ctrl(Key::Char('v')),
    }
}

/// Never Ctrl+C, which would end a job in a terminal that we do not know. For the same reason, what a
/// desktop entry says is not enough here.
pub fn to_copy(app: &Focus) -> Option<Chord> {
    match AppList::of(TERMINALS).has(app) {
        _ if AppList::of(OLD_TERMINALS).has(app) => None,
        true => Some(ctrl_shift(Key::Char('c'))),
        false => Some(ctrl(Key::Insert)),
    }
}

fn is_terminal(host: &Host, app: &Focus) -> bool {
    let entry = || host.service::<AppIndex>().of_class(app.names.first()?, None);
    AppList::of(TERMINALS).has(app)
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
