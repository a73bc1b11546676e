//! From a command to the writes that it comes to, with no desktop.

use std::{
    hint::black_box,
    rc::Rc,
    time::{Duration, Instant},
};

use deskhand_desktop::{Arranging, Client, Direction, Monitor, Rect, WindowId, fake::FakeDesk};
use deskhand_spatial_engine::{App, Command, Model, Options, Saved, World};

use crate::table;

const WINDOWS: u64 = 200;
const CHANGES: usize = 2_000;

struct Rig {
    world: World,
    desk: FakeDesk,
    app: Rc<App>,
    start: Instant,
}

impl Rig {
    fn new(per_row: u64, layout: &str) -> Self {
        let frame = Rect { x: 0, y: 0, width: 3840, height: 2160 };
        let monitor = Monitor {
            id: "one".into(),
            frame,
            work_area: frame,
            scale: 1.0,
            is_primary: true,
            ..Monitor::default()
        };
        let app = Rc::new(App {
            key: "app".into(),
            name: "App".into(),
            icon: "app".into(),
            category: None,
        });
        let options = Options {
            default_layout: layout.into(),
            slides: false,
            category_order: Vec::new(),
            max_rows: 200,
            ..Options::default()
        };
        let desk = FakeDesk::default();
        desk.change(|now| now.monitors = vec![monitor.clone()]);
        let model =
            Model::new(options, &[monitor], &Saved::default(), |_| app.clone()).expect("a monitor");
        let mut rig = Self { world: World::new(model), desk, app, start: Instant::now() };
        rig.settle();
        for id in 0..WINDOWS {
            rig.desk.open(Client {
                id: WindowId(id + 1),
                title: format!("Window {id}"),
                frame,
                ..Client::default()
            });
            rig.settle();
            if id > 0 && id % per_row == 0 {
                rig.time(Command::Move(Direction::Down));
            }
        }
        assert_eq!(rig.world.model().screen().active().tabs.len() as u64, per_row);
        rig
    }

    /// Gives how long it took to take the first survey in, and find nothing or more to write.
    fn settle(&mut self) -> Duration {
        let mut first = None;
        loop {
            let (survey, start) = (self.desk.survey().expect("a survey"), Instant::now());
            self.world.observe(&survey, start - self.start, |_| self.app.clone());
            let writes = self.world.writes(start - self.start, true, |_| true);
            let first = *first.get_or_insert(start.elapsed());
            if writes.is_empty() {
                return first;
            }
            self.desk.write(&writes);
        }
    }

    /// Planning it, and then checking the desktop's answer.
    fn time(&mut self, command: Command) -> [Duration; 2] {
        let start = Instant::now();
        self.world.run(command);
        let writes = black_box(self.world.writes(start - self.start, true, |_| true));
        let planning = start.elapsed();
        assert!(!writes.is_empty(), "the command changed nothing");
        self.desk.write(&writes);
        [planning, self.settle()]
    }
}

pub fn time_engine() {
    let cases: [(_, _, _, &dyn Fn(isize) -> Command); 3] = [
        ("Another row, of 50 with 4 columns each", 4, "column", &Command::StepRow),
        ("Another row, of 10 with a grid of 20 each", 20, "grid", &Command::StepRow),
        ("Another tab, all in one row", WINDOWS, "maximize", &Command::StepTab),
    ];
    table(
        &format!("The engine alone with {WINDOWS} windows, in µs"),
        &["Planning the change", "Checking the outcome"],
    );
    for (name, per_row, layout, command) in cases {
        let mut rig = Rig::new(per_row, layout);
        let times: Vec<_> =
            [-1, 1].into_iter().cycle().take(CHANGES).map(|step| rig.time(command(step))).collect();
        // A summary is of milliseconds.
        let [planning, checking] =
            [0, 1].map(|which| crate::summary(times.iter().map(|it| it[which] * 1000)));
        println!("| {name} | {planning} | {checking} |");
    }
}
