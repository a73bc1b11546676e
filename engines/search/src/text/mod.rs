//! How one piece of typed text matches one name.

pub mod align;
pub mod cell;
pub mod fold;
pub mod reading;
pub mod typo;
