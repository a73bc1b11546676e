//! What the history holds.

use std::{
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use deskhand_desktop::Offer;
use url::Url;

use crate::color;

/// A longer text is plain text, whatever it looks like.
const LONGEST_SPECIAL: usize = 2048;

/// Those that are rarely a file's ending too, as `md`, `rs`, `py` and `sh` are.
const COMMON_DOMAINS: &str = "com org net edu gov int mil info biz io co dev app ai me tv xyz tech site \
    online blog cloud page wiki eu us uk de fr es it nl be ch at se no dk fi ie cz pt ru ua jp cn kr \
    in br mx ca au nz za tr gr hu ro gg fm ly";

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
        let is_name = |name: &str, signs: &str| {
            !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || signs.contains(it))
        };
        let ending = |host: &str| {
            let (_, last) =
                host.rsplit_once('.').filter(|_| host.split('.').all(|it| is_name(it, "-")))?;
            Some(last.to_owned())
        };
        let is_address = |(user, host)| {
            is_name(user, ".-_+%'")
                && ending(host)
                    .is_some_and(|it| it.len() > 1 && it.chars().all(char::is_alphabetic))
        };
        let host =
            text.split(['/', '?', '#', ':']).next().filter(|it| !it.contains(char::is_uppercase));
        match text.split_once("://") {
            _ if color::parse(text).is_some() => Self::Color,
            _ if text.contains(char::is_whitespace) => Self::Text,
            Some((scheme, _)) if is_name(scheme, "+-.") => Self::Link,
            _ if text.starts_with("mailto:") || text.split_once('@').is_some_and(is_address) => {
                Self::Email
            }
            _ if host
                .and_then(ending)
                .is_some_and(|last| COMMON_DOMAINS.split(' ').any(|it| it == last)) =>
            {
                Self::Link
            }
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
            Self::File(path) if !is_plain => files_offer(&[path]),
            _ => Offer::default(),
        };
        offer.with(Offer::TEXT, self.text())
    }
}

pub fn files_offer(paths: &[impl AsRef<Path>]) -> Offer {
    let urls: Vec<_> = paths.iter().flat_map(Url::from_file_path).map(String::from).collect();
    let (list, copied) = (urls.join("\r\n") + "\r\n", format!("copy\n{}", urls.join("\n")));
    Offer::default()
        .with(Offer::URI_LIST, list.as_bytes())
        .with(Offer::COPIED_FILES, copied.as_bytes())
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
