//! From a survey to the model.

use std::{rc::Rc, time::Duration};

use deskhand_desktop::{Client, Monitor, Point, Survey, Whereabouts, WindowId};

use super::{
    World,
    entry::{Entry, Perch},
};
use crate::{App, Command, RowCommand, Spot, TabCommand, Verdict, model::Arrival};

/// Programs that a session starts or restores come within this time.
const START: Duration = Duration::from_secs(10);

impl World {
    pub fn observe(&mut self, survey: &Survey, now: Duration, app_of: impl Fn(&Client) -> Rc<App>) {
        (self.is_busy, self.is_held) = (survey.is_busy, survey.is_held);
        if self.monitors != survey.monitors {
            self.monitors.clone_from(&survey.monitors);
            self.model.set_monitors(&survey.monitors);
            self.entries.values_mut().for_each(Entry::forgive);
        }
        let arrivals = self.take_changes(survey);
        self.admit(arrivals, now, app_of);
        if !survey.is_busy {
            self.entries.values_mut().for_each(|entry| entry.review(survey.is_held, now));
            self.follow_minimizing();
            if !survey.is_held {
                self.end_drags(survey.pointer);
            }
        }
        self.observe_focus(survey, now);
        if !std::mem::replace(&mut self.has_observed, true) && survey.focused.is_none() {
            self.model.run(Command::Row(None, RowCommand::Focus));
        }
    }

    /// Gives the windows that need a tab.
    fn take_changes(&mut self, survey: &Survey) -> Vec<Rc<Client>> {
        let mut arrivals = Vec::new();
        for client in &survey.clients {
            let entry = self.entries.entry(client.id).or_insert_with(|| Entry::new(client.clone()));
            if std::mem::replace(&mut entry.is_judged, true) && Rc::ptr_eq(&entry.client, client) {
                continue;
            }
            let verdict = match client.whereabouts {
                Whereabouts::Elsewhere => Verdict::Ignore,
                _ => self.model.options.rules.verdict(client),
            };
            let is_same_app =
                std::mem::replace(&mut entry.client, client.clone()).app_id == client.app_id;
            match (std::mem::replace(&mut entry.verdict, verdict), verdict) {
                (Verdict::Ignore, Verdict::Ignore) => {}
                (before, now) if before == now && is_same_app => self.model.describe(client),
                (Verdict::Tile | Verdict::Float, Verdict::Tile | Verdict::Float) if is_same_app => {
                    self.model.describe(client);
                    // A game may fix its size only while it is fullscreen.
                    match client.is_fullscreen {
                        true => {
                            entry.verdict = if verdict == Verdict::Tile {
                                Verdict::Float
                            } else {
                                Verdict::Tile
                            }
                        }
                        false => self.model.suggest_floating(client.id, verdict == Verdict::Float),
                    }
                }
                (before, _) => {
                    entry.let_be();
                    entry.perch = None;
                    if before != Verdict::Ignore {
                        self.model.dismiss(client.id);
                    }
                    arrivals.extend((verdict != Verdict::Ignore).then(|| client.clone()));
                }
            }
        }
        if self.entries.len() > survey.clients.len() {
            let is_open = |window: &WindowId| survey.clients.iter().any(|it| it.id == *window);
            let mut closed: Vec<_> =
                self.entries.keys().copied().filter(|it| !is_open(it)).collect();
            closed.sort_unstable_by_key(|window| window.0);
            // When several close at once, the window manager may pass the keyboard to none.
            self.focus.insists |= survey.focused.is_none_or(|window| closed.contains(&window));
            for window in closed {
                self.entries.remove(&window);
                self.model.dismiss(window);
            }
        }
        arrivals
    }

