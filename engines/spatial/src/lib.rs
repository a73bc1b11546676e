//! Spatial mode without a desktop: each display is a stack of rows, and each row a line of tabs.
//!
//! The [`Model`] is what the user means: commands change it, and it plans a place for each window.
//! The [`World`] around it takes in what the desktop reports, and says what to write so that the two
//! agree. Both are handed the time.

mod classify;
mod layout;
mod model;
mod options;
mod reconcile;

pub use classify::{Rule, Rules, Verdict};
pub use layout::{Draft, Edge, Layout, Pattern, Zone};
pub use model::{
    App, Command, Focus, Model, Outcome, Row, RowCommand, RowId, Saved, Screen, Spot, Tab,
    TabCommand, TabId, Tiling, Toward,
};
pub use options::{Insets, Options, Seed};
pub use reconcile::World;
