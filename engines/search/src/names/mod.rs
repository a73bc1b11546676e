//! The names in millions of folders, in a form that is searched as it lies on disk.

mod listing;
mod search;
mod sketch;
mod table;

pub use listing::{Folder, Listing, Stamp};
pub use search::{Hit, NameSearch};
pub use table::Table;
