//! The few controls that every view is made of. Each says what it is to screen readers itself.

mod field;
mod flex;
mod icon;
mod keycaps;
mod label;
mod layers;
mod page;

pub use field::{Field, Preedit};
pub use flex::{Flex, column, row};
pub use icon::{picture, symbol};
pub use keycaps::keycaps;
pub use label::{Label, label};
pub use layers::{Layers, Spot};
pub use page::{Page, Scroller};
