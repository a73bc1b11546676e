//! The fixed commands, each with its id after `window.`.

use deskhand_core::icon::Symbol;
use deskhand_desktop::Direction::{self, Down, Left, Right, Up};
use deskhand_frames::{Move, Tile};

use super::Deed;

type Entry = (&'static str, &'static str, Deed, Option<Symbol>);

const WHOLE: [u8; 2] = Tile::WHOLE;

const fn drawn(id: &'static str, title: &'static str, command: Move) -> Entry {
    (id, title, Deed::Move(command), None)
}

/// In twelfths.
const fn tile(id: &'static str, title: &'static str, across: [u8; 2], down: [u8; 2]) -> Entry {
    drawn(id, title, Move::Tile(Tile(across, down)))
}

const fn marked(id: &'static str, title: &'static str, command: Move, symbol: Symbol) -> Entry {
    (id, title, Deed::Move(command), Some(symbol))
}

const fn nudge(id: &'static str, title: &'static str, way: Direction, symbol: Symbol) -> Entry {
    marked(id, title, Move::Nudge(way), symbol)
}

pub const ALL: &[Entry] = &[
    drawn("left-half", "Left Half", Move::Half(Left)),
    drawn("right-half", "Right Half", Move::Half(Right)),
    drawn("top-half", "Top Half", Move::Half(Up)),
    drawn("bottom-half", "Bottom Half", Move::Half(Down)),
    tile("center-half", "Center Half", [3, 9], WHOLE),
    tile("top-left-quarter", "Top Left Quarter", [0, 6], [0, 6]),
    tile("top-right-quarter", "Top Right Quarter", [6, 12], [0, 6]),
    tile("bottom-left-quarter", "Bottom Left Quarter", [0, 6], [6, 12]),
    tile("bottom-right-quarter", "Bottom Right Quarter", [6, 12], [6, 12]),
    tile("first-third", "First Third", [0, 4], WHOLE),
    tile("center-third", "Center Third", [4, 8], WHOLE),
    tile("last-third", "Last Third", [8, 12], WHOLE),
    tile("first-two-thirds", "First Two Thirds", [0, 8], WHOLE),
    tile("center-two-thirds", "Center Two Thirds", [2, 10], WHOLE),
    tile("last-two-thirds", "Last Two Thirds", [4, 12], WHOLE),
    tile("first-three-fourths", "First Three Fourths", [0, 9], WHOLE),
    tile("last-three-fourths", "Last Three Fourths", [3, 12], WHOLE),
    tile("maximize", "Maximize", WHOLE, WHOLE),
    drawn("almost-maximize", "Almost Maximize", Move::AlmostMaximize),
    drawn("reasonable-size", "Reasonable Size", Move::ReasonableSize),
    drawn("center", "Center", Move::Center),
    marked("maximize-height", "Maximize Height", Move::MaximizeHeight, Symbol::MoveVertical),
    marked("maximize-width", "Maximize Width", Move::MaximizeWidth, Symbol::MoveHorizontal),
    marked("make-larger", "Make Larger", Move::Grow(1), Symbol::Maximize2),
    marked("make-smaller", "Make Smaller", Move::Grow(-1), Symbol::Minimize2),
    nudge("move-left", "Move Left", Left, Symbol::ArrowLeft),
    nudge("move-right", "Move Right", Right, Symbol::ArrowRight),
    nudge("move-up", "Move Up", Up, Symbol::ArrowUp),
    nudge("move-down", "Move Down", Down, Symbol::ArrowDown),
    marked("next-display", "Next Display", Move::Display(1), Symbol::ArrowRightToLine),
    marked("previous-display", "Previous Display", Move::Display(-1), Symbol::ArrowLeftToLine),
    ("restore", "Restore Window", Deed::Restore, Some(Symbol::Undo2)),
    ("toggle-fullscreen", "Toggle Fullscreen", Deed::ToggleFullscreen, Some(Symbol::Fullscreen)),
];
