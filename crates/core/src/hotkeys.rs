//! Keeps the desktop's global keys in line with the config and the commands that exist.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::Rc,
};

use deskhand_desktop::{Chord, Finding, Key, Modifiers};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Host, Registration, Service,
    builtin::TOGGLE,
    command::{Args, Caller},
    config::{CommandSettings, Hotkey, PaletteSettings, assigned_keys},
    palette::Notice,
    storage::{Store, Stored},
};

/// Tried in order when the palette's own key cannot be had, so that some key always opens it.
const SPARE_PALETTE_KEYS: [Chord; 4] = [
    Chord::new(Modifiers::SUPER, Key::Space),
    Chord::new(Modifiers::CTRL.union(Modifiers::ALT), Key::Space),
    Chord::new(Modifiers::SUPER.union(Modifiers::ALT), Key::Space),
    Chord::new(Modifiers::CTRL.union(Modifiers::SUPER), Key::Space),
];

pub struct Hotkeys {
    host: Host,
    state: RefCell<State>,
    engine_works: Cell<bool>,
    reserved: RefCell<Vec<Chord>>,
    announced: Rc<Store<AnnouncedSpare>>,
    _subscriptions: [Registration; 2],
}

/// The notice about a spare key that the user last had, so that it does not come at every login.
#[derive(Default, Serialize, Deserialize)]
struct AnnouncedSpare(Option<String>);

impl Stored for AnnouncedSpare {
    const NAME: &str = "spare-hotkey";
    const VERSION: u32 = 1;
}

#[derive(Default)]
struct State {
    /// The command of each key that the config asks for, in its order.
    wanted: Vec<(Hotkey, String)>,
    bound: HashMap<Hotkey, String>,
    refused: Vec<Finding>,
}

impl Service for Hotkeys {
    fn start(host: &Host) -> Rc<Self> {
        let hotkeys = Rc::new_cyclic(|weak: &std::rc::Weak<Self>| {
            let weak = weak.clone();
            let sync = move || weak.upgrade().iter().for_each(|hotkeys| hotkeys.sync());
            Self {
                host: host.clone(),
                state: RefCell::default(),
                engine_works: Cell::new(true),
                reserved: RefCell::default(),
                announced: Store::open(host),
                _subscriptions: [
                    host.config.changed.subscribe(sync.clone()),
                    host.commands.changed.subscribe(sync),
                ],
            }
        });
        hotkeys.sync();
        hotkeys
    }
}

impl Hotkeys {
    /// The key that really runs a command now.
    pub fn key_of(&self, id: &str) -> Option<Hotkey> {
        let (state, spares) = (self.state.borrow(), SPARE_PALETTE_KEYS.map(Hotkey::Chord));
        let mut keys = state.wanted.iter().map(|(key, _)| key).chain(&spares);
        keys.find(|key| state.bound.get(key).is_some_and(|bound| bound == id)).cloned()
    }

    /// While the key engine does not, a palette whose key needs it gets a spare one.
    pub fn set_engine_works(&self, works: bool) {
        if self.engine_works.replace(works) != works {
            self.state.borrow_mut().wanted.clear();
            self.sync();
        }
    }

    /// For when the desktop has forgotten them.
    pub fn bind_again(&self) {
        self.release();
        self.sync();
    }

    /// Keeps a mode's keys from being taken as the palette's spare one.
    pub fn reserve(&self, chords: Vec<Chord>) {
        if self.reserved.replace(chords.clone()) != chords {
            self.state.borrow_mut().wanted.clear();
            self.sync();
        }
    }

    /// Whether a mode, the desktop or another program has it. One of a command of ours is not.
    pub fn is_held_by_others(&self, chord: Chord) -> bool {
        let key = Hotkey::Chord(chord);
        !self.state.borrow().bound.contains_key(&key)
            && (self.reserved.borrow().contains(&chord)
                || self.bind(&key).map(|()| self.unbind(&key)).is_err())
    }

    /// The keys in the config that do nothing, and why.
    pub fn refused(&self) -> Vec<Finding> {
        self.state.borrow().refused.clone()
    }

