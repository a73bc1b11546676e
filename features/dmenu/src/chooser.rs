//! The screen, and what each of its keys prints.

use std::{cell::RefCell, collections::BTreeSet, rc::Rc};

use async_channel::Sender;
use deskhand_core::{
    chords::{SECONDARY, ctrl, plain, shift},
    icon::{Icon, Symbol},
    screen::{Action, Input, Row, Screen, Section, Traits},
};
use deskhand_desktop::Key;

use crate::{Options, input::Choices, line::without_markup};

/// No row is wide enough to show more of a line.
const SHOWN_BYTES: usize = 1024;

pub struct Answer {
    pub text: Vec<u8>,
    /// `None` to stay open.
    pub exit: Option<u8>,
}

pub struct Chooser {
    shared: Rc<Shared>,
    /// The lines that match.
    rows: Vec<u32>,
    is_first_query: bool,
}

/// What the actions need too.
struct Shared {
    options: Options,
    choices: Rc<RefCell<Choices>>,
    marked: RefCell<BTreeSet<usize>>,
    answers: Sender<Answer>,
}

impl Chooser {
    pub fn new(options: Options, choices: Rc<RefCell<Choices>>, answers: Sender<Answer>) -> Self {
        let shared = Shared { options, choices, marked: RefCell::default(), answers };
        Self { shared: shared.into(), rows: Vec::new(), is_first_query: true }
    }

    /// Prints the marked lines, or else `line`, or else the query.
    fn answer(&self, title: &str, line: Option<usize>, exit: Option<u8>) -> Action {
        let shared = self.shared.clone();
        Action::new(title, async move |Input { query, .. }| {
            let marked = shared.marked.take();
            let lines =
                if marked.is_empty() { vec![line] } else { marked.into_iter().map(Some).collect() };
            let text = lines.into_iter().flat_map(|line| shared.format(line, &query)).collect();
            let _already_answered = shared.answers.try_send(Answer { text, exit });
            Ok(())
        })
    }

    fn mark(&self, line: usize) -> Action {
        let shared = self.shared.clone();
        Action::new("Mark", async move |Input { host, .. }| {
            let mut marked = shared.marked.borrow_mut();
            if !marked.remove(&line) {
                marked.insert(line);
            }
            host.palette().move_selection(1);
            Ok(())
        })
    }

    fn complete(&self, line: usize) -> Action {
        let choices = self.shared.choices.clone();
        Action::new("Complete", async move |Input { host, .. }| {
            let text = String::from_utf8_lossy(choices.borrow().shown(line)).into_owned();
            host.palette().set_query(&text);
            Ok(())
        })
    }
}

impl Shared {
    fn format(&self, line: Option<usize>, query: &str) -> Vec<u8> {
        let choices = self.choices.borrow();
        let text = line.map_or(query.as_bytes(), |line| choices.original(line));
        let index = line.map_or(-1, |line| line as i64);
        let quoted = |text: &[u8]| {
            let pieces: Vec<_> = text.split(|byte| *byte == b'\'').collect();
            [b"'", &pieces.join(&b"'\\''"[..])[..], b"'"].concat()
        };
        let parts = self.options.format.bytes().flat_map(|letter| match letter {
            b's' => text.to_vec(),
            b'p' => without_markup(&String::from_utf8_lossy(text)).into(),
            b'q' => quoted(text),
            b'i' => index.to_string().into(),
            b'd' => (index + 1).to_string().into(),
            b'f' => query.into(),
            b'F' => quoted(query.as_bytes()),
            other => vec![other],
        });
        parts.chain([b'\n']).collect()
    }
}

/// An action that is still running may outlive the screen, and must not keep the question open.
impl Drop for Chooser {
    fn drop(&mut self) {
        self.shared.answers.close();
    }
}

