//! The frame that every feature stands on: commands, screens, config, storage and the control
//! socket. A feature is a [`Feature`] value, and reaches all of this through the [`Host`].

pub mod builtin;
pub mod chords;
pub mod command;
pub mod config;
pub mod form;
pub mod hotkeys;
pub mod icon;
pub mod journal;
pub mod latest;
pub mod link;
pub mod palette;
pub mod paths;
pub mod preview;
pub mod provider;
pub mod screen;
pub mod socket;
pub mod storage;
pub mod tasks;
pub mod testing;
pub mod watch;

mod error;
mod events;
mod feature;
mod host;
mod signal;

pub use error::{Error, ErrorKind, Result};
pub use events::Events;
pub use feature::{Feature, Scope};
pub use host::{Host, Service};
pub use signal::{Broadcast, Registration, Signal};
