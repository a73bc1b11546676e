//! What features share. Each is a [`Service`](deskhand_core::Service): it starts with its first
//! user and ends with its last.

mod app_index;
mod app_list;
mod attendance;
pub mod collection;
mod delivery;
mod icons;
mod key_stream;
pub mod opener;
mod pasteboard;
mod pictures;
mod placement;
mod rasteriser;
pub mod recognize;
pub mod templates;
pub mod web;
mod window_query;
pub mod words;

pub use app_index::AppIndex;
pub use app_list::AppList;
pub use attendance::Attendance;
pub use delivery::{Delivery, PasteKeys, Target, tap};
pub use icons::{Icons, Pack, digest};
pub use key_stream::{
    KeyScript, KeyStream, Listener, RunningEngine, ScriptDeed, ScriptRules, SimulatedScript, Turn,
};
pub use pasteboard::{Pasteboard, Saved};
pub use pictures::Pictures;
pub use placement::{Placement, RoomOrder, Tiler, has_parking_record, recover_windows};
pub use rasteriser::{RASTERISER_ARGUMENT, Rasteriser, serve_as_rasteriser};
pub use window_query::WindowQuery;
