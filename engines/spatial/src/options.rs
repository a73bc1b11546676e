//! The user's choices, as far as they decide where windows go. Lengths are logical pixels.

use deskhand_desktop::Category;

use crate::{Layout, Rules};

#[derive(Clone, Debug)]
pub struct Options {
    pub gap: u32,
    pub screen_gap: u32,
    /// What the panels take of each display.
    pub panels: Insets,
    /// The built-in ones, then the user's.
    pub layouts: Vec<Layout>,
    pub default_layout: String,
    /// The ids of those that are cycled through.
    pub layout_bar: Vec<String>,
    pub wraps: bool,
    pub warps_pointer: bool,
    pub slides: bool,
    pub rules: Rules,
    /// Empty turns routing off.
    pub category_order: Vec<Category>,
    pub crowd_threshold: usize,
    pub max_rows: usize,
    pub seeds: Vec<Seed>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Insets {
    pub left: u32,
    pub right: u32,
    pub top: u32,
}

/// A row that each display has even while it is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seed {
    pub name: String,
    pub symbol: Option<String>,
    pub layout: Option<String>,
}

/// No panels, no routing and no motion.
impl Default for Options {
    fn default() -> Self {
        let layouts = Layout::built_in();
        Self {
            gap: 8,
            screen_gap: 8,
            panels: Insets::default(),
            default_layout: layouts[0].id.clone(),
            layout_bar: layouts.iter().map(|layout| layout.id.clone()).collect(),
            layouts,
            wraps: false,
            warps_pointer: true,
            slides: false,
            rules: Rules::default(),
            category_order: Vec::new(),
            crowd_threshold: 8,
            max_rows: 12,
            seeds: Vec::new(),
        }
    }
}

impl Options {
    pub fn layout(&self, id: &str) -> Option<&Layout> {
        self.layouts.iter().find(|layout| layout.id == id)
    }

    /// The next in the bar, or the one before. From outside the bar it is the first or the last.
    pub fn layout_after(&self, id: &str, step: isize) -> Option<&str> {
        let own = self.layout_bar.iter().position(|it| it == id).map(|own| own as isize + step);
        let next = own.unwrap_or(step.min(0)).checked_rem_euclid(self.layout_bar.len() as isize)?;
        Some(&self.layout_bar[next as usize])
    }

    /// A row keeps an id that is unknown, since its layout may come back.
    pub fn layout_or_default(&self, id: &str) -> &Layout {
        self.layout(id).or_else(|| self.layout(&self.default_layout)).unwrap_or(&self.layouts[0])
    }
}
