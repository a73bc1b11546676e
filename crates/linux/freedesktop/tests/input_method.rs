//! The real Fcitx 5 and IBus, with Anthy composing in a real editor.

use std::{
    env, fs,
    ops::Range,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread,
};

use deskhand_desktop::{InputMethod, Watch};
use deskhand_harness::{Desktop, Process, Session, run, wait_for_eq, wait_until};
use zbus::{blocking::connection::Builder, interface, object_server::SignalEmitter};

/// In the editor's window, in pixels.
const FIRST_LINE: Range<i32> = 35..49;
const THIRD_CHARACTER: Range<i32> = 35..46;

struct Ours {
    input_method: Arc<dyn InputMethod>,
    reports: Arc<Mutex<Vec<Option<bool>>>>,
    _watch: Watch,
}

impl Ours {
    fn of(session: &Session) -> Self {
        let input_method = deskhand_freedesktop::Session::new(session.vars()).input_method();
        let reports = Arc::<Mutex<Vec<_>>>::default();
        let shared = reports.clone();
        let watch =
            input_method.watch(Box::new(move |it| shared.lock().expect("reports").push(it)));
        Self { input_method, reports, _watch: watch }
    }

    #[track_caller]
    fn sees(&self, state: Option<bool>) {
        wait_for_eq(|| self.reports.lock().expect("reports").last().copied(), Some(state));
    }

    #[track_caller]
    fn switch(&self, on: bool) {
        assert_eq!(self.input_method.switch(on), Ok(()));
        self.sees(Some(on));
    }

    fn refusal(&self) -> String {
        self.input_method.switch(true).expect_err("a refusal").to_string()
    }
}

struct Editor<'a> {
    session: &'a Session,
    file: PathBuf,
    _process: Process,
}

impl<'a> Editor<'a> {
    fn open(session: &'a Session, module: &str) -> Self {
        let file = session.write("text", "");
        let mut command = session.command("mousepad");
        command.arg("--disable-server").arg(&file).env("GTK_IM_MODULE", module);
        let process = session.spawn("mousepad", &mut command);
        wait_until("the editor", || session.focused_window().is_some());
        Self { session, file, _process: process }
    }

    #[track_caller]
    fn holds(&self, text: &str) {
        let saved = || {
            self.session.press("Ctrl-S");
            fs::read_to_string(&self.file).unwrap_or_default()
        };
        wait_for_eq(saved, text);
    }

    /// Switching off in the middle of a word keeps the word, and adds nothing to it.
    fn loses_nothing(&self, ours: &Ours) {
        ours.switch(true);
        self.session.type_text("aiu");
        // Keys reach the input method some time after the server, and a preedit can only be seen.
        let window = self.session.focused_window().expect("the editor").rect;
        wait_until("a third character on the first line", || {
            let screen = self.session.screenshot();
            let is_inked = |x, y| screen.pixel(window.x + x, window.y + y)[0] < 160;
            THIRD_CHARACTER.filter(|x| FIRST_LINE.into_iter().any(|y| is_inked(*x, y))).count() > 3
        });
        ours.switch(false);
        self.session.type_text("abc");
        self.holds("あいうabc");
        ours.switch(true);
        ours.switch(false);
        ours.switch(true);
        self.session.type_text("ka\n");
        self.holds("あいうabcか");
    }
}

#[test]
fn with_no_input_method_nothing_is_known_and_a_switch_says_why() {
    let session = Session::bus_only();
    let ours = Ours::of(&session);
    ours.sees(None);
    assert!(ours.refusal().starts_with("No input method is running"));
}

fn fcitx(session: &Session, methods: &[&str]) -> Process {
    let mut profile = "[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=anthy\n".to_owned();
    for (index, name) in methods.iter().enumerate() {
        profile += &format!("[Groups/0/Items/{index}]\nName={name}\n");
    }
    session.write(".config/fcitx5/profile", profile + "[GroupOrder]\n0=Default\n");
    let mut command = session.command("fcitx5");
    let fcitx = session.spawn("fcitx", command.env("XDG_DATA_DIRS", "/usr/share"));
    session.run("gdbus", &["wait", "--session", "org.fcitx.Fcitx5"]);
    // It takes its name early, and answers only once it has loaded everything.
    session.run("fcitx5-remote", &[]);
    fcitx
}

#[test]
fn full_fcitx_is_followed_and_switched() {
    let session = Session::x11();
    let ours = Ours::of(&session);
    ours.sees(None);
    let first = fcitx(&session, &["keyboard-us", "anthy"]);
    assert!(ours.refusal().contains("no text field"));
    let editor = Editor::open(&session, "fcitx");
    ours.sees(Some(false));
    session.press("Ctrl-Space");
    ours.sees(Some(true));
    session.run("fcitx5-remote", &["-c"]);
    ours.sees(Some(false));
    editor.loses_nothing(&ours);

    first.terminate();
    ours.sees(None);
    let _second = fcitx(&session, &["keyboard-us"]);
    ours.sees(Some(false));
    assert!(ours.refusal().contains("Add an input method"));
}

