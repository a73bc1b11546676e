//! The panels. Each change draws them all from the model, and only what differs is painted.
//!
//! `arrange` says which panes there are and where, `views` what is on them, and `pointer` what a
//! click or a drag means.

mod arrange;
mod editor;
mod menu;
mod panes;
mod pointer;
mod views;

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use deskhand_core::{Host, Result};
use deskhand_desktop::{Modifiers, Point, SurfaceEvent, SurfaceId};
use deskhand_spatial_engine::{Command, Edge, Model, RowId, TabId, World};
pub use panes::Slot;
use serde_json::Value;

use self::{editor::Editor, menu::Menu, panes::Panes, pointer::Pointer, views::Scroll};
use crate::{SpatialSettings, keymap::Keymap};

/// All that the panels show.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    pub world: &'a World,
    pub model: &'a Model,
    pub settings: &'a SpatialSettings,
    pub keymap: &'a Keymap,
    pub problems: &'a [(String, String)],
}

/// What the user has asked for with the pointer, or in a menu.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    Run(Command),
    /// A command's id.
    Call(&'static str),
    EditLayout(String),
    /// Its id, and its record for the config.
    SaveLayout(String, Value),
}

/// What can be pointed at. A number is a screen, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Rail(usize),
    Search,
    Row(RowId),
    Tray,
    Problems,
    Strip(usize),
    Tab(TabId),
    Layouts(usize),
    Gap(usize, Edge),
    Map,
    Menu,
    /// By its position.
    MenuItem(usize),
    /// The editor's picture of the display.
    Canvas,
    /// In the editor, by its position.
    Zone(usize),
    ZoneEdge(Edge),
    Tool(editor::Tool),
}

pub struct Shell {
    host: Host,
    pub shows_map: bool,
    /// By its command, rather than by holding the prefix.
    pub shows_sheet: bool,
    pub(crate) panes: Panes,
    pointer: Pointer,
    modifiers: Modifiers,
    /// Since when the prefix has been held, and nothing else.
    prefix_since: Option<Instant>,
    /// The hidden rail that is out, and since when.
    revealed: Option<(usize, Instant)>,
    scrolls: HashMap<Slot, Scroll>,
    menu: Option<Menu>,
    editor: Option<Editor>,
}

impl Shell {
    pub fn new(host: &Host) -> Self {
        Self {
            host: host.clone(),
            shows_map: false,
            shows_sheet: false,
            panes: Panes::new(host),
            pointer: Pointer::default(),
            modifiers: Modifiers::empty(),
            prefix_since: None,
            revealed: None,
            scrolls: HashMap::new(),
            menu: None,
            editor: None,
        }
    }

    pub fn owns(&self, surface: SurfaceId) -> bool {
        self.panes.slot_of(surface).is_some()
    }

    pub fn covers(&self, point: Point) -> bool {
        self.panes.target_at(point).is_some()
    }

    pub fn is_outdated(&self) -> bool {
        self.panes.is_outdated()
    }

    pub fn has_keyboard(&self) -> bool {
        self.menu.is_some() || self.editor.is_some()
    }

    pub fn awaits_closing(&self) -> bool {
        (self.shows_map || self.shows_sheet) && !self.has_keyboard()
    }

    /// For the palette, since only one surface can have the keyboard.
    pub fn make_way(&mut self) {
        if self.has_keyboard() || self.awaits_closing() {
            (self.shows_map, self.shows_sheet) = (false, false);
            self.close_menu();
            self.close_editor();
            self.panes.outdate();
        }
    }

    /// Says when there will be something new to draw. A chord that follows must not wait for a frame.
    pub fn follow_modifiers(&mut self, held: Modifiers, is_prefix: bool) -> Option<Duration> {
        // Letting go of Shift in the middle of a chord does not count.
        let is_fresh = held.contains(std::mem::replace(&mut self.modifiers, held));
        self.prefix_since = (is_prefix && is_fresh).then(Instant::now);
        if self.panes.is_shown(Slot::Sheet) || self.pointer.dragged().is_some() {
            return Some(Duration::ZERO);
        }
        self.prefix_since.map(|_| arrange::PREFIX_DELAY)
    }

    pub fn key_pressed(&mut self) {
        self.prefix_since = None;
        self.close_menu();
    }

    pub fn edit_layout(&mut self, model: &Model, name: &str) -> Result<()> {
        self.close_menu();
        (self.shows_map, self.editor) = (false, Some(Editor::new(model, name)?));
        Ok(())
    }

    /// At once, so that the keyboard is back before any focus is written.
    pub fn close_editor(&mut self) {
        self.editor = None;
        self.panes.put_away(Slot::Editor);
    }

    fn close_menu(&mut self) {
        self.menu = None;
        self.panes.put_away(Slot::Menu);
    }

    pub fn handle(
        &mut self,
        surface: SurfaceId,
        event: &SurfaceEvent,
        sight: Sight,
    ) -> Option<Intent> {
        let slot = self.panes.slot_of(surface)?;
        match event {
            SurfaceEvent::Configured(geometry) => self.panes.configure(slot, *geometry),
            SurfaceEvent::FocusLost if slot == Slot::Menu => self.close_menu(),
            SurfaceEvent::FocusLost if slot == Slot::Editor => self.close_editor(),
            // Its monitor has gone or moved, and the next frame shows it afresh.
            SurfaceEvent::FocusLost => self.panes.put_away(slot),
            SurfaceEvent::Key(press) if slot == Slot::Menu => {
                let chosen = self.menu.as_mut()?.press(press.key?)?;
                self.close_menu();
                return chosen;
            }
            SurfaceEvent::Key(press) => return self.use_tool(editor::Tool::of(press.chord()?)?),
            _ => return self.follow_pointer(slot, event, sight),
        }
        None
    }

    fn use_tool(&mut self, tool: editor::Tool) -> Option<Intent> {
        if tool == editor::Tool::Cancel {
            self.close_editor();
        }
        self.editor.as_mut()?.use_tool(tool)
    }
}
