//! Where a window command, a saved layout or a room puts windows. Nothing here moves one.
//!
//! A frame is what the user sees of a window, in the desktop's own units.

mod anchored;
mod history;
mod moves;
mod push;
pub mod rooms;
mod stage;

pub use anchored::{Anchored, Extent, Position, nearest_pairs};
pub use history::{Cycle, History};
pub use moves::{Aim, Move, Side};
pub use push::Push;
pub use stage::{Stage, Tile, distance};
