//! What features may ask of the palette. The `ui` crate provides it.

use std::rc::Rc;

use deskhand_desktop::{Modifiers, Volume};

use crate::{Registration, icon::Symbol, screen::Screen, tasks::LocalFuture};

/// All but [`refresh`](Self::refresh), [`redraw`](Self::redraw), [`notify`](Self::notify) and
/// [`set_banner`](Self::set_banner) take effect at once, and are for commands and actions: a
/// [`Screen`]'s own methods must not call them.
pub trait Palette {
    /// Gives the palette the screen that it opens on.
    fn set_root(&self, root: Rc<dyn Fn() -> Box<dyn Screen>>);

    fn toggle(&self);

    /// Shows the root search with `query` typed.
    fn search(&self, query: &str);

    fn open(&self, opening: Opening);

    /// Replaces the query of the screen in front.
    fn set_query(&self, query: &str);

    fn move_selection(&self, rows: isize);

    /// Moves the selection, round the ends, and does what Enter would once one of `held` is up.
    fn step_until_release(&self, rows: isize, held: Modifiers);

    fn back(&self);

    /// Gives the keyboard back to the window that had it, and forgets the visit.
    fn hide(&self);

    /// Hides it until the result is dropped, and then shows it as it was.
    fn step_aside(&self) -> Registration;

    fn is_visible(&self) -> bool;

    /// Searches again before the next frame, keeping the selection.
    fn refresh(&self);

    /// Draws the same rows again, as when an icon has arrived.
    fn redraw(&self);

    /// The position of the answer chosen; `None` for Esc, or if a question is already on screen.
    /// Dropping the future takes the question back.
    fn ask(&self, question: Question) -> LocalFuture<Option<usize>>;

    fn is_asking(&self) -> bool;

    /// Shows a short message that takes no focus and replaces the last.
    fn notify(&self, notice: Notice);

    /// Keeps a panel on screen that takes no focus, until `owner` replaces it. All owners share one.
    fn set_banner(&self, owner: &'static str, banner: Option<Banner>);

    /// What is on screen, as `palette.state` returns it.
    fn state(&self) -> serde_json::Value;
}

pub struct Opening {
    /// The id of the command that opened it.
    pub origin: String,
    pub screen: Box<dyn Screen>,
    pub entrance: Entrance,
    pub query: String,
    /// Start in the selected row's first empty field.
    pub in_fields: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrance {
    /// Over the screen in front, which going back returns to.
    Push,
    /// In place of all others.
    Root,
    /// As `Root`, but hides the palette if it shows a screen of this origin.
    Toggle,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub title: String,
    pub body: String,
    /// From left to right.
    pub answers: Vec<String>,
    /// The answer that Enter gives.
    pub default: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Banner {
    /// One for each thing that is going on.
    pub headings: Vec<Heading>,
    /// Keys as the config writes them, each with what it does.
    pub entries: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub symbol: Symbol,
    pub keys: Option<String>,
    pub text: String,
    /// For something that the user must not forget, such as a recording.
    pub is_alert: bool,
}

impl Banner {
    /// All its words, a line for each heading and entry.
    pub fn text(&self) -> String {
        let headings = self.headings.iter().map(|it| (it.keys.as_ref(), &it.text));
        let lines = headings.chain(self.entries.iter().map(|(keys, text)| (Some(keys), text)));
        let lines =
            lines.map(|(keys, text)| keys.map_or(text.clone(), |it| format!("{it}: {text}")));
        lines.collect::<Vec<_>>().join("\n")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Neutral,
    Success,
    Failure,
    /// A box with a gauge, in place of the pill.
    Volume(Volume),
}

impl Notice {
    pub fn neutral(text: impl Into<String>) -> Self {
        Self { tone: Tone::Neutral, text: text.into() }
    }

    pub fn success(text: impl Into<String>) -> Self {
        Self { tone: Tone::Success, text: text.into() }
    }

    pub fn failure(text: impl Into<String>) -> Self {
        Self { tone: Tone::Failure, text: text.into() }
    }
}
