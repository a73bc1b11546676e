//! The zone editor, by keys or by the pointer.

use deskhand_core::{Error, Result};
use deskhand_desktop::{Chord, Direction, Key, Modifiers, Point, Rect};
use deskhand_spatial_engine::{Draft, Edge, Model, Pattern, Zone};
use serde_json::json;

use super::Intent;
use crate::actions::arrow_of;

pub struct Editor {
    id: String,
    pub name: String,
    pub draft: Draft,
    /// Why the last change did not happen.
    pub refusal: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tool {
    Split(Direction),
    Select(Direction),
    SelectNext,
    Merge(Direction),
    Nudge(Direction),
    PutFirst,
    Save,
    Cancel,
}

impl Tool {
    /// Those that have a button, each with its key and its title.
    pub const BUTTONS: [(Self, Key, &str); 5] = [
        (Self::Split(Direction::Right), Key::Char('v'), "Split Across"),
        (Self::Split(Direction::Down), Key::Char('h'), "Split Down"),
        (Self::PutFirst, Key::Char('f'), "Fill First"),
        (Self::Cancel, Key::Escape, "Cancel"),
        (Self::Save, Key::Enter, "Save"),
    ];

    pub fn of(Chord { modifiers, key }: Chord) -> Option<Self> {
        match Direction::ALL.into_iter().find(|way| arrow_of(*way) == key) {
            Some(way) if modifiers == Modifiers::SHIFT => Some(Self::Merge(way)),
            Some(way) if modifiers == Modifiers::CTRL => Some(Self::Nudge(way)),
            Some(way) => Some(Self::Select(way)),
            None if key == Key::Tab => Some(Self::SelectNext),
            None => Self::BUTTONS.iter().find(|button| button.1 == key).map(|button| button.0),
        }
    }
}

impl Editor {
    /// For the user's layout of that name or id, or else a new one that starts as the row is now.
    pub fn new(model: &Model, name: &str) -> Result<Self> {
        let id = name.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-");
        let known =
            model.options.layouts.iter().find(|it| it.name == name || it.id == name || it.id == id);
        let (id, name, zones) = match known.map(|layout| (layout, &layout.pattern)) {
            Some((layout, Pattern::Drawn(zones))) => {
                (layout.id.clone(), layout.name.clone(), zones.clone())
            }
            Some((layout, _)) => {
                return Err(Error::failed(format!(
                    "{} is built in. Choose another name",
                    layout.name
                )));
            }
            None if id.is_empty() => return Err(Error::wrong_call("A layout needs a name")),
            None => {
                (id, name.into(), model.tiling(model.focus.screen, model.screen().active()).zones)
            }
        };
        Ok(Self { id, name, draft: Draft::new(&zones), refusal: None })
    }

    pub fn use_tool(&mut self, tool: Tool) -> Option<Intent> {
        let draft = &mut self.draft;
        self.refusal = None;
        match tool {
            Tool::Split(side) => self.refusal = draft.split(side).err(),
            Tool::Merge(side) => {
                self.refusal = draft.merge(draft.neighbour(side).unwrap_or(usize::MAX)).err()
            }
            Tool::Nudge(way) => self.refusal = draft.nudge(way).err(),
            Tool::Select(side) => draft.select(draft.neighbour(side)?),
            Tool::SelectNext => draft.select(draft.selected() + 1),
            Tool::PutFirst => draft.put_first(),
            Tool::Cancel => {}
            Tool::Save => {
                let zones: Vec<_> = draft.zones().iter().map(|zone| record_of(*zone)).collect();
                return Some(Intent::SaveLayout(
                    self.id.clone(),
                    json!({ "id": self.id, "name": self.name, "zones": zones }),
                ));
            }
        }
        None
    }

    /// For a press on one zone that ends on the same or another.
    pub fn choose(&mut self, pressed: usize, released: usize) {
        self.draft.select(pressed);
        self.refusal = (pressed != released).then(|| self.draft.merge(released).err()).flatten();
    }

    pub fn drag(&mut self, edge: Edge, canvas: Rect, to: Point) {
        let (offset, reach) = if edge.side.is_horizontal() {
            (to.x - canvas.x, canvas.width)
        } else {
            (to.y - canvas.y, canvas.height)
        };
        self.draft.drag(edge, f64::from(offset) / f64::from(reach.max(1)));
    }
}

/// Edges are rounded, not sizes, so that neighbours still touch.
fn record_of(zone: Zone) -> serde_json::Value {
    let [left, top, right, bottom] =
        [zone.left, zone.top, zone.right, zone.bottom].map(|it| (it * 1e4).round());
    json!({ "x": left / 1e4, "y": top / 1e4, "w": (right - left) / 1e4, "h": (bottom - top) / 1e4 })
}
