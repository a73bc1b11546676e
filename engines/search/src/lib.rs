//! Matching and ranking, with no I/O and no clock of its own.
//!
//! - [`Index`] holds named things (apps, commands, windows) and orders them for a [`Query`].
//! - [`Learned`] remembers what the user picked, and for which query.
//! - [`Lines`] filters a long, growing list of plain lines, as dmenu does.
//! - [`NameSearch`] finds the best file names in a [`Table`] of folders.
//! - [`Substring`] looks through texts of any length, one at a time.

mod index;
mod learned;
mod lines;
mod names;
mod query;
mod substring;
mod text;

pub use index::{Entry, Index};
pub use learned::Learned;
pub use lines::{Case, Lines, Matching};
pub use names::{Folder, Hit, Listing, NameSearch, Stamp, Table};
pub use query::{Query, Sensitivity};
pub use substring::{Substring, folded};