impl Screen for Chooser {
    fn traits(&self) -> Traits {
        let options = &self.shared.options;
        let prompt = options.prompt.trim().trim_end_matches(':');
        Traits {
            title: prompt.into(),
            placeholder: if prompt.is_empty() { "Search…" } else { prompt }.into(),
            empty: options.message.as_deref().map(without_markup).unwrap_or_default(),
            modal: true,
            secret: options.password,
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        let Shared { options, choices, .. } = self.shared.as_ref();
        self.is_first_query &= query == options.filter;
        choices.borrow_mut().lines.filter(query).clone_into(&mut self.rows);
        if let ([only], true) =
            (&self.rows[..], options.auto_select && choices.borrow().is_complete)
        {
            let text = self.shared.format(Some(*only as usize), query);
            let _already_answered = self.shared.answers.try_send(Answer { text, exit: Some(0) });
        }
        let title = options.message.as_deref().map(without_markup);
        vec![Section { title, ..Section::untitled(self.rows.len()) }]
    }

    fn row(&self, index: usize) -> Row {
        let Shared { options, choices, marked, .. } = self.shared.as_ref();
        let (line, choices) = (self.rows[index] as usize, choices.borrow());
        let text = choices.shown(line);
        let mark =
            if marked.borrow().contains(&line) { Symbol::SquareCheck } else { Symbol::Square };
        Row {
            id: line.to_string(),
            title: String::from_utf8_lossy(&text[..text.len().min(SHOWN_BYTES)]).into(),
            icon: match options.multi_select {
                true => Some(mark.into()),
                false => choices.icon(line).map(|name| Icon::Themed(name.into())),
            },
            ..Row::default()
        }
    }

    fn position(&self, id: &str) -> Option<usize> {
        let line: u32 = id.parse().ok()?;
        self.rows.iter().position(|row| *row == line)
    }

    fn preselected(&self) -> usize {
        let Shared { options, choices, .. } = self.shared.as_ref();
        let holds = |line: u32, wanted: &str| {
            String::from_utf8_lossy(choices.borrow().lines.get(line as usize)).contains(wanted)
        };
        let wanted = match &options.select {
            _ if !self.is_first_query => 0,
            Some(wanted) => self.rows.iter().position(|it| holds(*it, wanted)).unwrap_or(0),
            None => options.selected_row,
        };
        let is_heading = |line: &&u32| choices.borrow().is_heading(**line as usize);
        wanted + self.rows.iter().skip(wanted).take_while(is_heading).count()
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let (options, line) = (&self.shared.options, index.map(|at| self.rows[at] as usize));
        // These keys are dmenu's.
        let cancel = |letter| {
            let hide = Action::new("Cancel", async |input| {
                input.host.palette().hide();
                Ok(())
            });
            hide.chord(ctrl(Key::Char(letter))).unlisted()
        };
        if line.map_or(options.only_match, |line| self.shared.choices.borrow().is_heading(line)) {
            return vec![cancel('c'), cancel('g')];
        }
        let accept = self.answer(if line.is_some() { "Select" } else { "Accept" }, line, Some(0));
        let also_accept = accept.clone().chord(ctrl(Key::Char('j'))).unlisted();
        let mut actions = vec![accept, also_accept, cancel('c'), cancel('g')];
        actions.extend(options.custom_keys.iter().map(|(chord, code)| {
            self.answer("Custom", line, Some(*code)).chord(*chord).unlisted()
        }));
        match line {
            Some(line) if options.multi_select => {
                actions.push(self.mark(line).chord(shift(Key::Enter)));
            }
            _ if options.only_match => {}
            _ => {
                let typed = self.answer("Use Typed Text", None, Some(0)).chord(shift(Key::Enter));
                actions.push(if line.is_some() { typed } else { typed.unlisted() });
            }
        }
        if let Some(line) = line {
            actions.push(self.answer("Select and Stay", Some(line), None).chord(SECONDARY));
            actions.push(self.complete(line).chord(plain(Key::Tab)));
        }
        actions
    }
}
