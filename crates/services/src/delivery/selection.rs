//! What is selected in another app. The ways that disturb it least are tried first.

use std::time::Duration;

use deskhand_core::{Error, Result, tasks::on_worker};
use deskhand_desktop::{Board, Chord, ClipboardEvent, Control, Detail};

use super::{Delivery, Target, chords};
use crate::Pasteboard;

const MAX_BYTES: usize = 32 << 20;
const TIME_TO_DESCRIBE: Duration = Duration::from_millis(300);
const TIME_TO_COPY: Duration = Duration::from_millis(500);

impl Delivery {
    /// Hides the palette. It is empty if nothing is selected, and an error in a password field.
    pub async fn selection(&self, target: Target) -> Result<String> {
        self.host.palette().hide();
        let _alone = self.alone.take().await;
        let app = self.arrive(target).await?;
        match self.control(target, Detail::KindAndSelection).await {
            Some(Control { is_password: true, .. }) => {
                return Err(Error::failed("That is a password field, so it is not read"));
            }
            // In a page, the selection need not be in what has the focus.
            Some(Control { selection: Some(text), is_editable, .. })
                if (is_editable || !text.is_empty()) && !text.contains('\u{fffc}') =>
            {
                return Ok(text);
            }
            _ => {}
        }
        let clipboard = &self.host.desktop.display.clipboard;
        let selected = clipboard.offered(Board::Primary).await.unwrap_or_default();
        // Of a program's several windows, any may be the one in which it was selected.
        if selected.owner_windows == Vec::from_iter(target.0) && !selected.is_secret() {
            return Ok(clipboard.text(&selected, MAX_BYTES).await?);
        }
        match chords::to_copy(&app) {
            Some(chord) => self.have_copied(target, chord).await,
            None => Ok(String::new()),
        }
    }

    /// Whether what is being typed may be a password, or goes to something other than the target.
    pub async fn may_be_at_a_prompt(&self, target: Target) -> bool {
        let (windows, controls) =
            (&self.host.desktop.display.windows, self.host.desktop.controls.clone());
        let Some(window) = self.window(target).filter(|_| !windows.is_keyboard_taken()) else {
            return true;
        };
        if chords::is_terminal(&self.host, &windows.focus_of(window.clone())) {
            return on_worker(move || controls.asks_for_password(&window)).await.unwrap_or(true);
        }
        self.control(target, Detail::Kind).await.is_some_and(|control| control.is_password)
    }

    async fn control(&self, target: Target, wanted: Detail) -> Option<Control> {
        let (window, controls) = (self.window(target)?, self.host.desktop.controls.clone());
        on_worker(move || controls.focused(&window, wanted, TIME_TO_DESCRIBE)).await.ok()?
    }

    async fn have_copied(&self, target: Target, chord: Chord) -> Result<String> {
        let board = self.host.service::<Pasteboard>();
        let saved = board.save().await;
        self.arrive(target).await?;
        let (_hushed, (events, _listening)) = (board.hush(), board.events.listen());
        self.keys.send(vec![chords::tap(chord)], None).await?;
        let changed =
            async { while events.recv().await.is_ok_and(|it| it != ClipboardEvent::Changed) {} };
        if self.host.tasks.within(TIME_TO_COPY, changed).await.is_none() {
            return Ok(String::new());
        }
        let (copied, clipboard) = (board.offered().await?, &self.host.desktop.display.clipboard);
        let text = match copied.is_secret() {
            true => Ok(String::new()),
            false => clipboard.text(&copied, MAX_BYTES).await,
        };
        board.restore(saved, &copied).await?;
        Ok(text?)
    }
}
