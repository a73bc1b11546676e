//! What the user has asked of the keys. A config file builds these, and so can a script.

use std::{sync::Arc, time::Duration};

use deskhand_desktop::{BadChord, Button, KeyCode, Output};
use serde_json::{Map, Value};

use crate::{Condition, Edge, Expression, Held, KeyName, Trigger, notation::bad};

#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    /// Each key, and the one that it is taken for.
    pub replacements: Vec<(KeyName, KeyName)>,
    /// Keys that are made modifiers.
    pub modifiers: Vec<(KeyName, Held)>,
    /// Programs hear of its modifiers only once they have a key to modify.
    pub hyper: Option<(KeyName, Held)>,
    /// Of two bindings that match, the later wins.
    pub tables: Vec<Table>,
    /// By [`LayerId`].
    pub layers: Vec<String>,
    /// Tapped so that an Alt or Win that was used does not look like a lone tap.
    pub mask_key: KeyName,
    pub timing: Timing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    pub chord: Duration,
    pub lone_tap: Option<Duration>,
    pub prefix: Option<Duration>,
    pub output_delay: Duration,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            replacements: Vec::new(),
            modifiers: Vec::new(),
            hyper: None,
            tables: Vec::new(),
            layers: Vec::new(),
            mask_key: KeyName::Modifier(Held::LEFT_CTRL),
            timing: Timing::default(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub scope: Scope,
    pub condition: Condition,
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scope {
    #[default]
    Base,
    Layer(LayerId),
    /// Only after an [`Action::Prefix`] that names it. Several tables can continue one prefix.
    Prefix(PrefixId),
}

pub type TableId = u32;
pub type LayerId = u32;
pub type PrefixId = u32;

/// A table, and a position among its bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BindingId(pub TableId, pub u32);

#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub trigger: Trigger,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// As if the key had no binding.
    Pass,
    Steps(Box<[Step]>),
    Prefix(PrefixId),
    /// For as long as the key is down.
    Hold(Holdable),
    Toggle(LayerId),
    /// For the next key, or for as long as this one is down.
    Sticky(Holdable),
    TapHold(Box<TapHold>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holdable {
    Modifiers(Held),
    Layer(LayerId),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TapHold {
    pub tap: Box<[Step]>,
    pub hold: Holdable,
    pub timeout: Duration,
    /// This soon after other typing it is a tap at once.
    pub idle: Duration,
    pub decide: Decide,
}

/// What makes it a hold before its time is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decide {
    OtherPress,
    OtherPressAndRelease,
    Nothing,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Tap(Held, KeyName),
    Press(Held, KeyName),
    Release(KeyName),
    Text(Arc<str>),
    Wait(Duration),
    Button {
        button: Button,
        down: bool,
    },
    Move {
        right: i32,
        down: i32,
    },
    Scroll {
        right: i32,
        up: i32,
    },
    Request {
        request: Arc<Request>,
        repeats: bool,
    },
    Control(Control),
    /// One of a script's functions. Nothing waits for it.
    Call(u32),
}

/// Something for the rest of the program to do. Later output waits a moment for its answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Command {
        id: String,
        args: Map<String, Value>,
    },
    Run(Vec<String>),
    SwitchIme(bool),
    /// Around a text, which the input method must not convert.
    SuspendIme,
    ResumeIme,
}

/// The commands that the engine carries out itself, so that they take effect before the next key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    StartMacro,
    StopMacro,
    ToggleMacro,
    PlayMacro,
    ClearMacro,
    Pause,
}

impl Control {
    pub const ALL: [(Self, &str); 6] = [
        (Self::StartMacro, "keys.macro.start"),
        (Self::StopMacro, "keys.macro.stop"),
        (Self::ToggleMacro, "keys.macro.toggle"),
        (Self::PlayMacro, "keys.macro.play"),
        (Self::ClearMacro, "keys.macro.clear"),
        (Self::Pause, "keys.pause"),
    ];

    pub fn of_command(id: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, name)| *name == id).map(|(control, _)| *control)
    }
}

impl Step {
    pub fn request(request: Request, repeats: bool) -> Self {
        Self::Request { request: request.into(), repeats }
    }

    pub fn command(id: &str, args: Map<String, Value>, repeats: bool) -> Self {
        let request = || Self::request(Request::Command { id: id.into(), args }, repeats);
        Control::of_command(id).map_or_else(request, Self::Control)
    }

