//! How an entry is worded and drawn.

use std::rc::Rc;

use deskhand_core::{
    icon::{Icon, Symbol},
    preview::{Body, Preview},
    screen::Row,
};
use deskhand_services::{AppIndex, Pictures, recognize::color, words};
use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};

use crate::{
    entry::{Entry, Kind, is_picture},
    history::History,
};

/// More than the list has room for. Each one takes time to draw.
const TITLE_LENGTH: usize = 48;

const GROUPS: [(&str, i64); 4] =
    [("Today", 0), ("Yesterday", 1), ("Last 7 Days", 6), ("Last 30 Days", 29)];

pub struct Looks {
    history: Rc<History>,
    pictures: Rc<Pictures>,
    apps: Rc<AppIndex>,
    zone: TimeZone,
    /// When each of the groups begins.
    starts: [i64; GROUPS.len()],
}

impl Looks {
    pub fn new(history: &Rc<History>) -> Self {
        let (host, now) = (&history.host, ZonedDateTime::now());
        let starts = GROUPS.map(|(_, days)| {
            let start =
                now.checked_sub(jiff::Span::new().days(days)).and_then(|it| it.start_of_day());
            start.map_or(0, |start| start.timestamp().as_second())
        });
        let (pictures, apps, zone) = (host.service(), host.service(), now.time_zone().clone());
        Self { history: history.clone(), pictures, apps, zone, starts }
    }

    pub fn group(&self, entry: &Entry) -> &'static str {
        match self.starts.iter().position(|start| entry.copied >= *start) {
            _ if entry.is_pinned => "Pinned",
            Some(at) => GROUPS[at].0,
            None => "Older",
        }
    }

    pub fn row(&self, entry: &Entry) -> Row {
        let (text, (width, height)) = (String::from_utf8_lossy(&entry.head), entry.pixels);
        let title = match entry.kind {
            Kind::Image => format!("Image ({width} × {height})"),
            Kind::Skipped => format!("Not kept: over {}", words::size(entry.bytes.unsigned_abs())),
            Kind::File => text.trim_end_matches('/').rsplit('/').next().unwrap_or_default().into(),
            _ => {
                let words = text.split_whitespace().flat_map(|word| [" ", word]).skip(1);
                let mut title = words.flat_map(str::chars);
                let start: String = title.by_ref().take(TITLE_LENGTH).collect();
                start + if title.next().is_some() { "…" } else { "" }
            }
        };
        let icon = match self.body_of_file(entry) {
            Some(Body::Picture(drawing)) => Icon::Drawn(drawing),
            _ => color::parse(&text).map_or(Icon::Plain(symbol(entry.kind)), Icon::Color),
        };
        Row { id: entry.id.to_string(), title, icon: Some(icon), ..Row::default() }
    }

    pub fn preview(&self, entry: &Entry, text: impl FnOnce() -> Rc<str>) -> Preview {
        let body = self.body_of_file(entry).unwrap_or_else(|| match entry.kind {
            Kind::Skipped => Body::Message(
                symbol(entry.kind),
                format!("This copy was over {}. To keep such copies, raise max_item_mb under [clipboard].", words::size(entry.bytes.unsigned_abs())),
            ),
            _ => {
                let text = text();
                color::parse(&text).map_or_else(|| Body::text(text), Body::Color)
            }
        });
        let is_broken = str::from_utf8(&entry.head).is_err_and(|error| error.error_len().is_some());
        let kind = match entry.kind {
            Kind::Text if is_broken => "Text, not all of it UTF-8".into(),
            Kind::Image => format!("Image, {} × {}", entry.pixels.0, entry.pixels.1),
            other => format!("{other:?}"),
        };
        let source =
            self.apps.of_class(&entry.source, None).map_or(entry.source.clone(), |app| app.name);
        let time = Timestamp::from_second(entry.copied).unwrap_or_default();
        let facts = [
            Some(("Source", source)).filter(|(_, name)| !name.is_empty()),
            Some(("Type", kind)),
            match entry.file() {
                Some(file) => Some(("Folder", file.parent().unwrap_or(file).display().to_string())),
                None => (entry.kind != Kind::Skipped)
                    .then(|| ("Size", words::size(entry.bytes.unsigned_abs()))),
            },
            Some(("Copied", words::moment(time, &self.zone))),
        ];
        Preview { body, facts: facts.into_iter().flatten().collect() }
    }

    fn body_of_file(&self, entry: &Entry) -> Option<Body> {
        let file = self.history.file_of(entry)?;
        Some(match is_picture(&file) {
            true => Body::Picture(self.pictures.of(&file)),
            false => Body::Message(
                Symbol::File,
                file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into(),
            ),
        })
    }
}

fn symbol(kind: Kind) -> Symbol {
    match kind {
        Kind::Text | Kind::Color => Symbol::Type,
        Kind::Image | Kind::File => Symbol::File,
        Kind::Link => Symbol::Link,
        Kind::Email => Symbol::AtSign,
        Kind::Skipped => Symbol::Ban,
    }
}
