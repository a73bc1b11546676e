//! A world on the fake desktop, with a clock that only moves when it is told to.

use std::{rc::Rc, time::Duration};

use deskhand_desktop::{
    Arranging, Category, Client, Monitor, Rect, Whereabouts, WindowId, WindowKind, Write,
    fake::FakeDesk,
};
use deskhand_spatial_engine::*;

pub struct Bench {
    pub desk: FakeDesk,
    pub world: World,
    pub now: Duration,
}

pub fn rect(x: i32, y: i32, width: u32, height: u32) -> Rect {
    Rect { x, y, width, height }
}

pub fn monitor(id: &str, frame: Rect) -> Monitor {
    Monitor {
        id: id.into(),
        frame,
        work_area: frame,
        scale: 1.0,
        is_primary: id == "A",
        ..Monitor::default()
    }
}

/// Full HD displays called A, B and so on, from left to right.
pub fn monitors(count: usize) -> Vec<Monitor> {
    (0..count).map(|at| monitor(&"ABCD"[at..=at], rect(1920 * at as i32, 0, 1920, 1080))).collect()
}

/// An app is of the category that it is named for.
pub fn app(key: &str) -> Rc<App> {
    let category = Category::ALL.into_iter().find(|it| key.starts_with(&it.title().to_lowercase()));
    Rc::new(App { key: key.into(), name: key.into(), icon: key.into(), category })
}

pub fn window(id: u64, app: &str) -> Client {
    let (title, frame) = (format!("window {id}"), rect(300, 200, 640, 480));
    Client { id: WindowId(id), app_id: app.into(), title, frame, ..Client::default() }
}

pub fn dialog(id: u64, owner: u64, is_modal: bool) -> Client {
    let (owner, frame) = (Some(WindowId(owner)), rect(400, 300, 300, 200));
    Client {
        kind: WindowKind::Dialog,
        owner,
        is_attached: true,
        is_modal,
        frame,
        ..window(id, "dialog")
    }
}

pub fn with_layout(layout: &str) -> Options {
    Options { default_layout: layout.into(), ..Options::default() }
}

impl Bench {
    pub fn start(
        options: Options,
        monitors: Vec<Monitor>,
        saved: &Saved,
        open: Vec<Client>,
    ) -> Self {
        let (desk, model) = (FakeDesk::default(), Model::new(options, &monitors, saved, app));
        desk.change(|now| now.monitors = monitors);
        open.into_iter().for_each(|client| desk.open(client));
        let world = World::new(model.expect("a monitor"));
        let mut bench = Self { desk, world, now: Duration::ZERO };
        bench.settle();
        bench
    }

    /// With the windows 1 to `count` in one row, and the last one focused. Each is its own app.
    pub fn new(options: Options, displays: usize, count: u64) -> Self {
        let mut bench = Self::start(options, monitors(displays), &Saved::default(), Vec::new());
        (1..=count).for_each(|id| bench.open(window(id, &format!("app{id}"))));
        bench
    }

    pub fn model(&self) -> &Model {
        self.world.model()
    }

    pub fn observe(&mut self) {
        self.world
            .observe(&self.desk.survey().expect("a desk"), self.now, |client| app(&client.app_id));
    }

    /// Says whether there was anything to write.
    pub fn write(&mut self) -> bool {
        let writes = self.world.writes(self.now, true, |_| true);
        self.desk.write(&writes);
        !writes.is_empty()
    }

    /// Lets the desktop catch up and time pass, until there is nothing more to do.
    pub fn settle(&mut self) {
        for _ in 0..100 {
            self.desk.carry_out(usize::MAX);
            self.observe();
            match (self.write(), self.world.wake_at()) {
                (true, _) => {}
                (false, Some(later)) => self.now = later,
                (false, None) => return,
            }
        }
        panic!("it never comes to rest: {:?}", self.desk.written.borrow().last_chunk::<6>());
    }

    pub fn run(&mut self, command: Command) -> Outcome {
        let outcome = self.world.run(command);
        self.write();
        self.settle();
        outcome
    }

    pub fn on_tab(&mut self, window: u64, command: TabCommand) -> Outcome {
        self.run(Command::Tab(Some(self.tab(window)), command))
    }

    pub fn open(&mut self, client: Client) {
        self.desk.open(client);
        self.settle();
    }

    pub fn close(&mut self, window: u64) {
        self.desk.close(WindowId(window));
        self.settle();
    }

    /// A while after whatever came before.
    pub fn change(&mut self, window: u64, change: impl FnOnce(&mut Client)) {
        self.now += Duration::from_secs(5);
        self.desk.change_client(WindowId(window), change);
        self.settle();
    }

    pub fn plug(&mut self, monitors: Vec<Monitor>) {
        self.desk.change(|now| now.monitors = monitors);
        self.settle();
    }

    pub fn tab(&self, window: u64) -> TabId {
        self.model().tab(WindowId(window)).expect("a tab").id
    }

    pub fn frame(&self, window: u64) -> Rect {
        self.desk.client(WindowId(window)).expect("a window").frame
    }

    pub fn shown(&self) -> Vec<u64> {
        let now = self.desk.now.borrow();
        now.clients
            .iter()
            .filter(|it| it.whereabouts == Whereabouts::Shown)
            .map(|it| it.id.0)
            .collect()
    }

    pub fn written(&self) -> Vec<Write> {
        self.desk.written.take()
    }

    /// Screens between bars, the active row in square brackets, a star on the window that has the
    /// keyboard, and a question mark for a placeholder: `(1 ?) [2 3*] () | []`.
    pub fn picture(&self) -> String {
        let focused =
            self.desk.now.borrow().focused.filter(|it| self.model().focus.window == Some(*it));
        let tab = |tab: &Tab| match tab.window {
            Some(window) => {
                format!("{}{}", window.0, if Some(window) == focused { "*" } else { "" })
            }
            None => "?".into(),
        };
        let screens = self.model().screens.iter().map(|screen| {
            let rows = screen.rows.iter().map(|row| {
                let tabs = row.tabs.iter().map(tab).collect::<Vec<_>>().join(" ");
                if row.id == screen.active().id { format!("[{tabs}]") } else { format!("({tabs})") }
            });
            rows.collect::<Vec<_>>().join(" ")
        });
        screens.collect::<Vec<_>>().join(" | ")
    }

    #[track_caller]
    pub fn gives(&mut self, command: Command, picture: &str) {
        self.run(command);
        assert_eq!(self.picture(), picture);
    }
}
