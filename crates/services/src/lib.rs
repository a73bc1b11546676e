//! What features share. Each is a [`Service`](deskhand_core::Service): it starts with its first
//! user and ends with its last.

mod app_index;
mod attendance;
mod icons;
mod placement;

pub use app_index::AppIndex;
pub use attendance::Attendance;
pub use icons::{Icons, RASTERISER_ARGUMENT, serve_as_rasteriser};
pub use placement::{Placement, has_parking_record, recover_windows};
