//! The one way to put something into another app, and to read what is selected in it.

mod chords;
mod selection;

use std::{
    cell::Cell,
    rc::{Rc, Weak},
    time::{Duration, Instant},
};

use async_channel::Receiver;
use deskhand_core::{
    Error, ErrorKind, Host, Registration, Result, Service,
    command::Caller,
    tasks::{Lock, on_worker},
};
use deskhand_desktop::{
    Board, Chord, ClipboardEvent, Focus, Key, Modifiers, Offer, Window, WindowId,
};
use deskhand_key_engine::Step;
use deskhand_template::Expansion;

use self::chords::PasteChord;
pub use self::chords::{PasteKeys, tap};
use crate::{AppIndex, KeyStream, Pasteboard, Turn, key_stream::untypable};

/// A longer text is pasted.
const LONGEST_TYPED: usize = 100;
/// The caret stays at the end if it would take more Lefts than this.
const MOST_STEPS_BACK: usize = 5000;

const TIME_TO_FOCUS: Duration = Duration::from_secs(1);
const LOOK_AGAIN: Duration = Duration::from_millis(2);
/// How long an app has to ask for a paste, before something else may replace it.
const TIME_TO_READ: Duration = Duration::from_secs(3);
const LONGEST_CHATTER: Duration = Duration::from_secs(1);
/// Other clipboard managers read an offer at once, and must not be taken for the app.
const OTHERS_HAVE_READ: Duration = Duration::from_millis(15);
/// From an app's asking until it has put the text in, and until it is sure not to ask again.
const TIME_TO_PUT_IN: Duration = Duration::from_millis(60);
const LAST_READ: Duration = Duration::from_millis(200);

pub struct Delivery {
    host: Host,
    keys: Rc<KeyStream>,
    /// What had the focus when the palette last opened.
    behind_palette: Cell<Option<WindowId>>,
    /// Deliveries never overlap.
    alone: Lock,
    _following: Registration,
}

/// The window that something is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(Option<WindowId>);

impl From<WindowId> for Target {
    fn from(window: WindowId) -> Self {
        Self(Some(window))
    }
}

impl Service for Delivery {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new_cyclic(|me: &Weak<Self>| Self {
            host: host.clone(),
            keys: host.service(),
            behind_palette: Cell::new(host.desktop.display.windows.focused()),
            alone: Lock::default(),
            _following: host.palette_shown.call(me, |it| {
                it.behind_palette.set(it.host.desktop.display.windows.focused());
            }),
        })
    }
}

impl Delivery {
    pub fn target(&self, caller: &Caller) -> Target {
        let is_behind = matches!(caller, Caller::Palette) || self.host.palette().is_visible();
        Target(if is_behind {
            self.behind_palette.get()
        } else {
            self.host.desktop.display.windows.focused()
        })
    }

    /// What the palette calls the action, such as "Paste to Firefox".
    pub fn paste_title(&self) -> String {
        let Some(window) = self.window(self.target(&Caller::Palette)) else {
            return "Paste".into();
        };
        let app = self.host.service::<AppIndex>().of_window(&window);
        match app.map_or(window.app_id, |app| app.name) {
            name if name.is_empty() => "Paste".into(),
            name => format!("Paste to {name}"),
        }
    }

    /// Hides the palette and pastes. Whatever happens, `offer` stays on the clipboard.
    pub async fn paste(&self, target: Target, offer: Offer) -> Result<()> {
        self.host.palette().hide();
        let (_alone, board) = (self.alone.take().await, self.host.service::<Pasteboard>());
        board.offer(offer.clone()).await?;
        let paste = async {
            let keys = chords::to_paste(&self.host, &self.arrive(target).await?, &offer);
            self.offer_as_selected(keys, offer)?;
            let (events, _listening) = board.events.listen();
            self.keys.send(vec![tap(keys.chord)], None).await?;
            self.is_served(&events, TIME_TO_READ).await;
            Ok(())
        };
        paste.await.map_err(|error: Error| {
            Error::failed(format!("Copied, but not pasted. {}", error.cause_and_fix().0))
        })
    }

