//! Keeps the desktop and the model in step: `observe` takes in what the desktop reports, and
//! `writes` gives the difference. Nothing is concluded from a survey that is busy, since it may show
//! a write of ours half done.

mod entry;
mod focus;
mod observe;
mod requests;
mod slide;
mod writes;

use std::time::Duration;

use deskhand_desktop::{Client, Monitor, Rect, WindowId};
use rustc_hash::FxHashMap;

use self::{
    entry::{Entry, Perch},
    focus::FocusKeeper,
    slide::Slider,
};
use crate::{Command, Model, Options, Outcome, Verdict};

/// The model, and what is known of the desktop. Times count from its start.
pub struct World {
    model: Model,
    /// One for every window, ignored ones too.
    entries: FxHashMap<WindowId, Entry>,
    monitors: Vec<Monitor>,
    focus: FocusKeeper,
    slider: Slider,
    /// The focus when visitors were last lifted.
    lifted_for: Option<WindowId>,
    has_observed: bool,
    is_busy: bool,
    is_held: bool,
    warps_pointer: bool,
}

impl World {
    pub fn new(model: Model) -> Self {
        Self {
            model,
            entries: FxHashMap::default(),
            monitors: Vec::new(),
            focus: FocusKeeper::default(),
            slider: Slider::default(),
            lifted_for: None,
            has_observed: false,
            is_busy: false,
            is_held: false,
            warps_pointer: false,
        }
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn client(&self, window: WindowId) -> Option<&Client> {
        self.entries.get(&window).map(|entry| entry.client.as_ref())
    }

    pub fn verdict(&self, window: WindowId) -> Verdict {
        self.entries.get(&window).map_or(Verdict::Ignore, |entry| entry.verdict)
    }

    /// In no order.
    pub fn clients(&self) -> impl Iterator<Item = (&Client, Verdict)> {
        self.entries.values().map(|entry| (entry.client.as_ref(), entry.verdict))
    }

    /// The windows that are left alone because they would not go where they were sent.
    pub fn stubborn(&self) -> impl Iterator<Item = WindowId> {
        self.entries.iter().filter(|(_, entry)| entry.is_left_alone).map(|(window, _)| *window)
    }

    /// The next survey judges every window by the new rules.
    pub fn set_options(&mut self, options: Options) {
        self.model.set_options(options);
        self.entries.values_mut().for_each(|entry| entry.is_judged = false);
    }

    /// For a click or a drag, which leaves the pointer where the user has it.
    pub fn run_in_place(&mut self, command: Command) -> Outcome {
        let wants_focus = matches!(command, Command::Tab(_, crate::TabCommand::Focus));
        let outcome = self.model.run(command);
        self.fetch_focused();
        // The keyboard may be with a window that the model does not know.
        self.focus.insists |= wants_focus && outcome == Outcome::Done;
        outcome
    }

    /// A floating window that has been pushed off the displays comes back when it is used.
    fn fetch_focused(&mut self) {
        let model = &self.model;
        let perch = model.focus.window.and_then(|it| self.entries.get_mut(&it)?.perch.as_mut());
        let is_on_base = |it: &&mut Perch| model.screen_at(it.base.centre()).is_some();
        if let Some(perch) =
            perch.filter(is_on_base).filter(|it| model.screen_at(it.frame.centre()).is_none())
        {
            perch.frame = perch.frame.kept_in(perch.base);
        }
    }

    pub fn run(&mut self, command: Command) -> Outcome {
        let screen = self.model.focus.screen;
        let outcome = self.run_in_place(command);
        self.warps_pointer |= self.model.options.warps_pointer && self.model.focus.screen != screen;
        outcome
    }

    /// Where a window is, or will be once its slide is over. `None` if it is not ours.
    pub fn resting_frame(&self, window: WindowId) -> Option<Rect> {
        let entry = self.entries.get(&window).filter(|entry| entry.verdict != Verdict::Ignore)?;
        let (x, y) = self.slider.offset(window).unwrap_or_default();
        Some(entry.client.frame.moved(-x, -y))
    }

    /// When to observe and write again, even if there is no news.
    pub fn wake_at(&self) -> Option<Duration> {
        let focus = self.focus.deadline().filter(|_| !self.is_busy);
        focus.into_iter().chain(self.slider.next_step()).min()
    }
}
