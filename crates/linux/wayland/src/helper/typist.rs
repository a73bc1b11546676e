//! A port that only sends chords, through KWin's fake input or the Shell's virtual keyboard. Neither has
//! a keymap of its own, so text is left to be pasted: Caps Lock or another layout would spoil it.

use std::{
    os::fd::AsFd,
    path::PathBuf,
    sync::{Arc, mpsc},
    task::Waker,
    time::{Duration, Instant},
};

use deskhand_desktop::{
    Error, KeyCode, KeyPort, Motion, Output, PortEvent, Result, TextRoute, Wishes,
};
use deskhand_kernel::Sleeper;
use wayland_client::{
    Connection, Dispatch, EventQueue, QueueHandle, delegate_noop,
    globals::GlobalListContents,
    protocol::wl_registry::{self, WlRegistry},
};
use wayland_protocols_plasma::fake_input::client::org_kde_kwin_fake_input::OrgKdeKwinFakeInput as FakeInput;
use wayland_protocols_plasma::keystate::client::org_kde_kwin_keystate::{
    self as keystate, OrgKdeKwinKeystate as KeyState,
};

use super::{Shell, gnome, link::Link, wire::Order};
use crate::connection::{lost, open};

const TIME_TO_LET_GO: Duration = Duration::from_secs(2);
const MODIFIERS: [u16; 7] = [29, 42, 54, 56, 97, 125, 126];

pub struct Typist {
    shell: Shell,
    display: PathBuf,
    sleeper: Sleeper,
    hands: Option<Hands>,
    /// Keys go out only once all are up again, so none stays down if we die.
    stroke: Vec<(u16, bool)>,
    down: Vec<KeyCode>,
    /// The user may still hold the modifiers of the key that has started this.
    is_first: bool,
    failures: (mpsc::Sender<Error>, mpsc::Receiver<Error>),
}

enum Hands {
    Kde(FakeInput, Option<KeyState>, EventQueue<Held>),
    Gnome(Link),
}

/// Whether KWin has named a modifier that is down.
struct Held(bool);

impl Typist {
    pub fn new(shell: Shell, display: PathBuf, sleeper: Sleeper) -> Self {
        Self {
            shell,
            display,
            sleeper,
            hands: None,
            stroke: Vec::new(),
            down: Vec::new(),
            is_first: true,
            failures: mpsc::channel(),
        }
    }

    /// KWin decides at each connection, so this tells what a typist would get now.
    pub fn check(shell: Shell, display: &std::path::Path) -> Result<()> {
        Hands::open(shell, display).map(drop)
    }

    fn strike(&mut self) -> Result<()> {
        let (keys, is_first) =
            (std::mem::take(&mut self.stroke), std::mem::take(&mut self.is_first));
        match &mut self.hands {
            Some(Hands::Kde(input, key_state, queue)) => {
                key_state
                    .iter()
                    .filter(|_| is_first)
                    .try_for_each(|it| await_release(it, queue))?;
                // Before Plasma 6.3 KWin does not tell what is held. Before 6.2 it lets us release it.
                let held = MODIFIERS
                    .into_iter()
                    .filter(|_| is_first && key_state.is_none())
                    .map(|code| (code, false));
                held.chain(keys)
                    .for_each(|(code, is_down)| input.keyboard_key(code.into(), is_down.into()));
                queue.roundtrip(&mut Held(false)).map(drop).map_err(lost)
            }
            Some(Hands::Gnome(link)) => {
                let failed = self.failures.0.clone();
                link.send(&[Order::Type { keys, waits: is_first }], move |outcome| {
                    drop(outcome.map_err(|it| failed.send(it)))
                })
            }
            None => Ok(()),
        }
    }
}

/// Keys that are sent while the user holds a modifier would be another chord.
fn await_release(key_state: &KeyState, queue: &mut EventQueue<Held>) -> Result<()> {
    let start = Instant::now();
    while start.elapsed() < TIME_TO_LET_GO {
        let mut held = Held(false);
        key_state.fetchStates();
        queue.roundtrip(&mut held).map_err(lost)?;
        if !held.0 {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Err(Error::Failed("A modifier key is still held. Let go of it sooner".into()))
}

impl Hands {
    fn open(shell: Shell, display: &std::path::Path) -> Result<Self> {
        if shell == Shell::Gnome {
            return gnome::connect(display).map(Self::Gnome);
        }
        let (_, globals, queue) = open(display)?;
        let refused = |_| {
            Error::Unsupported(
                "KWin does not let Deskhand type. Run `deskhand setup desktop`".into(),
            )
        };
        let input: FakeInput = globals.bind(&queue.handle(), 4..=4, ()).map_err(refused)?;
        input.authenticate("Deskhand".into(), "To paste into other apps".into());
        Ok(Self::Kde(input, globals.bind(&queue.handle(), 5..=5, ()).ok(), queue))
    }
}

impl KeyPort for Typist {
    fn waker(&self) -> Waker {
        self.sleeper.waker()
    }

    fn open(&mut self, _: Wishes) -> Result<()> {
        self.hands = Some(Hands::open(self.shell, &self.display)?);
        Ok(())
    }

    fn release_all(&mut self) {
        (self.stroke, self.down) = Default::default();
    }

    fn close(&mut self) {
        self.release_all();
        self.hands = None;
    }

    fn wait(&mut self, timeout: Option<Duration>, _: &mut Vec<PortEvent>) -> Result<()> {
        self.failures.1.try_recv().map_or(Ok(()), Err)?;
        match &mut self.hands {
            Some(Hands::Gnome(link)) => {
                self.sleeper.sleep(&[link.as_fd()], timeout, &[]);
                link.take_news()?;
            }
            _ => self.sleeper.sleep(&[], timeout, &[]),
        }
        self.failures.1.try_recv().map_or(Ok(()), Err)
    }

    fn send(&mut self, output: Output) {
        let Output::Key(code, motion @ (Motion::Press | Motion::Release)) = output else { return };
        self.down.retain(|it| *it != code);
        self.down.extend((motion == Motion::Press).then_some(code));
        self.stroke.push((code.0, motion == Motion::Press));
        if self.down.is_empty()
            && let Err(error) = self.strike()
        {
            let _read_by_wait = self.failures.0.send(error);
        }
    }

    fn has_room(&self) -> bool {
        !matches!(&self.hands, Some(Hands::Gnome(link)) if link.is_awaiting())
    }

    fn start_text(&mut self, _: &Arc<str>, _: bool) -> TextRoute {
        TextRoute::None
    }

    fn set_aside_held_keys(&mut self, are_aside: bool) {
        self.is_first = are_aside;
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Held {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

impl Dispatch<KeyState, ()> for Held {
    fn event(
        held: &mut Self,
        _: &KeyState,
        event: keystate::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        held.0 |= matches!(event, keystate::Event::StateChanged { state, .. } if state == keystate::State::Pressed as u32);
    }
}

delegate_noop!(Held: FakeInput);