    /// Hides the palette, erases so many characters and puts a text in their place. The clipboard is
    /// as it was afterwards. With a `turn`, nothing happens if the user has gone on since.
    pub async fn insert(
        &self,
        target: Target,
        erase: usize,
        text: &Expansion,
        turn: Option<Turn>,
    ) -> Result<()> {
        self.host.palette().hide();
        let Expansion { text, steps_back } = text;
        let erasing = taps(Key::Backspace, erase);
        let back = taps(Key::Left, if *steps_back > MOST_STEPS_BACK { 0 } else { *steps_back });
        // Chromium drops some of the characters that have to be put on a spare key first.
        let layout = self.host.desktop.display.remapping.context().layout;
        let is_typable = |it: char| !it.is_control() && (it == ' ' || layout.key_for(it).is_some());
        let is_short = text.chars().nth(LONGEST_TYPED).is_none() && text.chars().all(is_typable);
        // An input method would convert what is typed. There is none at work where a keyword matched.
        let input_method = self.host.desktop.input_method.clone();
        if !is_short
            || turn.is_none() && on_worker(move || input_method.converts()).await? == Some(true)
        {
            return self.lend(target, text, [erasing, back], turn).await;
        }
        let alone = self.alone.take().await;
        self.arrive(target).await?;
        let typing = (!text.is_empty()).then(|| Step::Text(text.as_str().into()));
        let steps = erasing.into_iter().chain(typing).chain(back.clone()).collect();
        match self.keys.send(steps, turn).await {
            Err(error) if error == untypable() => {
                drop(alone);
                self.lend(target, text, [Vec::new(), back], None).await
            }
            outcome => outcome.map(drop),
        }
    }

    /// Hides the palette and pastes, leaving the clipboard as it was. With no window to paste into, it
    /// copies.
    pub async fn paste_text(&self, target: Target, text: &str) -> Result<()> {
        if self.window(target).is_none() {
            return self.paste(target, Offer::text(text)).await;
        }
        self.host.palette().hide();
        self.lend(target, text, Default::default(), None).await
    }

    /// Pastes after the keys `before`, and puts the clipboard back only once `is_taken` is done.
    pub async fn paste_until(
        &self,
        target: Target,
        before: Vec<Step>,
        text: &str,
        is_taken: impl Future<Output = ()>,
    ) -> Result<()> {
        self.lend_until(target, text, [before, Vec::new()], None, is_taken).await
    }

    /// Erases so many characters, and gives the turn after that.
    pub async fn erase(&self, count: usize, turn: Turn) -> Result<Option<Turn>> {
        self.keys.send(taps(Key::Backspace, count), Some(turn)).await
    }

    /// Hides the palette, and returns once keys go to the window behind it, if there is one.
    pub async fn give_keyboard_back(&self, caller: &Caller) {
        let target = self.target(caller);
        self.host.palette().hide();
        let _is_gone = self.arrive(target).await;
    }

    /// Until keys would go to the palette, if it is open.
    pub async fn await_palette(&self) {
        let remapping = &self.host.desktop.display.remapping;
        let arrived = async {
            while self.host.palette().is_visible() && !remapping.context().palette_has_keyboard {
                self.host.tasks.sleep(LOOK_AGAIN).await;
            }
        };
        self.host.tasks.within(TIME_TO_FOCUS, arrived).await;
    }

    /// Pastes a text that the key engine has no keys for, at the place where it would have typed it.
    pub async fn paste_untypable(&self, text: &str, turn: Turn) -> Result<()> {
        if self.host.palette().is_visible() {
            return Err(untypable());
        }
        self.lend(self.target(&Caller::Key), text, Default::default(), Some(turn)).await
    }

