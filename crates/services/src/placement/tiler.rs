//! What other features may ask of the one that owns every frame.

use std::time::Duration;

use deskhand_core::Result;
use deskhand_desktop::{Rect, WindowId, Write};

pub trait Tiler {
    /// How often to survey a desktop that reports no moves.
    fn refresh_interval(&self) -> Duration;

    /// What its panels leave of a monitor, and its gap in logical pixels. `None` where it is paused.
    fn area_of(&self, monitor: &str) -> Option<(Rect, u32)>;

    fn tiles(&self, window: WindowId) -> bool;

    /// Makes these its own wishes: a window that is given a frame floats. Gives those that it leaves
    /// to the desktop.
    fn absorb(&self, writes: Vec<Write>) -> Vec<Write>;

    /// Whether there was a workspace that way. `None` where it is paused.
    fn step_workspace(&self, step: isize) -> Option<bool>;

    fn enter_room(&self, room: RoomOrder) -> Result<()>;

    /// That of the active one.
    fn workspace_name(&self) -> Option<String>;

    fn leave_room(&self);
}

pub struct RoomOrder<'a> {
    pub name: &'a str,
    pub monitor: &'a str,
    /// The main one first.
    pub members: &'a [(WindowId, Rect)],
    /// They may overlap, so they cannot be tiles.
    pub is_free: bool,
}