    pub fn pressed(&self, chord: Chord) {
        let Some(id) = self.state.borrow().bound.get(&Hotkey::Chord(chord)).cloned() else {
            return;
        };
        let host = self.host.clone();
        self.host.perform(async move { host.run(&id, Args::default(), Caller::Key).await });
    }

    /// For use at exit: the display server may take a while to notice that we have gone, and the
    /// next daemon would find its keys taken.
    pub fn release(&self) {
        self.state.take().bound.into_keys().for_each(|key| self.unbind(&key));
    }

    fn bind(&self, key: &Hotkey) -> deskhand_desktop::Result<()> {
        match key {
            Hotkey::Chord(chord) => self.host.desktop.display.keyboard.bind(*chord),
            Hotkey::Engine(_) => Ok(()),
        }
    }

    fn unbind(&self, key: &Hotkey) {
        if let Hotkey::Chord(chord) = key {
            self.host.desktop.display.keyboard.unbind(*chord);
        }
    }

    fn sync(&self) {
        let (config, keyboard) = (&self.host.config, &self.host.desktop.display.keyboard);
        let mut wanted: Vec<(Hotkey, String)> = Vec::new();
        for (key, id) in
            assigned_keys(&config.get::<PaletteSettings>(), &config.get::<CommandSettings>())
        {
            if self.host.commands.get(id).is_some() {
                wanted.retain(|(earlier, _)| earlier != key);
                wanted.push((key.clone(), id.into()));
            }
        }
        let mut state = self.state.borrow_mut();
        if wanted == state.wanted || !keyboard.can_bind() {
            return;
        }

        let mut before = std::mem::take(&mut state.bound);
        let mut bound = HashMap::new();
        let mut bind = |key: &Hotkey, id: &str| {
            if matches!(key, Hotkey::Engine(_)) && id == TOGGLE && !self.engine_works.get() {
                let cause = format!("{key} needs the key engine, which is not running");
                return Err(deskhand_desktop::Error::Unsupported(cause));
            }
            if before.remove(key).is_none() {
                self.bind(key)?;
            }
            bound.insert(key.clone(), id.to_owned());
            Ok::<_, deskhand_desktop::Error>(())
        };
        let (mut refused, mut spare_notice) = (Vec::new(), None);
        for (chord, id) in &wanted {
            let Err(cause) = bind(chord, id) else { continue };
            let is_free = |spare: &Hotkey| wanted.iter().all(|(key, _)| key != spare);
            let spares = SPARE_PALETTE_KEYS
                .into_iter()
                .filter(|it| !self.reserved.borrow().contains(it))
                .map(Hotkey::Chord);
            let mut spares = spares.filter(|_| id == TOGGLE).filter(is_free);
            let (detail, fix) = match spares.find(|spare| bind(spare, id).is_ok()) {
                Some(spare) => (
                    spare_notice.insert(format!("Press {spare} to open Deskhand: {cause}")).clone(),
                    "Free that key, or set `hotkey` under [palette] in config.toml",
                ),
                None => (
                    format!("{chord} cannot run `{id}`: {cause}"),
                    "Free that key, or choose another in config.toml",
                ),
            };
            refused.push(Finding::fails(format!("Key {chord}"), detail, fix));
        }
        before.into_keys().for_each(|key| self.unbind(&key));

        if self.announced.get().0 != spare_notice {
            // The spare that the user has got used to may be the one that is now gone.
            let own = bound.iter().find(|(_, id)| *id == TOGGLE);
            let own = own.map(|(chord, _)| format!("Press {chord} to open Deskhand"));
            let news = spare_notice.clone().or(own);
            news.into_iter().for_each(|text| self.host.palette().notify(Notice::neutral(text)));
            self.announced.update(|announced| announced.0.clone_from(&spare_notice));
        }
        let mut failures = refused.iter().filter(|it| Some(&it.detail) != spare_notice.as_ref());
        if let Some(finding) = failures.find(|finding| !state.refused.contains(finding)) {
            self.host.report(&Error::failed(&finding.detail));
        }
        *state = State { wanted, bound, refused };
        self.host.palette().refresh();
    }
}
