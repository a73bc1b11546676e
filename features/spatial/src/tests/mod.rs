//! The whole mode on the fake desktop.

mod behaviour;
mod import;
mod stories;

use std::rc::Rc;

use deskhand_core::{Feature, Result, testing::TestHost};
use deskhand_desktop::{
    Anchor, App, Button, Category, Client, Event, KeyPress, Monitor, Rect, SurfaceEvent,
    Whereabouts, WindowId, fake::FakeDesktop,
};
use deskhand_spatial_engine::{Model, Tab};
use serde_json::Value;

use crate::{
    MODE, Mode, SWITCH,
    keymap::Binding,
    shell::{Slot, Target},
};

const FEATURES: [Feature; 2] = [SWITCH, MODE];
const APPS: [(&str, Option<Category>); 6] = [
    ("Browser", Some(Category::Web)),
    ("Terminal", Some(Category::Terminal)),
    ("Editor", Some(Category::Coding)),
    ("Mail", Some(Category::Communication)),
    ("Notes", None),
    ("Photos", None),
];

struct Bench {
    test: TestHost,
}

impl Bench {
    /// `config` continues the `[spatial]` table.
    fn start(config: &str) -> Self {
        Self::at_scale(config, 1.0)
    }

    fn at_scale(config: &str, scale: f32) -> Self {
        let desktop = FakeDesktop::new();
        let frame =
            Rect { x: 0, y: 0, width: (1024.0 * scale) as u32, height: (640.0 * scale) as u32 };
        let monitor = Monitor {
            id: "one".into(),
            frame,
            work_area: frame,
            scale,
            is_primary: true,
            ..Monitor::default()
        };
        desktop.scale.set(scale);
        desktop.desk.change(|now| now.monitors = vec![monitor]);
        let app = |(name, category): (&str, _)| App {
            id: name.into(),
            name: name.into(),
            category,
            ..App::default()
        };
        desktop.applications.install(APPS.map(app).into());
        let config = format!("[spatial]\nenabled = true\nanimations = false\n{config}");
        let bench = Self { test: TestHost::start_on(desktop, &FEATURES, &config) };
        bench.run("spatial.state");
        bench
    }

    fn mode(&self) -> Rc<Mode> {
        self.test.host.service()
    }

    fn model<T>(&self, look: impl FnOnce(&Model) -> T) -> T {
        look(self.mode().world().model())
    }

    /// Until the desktop has heard all, and has nothing more to say.
    fn settle(&self) {
        let desktop = &self.test.desktop;
        self.test.wait_until("the desktop to rest", || {
            let has_news = desktop.desk.take_news();
            has_news.then(|| desktop.desk.change(|_| ()));
            !has_news && desktop.events.borrow().is_empty()
        });
    }

    fn try_run(&self, command: &str) -> Result<Value> {
        let (id, args) = Binding::parse(command);
        let answer = self.test.call(&id, args, false);
        self.settle();
        answer
    }

    #[track_caller]
    fn run(&self, command: &str) -> Value {
        self.try_run(command).unwrap()
    }

    fn open(&self, app: &str, title: &str) -> WindowId {
        let desk = &self.test.desktop.desk;
        let id =
            WindowId(desk.now.borrow().clients.iter().map(|it| it.id.0).max().unwrap_or(0) + 1);
        let frame = Rect { x: 100, y: 100, width: 400, height: 300 };
        desk.open(Client {
            id,
            app_id: app.into(),
            title: title.into(),
            frame,
            ..Client::default()
        });
        self.settle();
        let mode = self.mode();
        self.test.wait_until("its way back to be saved", || {
            mode.world().model().tab(id).is_none()
                || self.test.host.service::<deskhand_services::Placement>().may_park(id)
        });
        self.settle();
        id
    }

    fn change(&self, window: WindowId, change: impl FnOnce(&mut Client)) {
        self.test.desktop.desk.change_client(window, change);
        self.settle();
    }

    fn tab(&self, title: &str) -> Tab {
        self.model(|model| model.tabs().find(|tab| &*tab.title == title).unwrap().clone())
    }

    fn row(&self, index: usize) -> Target {
        Target::Row(self.model(|model| model.screen().rows[index].id))
    }

    /// Titles by row, with a star on the focus.
    fn picture(&self) -> String {
        self.model(|model| {
            let tab = |it: &Tab| {
                format!("{}{}", it.title, if it.window == model.focus.window { "*" } else { "" })
            };
            let rows =
                model.rows().map(|row| row.tabs.iter().map(tab).collect::<Vec<_>>().join(" "));
            rows.collect::<Vec<_>>().join(" | ").trim_end_matches([' ', '|']).into()
        })
    }

    fn shown(&self) -> Vec<String> {
        let now = self.test.desktop.desk.now.borrow();
        now.clients
            .iter()
            .filter(|it| it.whereabouts == Whereabouts::Shown)
            .map(|it| it.title.clone())
            .collect()
    }

    fn hear(&self, event: Event) {
        self.test.desktop.events.borrow_mut().push(event);
        self.settle();
    }

    fn send(&self, slot: Slot, event: SurfaceEvent) {
        let surface = self.mode().with_shell(|shell| shell.panes.all[&slot].panel.id);
        self.hear(Event::Surface(surface, event));
    }

    fn keys(&self, slot: Slot, keys: &str) {
        for chord in keys.split(' ').map(|it| it.parse::<deskhand_desktop::Chord>().unwrap()) {
            let press = KeyPress {
                key: Some(chord.key),
                modifiers: chord.modifiers,
                text: "".into(),
                repeat: false,
            };
            self.send(slot, SurfaceEvent::Key(press));
        }
    }

    /// `slot` is the pane that has the pointer, which in a drag is not the one under it.
    fn point_at(&self, slot: Slot, target: Target) {
        let (surface, frame) =
            self.mode().with_shell(|it| (it.panes.all[&slot].panel.id, it.panes.frame_of(target)));
        let (surface, point) = (
            self.test.desktop.surfaces.borrow()[surface.0 as usize].clone(),
            frame.unwrap().centre(),
        );
        let (Some(Anchor::At(corner)), Some(geometry)) = (surface.anchor, surface.geometry) else {
            panic!("{slot:?} is hidden")
        };
        let [x, y] = [point.x - corner.x + geometry.panel.x, point.y - corner.y + geometry.panel.y]
            .map(|it| it as f32);
        self.send(slot, SurfaceEvent::PointerMoved { x, y });
    }

    fn button(&self, slot: Slot, button: Button, pressed: bool) {
        self.send(slot, SurfaceEvent::Button { button, pressed });
    }

    fn click(&self, slot: Slot, target: Target, button: Button) {
        self.point_at(slot, target);
        [true, false].into_iter().for_each(|pressed| self.button(slot, button, pressed));
    }

    fn carry(&self, slot: Slot, from: Target, to: Target) {
        self.point_at(slot, from);
        self.button(slot, Button::Primary, true);
        self.point_at(slot, to);
    }
}
