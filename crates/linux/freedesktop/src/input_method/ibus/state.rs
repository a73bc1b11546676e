//! What IBus and its engine have said so far.

use zbus::{
    Message,
    zvariant::{OwnedValue, Value},
};

/// A mode of Anthy or Mozc: its symbol in the panel, and its key in the engine's menu. The symbol
/// tells which is chosen, since Anthy leaves earlier choices ticked.
pub type Mode = (&'static str, &'static str);

const HIRAGANA: Mode = ("あ", "InputMode.Hiragana");
const LATIN: Mode = ("_A", "InputMode.Latin");
const DIRECT: Mode = ("A", "InputMode.Direct");
const MODES: [Mode; 6] = [
    HIRAGANA,
    LATIN,
    DIRECT,
    ("ア", "InputMode.Katakana"),
    ("_ｱ", "InputMode.HalfWidthKatakana"),
    ("Ａ", "InputMode.WideLatin"),
];

/// Where things are in the structures of IBus, which all start with a type and attachments.
const CONTENT: usize = 2;
const PROPERTY_SYMBOL: usize = 11;

#[derive(Clone, Default)]
pub struct State {
    /// Empty until one is chosen.
    pub engine: String,
    /// An engine shows it when it gets the focus, and cannot be asked for it.
    pub menu: Option<Menu>,
    pub last_layout: Option<String>,
    pub last_converter: Option<String>,
    last_mode: Option<Mode>,
    pub ended: bool,
}

#[derive(Clone)]
pub struct Menu {
    pub owner: String,
    pub path: String,
    pub mode: Option<Mode>,
}

pub fn is_layout(engine: &str) -> bool {
    engine.is_empty() || engine.starts_with("xkb:")
}

impl State {
    /// The mode in which the engine passes keys on, if it is known to have one.
    pub fn direct_mode(&self) -> Option<Mode> {
        match self.engine.as_str() {
            "anthy" => Some(LATIN),
            "mozc-jp" | "mozc-on" | "mozc-off" => Some(DIRECT),
            _ => None,
        }
    }

    pub fn converting_mode(&self) -> Mode {
        self.last_mode.filter(|&mode| Some(mode) != self.direct_mode()).unwrap_or(HIRAGANA)
    }

    pub fn converts(&self) -> Option<bool> {
        match self.direct_mode() {
            Some(direct) => Some(self.menu.as_ref()?.mode != Some(direct)),
            None => Some(!is_layout(&self.engine)),
        }
    }

    pub fn set_engine(&mut self, engine: &str) {
        self.engine = engine.into();
        if !is_layout(engine) {
            self.last_converter = Some(engine.into());
        } else if !engine.is_empty() {
            self.last_layout = Some(engine.into());
        }
        // The menu of a new engine may overtake this news, so it stays if it can be that one.
        if self.direct_mode().is_none() {
            self.menu = None;
        }
    }

    /// `None` if the message is no news.
    pub fn hear(&mut self, message: &Message) -> Option<()> {
        let (header, body) = (message.header(), message.body());
        let mode = match header.member()?.as_str() {
            "GlobalEngineChanged" => return body.deserialize().ok().map(|it| self.set_engine(it)),
            "UpdateProperty" => Some(mode(&*body.deserialize::<OwnedValue>().ok()?)?),
            "RegisterProperties" => {
                let list: OwnedValue = body.deserialize().ok()?;
                let Value::Array(properties) = field(&list, CONTENT)? else { return None };
                properties.iter().find_map(mode)
            }
            _ => return None,
        };
        self.last_mode = mode.filter(|_| mode != self.direct_mode()).or(self.last_mode);
        let (owner, path) = (header.sender()?.to_string(), header.path()?.to_string());
        self.menu = Some(Menu { owner, path, mode });
        Some(())
    }
}

fn mode(property: &Value) -> Option<Mode> {
    let symbol = name(field(property, PROPERTY_SYMBOL)?)?;
    MODES.into_iter().find(|mode| mode.0 == symbol && name(property) == Some("InputMode"))
}

/// The name of an engine, the key of a property or the string of a text.
pub fn name<'a>(object: &'a Value) -> Option<&'a str> {
    field(object, CONTENT)?.downcast_ref().ok()
}

fn field<'a>(object: &'a Value, index: usize) -> Option<&'a Value<'a>> {
    match object {
        Value::Value(inner) => field(inner, index),
        Value::Structure(object) => object.fields().get(index),
        _ => None,
    }
}
