//! The real palette on the fake desktop, with a screen of sample rows.

mod behaviour;
mod forms;
mod stories;

use std::{cell::RefCell, rc::Rc};

use deskhand_core::{
    chords::{CLOSE_APP, COPY_PATH, DELETE, PIN, REVEAL},
    command::{Arg, ArgType},
    form::{Field, Form},
    icon::{Icon, Symbol},
    palette::{Entrance, Opening, Palette, Question},
    preview::{Body, Passage, Preview},
    screen::{Action, Layout, Row, Screen, Section, Traits},
    testing::TestHost,
};
use deskhand_desktop::{
    Button, Chord, Event, KeyPress, Modifiers, SurfaceEvent, fake::FakeDesktop,
};

use super::{Ui, pointer::Target};

struct Bench {
    test: TestHost,
    ui: Rc<Ui>,
    rows: Rc<RefCell<Vec<Row>>>,
    /// Each action that has run, with its row and arguments.
    done: Rc<RefCell<Vec<String>>>,
}

struct Sample {
    traits: Traits,
    all: Rc<RefCell<Vec<Row>>>,
    found: Vec<Row>,
    done: Rc<RefCell<Vec<String>>>,
}

fn row(title: &str, subtitle: &str) -> Row {
    Row {
        id: title.into(),
        title: title.into(),
        subtitle: Some(subtitle.to_owned()).filter(|it| !it.is_empty()),
        icon: Some(Icon::Initial),
        detail: Some("Application".into()),
        ..Row::default()
    }
}

fn sample_rows() -> Vec<Row> {
    let fields = vec![
        Arg::required("text", "Text", ArgType::Text),
        Arg::optional("to", "Language", ArgType::Text),
    ];
    let command = |title, symbol: Symbol| Row {
        icon: Some(symbol.into()),
        detail: Some("Command".into()),
        ..row(title, "")
    };
    let plain = ["Calculator", "Calendar", "Disks", "Inkscape", "Maps", "Music", "Steam", "Videos"];
    let special = [
        Row {
            running: true,
            slot: Some(0),
            alias: Some("ff".into()),
            ..row("Firefox", "Web Browser")
        },
        Row { slot: Some(1), key: "Super-Enter".parse().ok(), ..row("Terminal", "") },
        command("Switch Windows", Symbol::AppWindow),
        Row { fields, ..command("Translate", Symbol::Languages) },
    ];
    special.into_iter().chain(plain.map(|title| row(title, ""))).collect()
}

impl Screen for Sample {
    fn traits(&self) -> Traits {
        self.traits.clone()
    }

    fn search(&mut self, query: &str, filter: usize) -> Vec<Section> {
        self.found = self.all.borrow().clone();
        self.found
            .retain(|it| it.title.to_lowercase().contains(query) && (filter == 0 || it.running));
        match self.found.len() {
            rows if self.found.iter().any(|it| it.card.is_some()) => {
                vec![Section::of_cards(3), Section::titled("Results", rows - 3)]
            }
            rows @ 3.. if query.is_empty() => {
                vec![Section::titled("Favorites", 2), Section::titled("Applications", rows - 2)]
            }
            rows => vec![Section::titled("Results", rows)],
        }
    }

    fn row(&self, index: usize) -> Row {
        assert_ne!(self.found[index].title, "Faulty");
        self.found[index].clone()
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.found.iter().position(|row| row.id == id)
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let Some(index) = index else { return Vec::new() };
        let action = |title: &'static str, symbol: Symbol| {
            let (done, id) = (self.done.clone(), self.found[index].id.clone());
            let note = Action::new(title, async move |input| {
                let args = input.args.0.values().map(|value| format!(" {value}"));
                done.borrow_mut().push(format!("{title} {id}{}", args.collect::<String>()));
                Ok(())
            });
            note.icon(symbol)
        };
        vec![
            action("Open", Symbol::CornerDownLeft),
            action("New Window", Symbol::ArrowUpRight),
            action("Show in File Manager", Symbol::FolderOpen).chord(REVEAL),
            action("Copy Path", Symbol::Copy).chord(COPY_PATH),
            action("Add to Favorites", Symbol::Star).chord(PIN),
            action("Close", Symbol::CircleX).chord(CLOSE_APP),
            action("Delete", Symbol::Trash2).chord(DELETE),
        ]
    }

    /// A row's subtitle, or in a detail that of the first.
    fn preview(&self, index: Option<usize>) -> Option<Preview> {
        let text = self.all.borrow()[index.unwrap_or(0)].subtitle.clone().unwrap_or_default();
        let is_output = self.traits.layout == Layout::Detail;
        let inks =
            text.find("error").map(|at| (at..at + 5, [0xe5, 0x53, 0x4b])).into_iter().collect();
        Some(Preview {
            body: Body::Text(Passage { text: text.into(), inks, is_output }),
            facts: vec![("Source", "Firefox".into()), ("Folder", "/a/long/path".repeat(12))],
        })
    }

    fn slot(&self, slot: usize) -> Option<Action> {
        self.actions(self.found.iter().position(|row| row.slot == Some(slot))).into_iter().next()
    }
}

