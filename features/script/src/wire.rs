//! What Deskhand and the script say to each other, a line of JSON at a time.

use deskhand_core::{Error, Result, command::Args};
use deskhand_desktop::WindowId;
use deskhand_key_engine::{Situation, focus_path};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{chooser::Candidate, notation::Question, runs::RunState, tables::Tables};

/// One with a number is answered.
#[derive(Deserialize)]
pub struct Envelope {
    pub n: Option<u64>,
    #[serde(flatten)]
    pub message: Message,
}

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum Message {
    /// The first says that the load has succeeded.
    Tables(Tables),
    /// The load has not.
    Failed {
        traceback: String,
    },
    /// The oldest call that was still open has ended.
    Done {
        raised: bool,
    },
    Verdicts {
        serial: u64,
        hold: Vec<u32>,
        reads_controls: bool,
    },
    /// With one of Python's levels.
    Log {
        level: u8,
        text: String,
        run: Option<String>,
    },
    Run {
        name: String,
        state: RunState,
    },
    Rows {
        visit: u64,
        page: usize,
        rows: Vec<Candidate>,
        is_last: bool,
    },
    Preview {
        visit: u64,
        row: u64,
        text: String,
    },
    Removed {
        visit: u64,
        row: u64,
    },
    Notation {
        question: Question,
    },
    Request {
        request: Request,
    },
}

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum Request {
    Command {
        id: String,
        args: Args,
    },
    Keys {
        steps: Vec<Written>,
        replay: bool,
    },
    Focus,
    /// With nothing to set, it is only read. So is the clipboard.
    Ime {
        on: Option<bool>,
    },
    Clipboard {
        text: Option<String>,
    },
    Paste {
        text: String,
    },
    SaveClipboard,
    RestoreClipboard,
}

/// A step as the script gives it.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Written {
    Key(String),
    Text(String),
    /// Its name, and whether it goes down.
    Button(String, bool),
    Move(i16, i16),
    /// Notches to the right, and up.
    Scroll(f64, f64),
    /// With whether it repeats.
    Command(String, Args, bool),
    Call(u32),
}

#[derive(Serialize)]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum Event<'a> {
    Answer {
        n: u64,
        result: Value,
        error: Option<Failure>,
    },
    Call {
        function: u32,
        focus: Option<Focus>,
    },
    Judge {
        serial: u64,
        tables: Vec<u32>,
        focus: Option<Focus>,
    },
    /// With no name, all.
    Cancel {
        name: Option<&'a str>,
    },
    /// It is to say where its main thread is.
    Overdue,
    Start {
        name: &'a str,
        arguments: &'a Value,
    },
    Page {
        visit: u64,
        chooser: u64,
        page: usize,
    },
    Chosen {
        visit: u64,
        row: u64,
        flags: u8,
    },
    Preview {
        visit: u64,
        row: u64,
    },
    Remove {
        visit: u64,
        row: u64,
    },
    Closed {
        visit: u64,
    },
    /// It is to end once its main thread is free.
    Retire,
}

#[derive(Serialize)]
pub struct Failure {
    message: String,
    data: Option<Box<Value>>,
}

#[derive(Serialize)]
pub struct Focus {
    app: String,
    title: String,
    window: Option<WindowId>,
    path: String,
    /// The path goes on below the window.
    has_controls: bool,
}

impl Focus {
    pub fn of(situation: &Situation, window: Option<WindowId>) -> Option<Self> {
        let (focus, controls) = (situation.focus.as_ref()?, &situation.controls);
        let (app, path) =
            (focus.names.first().cloned().unwrap_or_default(), focus_path(focus, controls));
        Some(Self {
            app,
            title: focus.title.clone(),
            window,
            path,
            has_controls: !controls.is_empty(),
        })
    }
}

impl Event<'_> {
    pub fn answer(n: u64, outcome: Result<Value>) -> Self {
        let error = outcome.as_ref().err().map(|Error { message, data, .. }| Failure {
            message: message.clone(),
            data: data.clone(),
        });
        Self::Answer { n, result: outcome.unwrap_or_default(), error }
    }
}