    async fn lend(
        &self,
        target: Target,
        text: &str,
        around: [Vec<Step>; 2],
        turn: Option<Turn>,
    ) -> Result<()> {
        self.lend_until(target, text, around, turn, async {}).await
    }

    /// Pastes through a borrowed clipboard, with keys before and after.
    async fn lend_until(
        &self,
        target: Target,
        text: &str,
        [before, after]: [Vec<Step>; 2],
        turn: Option<Turn>,
        is_taken: impl Future<Output = ()>,
    ) -> Result<()> {
        let (_alone, board) = (self.alone.take().await, self.host.service::<Pasteboard>());
        // The mark keeps it out of other clipboard managers too.
        let loan = Offer::text(text).with(Offer::SECRET, b"secret");
        let keys = chords::to_paste(&self.host, &self.arrive(target).await?, &loan);
        let saved = board.save().await;
        let (events, _listening) = board.events.listen();
        let lent = board.offer(loan.clone()).await?;
        let paste = async {
            self.offer_as_selected(keys, loan)?;
            self.await_quiet(&events, OTHERS_HAVE_READ).await;
            self.arrive(target).await?;
            let turn = self.keys.send([before, vec![tap(keys.chord)]].concat(), turn).await?;
            if !self.is_served(&events, TIME_TO_READ).await {
                return Ok(());
            }
            self.await_quiet(&events, TIME_TO_PUT_IN).await;
            let moved = match after.is_empty() || self.target(&Caller::Key) != target {
                true => Ok(turn),
                false => self.keys.send(after, turn).await,
            };
            let moved = moved.map(drop);
            self.await_quiet(&events, LAST_READ).await;
            moved.or_else(
                |error| if error.kind == ErrorKind::Cancelled { Ok(()) } else { Err(error) },
            )
        };
        let outcome = paste.await;
        if outcome.is_ok() {
            is_taken.await;
        }
        let clipboard = &self.host.desktop.display.clipboard;
        if keys.takes_selection
            && clipboard.offered(Board::Primary).await.is_ok_and(|it| it.is_ours)
        {
            clipboard.put(Board::Primary, None)?;
        }
        outcome.and(board.restore(saved, &lent).await)
    }

    fn offer_as_selected(&self, keys: PasteChord, offer: Offer) -> Result<()> {
        if keys.takes_selection {
            self.host.desktop.display.clipboard.put(Board::Primary, Some(offer))?;
        }
        Ok(())
    }

    async fn is_served(&self, events: &Receiver<ClipboardEvent>, patience: Duration) -> bool {
        let served =
            async { while events.recv().await.is_ok_and(|it| it != ClipboardEvent::Served) {} };
        self.host.tasks.within(patience, served).await.is_some()
    }

    /// Until nobody has asked for the clipboard for `quiet`. A program that never stops is left to it.
    async fn await_quiet(&self, events: &Receiver<ClipboardEvent>, quiet: Duration) {
        self.host
            .tasks
            .within(LONGEST_CHATTER, async { while self.is_served(events, quiet).await {} })
            .await;
    }

    fn window(&self, Target(id): Target) -> Option<Window> {
        self.host.desktop.display.windows.describe(id?)
    }

    /// Waits until keys would go to the target.
    async fn arrive(&self, target: Target) -> Result<Focus> {
        let (display, start) = (&self.host.desktop.display, Instant::now());
        loop {
            let gone = || Error::failed("The window is gone. Click into one and try again");
            let window = self.window(target).ok_or_else(gone)?;
            if display.windows.focused() == target.0
                && !display.remapping.context().palette_has_keyboard
            {
                return Ok(display.windows.focus_of(window));
            }
            if start.elapsed() > TIME_TO_FOCUS {
                return Err(Error::failed("Another window has the keyboard now. Try again"));
            }
            self.host.tasks.sleep(LOOK_AGAIN).await;
        }
    }
}

fn taps(key: Key, count: usize) -> Vec<Step> {
    vec![tap(Chord::new(Modifiers::empty(), key)); count]
}
