//! As much of a terminal as output that nobody types into needs: colours, and redrawing a line.

use std::collections::VecDeque;

use anstyle_parse::{Params, Parser, Perform};
use deskhand_core::preview::{Ink, Passage};

use crate::shell::is_chatter;

/// A line that never ends is broken here, so that its start can be let go of.
const LONGEST_LINE: usize = 2048;

/// Black to white. Each is readable on both themes, so the first and last are greys.
const COLORS: [[u8; 3]; 8] = [
    [0x80, 0x84, 0x8c],
    [0xe5, 0x53, 0x4b],
    [0x2c, 0xa6, 0x5f],
    [0xc6, 0x90, 0x26],
    [0x4b, 0x8b, 0xf5],
    [0xb0, 0x6a, 0xe0],
    [0x17, 0xa2, 0xb0],
    [0x90, 0x94, 0x9c],
];

type Color = Option<[u8; 3]>;

pub struct Terminal {
    parser: Parser,
    screen: Screen,
}

#[derive(Default)]
struct Screen {
    limit: usize,
    has_chatter: bool,
    /// Each with its line break, if it had one.
    finished: VecDeque<(String, Vec<Ink>)>,
    bytes: usize,
    line: Vec<(char, Color)>,
    column: usize,
    color: Color,
}

impl Terminal {
    /// About the last `limit` bytes.
    pub fn keeping(limit: usize) -> Self {
        Self { parser: Parser::default(), screen: Screen { limit, ..Screen::default() } }
    }

    /// If so, what an interactive shell says of itself is left out.
    pub fn of_interactive_shell(mut self, is_so: bool) -> Self {
        self.screen.has_chatter = is_so;
        self
    }

    pub fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.parser.advance(&mut self.screen, *byte));
    }

    pub fn text(&self) -> String {
        self.passage().text.to_string()
    }

    pub fn passage(&self) -> Passage {
        let (mut text, mut inks) = (String::new(), Vec::new());
        for (line, own) in self.screen.finished.iter().chain([&self.screen.open_line()]) {
            inks.extend(
                own.iter().map(|(bytes, color)| {
                    (text.len() + bytes.start..text.len() + bytes.end, *color)
                }),
            );
            text += line;
        }
        Passage { text: text.into(), inks: inks.into(), is_output: true }
    }
}

impl Screen {
    fn open_line(&self) -> (String, Vec<Ink>) {
        let (mut text, mut inks) = (String::new(), Vec::new());
        for run in self.line.chunk_by(|a, b| a.1 == b.1) {
            let start = text.len();
            text.extend(run.iter().map(|it| it.0));
            inks.extend(run[0].1.map(|color| (start..text.len(), color)));
        }
        (text, inks)
    }

    fn finish_line(&mut self, ending: &str) {
        let (text, inks) = self.open_line();
        self.line.clear();
        self.column = 0;
        if !(self.has_chatter && is_chatter(&text)) {
            self.bytes += text.len() + ending.len();
            self.finished.push_back((text + ending, inks));
        }
        while self.bytes > self.limit {
            self.bytes -= self.finished.pop_front().map_or(self.bytes, |(line, _)| line.len());
        }
    }

    fn choose_color(&mut self, parameters: &Params) {
        let mut numbers = parameters.iter().flatten().copied();
        while let Some(number) = numbers.next() {
            let mut next = || numbers.next().unwrap_or(0) as u8;
            self.color = match number {
                0 | 39 => None,
                30..=37 | 90..=97 => Some(COLORS[usize::from(number % 10)]),
                38 | 48 => {
                    let color = if next() == 5 { of_256(next()) } else { [next(), next(), next()] };
                    if number == 38 { Some(color) } else { self.color }
                }
                _ => self.color,
            };
        }
    }
}

fn of_256(number: u8) -> [u8; 3] {
    match number {
        ..16 => COLORS[usize::from(number % 8)],
        16..232 => [36, 6, 1]
            .map(|step| (number - 16) / step % 6)
            .map(|level| if level == 0 { 0 } else { 55 + 40 * level }),
        _ => [8 + 10 * (number - 232); 3],
    }
}

impl Perform for Screen {
    fn print(&mut self, character: char) {
        if self.column >= LONGEST_LINE {
            self.finish_line("");
        }
        self.line.resize(self.line.len().max(self.column + 1), (' ', None));
        self.line[self.column] = (character, self.color);
        self.column += 1;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' => self.finish_line("\n"),
            b'\r' => self.column = 0,
            b'\t' => self.print('\t'),
            0x08 => self.column = self.column.saturating_sub(1),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, parameters: &Params, _: &[u8], _: bool, action: u8) {
        let first = usize::from(parameters.iter().flatten().next().copied().unwrap_or(0));
        match action {
            b'm' => self.choose_color(parameters),
            b'K' if first == 0 => self.line.truncate(self.column),
            b'K' => self.line.clear(),
            b'G' => self.column = first.clamp(1, LONGEST_LINE) - 1,
            b'C' => self.column = (self.column + first.max(1)).min(LONGEST_LINE),
            b'D' => self.column = self.column.saturating_sub(first.max(1)),
            _ => {}
        }
    }
}
