//! What the history holds.

use std::{
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use deskhand_desktop::Offer;
use deskhand_services::recognize::{self, color};

/// A longer text is plain text, whatever it looks like.
const LONGEST_SPECIAL: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Image,
    File,
    Link,
    Email,
    Color,
    /// Stands for a copy that was too large to keep.
    Skipped,
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Text, Self::Image, Self::File, Self::Link, Self::Email, Self::Color, Self::Skipped];

    /// As it is stored, and as scripts get it.
    pub fn name(self) -> &'static str {
        ["text", "image", "file", "link", "email", "color", "skipped"][self as usize]
    }

    pub fn of_text(text: &[u8]) -> Self {
        let short = str::from_utf8(text).ok().filter(|it| it.len() <= LONGEST_SPECIAL);
        let Some(text) = short.map(str::trim) else { return Self::Text };
        match text {
            _ if color::parse(text).is_some() => Self::Color,
            _ if text.contains(char::is_whitespace) => Self::Text,
            _ if recognize::scheme(text).is_some() => Self::Link,
            _ if recognize::is_email(text) => Self::Email,
            _ if recognize::is_common_host(recognize::bare_host(text)) => Self::Link,
            _ => Self::Text,
        }
    }
}

/// As much of an entry as its row needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Never another's, even after it is deleted.
    pub id: i64,
    /// Higher is newer. It changes when the entry moves to the top.
    pub position: i64,
    pub kind: Kind,
    /// In seconds since 1970.
    pub copied: i64,
    /// The id of the app that it came from.
    pub source: String,
    pub bytes: i64,
    /// Of an image.
    pub pixels: (u32, u32),
    pub is_pinned: bool,
    /// The start of its text, or a file's path.
    pub head: Vec<u8>,
}

impl Entry {
    pub fn file(&self) -> Option<&Path> {
        (self.kind == Kind::File).then(|| Path::new(OsStr::from_bytes(&self.head)))
    }
}

/// All of one.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text {
        text: Vec<u8>,
        html: Vec<u8>,
    },
    File(PathBuf),
    Png(Vec<u8>),
    /// With the limit that it was over.
    Skipped(usize),
}

impl Content {
    /// What it is as plain text: a file's path, and nothing for an image.
    pub fn text(&self) -> &[u8] {
        match self {
            Self::Text { text, .. } => text,
            Self::File(path) => path.as_os_str().as_bytes(),
            Self::Png(_) | Self::Skipped(_) => &[],
        }
    }

    pub fn offer(&self, is_plain: bool) -> Offer {
        let offer = match self {
            Self::Png(png) => return Offer::default().with(Offer::PNG, png),
            Self::Text { html, .. } if !is_plain && !html.is_empty() => {
                Offer::default().with(Offer::HTML, html)
            }
            Self::File(path) if !is_plain => Offer::files(&[path]),
            _ => Offer::default(),
        };
        offer.with(Offer::TEXT, self.text())
    }
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

pub fn is_picture(path: &Path) -> bool {
    has_ending(path, &["png", "jpg", "jpeg", "gif", "webp", "bmp"])
}

pub fn is_pdf(path: &Path) -> bool {
    has_ending(path, &["pdf"])
}

#[cfg(test)]
mod tests {
    use super::Kind::{self, *};

    #[test]
    fn text_is_typed_by_the_first_rule_that_fits() {
        let long = format!("https://example.org/{}", "a".repeat(2048));
        for (kind, texts) in [
            (Color, &["#fff", "rgb(1, 2, 3)\n"][..]),
            (
                Link,
                &["https://a@example.org", "example.org/x", "www.example.co.uk:80\n", "ssh://host"],
            ),
            (Email, &["a@b.org", "mailto:a", "first.last+tag@example.museum"]),
            (
                Text,
                &[
                    "notes.pdf",
                    "see example.org",
                    "Example.org",
                    "main.rs",
                    "lodash@4.17",
                    "a..com",
                    &long,
                ],
            ),
        ] {
            texts
                .iter()
                .for_each(|text| assert_eq!(Kind::of_text(text.as_bytes()), kind, "{text}"));
        }
    }
}
