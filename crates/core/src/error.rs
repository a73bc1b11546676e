use serde::{Deserialize, Serialize};

/// Why a command or an action did not happen, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// What a program at the socket gets besides.
    pub data: Option<Box<serde_json::Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorKind {
    Failed,
    /// The call itself was wrong: an unknown command, or arguments that do not fit.
    WrongCall,
    /// The user said no, which needs no notice.
    Cancelled,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn failed(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Failed, message: message.into(), data: None }
    }

    pub fn wrong_call(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::WrongCall, message: message.into(), data: None }
    }

    pub fn cancelled() -> Self {
        Self { kind: ErrorKind::Cancelled, message: "Cancelled".into(), data: None }
    }

    /// Its last sentence says what to do.
    pub fn cause_and_fix(&self) -> (&str, &str) {
        self.message.rsplit_once(". ").unwrap_or((&self.message, "Try again"))
    }

    /// For a panic that was caught. The panic hook has logged where it happened.
    pub fn fault(what: &str) -> Self {
        Self::failed(format!("{what} met a fault in Deskhand. Please report it with the log"))
    }
}

impl From<deskhand_desktop::Error> for Error {
    fn from(error: deskhand_desktop::Error) -> Self {
        Self::failed(error.to_string())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::failed(format!("Could not convert JSON: {error}"))
    }
}
