use std::{sync::Arc, time::Duration};

use crate::{Error, Pending, Result};

pub trait Clipboard {
    /// Takes the clipboard, and serves `offer` until another program takes it.
    fn set(&self, offer: Offer) -> Result<()>;

    /// The clipboard's text, empty if it holds none. An owner that stalls, or has more than
    /// `limit` bytes, is an error.
    fn text(&self, limit: usize) -> Pending<String>;
}

/// How long the clipboard's owner may take over each part of its answer.
pub const CLIPBOARD_PATIENCE: Duration = Duration::from_secs(2);

impl Error {
    pub fn clipboard_stalled() -> Self {
        Self::Failed("The app that holds the clipboard does not answer. Copy again".into())
    }

    pub fn clipboard_over(limit: usize) -> Self {
        Self::Failed(format!("The clipboard holds more than the {} KB that fit", limit / 1024))
    }
}

/// One piece of content in each of its forms, by MIME type, the richest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Offer(pub Vec<(String, Arc<[u8]>)>);

impl Offer {
    /// A back end serves this type under the display server's older names for text too.
    pub const TEXT: &str = "text/plain;charset=utf-8";
    pub const URI_LIST: &str = "text/uri-list";

    pub fn text(text: &str) -> Self {
        Self::default().with(Self::TEXT, text.as_bytes())
    }

    pub fn with(mut self, mime_type: &str, bytes: &[u8]) -> Self {
        self.0.push((mime_type.into(), bytes.into()));
        self
    }

    pub fn get(&self, mime_type: &str) -> Option<&Arc<[u8]>> {
        self.0.iter().find(|(offered, _)| offered == mime_type).map(|(_, bytes)| bytes)
    }
}
