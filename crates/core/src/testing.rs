//! A host on the fake desktop, for the tests of features.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    rc::Rc,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use deskhand_desktop::{Event, Modifiers, fake::FakeDesktop};
use futures_lite::FutureExt;
use serde_json::Value;

use crate::{
    Feature, Host, Registration, Result, builtin,
    command::{Args, Caller, Client},
    config::{Config, LiveConfig},
    palette::{Banner, Notice, Opening, Palette, Question},
    paths::Paths,
    screen::{Action, Input, Screen},
    storage::write_atomically,
    tasks::LocalFuture,
};

const PATIENCE: Duration = Duration::from_secs(20);

pub struct TestHost {
    pub host: Host,
    pub desktop: Rc<FakeDesktop>,
    pub folder: Rc<tempfile::TempDir>,
    pub palette: Rc<RecordedPalette>,
    running: Vec<Registration>,
}

impl TestHost {
    /// `config` is the text of `config.toml`.
    pub fn start(features: &[Feature], config: &str) -> Self {
        Self::start_on(FakeDesktop::new(), features, config)
    }

    pub fn start_on(desktop: Rc<FakeDesktop>, features: &[Feature], config: &str) -> Self {
        let folder = Rc::new(tempfile::tempdir().expect("a temporary folder"));
        let mut test = Self::idle(desktop, folder, features);
        test.write_config(config);
        test.host.attach(test.palette.clone());
        test.run_features(features);
        test
    }

    /// The same files under a new host, as after a restart.
    pub fn restart(self, features: &[Feature]) -> Self {
        self.host.storage.flush();
        let (desktop, folder) = (self.desktop.clone(), self.folder.clone());
        drop(self);
        let mut test = Self::idle(desktop, folder, features);
        test.host.attach(test.palette.clone());
        test.run_features(features);
        test
    }

    /// With no palette attached and nothing running, for tests that bring the real palette.
    pub fn idle(
        desktop: Rc<FakeDesktop>,
        folder: Rc<tempfile::TempDir>,
        features: &[Feature],
    ) -> Self {
        let config = Config::new(&with_builtin(features));
        let host = Host::new(desktop.desktop(), Paths::under(folder.path()), config);
        Self { host, desktop, folder, palette: Rc::default(), running: Vec::new() }
    }

    pub fn run_features(&mut self, features: &[Feature]) {
        self.running.push(Registration::keeping(self.host.service::<LiveConfig>()));
        self.running.push(self.host.run_features(&with_builtin(features)));
        self.wait_until("the features to load", || !self.host.is_loading());
    }

    pub fn write_config(&self, text: &str) {
        write_atomically(&self.host.paths.config_file(), text.as_bytes()).expect("a config file");
    }

    pub fn config_text(&self) -> String {
        std::fs::read_to_string(self.host.paths.config_file()).expect("a config file")
    }

    /// Turns the event loop until `done`, and panics if that takes too long.
    #[track_caller]
    pub fn wait_until(&self, what: &str, mut done: impl FnMut() -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.host.tasks.run_ready();
            self.host.resting.notify();
            if done() {
                return;
            }
            let left = deadline.saturating_duration_since(Instant::now());
            assert!(!left.is_zero(), "gave up waiting for {what}");
            let timeout = self.host.tasks.until_next_timer().map_or(left, |timer| timer.min(left));
            let events = self.host.desktop.display.connection.wait(Some(timeout));
            for event in events.unwrap_or_default() {
                self.host.desktop_events.send(&event);
                if event == Event::WindowsChanged {
                    self.host.windows_changed.notify();
                }
            }
        }
    }

    #[track_caller]
    pub fn finish<T: 'static>(&self, future: impl Future<Output = T> + 'static) -> T {
        let output = Rc::new(RefCell::new(None));
        let slot = output.clone();
        let _task = self.host.tasks.spawn(async move { *slot.borrow_mut() = Some(future.await) });
        self.wait_until("a task to finish", || output.borrow().is_some());
        output.take().expect("the task has finished")
    }

    #[track_caller]
    pub fn run(&self, id: &str, args: Args, caller: Caller) -> Result<Value> {
        let (host, id) = (self.host.clone(), id.to_owned());
        self.finish(async move { host.run(&id, args, caller).await })
    }

    /// As `deskhand run` would.
    #[track_caller]
    pub fn call(&self, id: &str, args: Args, yes: bool) -> Result<Value> {
        let (items, _streamed) = async_channel::unbounded();
        let (_connection, connected) = async_channel::bounded(1);
        self.run(
            id,
            args,
            Caller::Client(Client { yes, is_agent: false, folder: None, items, connected }),
        )
    }

    #[track_caller]
    pub fn act(&self, action: &Action, query: &str) -> Result<()> {
        let input = Input { host: self.host.clone(), query: query.into(), args: Args::default() };
        self.finish(action.run(input))
    }
}