    pub fn of_key(Expression { edge, modifiers, key }: Expression) -> Result<Self, BadChord> {
        let modifiers = modifiers.keys();
        Ok(match (edge, key) {
            (None, KeyName::KANA | KeyName::EISU) if modifiers.is_empty() => {
                Self::request(Request::SwitchIme(key == KeyName::KANA), false)
            }
            (None, _) => Self::Tap(modifiers, key),
            (Some(Edge::Press), _) => Self::Press(modifiers, key),
            (Some(Edge::Release), _) => Self::Release(key),
            _ => return bad("`O-` and `Double-` cannot be sent", "write the key without it"),
        })
    }

    pub fn of_text(text: &str) -> Result<Self, BadChord> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        match text.chars().find(|it| it.is_control() && !matches!(it, '\n' | '\t')) {
            Some(control) => bad(
                format!("the text has the control character {control:?}"),
                "remove it, and add its key as a step of its own",
            ),
            None => Ok(Self::Text(text.into())),
        }
    }

    /// Adds what lets go of all that it holds, or takes itself out.
    pub fn note_in(&self, releases: &mut Vec<Self>) {
        let more = match *self {
            Self::Press(held, key) => (held & Held::REAL)
                .each()
                .map(KeyName::Modifier)
                .chain([key])
                .map(Self::Release)
                .collect(),
            Self::Button { button, down: true } => vec![Self::Button { button, down: false }],
            _ => Vec::new(),
        };
        releases.retain(|it| it != self && !more.contains(it));
        releases.extend(more);
    }

    /// In notches.
    pub fn scroll(right: f64, up: f64) -> Self {
        let parts = |notches: f64| (notches * f64::from(Output::NOTCH)).round() as i32;
        Self::Scroll { right: parts(right), up: parts(up) }
    }

    pub(crate) fn repeats(&self) -> bool {
        const LOCKS: [KeyCode; 3] = [KeyCode::CAPS_LOCK, KeyCode::NUM_LOCK, KeyCode::SCROLL_LOCK];
        match self {
            Self::Tap(_, KeyName::Place(key)) => !LOCKS.contains(key),
            _ => !matches!(self, Self::Request { repeats: false, .. } | Self::Control(_)),
        }
    }
}

impl Action {
    pub fn modifiers_made(&self) -> Held {
        let held = match self {
            Self::Hold(what) | Self::Sticky(what) => Some(*what),
            Self::TapHold(key) => Some(key.hold),
            _ => None,
        };
        if let Some(Holdable::Modifiers(modifiers)) = held { modifiers } else { Held::NONE }
    }

    /// Whether it makes its key a kind of modifier, which works whatever else is held.
    pub(crate) fn is_role(&self) -> bool {
        matches!(self, Self::Hold(_) | Self::Sticky(_) | Self::TapHold(_))
    }
}

impl Rules {
    pub fn table(&self, id: TableId) -> &Table {
        &self.tables[id as usize]
    }

    pub fn binding(&self, BindingId(table, at): BindingId) -> &Binding {
        &self.table(table).bindings[at as usize]
    }

    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.tables.iter().flat_map(|table| &table.bindings)
    }

    /// Those of `later` win. It has no layers.
    pub fn append(&mut self, later: &Self) {
        let prefixes = self.tables.iter().filter_map(|table| match table.scope {
            Scope::Prefix(prefix) => Some(prefix + 1),
            _ => None,
        });
        let first_free = prefixes.max().unwrap_or(0);
        for mut table in later.tables.iter().cloned() {
            if let Scope::Prefix(prefix) = &mut table.scope {
                *prefix += first_free;
            }
            for binding in &mut table.bindings {
                if let Action::Prefix(prefix) = &mut binding.action {
                    *prefix += first_free;
                }
            }
            self.tables.push(table);
        }
        self.replacements.extend(&later.replacements);
        self.modifiers.extend(&later.modifiers);
    }

    /// Whether every key would come out as it went in.
    pub fn is_inert(&self) -> bool {
        self.replacements.is_empty()
            && self.modifiers.is_empty()
            && self.hyper.is_none()
            && self.bindings().all(|binding| binding.action == Action::Pass)
    }

    /// Whether a click can change what a key means.
    pub fn minds_pointers(&self) -> bool {
        self.bindings().any(|Binding { trigger, action }| {
            matches!(trigger.edge, Edge::LoneTap | Edge::DoubleTap)
                || matches!(action, Action::Sticky(_) | Action::TapHold(_))
        })
    }
}