    fn admit(
        &mut self,
        clients: Vec<Rc<Client>>,
        now: Duration,
        app_of: impl Fn(&Client) -> Rc<App>,
    ) {
        let apps: Vec<_> = clients.iter().map(|client| app_of(client)).collect();
        let crowd = |app: &App| apps.iter().filter(|other| other.key == app.key).count();
        let is_crowd = |app: &App| now < START && crowd(app) > self.model.options.crowd_threshold;
        let mut all: Vec<_> =
            clients.iter().zip(&apps).map(|(it, app)| (it, app, is_crowd(app))).collect();
        // Owners come before their dialogs, and a window with a placeholder of its own before one
        // that would take any. A crowd comes last, so that no other window joins its row.
        all.sort_by_cached_key(|(client, app, is_crowd)| {
            let claim = self.model.claim_on_placeholder(client, app).unwrap_or(u8::MAX).min(2);
            (client.owner.is_some() || client.kind != Default::default(), claim, *is_crowd)
        });
        for (client, app, is_crowd) in all {
            let Some(verdict) = self.entries.get(&client.id).map(|entry| entry.verdict) else {
                continue;
            };
            let lies_on =
                Monitor::holding(self.model.screens.iter().map(|it| &it.monitor), client.frame);
            let screen = lies_on.filter(|_| !self.has_observed).unwrap_or(self.model.focus.screen);
            self.model.admit(&Arrival { client, app: app.clone(), verdict, screen, is_crowd });

            let is_visitor = self.model.visitors.iter().any(|it| it.window == Some(client.id));
            if let Some(entry) = self.entries.get_mut(&client.id).filter(|_| is_visitor) {
                let base = self.model.area(screen);
                let frame = if self.has_observed {
                    base.centred(client.frame.size())
                } else {
                    client.frame
                };
                entry.perch = Some(Perch { frame, base });
            }
            // The window manager marks a window as urgent if it has kept the focus from it.
            let is_welcome = client.whereabouts == Whereabouts::Shown && !client.is_urgent;
            let is_prompting = self.model.focus.window.and_then(|it| self.entries.get(&it));
            let is_prompting = is_prompting.is_some_and(|entry| entry.verdict == Verdict::Prompt);
            if self.has_observed && (verdict == Verdict::Prompt || is_welcome && !is_prompting) {
                self.model.follow_focus(Some(client.id), screen);
            }
            self.focus.insists |= is_prompting;
        }
    }

    fn follow_minimizing(&mut self) {
        let changed = self.model.tabs().filter_map(|tab| {
            let client = &self.entries.get(&tab.window?)?.client;
            let is_minimized = client.whereabouts == Whereabouts::Minimized;
            (is_minimized != tab.is_minimized).then_some((client.id, is_minimized))
        });
        for (window, is_minimized) in changed.collect::<Vec<_>>() {
            self.model.set_minimized(window, is_minimized);
        }
    }

    /// A tile that is dropped on another swaps with it. A window dropped on another screen joins
    /// its row. Any other tile then snaps back, as it is not where it should be.
    fn end_drags(&mut self, pointer: Option<Point>) {
        let dropped = self.entries.values_mut().filter_map(|entry| {
            std::mem::take(&mut entry.is_dragged)
                .then(|| (entry.client.clone(), entry.spot, entry.asked))
        });
        for (client, spot, asked) in dropped.collect::<Vec<_>>() {
            let (model, point) = (&self.model, pointer.unwrap_or(client.frame.centre()));
            let is_tile = matches!(spot, Some(Spot::Tile(_)));
            let was_resized = matches!(asked, Some(super::entry::Goal::Tile(it)) if it.size() != client.frame.size());
            let (Some(tab), Some(screen)) = (model.tab(client.id), model.screen_at(point)) else {
                continue;
            };
            if was_resized || tab.owner.is_some() {
                continue;
            }
            let under = model.tile_at(point).filter(|_| is_tile).and_then(|it| model.tab(it));
            let row = model.screens[screen].active().id;
            let command = under
                .map_or(TabCommand::MoveTo { row, follows: true }, |it| TabCommand::Swap(it.id));
            let (tab, base) = (tab.id, model.area(screen));
            self.model.run(Command::Tab(Some(tab), command));
            if let Some(entry) = self.entries.get_mut(&client.id).filter(|_| !is_tile) {
                entry.perch = Some(Perch { frame: client.frame, base });
            }
        }
    }
}
