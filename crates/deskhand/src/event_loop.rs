//! The main thread: it hands the desktop's events to the palette, runs tasks and draws.

use std::{cell::RefCell, path::PathBuf, rc::Rc};

use deskhand_core::{
    Host, Result, config::Config, hotkeys::Hotkeys, palette::Palette, paths::Paths,
    storage::write_atomically, tasks::Task,
};
use deskhand_desktop::{Event, Look};
use deskhand_linux::Watchdog;
use deskhand_services::Icons;
use deskhand_ui::Ui;
use serde::{Deserialize, Serialize};

pub struct EventLoop {
    pub host: Host,
    ui: Rc<Ui>,
    remembered: RefCell<Surroundings>,
    _following_look: Task,
}

/// What the desktop takes a while to tell. It is cached, so that the first frame is right.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Surroundings {
    look: Look,
    scale: f32,
}

fn surroundings_file(host: &Host) -> PathBuf {
    host.paths.cache.join("surroundings.v1.json")
}

impl EventLoop {
    pub fn new(paths: Paths, config: Config, watchdog: &Watchdog) -> Result<Self> {
        let host = Host::new(deskhand_linux::connect(watchdog)?, paths, config);
        let cached = std::fs::read(surroundings_file(&host)).unwrap_or_default();
        let remembered: Surroundings = serde_json::from_slice(&cached).unwrap_or_default();
        host.set_look(remembered.look.clone());
        let ui = Ui::attach(&host)?;
        if (0.5..=8.0).contains(&remembered.scale) {
            ui.expect_scale(remembered.scale);
        }
        ui.use_icons(host.service::<Icons>());

        let (appearance, follower) = (&host.desktop.appearance, host.clone());
        let _following_look =
            host.tasks.follow(|changed| appearance.watch(changed), move |it| follower.set_look(it));
        Ok(Self { host, ui, remembered: remembered.into(), _following_look })
    }

    /// It fails when the display is lost.
    pub fn run_until(&self, is_done: impl Fn() -> bool, hotkeys: Option<&Hotkeys>) -> Result<()> {
        let (host, ui) = (&self.host, &self.ui);
        let mut has_worked = true;
        loop {
            has_worked |= host.tasks.run_ready();
            if is_done() {
                return Ok(());
            }
            host.resting.notify();
            ui.frame();
            if std::mem::replace(&mut has_worked, ui.is_visible()) && !ui.is_visible() {
                self.remember_surroundings();
                deskhand_linux::memory::give_back();
            }
            for event in host.desktop.display.connection.wait(host.tasks.until_next_timer())? {
                host.desktop_events.send(&event);
                match event {
                    Event::Hotkey(chord) => hotkeys.iter().for_each(|it| it.pressed(chord)),
                    Event::HotkeysLost => hotkeys.iter().for_each(|it| it.bind_again()),
                    Event::Surface(surface, event) => ui.handle(surface, event),
                    Event::WindowsChanged => host.windows_changed.notify(),
                    Event::KeyContextChanged => host.key_context_changed.notify(),
                    Event::DeskChanged(_)
                    | Event::PointerStirred
                    | Event::Claimed(_)
                    | Event::WindowClosed
                    | Event::Clipboard(_) => {}
                }
                // What one key starts, such as another screen, is there for the next.
                has_worked |= host.tasks.run_ready();
            }
        }
    }

    fn remember_surroundings(&self) {
        let now = Surroundings { look: self.host.look(), scale: self.ui.monitor_scale() };
        if self.remembered.replace(now.clone()) != now {
            let file = surroundings_file(&self.host);
            let save = move || write_atomically(&file, &serde_json::to_vec(&now)?);
            drop(self.host.storage.in_order(save));
        }
    }
}