fn with_builtin(features: &[Feature]) -> Vec<Feature> {
    [&[builtin::FEATURE], features].concat()
}

type RootScreen = Rc<dyn Fn() -> Box<dyn Screen>>;

/// Notes what is asked of the palette, and draws nothing.
#[derive(Default)]
pub struct RecordedPalette {
    pub visible: Cell<bool>,
    pub query: RefCell<String>,
    pub root: RefCell<Option<RootScreen>>,
    pub opened: RefCell<Vec<Opening>>,
    pub notices: RefCell<Vec<Notice>>,
    pub questions: RefCell<Vec<Question>>,
    /// Given to questions in turn; after them, each is cancelled.
    pub answers: RefCell<VecDeque<usize>>,
    pub refreshes: Cell<usize>,
    pub redraws: Cell<usize>,
}

impl RecordedPalette {
    pub fn last_notice(&self) -> String {
        self.notices.borrow().last().map(|notice| notice.text.clone()).unwrap_or_default()
    }
}

impl Palette for RecordedPalette {
    fn set_root(&self, root: RootScreen) {
        self.root.replace(Some(root));
    }

    fn toggle(&self) {
        self.visible.set(!self.visible.get());
    }

    fn search(&self, query: &str) {
        self.visible.set(true);
        self.set_query(query);
    }

    fn open(&self, opening: Opening) {
        self.search(&opening.query);
        self.opened.borrow_mut().push(opening);
    }

    fn set_query(&self, query: &str) {
        self.query.replace(query.into());
    }

    fn move_selection(&self, _rows: isize) {}

    fn step_until_release(&self, _: isize, _: Modifiers) {}

    fn back(&self) {
        self.opened.borrow_mut().pop();
    }

    fn hide(&self) {
        self.visible.set(false);
    }

    fn step_aside(&self) -> Registration {
        Registration::keeping(())
    }

    fn is_visible(&self) -> bool {
        self.visible.get()
    }

    fn refresh(&self) {
        self.refreshes.update(|count| count + 1);
    }

    fn redraw(&self) {
        self.redraws.update(|count| count + 1);
    }

    fn ask(&self, question: Question) -> LocalFuture<Option<usize>> {
        self.questions.borrow_mut().push(question);
        std::future::ready(self.answers.borrow_mut().pop_front()).boxed_local()
    }

    fn is_asking(&self) -> bool {
        false
    }

    fn notify(&self, notice: Notice) {
        self.notices.borrow_mut().push(notice);
    }

    fn set_banner(&self, _: &'static str, _: Option<Banner>) {}

    fn state(&self) -> Value {
        Value::Null
    }
}

/// Answers each request on a port of its own with what `page` gives for the path.
pub struct WebServer {
    pub url: String,
    asked: Arc<Mutex<Vec<String>>>,
}

impl WebServer {
    pub fn start(page: impl Fn(&str) -> &'static str + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
        let (url, asked) =
            (format!("http://{}", listener.local_addr().expect("a port")), Arc::default());
        let server = Self { url, asked: Arc::clone(&asked) };
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(std::io::Result::ok);
                let head = String::from_iter(lines.take_while(|it| !it.is_empty()));
                let path = head.split(' ').nth(1).unwrap_or_default();
                asked.lock().expect("the log").push(path.into());
                let body = page(path);
                let _asker_gone = write!(
                    stream,
                    "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                );
            }
        });
        server
    }

    /// The paths, in order.
    pub fn asked(&self) -> Vec<String> {
        self.asked.lock().expect("the log").clone()
    }
}
