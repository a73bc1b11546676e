//! From the model's plan to what differs on the desktop.

use std::time::Duration;

use deskhand_desktop::{Monitor, Rect, Size, Whereabouts, WindowId, Write};

use super::{
    World,
    entry::{Entry, Goal, Perch},
};
use crate::{Model, Spot, Tab, Verdict};

impl World {
    /// In the order that flickers least: show, focus, then park. `may_focus` is false while one of
    /// our own surfaces has the keyboard.
    pub fn writes(
        &mut self,
        now: Duration,
        may_focus: bool,
        may_park: impl Fn(WindowId) -> bool,
    ) -> Vec<Write> {
        let Self { model, entries, slider, .. } = self;
        if self.monitors.is_empty() {
            return Vec::new();
        }
        let starts_slide = slider.advance(model, self.is_busy, now);
        let (mut writes, mut floats, mut parks) = (Vec::new(), Vec::new(), Vec::new());
        let (mut owner_frame, mut focused_frame, mut has_unparked) = (None, None, false);
        let areas: Vec<_> = (0..model.screens.len()).map(|screen| model.area(screen)).collect();
        let mut place = |screen: usize, tab: &Tab, spot: Spot, entry: &mut Entry| {
            let (window, monitor) = (entry.client.id, &model.screens[screen].monitor);
            let is_attached =
                entry.client.is_attached && !entry.is_detached && entry.client.owner != tab.owner;
            let owners_family = || model.tab(entry.client.owner?)?.family();
            if is_attached && owners_family().is_some_and(|family| Some(family) != tab.family()) {
                entry.is_detached = true;
                writes.insert(0, Write::Detach(window));
            }
            let was_parked = entry.asked == Some(Goal::Parked);
            let goal = match spot {
                Spot::Minimized => None,
                Spot::Parked => (was_parked || may_park(window)).then_some(Goal::Parked),
                Spot::Fullscreen => Some(Goal::Within(monitor.frame)),
                Spot::Floating => {
                    Some(Goal::Floating(floating_frame(model, screen, tab, entry, owner_frame)))
                }
                Spot::Tile(tile) => {
                    if starts_slide && was_parked && screen == model.focus.screen {
                        slider.take_along(window);
                    }
                    let (x, y) = slider.offset(window).unwrap_or_default();
                    entry.glide((x, y));
                    Some(Goal::Tile(entry.frame_in(tile, areas[screen]).moved(x, y)))
                }
            };
            let frame = match (goal, spot) {
                (_, Spot::Tile(frame)) | (Some(Goal::Floating(frame) | Goal::Within(frame)), _) => {
                    Some(frame)
                }
                _ => None,
            };
            owner_frame = if tab.owner.is_none() { frame } else { owner_frame };
            focused_frame = if tab.window == model.focus.window { frame } else { focused_frame };
            let Some(goal) = goal.filter(|_| !monitor.is_away) else {
                return entry.let_be();
            };
            if !entry.pursue(spot, goal, now) {
                return;
            }
            let show = |frame, is_tile| Write::Show {
                window,
                monitor: monitor.id.clone(),
                frame,
                is_tile,
            };
            has_unparked |= was_parked && goal != Goal::Parked;
            match goal {
                Goal::Parked => parks.push(Write::Park(window)),
                Goal::Tile(frame) => writes.push(show(Some(frame), true)),
                Goal::Floating(frame) => floats.push(show(Some(frame), false)),
                Goal::Within(frame) => {
                    let is_there = frame.holds(entry.client.frame.centre());
                    floats.push(show((!is_there).then_some(areas[screen]), false));
                }
            }
        };
        model.plan(|screen, tab, spot| {
            if let Some(entry) = tab.window.and_then(|window| entries.get_mut(&window)) {
                place(screen, tab, spot, entry);
            }
        });
        for tab in &model.visitors {
            let Some(entry) = tab.window.and_then(|window| entries.get_mut(&window)) else {
                continue;
            };
            let frame = entry.perch.map_or(entry.client.frame, |perch| perch.frame);
            let holding = Monitor::holding(model.screens.iter().map(|it| &it.monitor), frame);
            let spot = if tab.is_fullscreen { Spot::Fullscreen } else { Spot::Floating };
            let screen = holding.unwrap_or(model.focus.screen);
            if holding.is_some() {
                entry.perch = Some(Perch { frame, base: areas[screen] });
            }
            place(screen, tab, if tab.is_minimized { Spot::Minimized } else { spot }, entry);
        }
        slider.drop_if_empty();
        writes.append(&mut floats);
        writes.extend(self.release_ignored(now));

        // What comes into view may come on top of the window that has the keyboard.
        self.focus.insists |= has_unparked && self.model.focus.window.is_some();
        if may_focus && !self.model.screen().monitor.is_away {
            writes.extend(self.focus.write(&self.model, now));
        }
        self.lift_visitors(&mut writes);
        writes.append(&mut parks);
        if std::mem::take(&mut self.warps_pointer) {
            writes.push(Write::WarpPointer(
                focused_frame.unwrap_or(areas[self.model.focus.screen]).centre(),
            ));
        }
        self.is_busy |= !writes.is_empty();
        writes
    }

