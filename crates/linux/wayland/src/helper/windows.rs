//! Other programs' windows, as the helper reports them.

use deskhand_desktop::{Error, Result, Window, WindowId, WindowKind};

use super::{
    Helper,
    wire::{self, Condition, Order, Report},
};
use crate::windows::Request;

fn is_listed(window: &wire::Window) -> bool {
    matches!(window.kind, WindowKind::Normal | WindowKind::Dialog)
        && !window.unlisted
        && !window.is_ours()
}

impl Report {
    /// While one of our panels has the keyboard, it is the window that had it last.
    pub(super) fn in_use(&self) -> Option<WindowId> {
        let focused = self.window(self.focused?)?;
        let is_shown = |it: &wire::Window| {
            !it.minimized
                && !it.parked
                && it.workspace.as_ref().is_none_or(|it| *it == self.workspace)
        };
        let earlier = self
            .windows
            .iter()
            .filter(|it| it.used > 0 && !it.is_ours() && it.kind != WindowKind::Dock);
        let used = if focused.is_ours() {
            earlier.max_by_key(|it| it.used).filter(|it| is_shown(it))?
        } else {
            focused
        };
        (used.kind != WindowKind::Desktop).then_some(used.id)
    }

    fn describe(&self, window: &wire::Window) -> Window {
        let place = self.workspaces.iter().position(|it| Some(it) == window.workspace.as_ref());
        Window {
            id: window.id,
            title: window.title.clone(),
            app_id: window.app.clone(),
            instance: window.instance(),
            workspace: place.filter(|_| !window.parked).map(|at| (at + 1).to_string()),
            minimized: window.minimized,
            process: window.process(),
        }
    }
}

impl Helper {
    pub fn windows(&mut self) -> Vec<Window> {
        let Ok(report) = self.report() else { return Vec::new() };
        let mut listed = Vec::from_iter(report.windows.iter().filter(|it| is_listed(it)));
        listed.sort_by_key(|it| std::cmp::Reverse(it.used));
        listed.into_iter().map(|it| report.describe(it)).collect()
    }

    pub fn focused(&mut self) -> Option<WindowId> {
        self.report().ok()?.in_use()
    }

    pub fn request(&mut self, window: WindowId, request: Request) -> Result<()> {
        let report = self.report()?;
        let known = report.window(window).ok_or(Error::WindowGone)?;
        let minimize = |on| Order::Set { window, state: Condition::Minimized, on };
        match (request, &mut self.desk) {
            // That is for whoever has parked it.
            (Request::Focus, Some(desk)) if known.parked => desk.summoned = Some(window),
            (Request::Focus, _) => {
                self.order(&[minimize(false), Order::Focus { window: Some(window) }])
            }
            (Request::Minimize, _) => self.order(&[minimize(true)]),
            (Request::Close, _) => self.order(&[Order::Close { window }]),
        }
        Ok(())
    }

    pub fn toggle_desktop(&mut self) -> Result<()> {
        self.have_done(&[Order::Desktop])
    }

    pub fn step_workspace(&mut self, step: isize) -> Result<bool> {
        let report = self.report()?;
        let here = report.workspaces.iter().position(|it| *it == report.workspace);
        let next = here.and_then(|at| report.workspaces.get(at.checked_add_signed(step)?));
        Ok(next.map(|it| self.order(&[Order::Go { workspace: it.clone() }])).is_some())
    }
}
