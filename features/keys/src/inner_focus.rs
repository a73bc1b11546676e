//! Follows which control has the keyboard, for as long as a table goes by that.

use async_channel::Sender;
use deskhand_core::tasks::{Task, on_worker};
use deskhand_desktop::{PathPart, WindowId};

use crate::Keys;

pub struct InnerFocus {
    window: Option<WindowId>,
    controls: Vec<PathPart>,
    look_again: Sender<()>,
    _following: Task,
}

impl Keys {
    /// Of the window that has the keyboard, or had it before the palette.
    pub fn controls(&self) -> Vec<PathPart> {
        self.inner_focus.borrow().as_ref().map(|it| it.controls.clone()).unwrap_or_default()
    }

    pub fn follow_inner_focus(&self) {
        let is_wanted = self.keymap().rules.tables.iter().any(|it| it.condition.reads_controls())
            || self.stream.script().is_some_and(|script| script.reads_controls());
        let mut inner = self.inner_focus.borrow_mut();
        if !is_wanted {
            return *inner = None;
        }
        let (inner, window) = (
            inner.get_or_insert_with(|| self.start_following()),
            self.host.desktop.display.windows.focused(),
        );
        if std::mem::replace(&mut inner.window, window) != window {
            inner.controls.clear();
            let _is_due_already = inner.look_again.try_send(());
        }
    }

    fn start_following(&self) -> InnerFocus {
        let ((look_again, due), me) = (async_channel::bounded(1), self.me.clone());
        let (host, moved) = (self.host.clone(), look_again.clone());
        let follow = async move {
            let moved = Box::new(move || moved.try_send(()).unwrap_or_default());
            let _watch = host.desktop.controls.tree().map(|tree| tree.watch_focus(moved));
            while due.recv().await.is_ok() {
                let (windows, controls) =
                    (&host.desktop.display.windows, host.desktop.controls.clone());
                let Some(window) = windows.focused().and_then(|id| windows.describe(id)) else {
                    continue;
                };
                let (id, path) =
                    (window.id, on_worker(move || controls.tree().ok()?.focus_path(&window)).await);
                let Some(keys) = me.upgrade() else { return };
                let path = path.ok().flatten().unwrap_or_default();
                // The window has no focused control while the palette has the keyboard.
                let is_current = |inner: &&mut InnerFocus| {
                    inner.window == Some(id) && !keys.context.borrow().palette_has_keyboard
                };
                keys.inner_focus
                    .borrow_mut()
                    .iter_mut()
                    .filter(is_current)
                    .for_each(|it| it.controls.clone_from(&path));
                keys.follow_context();
            }
        };
        InnerFocus {
            window: None,
            controls: Vec::new(),
            look_again,
            _following: self.host.tasks.spawn(follow),
        }
    }
}
