//! How a feature adds to the root search, which therefore names no feature.

use deskhand_desktop::Offer;

use crate::{
    command::Command,
    screen::{Action, Row},
};

/// Every listed [`Command`] is a root row already. A provider adds the rest.
///
/// These run while the user types, so they answer from memory.
pub trait Provider {
    /// Answers to the query, which go above the ranked rows.
    fn cards(&self, _query: &str) -> Vec<Offered> {
        Vec::new()
    }

    /// The ids of commands to suggest, if they have never been used, the newest first.
    fn newcomers(&self) -> Vec<String> {
        Vec::new()
    }

    /// Adds what is true of a command just now to its row, which is in view.
    fn decorate(&self, _command: &Command, _row: &mut Row) {}

    /// More for the menu of a command's row, after its primary action.
    fn actions(&self, _command: &Command) -> Vec<Action> {
        Vec::new()
    }

    /// What Tab does at the root, on a row that has no fields.
    fn flip(&self) -> Option<Action> {
        None
    }

    fn drag(&self, _command: &Command) -> Option<Offer> {
        None
    }
}

/// A row that exists for one query. Picking it teaches the ranking nothing.
#[derive(Clone)]
pub struct Offered {
    /// What `deskhand query` calls it.
    pub kind: &'static str,
    pub row: Row,
    pub actions: Vec<Action>,
}
