//! The keys that users of Rectangle and Spectacle know.

use deskhand_core::{
    Error, Result,
    command::{Arg, ArgType, Call, Command, Effects},
    config::{CommandSettings, Edit, Hotkey, LiveConfig, Settings, assigned_keys},
    hotkeys::Hotkeys,
    icon::Symbol,
    palette::Notice,
};
use deskhand_desktop::{Chord, Key, Layout, Level};
use deskhand_services::words;
use serde_json::{Value, json};

use crate::moves;

/// Keys as they lie on a US keyboard, and ids after `window.`.
type Preset = &'static [(&'static str, &'static str)];

const DISPLAYS: Preset =
    &[("Ctrl-Alt-Super-Right", "next-display"), ("Ctrl-Alt-Super-Left", "previous-display")];

const RECTANGLE: Preset = &[
    ("Ctrl-Alt-Left", "left-half"),
    ("Ctrl-Alt-Right", "right-half"),
    ("Ctrl-Alt-Up", "top-half"),
    ("Ctrl-Alt-Down", "bottom-half"),
    ("Ctrl-Alt-U", "top-left-quarter"),
    ("Ctrl-Alt-I", "top-right-quarter"),
    ("Ctrl-Alt-J", "bottom-left-quarter"),
    ("Ctrl-Alt-K", "bottom-right-quarter"),
    ("Ctrl-Alt-D", "first-third"),
    ("Ctrl-Alt-F", "center-third"),
    ("Ctrl-Alt-G", "last-third"),
    ("Ctrl-Alt-E", "first-two-thirds"),
    ("Ctrl-Alt-R", "center-two-thirds"),
    ("Ctrl-Alt-T", "last-two-thirds"),
    ("Ctrl-Alt-Enter", "maximize"),
    ("Ctrl-Alt-Shift-Up", "maximize-height"),
    ("Ctrl-Alt-C", "center"),
    ("Ctrl-Alt-Equal", "make-larger"),
    ("Ctrl-Alt-Minus", "make-smaller"),
    ("Ctrl-Alt-Backspace", "restore"),
];

const SPECTACLE: Preset = &[
    ("Alt-Super-Left", "left-half"),
    ("Alt-Super-Right", "right-half"),
    ("Alt-Super-Up", "top-half"),
    ("Alt-Super-Down", "bottom-half"),
    ("Alt-Super-F", "maximize"),
    ("Alt-Super-C", "center"),
    ("Alt-Super-Z", "restore"),
    ("Ctrl-Super-Left", "top-left-quarter"),
    ("Ctrl-Super-Right", "top-right-quarter"),
    ("Ctrl-Shift-Super-Left", "bottom-left-quarter"),
    ("Ctrl-Shift-Super-Right", "bottom-right-quarter"),
    ("Ctrl-Alt-Shift-Right", "make-larger"),
    ("Ctrl-Alt-Shift-Left", "make-smaller"),
];

const PRESETS: [(&str, Preset); 2] = [("rectangle", RECTANGLE), ("spectacle", SPECTACLE)];

pub fn command() -> Command {
    let preset = Arg {
        options: PRESETS.map(|it| it.0.into()).into(),
        ..Arg::required("preset", "Preset", ArgType::Text)
    };
    Command::new("window.apply-keys", "Apply Window Keys", Effects::CHANGES, apply)
        .arg(preset)
        .icon(Symbol::Keyboard)
        .keywords(&["rectangle", "spectacle", "preset", "shortcuts"])
        .unlinkable()
}

/// The key in the same place. One that carries no ASCII character goes by its US name, unless another key
/// has that name, and it then has none.
fn in_layout(chord: Chord, layout: &Layout) -> Option<Chord> {
    let Key::Char(us) = chord.key else { return Some(chord) };
    let own = Layout::default()
        .key_for(us)
        .and_then(|(place, _)| layout.character_at(place, Level::Plain));
    let name = own.filter(char::is_ascii_graphic).or(layout.key_for(us).is_none().then_some(us))?;
    Some(Chord { key: Key::Char(name), ..chord })
}

async fn apply(call: Call) -> Result<Value> {
    let (host, name) = (&call.host, call.args.text("preset").trim().to_lowercase());
    let unknown = || Error::wrong_call("`preset` must be `rectangle` or `spectacle`");
    let (_, preset) = PRESETS.iter().find(|it| it.0 == name).ok_or_else(unknown)?;
    let (layout, hotkeys) =
        (host.desktop.display.remapping.context().layout, host.service::<Hotkeys>());
    let (palette, choices, ours) = (host.config.get(), host.config.get(), moves::commands());
    let assigned = assigned_keys(&palette, &choices);
    let is_ours = |id: &str| ours.iter().any(|it| it.id == id);

    let (mut wanted, mut skipped) = (Vec::new(), Vec::new());
    for (written, id) in preset.iter().chain(DISPLAYS) {
        let Some(chord) =
            in_layout(written.parse().map_err(|_| Error::fault("The preset"))?, &layout)
        else {
            skipped.push((*written).into());
            continue;
        };
        let key = Hotkey::Chord(chord);
        match assigned.iter().any(|(it, id)| **it == key && !is_ours(id))
            || hotkeys.is_held_by_others(chord)
        {
            true => skipped.push(key.to_string()),
            false => wanted.push((key, format!("window.{id}"))),
        }
    }
    let is_in_the_way =
        |(key, id): &&(&Hotkey, &str)| wanted.iter().any(|it| (it.0 == **key) != (it.1 == *id));
    let replaced = Vec::from_iter(assigned.iter().filter(is_in_the_way).map(|(_, id)| *id));
    if !replaced.is_empty() {
        let question = format!("Replace {}?", words::count(replaced.len(), "window key"));
        call.confirm(question, "They are set to something else in config.toml.", "Replace").await?;
    }
    let edit = |id: &str, key: Option<String>| {
        Edit::new(&[CommandSettings::TABLE, id, "key"], move |_| key.map(Value::from))
    };
    let freed =
        replaced.iter().filter(|id| wanted.iter().all(|it| it.1 != **id)).map(|id| edit(id, None));
    let edits = freed.chain(wanted.iter().map(|(key, id)| edit(id, Some(key.to_string()))));
    host.service::<LiveConfig>().edit_all(edits.collect()).await?;

    let mut news = format!("{} set", words::count(wanted.len(), "window key"));
    if !skipped.is_empty() {
        news +=
            &format!("; {} in use or not on your layout: {}", skipped.len(), skipped.join(", "));
    }
    host.palette().notify(Notice::success(news));
    Ok(json!({ "applied": wanted.len(), "skipped": skipped }))
}
