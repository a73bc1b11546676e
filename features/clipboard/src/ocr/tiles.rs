//! Cuts a tall picture into tiles that overlap, so that each line of text is whole in the one that
//! it counts for.

use std::{
    io::{self, Read},
    ops::Range,
};

use deskhand_desktop::Size;

const MOST_PIXELS: u32 = 2048 * 2048;
const TALLEST: u32 = 2048;
/// A wider picture is scaled down, or its tiles would be little more than their overlap.
pub const WIDEST: u32 = 4096;
/// The tallest line that is sure to come out whole.
const OVERLAP: u32 = 256;

pub struct Tile {
    pub pgm: Vec<u8>,
    /// A line counts if its middle is in these.
    pub own_rows: Range<u32>,
}

pub struct Tiles<R> {
    size: Size,
    rows: R,
    /// The rows that have been read, and the last of them, which the next tile starts with.
    read: u32,
    shared: Vec<u8>,
}

impl<R> Tiles<R> {
    /// `rows` has a byte for each pixel.
    pub fn new(size: Size, rows: R) -> Self {
        Self { size, rows, read: 0, shared: Vec::new() }
    }
}

impl<R: Read> Iterator for Tiles<R> {
    type Item = io::Result<Tile>;

    fn next(&mut self) -> Option<Self::Item> {
        let (Size { width, height }, shared) =
            (self.size, if self.read == 0 { 0 } else { OVERLAP });
        let new = (TALLEST.min(MOST_PIXELS / width.max(1)) - shared).min(height - self.read);
        if new == 0 {
            return None;
        }
        self.read += new;
        let mut pgm =
            [format!("P5 {width} {} 255\n", shared + new).as_bytes(), &self.shared].concat();
        let start = pgm.len();
        pgm.resize(start + (new * width) as usize, 0);
        Some(self.rows.read_exact(&mut pgm[start..]).map(|()| {
            self.shared = pgm[pgm.len().saturating_sub((OVERLAP * width) as usize)..].into();
            let end = shared + new - if self.read == height { 0 } else { OVERLAP / 2 };
            Tile { pgm, own_rows: shared / 2..end }
        }))
    }
}

impl Tile {
    /// From Tesseract's table, which has a row for each line and then one for each of its words.
    pub fn own_lines(&self, table: &str) -> String {
        let (mut lines, mut counts) = (Vec::<Vec<&str>>::new(), false);
        for row in table.lines() {
            match *row.splitn(12, '\t').collect::<Vec<_>>() {
                ["4", .., top, _, height, _, _] => {
                    let [top, height] = [top, height].map(|it| it.parse::<u32>().unwrap_or(0));
                    counts = self.own_rows.contains(&top.saturating_add(height / 2));
                    lines.push(Vec::new());
                }
                ["5", .., word] if counts && !word.trim().is_empty() => {
                    lines.last_mut().into_iter().for_each(|line| line.push(word));
                }
                _ => {}
            }
        }
        lines.iter().filter(|words| !words.is_empty()).map(|words| joined(words) + "\n").collect()
    }
}

/// Chinese and Japanese come as a word for each character, and are written without spaces.
fn joined(words: &[&str]) -> String {
    let is_unspaced = |it: char| matches!(it, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    words.iter().fold(String::new(), |line, word| {
        let touches =
            line.is_empty() || line.ends_with(is_unspaced) && word.starts_with(is_unspaced);
        line + if touches { "" } else { " " } + word
    })
}
