use std::{sync::Arc, time::Duration};

use crate::{Error, Pending, Result, Window, WindowId};

pub trait Clipboard {
    /// Serves `offer` until another program takes the board, or empties the board.
    fn put(&self, board: Board, offer: Option<Offer>) -> Result<()>;

    /// What the board holds once every earlier [`put`](Self::put) has had its effect. It reads no
    /// content.
    fn offered(&self, board: Board) -> Pending<Offered>;

    /// One form of it. This fails for an owner that stalls or has more than `limit` bytes, and
    /// never gives what a later owner has. Text comes as UTF-8, unless its owner breaks its word.
    fn read(&self, offered: &Offered, mime_type: &str, limit: usize) -> Pending<Vec<u8>>;

    /// Whether this desktop tells a program without the focus what is copied.
    fn can_follow(&self) -> bool;

    /// Starts or stops sending [`Event::Clipboard`](crate::Event::Clipboard).
    fn follow(&self, is_wanted: bool);
}

impl dyn Clipboard {
    pub fn set(&self, offer: Offer) -> Result<()> {
        self.put(Board::Clipboard, Some(offer))
    }

    /// Empty if `offered` has no text.
    pub async fn text(&self, offered: &Offered, limit: usize) -> Result<String> {
        let Some(mime_type) = offered.text_type() else { return Ok(String::new()) };
        Ok(String::from_utf8_lossy(&self.read(offered, mime_type, limit).await?).into())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Board {
    #[default]
    Clipboard,
    /// The text that was last selected, on desktops that keep it.
    Primary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClipboardEvent {
    Changed,
    /// Only some desktops can tell that the owner has quit, rather than cleared it.
    Emptied {
        has_owner_quit: Option<bool>,
    },
    /// A program that may be the focused one has asked for what we put on a board.
    Served,
}

/// How long the clipboard's owner may take over each part of its answer.
pub const CLIPBOARD_PATIENCE: Duration = Duration::from_secs(2);

impl Error {
    pub fn clipboard_stalled() -> Self {
        Self::Failed("The app that holds the clipboard does not answer. Copy again".into())
    }
}

/// What a board holds, without the content.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Offered {
    pub board: Board,
    /// Another after each change, while the clipboard is followed.
    pub serial: u64,
    /// None at all if the board is empty.
    pub types: Vec<String>,
    pub is_ours: bool,
    /// The windows of the program that offers it, where the desktop tells.
    pub owner_windows: Vec<WindowId>,
    /// One that it has but does not show, as when it is in the tray.
    pub owners_hidden_window: Option<Window>,
}

impl Offered {
    pub fn has(&self, mime_type: &str) -> bool {
        self.types.iter().any(|offered| offered == mime_type)
    }

    /// A password manager has marked it, so its content is to be left alone.
    pub fn is_secret(&self) -> bool {
        self.has(Offer::SECRET)
    }

    pub fn is_refill(&self) -> bool {
        self.has(Offer::REFILL)
    }

    pub fn text_type(&self) -> Option<&str> {
        let offered = |name: &&str| self.types.iter().find(|it| it.eq_ignore_ascii_case(name));
        Offer::TEXT_TYPES.iter().find_map(offered).map(String::as_str)
    }
}

/// One piece of content in each of its forms, by MIME type, the richest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Offer(pub Vec<(String, Arc<[u8]>)>);

impl Offer {
    /// It is served under the older names for text too.
    pub const TEXT: &str = "text/plain;charset=utf-8";
    pub const HTML: &str = "text/html";
    pub const PNG: &str = "image/png";
    pub const URI_LIST: &str = "text/uri-list";
    /// `copy` or `cut`, and then a URI on each line.
    pub const COPIED_FILES: &str = "x-special/gnome-copied-files";
    /// Clipboard managers leave an offer alone that has this type.
    pub const SECRET: &str = "x-kde-passwordManagerHint";
    /// Marks what the desktop has put back on a clipboard that was emptied.
    pub const REFILL: &str = "application/x-kde-onlyReplaceEmpty";
    /// Marks what Deskhand offers only in order to paste it.
    pub const INTERNAL: &str = "application/x-deskhand-internal";

    /// The names that text goes by, the best first.
    pub const TEXT_TYPES: [&str; 6] =
        ["UTF8_STRING", Self::TEXT, "text/plain", "COMPOUND_TEXT", "STRING", "TEXT"];

    pub fn text(text: &str) -> Self {
        Self::default().with(Self::TEXT, text.as_bytes())
    }

    /// As file managers copy them.
    pub fn files(paths: &[impl AsRef<std::path::Path>]) -> Self {
        let urls: Vec<_> =
            paths.iter().flat_map(url::Url::from_file_path).map(String::from).collect();
        let (list, copied) = (urls.join("\r\n") + "\r\n", format!("copy\n{}", urls.join("\n")));
        Self::default()
            .with(Self::URI_LIST, list.as_bytes())
            .with(Self::COPIED_FILES, copied.as_bytes())
    }

    pub fn with(mut self, mime_type: &str, bytes: &[u8]) -> Self {
        self.0.push((mime_type.into(), bytes.into()));
        self
    }

    pub fn get(&self, mime_type: &str) -> Option<&Arc<[u8]>> {
        self.0.iter().find(|(offered, _)| offered == mime_type).map(|(_, bytes)| bytes)
    }

    /// With its text under each older name that can hold it.
    pub fn with_aliases(mut self) -> Self {
        if let Some(text) = self.get(Self::TEXT).cloned() {
            let latin = text.is_ascii().then_some("STRING");
            let names = ["UTF8_STRING", "text/plain", "TEXT"].into_iter().chain(latin);
            self.0.extend(names.map(|name| (name.into(), text.clone())));
        }
        self
    }
}
