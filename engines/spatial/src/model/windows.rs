//! What happens to windows without a command: they open, change, get the focus and close.

use deskhand_desktop::{Client, WindowId, WindowKind};

use super::{Arrival, Focus, Home, Model, Tab, TabId};
use crate::Verdict;

impl Model {
    /// Gives a window a tab, but not the focus.
    pub(crate) fn admit(&mut self, arrival: &Arrival) {
        let Arrival { client, app, verdict, .. } = arrival;
        let mut tab = Tab {
            id: TabId(self.new_id()),
            window: Some(client.id),
            app: app.clone(),
            is_floating: *verdict != Verdict::Tile,
            ..Tab::default()
        };
        tab.is_dialog =
            tab.is_floating && (client.owner.is_some() || client.kind != WindowKind::Normal);
        let visits_too = self.visitors.iter().any(|it| it.window == client.owner);
        if matches!(verdict, Verdict::Visitor | Verdict::Prompt) || visits_too {
            self.visitors.push(Tab { is_floating: true, ..tab });
        } else if tab.is_dialog {
            let owner = self.owner_of(arrival).and_then(|owner| self.find_window(owner));
            tab.owner = owner.and_then(|(row, at)| self.row(row).tabs[at].family());
            let row = owner.map_or(self.active_on(arrival.screen), |(row, _)| row);
            self.row_mut(row).tabs.push(tab);
        } else if let Some((row, at)) = self.placeholder_for(arrival) {
            let slot = &mut self.row_mut(row).tabs[at];
            let is_floating = if slot.is_decided { slot.is_floating } else { tab.is_floating };
            let (is_pinned, is_decided) = (slot.is_pinned, slot.is_decided);
            *slot = Tab { id: slot.id, is_floating, is_pinned, is_decided, ..tab };
        } else {
            let row = self.route(arrival);
            self.row_mut(row).tabs.push(tab);
            let (row, earlier) = (self.row(row).id, self.homes.get(&app.key));
            if earlier.is_none_or(|home| home.row != row) {
                self.homes.insert(app.key.clone(), Home { row, is_chosen: false });
            }
        }
        self.describe(client);
        self.tidy();
    }

    /// Not every dialog names its owner, and sway tells of none: the app's latest window stands in.
    fn owner_of(&self, Arrival { client, app, .. }: &Arrival) -> Option<WindowId> {
        let is_main =
            |tab: &&Tab| tab.app.key == app.key && tab.owner.is_none() && !tab.is_floating;
        let latest =
            || self.used.iter().filter_map(|it| self.tab(*it)).chain(self.tabs()).filter(is_main);
        client.owner.or_else(|| latest().find_map(|tab| tab.window))
    }

    pub(crate) fn describe(&mut self, client: &Client) {
        let Some(tab) = self.tab_mut(|tab| tab.window == Some(client.id)) else { return };
        if *tab.title != client.title {
            tab.title = client.title.as_str().into();
        }
        (tab.is_fullscreen, tab.is_urgent) = (client.is_fullscreen, client.is_urgent);
        tab.is_modal = client.is_modal;
    }

    pub(crate) fn set_minimized(&mut self, window: WindowId, is_minimized: bool) {
        let Some(tab) = self.tab_mut(|tab| tab.window == Some(window)) else { return };
        tab.is_minimized = is_minimized;
        if let Some((row, at)) = self.find_window(window) {
            self.row_mut(row).find_heir(at);
        }
        self.tidy();
    }

    /// For a rule that has come or ceased to apply.
    pub(crate) fn suggest_floating(&mut self, window: WindowId, is_floating: bool) {
        let Some((row, at)) = self.find_window(window) else { return };
        let tab = &mut self.row_mut(row).tabs[at];
        if !tab.is_decided {
            (tab.is_floating, tab.owner) = (is_floating, tab.owner.filter(|_| is_floating));
            self.tidy();
        }
    }

    /// The window has closed, or is no longer ours.
    pub(crate) fn dismiss(&mut self, window: WindowId) {
        self.visitors.retain(|visitor| visitor.window != Some(window));
        self.used.retain(|used| *used != window);
        // A visitor is in no row's history.
        let visitor =
            self.visitors.iter().filter_map(Tab::usable).find(|it| self.used.first() == Some(it));
        if self.focus.window == Some(window) && visitor.is_some() {
            self.focus.window = visitor;
        }
        if let Some((row, at)) = self.find_window(window) {
            let row = self.row_mut(row);
            let Tab { id, app, title, is_floating, is_pinned, is_decided, .. } =
                row.tabs.remove(at);
            if is_pinned {
                let kept =
                    Tab { id, app, title, is_floating, is_pinned, is_decided, ..Tab::default() };
                row.tabs.insert(at, kept);
            }
            row.tabs.iter_mut().for_each(|tab| tab.owner = tab.owner.filter(|it| *it != window));
            row.find_heir(at);
        }
        self.tidy();
    }

    /// `screen` counts where the window is a visitor, or none of ours.
    pub(crate) fn follow_focus(&mut self, window: Option<WindowId>, screen: usize) {
        self.focus = Focus { screen, window: None };
        window.into_iter().for_each(|window| self.give_focus(window));
        self.tidy();
    }
}
