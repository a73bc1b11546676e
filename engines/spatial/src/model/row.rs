//! A workspace, and its tabs.

use std::rc::Rc;

use deskhand_desktop::{Category, WindowId};
use serde::{Deserialize, Serialize};

use super::App;
use crate::{Layout, Zone};

const REMEMBERED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RowId(pub u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TabId(pub u64);

#[derive(Clone, Debug)]
pub struct Row {
    pub id: RowId,
    pub name: Option<String>,
    pub symbol: Option<String>,
    pub category: Option<Category>,
    pub is_pinned: bool,
    pub layout: String,
    /// How many tiles a split shows.
    pub columns: usize,
    pub tabs: Vec<Tab>,
    /// The zones of the room that it is, until the user chooses a layout.
    pub(super) room: Option<Layout>,
    pub(super) sizes: Vec<Sizes>,
    /// The latest first.
    pub(super) recent: Vec<WindowId>,
    /// The tile that was focused last, which the layout keeps in view.
    pub(super) anchor: Option<WindowId>,
    /// The first tile that a split shows.
    pub(super) first_column: usize,
    pub(super) exile: Option<Exile>,
}

/// How the user has resized one layout for one number of tiles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sizes {
    pub layout: String,
    /// They tell the count and the orientation, and whether a drawn layout is still the same.
    pub designed: Vec<Zone>,
    pub zones: Vec<Zone>,
}

/// Where a row belongs while its display is unplugged.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Exile {
    pub display: Rc<str>,
    pub was_active: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Tab {
    pub id: TabId,
    /// `None` for a placeholder.
    pub window: Option<WindowId>,
    pub app: Rc<App>,
    pub title: Rc<str>,
    pub is_floating: bool,
    pub is_pinned: bool,
    pub is_minimized: bool,
    pub is_fullscreen: bool,
    pub is_urgent: bool,
    /// For a dialog, the window in its row that it goes everywhere with. That one has no owner.
    pub owner: Option<WindowId>,
    pub(super) is_dialog: bool,
    pub(super) is_modal: bool,
    /// The user has said whether it floats, so no rule changes that.
    pub(super) is_decided: bool,
    /// A placeholder whose app the user has just started.
    pub(super) is_awaited: bool,
    /// The window of a placeholder when it was saved, which may still be open.
    pub(super) earlier_window: Option<WindowId>,
}

impl Tab {
    /// Its window, if that can have the focus.
    pub fn usable(&self) -> Option<WindowId> {
        self.window.filter(|_| !self.is_minimized)
    }

    pub fn tile(&self) -> Option<WindowId> {
        self.usable().filter(|_| !self.is_floating)
    }

    /// A modal dialog is not: its owner's tab stands for it.
    pub fn is_listed(&self) -> bool {
        !(self.is_modal && self.owner.is_some())
    }

    /// The same for a window and all its dialogs.
    pub fn family(&self) -> Option<WindowId> {
        self.owner.or(self.window)
    }
}

impl Row {
    pub(super) fn new(id: RowId, layout: String) -> Self {
        Self {
            id,
            name: None,
            symbol: None,
            category: None,
            is_pinned: false,
            layout,
            columns: 2,
            tabs: Vec::new(),
            room: None,
            sizes: Vec::new(),
            recent: Vec::new(),
            anchor: None,
            first_column: 0,
            exile: None,
        }
    }

    /// There is no reason to keep it.
    pub fn is_spare(&self) -> bool {
        self.tabs.is_empty() && !self.is_pinned
    }

    pub fn listed(&self) -> impl Iterator<Item = &Tab> {
        self.tabs.iter().filter(|tab| tab.is_listed())
    }

    pub fn tab(&self, window: WindowId) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.window == Some(window))
    }

    /// The window that entering the row focuses.
    pub fn current(&self) -> Option<WindowId> {
        let is_usable = |window: &&WindowId| self.tab(**window).is_some_and(|it| !it.is_minimized);
        self.recent
            .iter()
            .find(is_usable)
            .copied()
            .or_else(|| self.tabs.iter().find_map(Tab::usable))
    }

    /// The tab that stands for a window in the bar.
    pub fn tab_showing(&self, window: WindowId) -> Option<&Tab> {
        let own = self.tab(window)?;
        if own.is_listed() { Some(own) } else { self.tab(own.owner?) }
    }

    /// Gives the window that takes the focus for it.
    pub(super) fn note_focus(&mut self, window: WindowId) -> WindowId {
        let family = self.tab(window).and_then(Tab::family);
        let mut taker = window;
        for tab in self.tabs.iter_mut().filter(|tab| tab.family() == family) {
            let is_modal = !tab.is_listed() && family == Some(window);
            tab.is_minimized &= !is_modal && tab.window != Some(window) && tab.window != family;
            taker = tab.window.filter(|_| is_modal).unwrap_or(taker);
            self.anchor = tab.tile().or(self.anchor);
        }
        for window in [window, taker] {
            self.recent.retain(|recent| *recent != window);
            self.recent.insert(0, window);
        }
        self.recent.truncate(REMEMBERED);
        taker
    }

    /// For a tab that has just gone from `at`, or lost its use: unless another was used before it,
    /// its left neighbour is next, else its right one.
    pub(super) fn find_heir(&mut self, at: usize) {
        self.forget_unusable();
        if self.recent.is_empty() {
            let (left, right) = self.tabs.split_at(at.min(self.tabs.len()));
            self.recent.extend(left.iter().rev().chain(right).find_map(Tab::usable));
        }
    }

    /// Takes a tab out, with its owner and all their dialogs.
    pub(super) fn take_family(&mut self, at: usize) -> Vec<Tab> {
        let (id, family) = (self.tabs[at].id, self.tabs[at].family());
        let is_member = |tab: &Tab| tab.id == id || family.is_some() && tab.family() == family;
        let first = self.tabs.iter().position(is_member).unwrap_or(at);
        let taken = self.tabs.extract_if(.., |tab| is_member(tab)).collect();
        self.find_heir(first);
        taken
    }

    pub(super) fn tidy(&mut self) {
        let dialogs: Vec<_> = self.tabs.extract_if(.., |tab| tab.owner.is_some()).collect();
        for mut dialog in dialogs {
            let last = self.tabs.iter().rposition(|tab| tab.family() == dialog.owner);
            dialog.owner = last.and(dialog.owner);
            self.tabs.insert(last.map_or(self.tabs.len(), |last| last + 1), dialog);
        }
        self.forget_unusable();
        let tile = |window: WindowId| self.tab(self.tab(window)?.family()?)?.tile();
        let wanted = self.recent.first().into_iter().chain(&self.anchor).chain(&self.recent);
        self.anchor =
            wanted.copied().find_map(tile).or_else(|| self.tabs.iter().find_map(Tab::tile));
        self.first_column = self.first_in_view(self.columns);
    }

    /// Where a view of so many tiles starts once it has slid just far enough to hold the anchor.
    pub(super) fn first_in_view(&self, shown: usize) -> usize {
        let (anchor, count) = self.anchor_among_tiles();
        self.first_column
            .clamp((anchor + 1).saturating_sub(shown), anchor)
            .min(count.saturating_sub(shown))
    }

    /// Its position, and how many there are.
    pub(super) fn anchor_among_tiles(&self) -> (usize, usize) {
        let tiles = || self.tabs.iter().filter_map(Tab::tile);
        (tiles().position(|tile| Some(tile) == self.anchor).unwrap_or(0), tiles().count())
    }

    fn forget_unusable(&mut self) {
        self.recent.retain(|window| self.tabs.iter().any(|tab| tab.usable() == Some(*window)));
    }
}