#[derive(Default)]
struct Tray(Vec<String>);

#[interface(name = "org.kde.StatusNotifierWatcher")]
impl Tray {
    async fn register_status_notifier_item(
        &mut self,
        name: &str,
        #[zbus(signal_emitter)] emitter: SignalEmitter<'_>,
    ) -> zbus::fdo::Result<()> {
        self.0.push(format!("{name}/StatusNotifierItem"));
        let tray = "org.kde.StatusNotifierWatcher";
        Ok(emitter.emit(tray, "StatusNotifierItemRegistered", &name).await?)
    }

    #[zbus(property)]
    fn registered_status_notifier_items(&self) -> Vec<String> {
        self.0.clone()
    }
}

/// Over XIM, as over Wayland, Fcitx tells the program in focus nothing through the bus.
#[test]
fn full_fcitx_is_followed_through_its_tray_icon_or_its_panel() -> zbus::Result<()> {
    for name in ["org.kde.StatusNotifierWatcher", "org.kde.impanel"] {
        let session = Session::builder(Desktop::Openbox).env("XMODIFIERS", "@im=fcitx").start();
        let _desktop = Builder::address(session.var("DBUS_SESSION_BUS_ADDRESS").as_str())?
            .serve_at("/StatusNotifierWatcher", Tray::default())?
            .name(name)?
            .build()?;
        let (ours, _fcitx) = (Ours::of(&session), fcitx(&session, &["keyboard-us", "anthy"]));
        let _editor = Editor::open(&session, "xim");
        for on in [false, true, false] {
            wait_for_eq(|| session.run("fcitx5-remote", &[]), if on { "2\n" } else { "1\n" });
            ours.sees(Some(on));
            session.press("Ctrl-Space");
        }
    }
    Ok(())
}

/// IBus lets in only its own user, and root's sessions belong to `nobody`. So root has that user
/// run the test, and then this is true.
fn ran_unprivileged() -> bool {
    if !rustix::process::geteuid().is_root() {
        return false;
    }
    let (session, test) = (Session::bus_only(), thread::current());
    let mut command = session.command(env::current_exe().expect("this program"));
    command.args(["--exact", "--nocapture", test.name().expect("the test's name")]);
    assert!(command.status().expect("a run").success());
    true
}

fn ibus_session(settings: &str) -> Session {
    let session = Session::builder(Desktop::Openbox).env("GSETTINGS_BACKEND", "keyfile").start();
    session.write(".config/glib-2.0/settings/keyfile", settings);
    session
}

const PRELOADED: &str = "[desktop/ibus/general]\npreload-engines=['xkb:us::eng', 'anthy']\n";

fn ibus(session: &Session) -> Process {
    let options = ["--panel=disable", "--emoji-extension=disable", "--config=disable"];
    session.spawn("ibus", session.command("ibus-daemon").args(options))
}

fn engine(session: &Session) -> String {
    session.run("ibus", &["engine"]).trim().into()
}

#[test]
fn full_ibus_is_followed_and_switched() {
    if ran_unprivileged() {
        return;
    }
    let session = ibus_session(PRELOADED);
    let ours = Ours::of(&session);
    ours.sees(None);
    let first = ibus(&session);
    ours.sees(Some(false));
    let editor = Editor::open(&session, "ibus");
    editor.loses_nothing(&ours);

    // Anthy's own keys: to its direct mode and back, then on to katakana.
    for on in [false, true] {
        session.press("Ctrl-J");
        ours.sees(Some(on));
    }
    session.press("Ctrl-,");
    session.type_text("ka\n");
    editor.holds("あいうabcかカ");
    // It exits with 1 even when it has switched.
    run(session.command("ibus").args(["engine", "xkb:us::eng"]));
    ours.sees(Some(false));
    ours.switch(true);
    ours.switch(false);
    ours.switch(true);
    session.type_text("ki\n");
    editor.holds("あいうabcかカキ");

    let latecomer = Ours::of(&session);
    latecomer.sees(None);
    latecomer.switch(false);
    ours.sees(Some(false));
    assert_eq!(engine(&session), "anthy");

    first.terminate();
    ours.sees(None);
    let _second = ibus(&session);
    ours.sees(Some(false));
    ours.switch(true);
}

#[test]
fn full_an_ibus_engine_that_shows_no_mode_is_swapped_for_a_layout() {
    if ran_unprivileged() {
        return;
    }
    let anthy = "[org/freedesktop/ibus/engine/anthy/common]\nshow-input-mode=false\ninput-mode=0\n";
    let session = ibus_session(anthy);
    let (ours, _ibus) = (Ours::of(&session), ibus(&session));
    ours.sees(Some(false));
    assert!(ours.refusal().contains("Add an input method"));
    let editor = Editor::open(&session, "ibus");
    run(session.command("ibus").args(["engine", "anthy"]));
    ours.sees(Some(true));
    editor.loses_nothing(&ours);
    ours.switch(false);
    assert_eq!(engine(&session), "xkb:us::eng");
}
