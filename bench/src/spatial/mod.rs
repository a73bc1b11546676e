//! Spatial mode beside window managers that switch workspaces by themselves.

mod engine;

use std::{cell::RefCell, thread, time::Instant};

use deskhand_harness::{
    Deskhand, Desktop, Process, Session, resident_memory, wait_for_eq, wait_until, wake_ups,
};
pub use engine::time_engine;

use crate::{
    Options,
    launcher::{IDLE, wait_for_calm},
    probe::Probe,
    summary, table,
};

const CONFIG: &str = "[palette]\nhotkey = 'Ctrl-Alt-P'\n\
    [spatial]\nanimations = false\ndefault_layout = 'column'\ncategory_order = []\n";
const I3_CONFIG: &str = "# i3 config file (v4)\nfont pango:sans 9\n\
    bindsym Mod4+1 workspace 1\nbindsym Mod4+2 workspace 2\n";
const ROW_KEYS: [&str; 2] = ["Super-1", "Super-2"];
const PER_ROW: usize = 4;
const CROWD: usize = 100;

/// A desktop with two rows of terminals.
struct Contender<'a> {
    name: &'static str,
    probe: Probe<'a>,
    keys: [&'static str; 2],
    terminals: RefCell<Vec<Process>>,
}

impl<'a> Contender<'a> {
    fn new(name: &'static str, session: &'a Session, keys: [&'static str; 2]) -> Self {
        let contender =
            Self { name, probe: Probe::new(session), keys, terminals: RefCell::default() };
        for key in keys {
            session.press(key);
            for _ in 0..PER_ROW {
                contender.open(1);
                // Spatial mode has put it with the other terminals.
                if name.contains("Deskhand") && key == keys[1] {
                    contender.probe.press("Super-Shift-2");
                }
            }
        }
        let in_view = session.windows().iter().filter(|window| window.visible).count();
        assert!(session.desktop() == Desktop::BareX11 || in_view == PER_ROW, "{name}: {in_view}");
        contender
    }

    /// Where nothing tiles it, it opens about as large as a tile and in its column.
    fn terminal(&self, column: usize) -> Process {
        let (session, place) = (self.probe.session, format!("50x58+{}+0", 320 * column));
        let (program, options) = match session.desktop() {
            Desktop::Sway => ("foot", vec!["--"]),
            _ => ("xterm", vec!["-geometry", &place, "-e"]),
        };
        session.spawn(
            program,
            session.command(program).args(options).args(["sh", "-c", "seq 100; exec cat"]),
        )
    }

    fn open(&self, count: usize) {
        let mut terminals = self.terminals.borrow_mut();
        let before = terminals.len();
        terminals.extend((before..before + count).map(|at| self.terminal(at % PER_ROW)));
        let session = self.probe.session;
        // i3 lists no windows for a session that has started no window manager.
        if session.desktop() != Desktop::BareX11 {
            wait_for_eq(|| session.windows().len(), terminals.len());
        }
        self.probe.settle(Instant::now());
    }

    fn time_new_window(&self) -> Option<std::time::Duration> {
        let start = Instant::now();
        let terminal = self.terminal(0);
        let change = self.probe.settle(start);
        drop(terminal);
        self.probe.settle(Instant::now());
        change.map(|change| change.settled)
    }
}

fn arranging<'a>(options: &Options, session: &'a Session) -> (Deskhand<'a>, u32, u64) {
    let deskhand = session.configured_deskhand(&options.binary, CONFIG);
    deskhand.start();
    let pid = deskhand.status().and_then(|it| it["pid"].as_u64()).expect("a daemon") as u32;
    // What the palette needs is not spatial mode's. A probe here would watch, and slow, all that follows.
    for is_visible in [true, false] {
        session.press("Ctrl-Alt-P");
        deskhand.wait_for_state(|state| state.visible == is_visible);
    }
    wait_for_calm(pid);
    let memory = resident_memory(pid);
    deskhand.run(&["run", "spatial.toggle"]).success();
    (deskhand, pid, memory)
}

/// They take turns, so that a slow moment of the machine's hits them all.
fn take_turns(title: &str, contenders: &[Contender], rounds: usize) {
    let mut times: Vec<_> = contenders.iter().map(|_| (Vec::new(), Vec::new())).collect();
    for _ in 0..rounds {
        for (contender, (switches, arrivals)) in contenders.iter().zip(&mut times) {
            switches.extend(contender.keys.iter().filter_map(|key| contender.probe.press(key)));
            arrivals.extend(contender.time_new_window());
        }
    }
    table(
        title,
        &["Key to first pixels", "Key to settled pixels", "A new terminal, until settled"],
    );
    for (Contender { name, .. }, (switches, arrivals)) in contenders.iter().zip(times) {
        let (first, settled) =
            (switches.iter().map(|it| it.first), switches.iter().map(|it| it.settled));
        println!("| {name} | {} | {} | {} |", summary(first), summary(settled), summary(arrivals));
    }
}

pub fn compare_on_x11(options: &Options) {
    deskhand_harness::require("i3");
    let [bare, plain, openbox] = [Desktop::BareX11, Desktop::Openbox, Desktop::Openbox]
        .map(|it| Session::builder(it).start());
    let config = bare.write("i3.conf", I3_CONFIG);
    let i3 = bare.spawn("i3", bare.command("i3").arg("-c").arg(config));
    wait_until("i3", || bare.run("xprop", &["-root"]).contains("_NET_SUPPORTING_WM_CHECK"));
    let (_deskhand, pid, memory_before) = arranging(options, &openbox);
    let contenders = [
        Contender::new("i3", &bare, ROW_KEYS),
        Contender::new("Openbox’s own desktops", &plain, ["Super-F1", "Super-F2"]),
        Contender::new("**Deskhand** on Openbox", &openbox, ROW_KEYS),
    ];
    wait_for_calm(pid);
    take_turns("Rows of four xterms", &contenders, options.rounds);

    wait_for_calm(pid);
    let (added, before) = (resident_memory(pid).saturating_sub(memory_before), wake_ups(pid));
    thread::sleep(IDLE);
    let (woken, [added, peer]) =
        (wake_ups(pid) - before, [added, resident_memory(i3.pid())].map(|it| it as f64 / 1024.0));
    println!(
        "\nMemory added: {added:.1} MB; i3 has {peer:.1}. Wake-ups in {IDLE:?} of rest: {woken}."
    );

    let own = &contenders[2];
    own.open(CROWD - 2 * PER_ROW);
    wait_for_calm(pid);
    let (mut openings, mut keystrokes) = (Vec::new(), Vec::new());
    for _ in 0..options.rounds {
        openings.extend(own.probe.press("Super-Tab").map(|it| it.settled));
        keystrokes.extend(own.probe.press("s").map(|it| it.settled));
        own.probe.press("Ctrl-Alt-P");
    }
    println!(
        "The overview of {CROWD} windows: {} to open, {} for a keystroke.",
        summary(openings),
        summary(keystrokes)
    );
}

pub fn compare_on_sway(options: &Options) {
    let [plain, sway] = [(); 2].map(|()| Session::builder(Desktop::Sway).start());
    plain.run("swaymsg", &["bindsym Mod4+1 workspace 1; bindsym Mod4+2 workspace 2"]);
    let _deskhand = arranging(options, &sway);
    let contenders = [
        Contender::new("sway’s own workspaces", &plain, ROW_KEYS),
        Contender::new("**Deskhand** on sway", &sway, ROW_KEYS),
    ];
    take_turns("Rows of four foot terminals", &contenders, options.rounds);
}