    /// They have no tab to call them up by, so they must never be buried.
    fn lift_visitors(&mut self, writes: &mut Vec<Write>) {
        let (model, focus) = (&self.model, self.model.focus.window);
        let has_moved = std::mem::replace(&mut self.lifted_for, focus) != focus;
        let may_bury = |write: &Write| matches!(write, Write::Focus(_) | Write::Show { .. });
        if !model.screen().monitor.is_away && (has_moved || writes.iter().any(may_bury)) {
            let mut visitors: Vec<_> = model
                .visitors
                .iter()
                .filter(|tab| !tab.is_fullscreen)
                .filter_map(Tab::usable)
                .collect();
            visitors.sort_by_key(|window| Some(*window) == focus);
            writes.extend(visitors.into_iter().map(Write::Lift));
        }
    }

    /// A new rule can make a window that we have parked none of ours.
    fn release_ignored(&mut self, now: Duration) -> impl Iterator<Item = Write> {
        let (monitor, area) =
            (&self.model.screen().monitor, self.model.area(self.model.focus.screen));
        self.entries.values_mut().filter_map(move |entry| {
            let is_stranded = entry.verdict == Verdict::Ignore
                && entry.client.whereabouts == Whereabouts::Parked
                && !entry.client.is_attached;
            let (window, frame) = (entry.client.id, Some(entry.client.frame.kept_in(area)));
            (is_stranded && entry.pursue(Spot::Floating, Goal::Within(monitor.frame), now))
                .then(|| Write::Show { window, monitor: monitor.id.clone(), frame, is_tile: false })
        })
    }
}

fn floating_frame(
    model: &Model,
    screen: usize,
    tab: &Tab,
    entry: &mut Entry,
    owner: Option<Rect>,
) -> Rect {
    let (area, room, owner) =
        (model.area(screen), model.room(screen), owner.filter(|_| tab.owner.is_some()));
    let base = owner.filter(|_| !tab.is_listed()).unwrap_or(area);
    let (own, first) = (entry.client.frame, entry.first_frame);
    let perch = entry.perch.get_or_insert_with(|| {
        let is_over = |base: Rect| base.holds(own.centre());
        // A tile that is set afloat gets its first size back, unless that would hide the change.
        let is_small = first.area() * 4 < area.area() * 3;
        let modest = Size { width: area.width * 3 / 5, height: area.height * 3 / 5 };
        let frame = match owner.unwrap_or(area) {
            _ if entry.verdict == Verdict::Tile => {
                area.centred(if is_small { first.size() } else { modest })
            }
            base if is_over(base) => own,
            base => base.centred(own.size()),
        };
        Perch { frame: frame.kept_in(room), base }
    });
    if entry.client.is_maximized {
        // The window manager does not know of our panels, and would have it lie under them.
        *perch = Perch { frame: area, base };
    }
    let frame = perch.on(base, room);
    // The title bar stays within reach.
    let frame = Rect { y: frame.y.max(room.y), ..frame };
    entry.shown_on = base;
    frame
}