impl Bench {
    /// `config` goes under `[palette]`.
    fn hidden(config: &str) -> Self {
        let mut test = TestHost::idle(FakeDesktop::new(), tempfile::tempdir().unwrap().into(), &[]);
        test.write_config(&format!("[palette]\n{config}"));
        let ui = Ui::attach(&test.host).unwrap();
        test.run_features(&[]);
        let bench = Self { test, ui, rows: Rc::new(sample_rows().into()), done: Rc::default() };
        let (rows, done) = (bench.rows.clone(), bench.done.clone());
        bench.ui.set_root(Rc::new(move || {
            let traits = Traits {
                title: "Deskhand".into(),
                icon: Some(Symbol::Hand.into()),
                placeholder: "Search for apps and commands…".into(),
                empty: "No Results".into(),
                ..Traits::default()
            };
            Box::new(Sample { traits, all: rows.clone(), found: Vec::new(), done: done.clone() })
        }));
        bench.settle();
        bench
    }

    fn shown(config: &str) -> Self {
        let bench = Self::hidden(config);
        bench.ui.toggle();
        bench.settle();
        bench
    }

    fn settle(&self) {
        loop {
            self.test.host.tasks.run_ready();
            self.ui.frame();
            let events = self.test.desktop.events.take();
            if events.is_empty() {
                return;
            }
            for event in events {
                let Event::Surface(surface, event) = event else { continue };
                self.ui.handle(surface, event);
            }
        }
    }

    fn send(&self, event: SurfaceEvent) {
        let surface = self.ui.panel.borrow().id;
        self.ui.handle(surface, event);
        self.settle();
    }

    /// Chords, and text after a quote, with spaces between them.
    fn keys(&self, keys: &str) {
        for word in keys.split_whitespace() {
            let (key, modifiers, text) = match word.strip_prefix('\'') {
                Some(text) => (None, Modifiers::empty(), text.into()),
                None => {
                    word.parse().map(|it: Chord| (Some(it.key), it.modifiers, "".into())).unwrap()
                }
            };
            self.send(SurfaceEvent::Key(KeyPress { key, modifiers, text, repeat: false }));
        }
    }

    fn point_at(&self, target: Target) {
        let panel = self.ui.panel.borrow();
        let bounds = panel.regions.iter().find(|region| region.target == target).unwrap().bounds;
        drop(panel);
        let middle = |from: i32, to: i32| from.midpoint(to) as f32;
        let (x, y) = (middle(bounds.x, bounds.right()), middle(bounds.y, bounds.bottom()));
        self.send(SurfaceEvent::PointerMoved { x, y });
    }

    fn click(&self, target: Target) {
        self.point_at(target);
        for pressed in [true, false] {
            self.send(SurfaceEvent::Button { button: Button::Primary, pressed });
        }
    }

    fn open(&self, entrance: Entrance, traits: Traits) {
        let (all, done) = (self.rows.clone(), self.done.clone());
        let screen = Box::new(Sample { traits, all, found: Vec::new(), done });
        let (origin, query) = ("other".into(), String::new());
        self.ui.open(Opening { origin, screen, entrance, query, in_fields: false });
        self.settle();
    }

    fn open_as(&self, layout: Layout) {
        let (title, placeholder) = ("History".into(), "Search history…".into());
        self.open(Entrance::Push, Traits { title, placeholder, layout, ..Traits::default() });
    }

    /// What it is sent with goes to `done`.
    fn open_form(&self) {
        let colors = ["Red", "Green", "Blue"].map(|it| (it.to_lowercase(), it.into()));
        let fields = vec![
            Field::line("name", "Name", "").required(),
            Field::lines("text", "Text", "").hint("What it says"),
            Field::choice("color", "Color", colors.into(), "green"),
            Field::switch("on", "", true).hint("Enabled"),
        ];
        let done = self.done.clone();
        let submit = Action::new("Save", async move |input| {
            let values = ["name", "text", "color", "on"].map(|it| input.args.0[it].to_string());
            done.borrow_mut().push(values.join(" "));
            Ok(())
        });
        let screen = Box::new(Form {
            title: "Create Note".into(),
            icon: None,
            fields,
            submit,
            keeps_draft: true,
        });
        let (origin, query) = ("form".into(), String::new());
        self.ui.open(Opening { origin, screen, entrance: Entrance::Push, query, in_fields: false });
        self.settle();
    }

    /// Gives where the answer will be.
    fn ask(&self, body: &str) -> Rc<RefCell<Option<Option<usize>>>> {
        let answer = self.ui.ask(Question {
            title: "Run “Translate”?".into(),
            body: body.into(),
            answers: ["Cancel", "Run Once", "Always Allow"].map(String::from).into(),
            default: 0,
        });
        let given = Rc::new(RefCell::new(None));
        let slot = given.clone();
        self.test.host.tasks.spawn(async move { *slot.borrow_mut() = Some(answer.await) }).detach();
        self.settle();
        given
    }

    fn state(&self, name: &str) -> serde_json::Value {
        self.ui.state()[name].clone()
    }

    /// Waits for the system's fonts, if a text has needed them.
    fn await_fonts(&self) {
        self.test.wait_until("the fonts", || !self.ui.easel.typesetter.borrow().lacks_fonts());
        self.settle();
    }
}
