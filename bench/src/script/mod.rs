//! What a `config.py` costs a key, and how fast other apps' controls are read.

use std::{thread, time::Duration};

use deskhand_harness::{Deskhand, Session, resident_memory, wait_for, wait_for_eq, wait_until};

use crate::{
    Options,
    keys::Typist,
    launcher::{idle_wake_ups, timed_call},
    probe::Probe,
    summary, table,
};

const PRESSES_A_ROUND: usize = 100;
/// X's keycodes for F1 and F2.
const REMAPPED: u8 = 67;
const CALLS: u8 = 68;
/// Less than the smallest hint covers, and more than a caret.
const LABEL_AREA: u32 = 150;
const REST: Duration = Duration::from_millis(500);

const SCRIPT: &str = "from keyhac import *
def configure(keymap):
    kt = keymap.define_keytable(focus_path_pattern='*')
    def left():
        with keymap.get_input_context() as ctx: ctx.send_key('Left')
    def spin():
        while True: pass
    kt['F1'], kt['F2'], kt['F3'] = 'Left', left, spin";

/// A grid of so many buttons.
const BUTTONS: &str = "import gi, sys
gi.require_version('Gtk', '3.0')
from gi.repository import Gtk
window, grid = Gtk.Window(title='Buttons ' + sys.argv[1]), Gtk.Grid()
for nth in range(int(sys.argv[1])): grid.attach(Gtk.Button(label=str(nth)), nth % 20, nth // 20, 1, 1)
window.add(grid)
window.show_all()
Gtk.main()";

pub fn compare(options: &Options) {
    time_keys(options);
    time_controls(options);
}

fn daemon(deskhand: &Deskhand) -> u32 {
    deskhand.status().and_then(|it| it["pid"].as_u64()).expect("a daemon") as u32
}

fn time_keys(options: &Options) {
    let session = Session::x11();
    let typist = Typist::new(&session);
    let names = [
        "config.toml alone",
        "With a config.py",
        "Through a function of it",
        "While it is stopped",
        "While it spins",
    ];
    let (mut times, mut at_rest) = (names.map(|_| Vec::new()), String::new());
    for round in 0..options.rounds {
        for has_script in [false, true] {
            let deskhand = session.configured_deskhand(
                &options.binary,
                if has_script { "" } else { "[[keys.table]]\nbind = { F1 = 'Left' }" },
            );
            let file = deskhand.dir("XDG_CONFIG_HOME").join("config.py");
            let file = has_script.then(|| session.write(file, SCRIPT));
            deskhand.start();
            wait_for_eq(|| session.is_keyboard_grabbed(), true);
            thread::sleep(REST);
            let mut time =
                |row: usize, key| times[row].extend((0..PRESSES_A_ROUND).map(|_| typist.time(key)));
            time(has_script.into(), REMAPPED);
            if let Some(file) = file {
                time(2, CALLS);
                if round == 0 {
                    let (wake_ups, memory) =
                        (idle_wake_ups(daemon(&deskhand)), resident_memory(daemon(&deskhand)));
                    at_rest = format!(
                        "Wake-ups at rest: {wake_ups}. Memory with Python: {:.1} MB.",
                        memory as f64 / 1024.0
                    );
                }
                let signal = |name| {
                    session.run(
                        "pkill",
                        &[name, "--parent", &daemon(&deskhand).to_string(), "python3"],
                    )
                };
                signal("-STOP");
                time(3, REMAPPED);
                signal("-CONT");
                session.play("F3");
                time(4, REMAPPED);
                std::fs::remove_file(file).expect("the script");
            }
            drop(deskhand);
            wait_for_eq(|| session.is_keyboard_grabbed(), false);
        }
    }
    table("Press to delivery of a remapped key, in µs", &["Median", "99th percentile"]);
    for (name, mut times) in names.into_iter().zip(times) {
        times.sort();
        println!(
            "| {name} | {} | {} |",
            times[times.len() / 2].as_micros(),
            times[times.len() * 99 / 100].as_micros()
        );
    }
    println!("\n{at_rest}");
}

fn time_controls(options: &Options) {
    let session = Session::x11();
    session.accessibility_bus();
    // A window would fade for 200 ms when the hints take its keyboard.
    let settings = session.dir("XDG_CONFIG_HOME").join("gtk-3.0/settings.ini");
    session.write(settings, "[Settings]\ngtk-enable-animations=false\n");
    let deskhand =
        session.configured_deskhand(&options.binary, "[commands.'ui.hints']\nkey = 'F5'");
    deskhand.start();
    let probe = Probe::seeing(&session, LABEL_AREA);
    table("Controls", &["Nodes", "pyatspi", "`ui.tree`", "Hints", "Key to hints"]);
    let buttons = |count| ["/usr/bin/python3", "-c", BUTTONS, count].to_vec();
    for (title, app) in [
        ("Mousepad", vec!["mousepad", "--disable-server"]),
        ("Buttons 60", buttons("60")),
        ("Buttons 300", buttons("300")),
    ] {
        let _app = session.spawn("app", session.command(app[0]).args(&app[1..]));
        wait_until("its window", || {
            session.focused_window().is_some_and(|it| it.title.contains(title))
        });
        let nodes = wait_for("its controls", || {
            Some(deskhand.run(&["run", "ui.tree", "--json"]).stdout.matches("\"role\"").count())
                .filter(|it| *it > 1)
        });
        thread::sleep(REST);
        let (mut theirs, mut ours, mut hints) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..options.rounds {
            let printed =
                session.run("/usr/bin/python3", &["-c", include_str!("pyatspi_reader.py"), title]);
            let (seconds, count) = printed.trim().split_once(' ').expect("two numbers");
            assert_eq!(count.parse(), Ok(nodes));
            theirs.push(Duration::from_secs_f64(seconds.parse().expect("a time")));
            ours.push(timed_call(&deskhand, &["run", "ui.tree", "--json"]));
            hints.extend(probe.press("F5").map(|it| it.settled));
            probe.press("Esc");
        }
        let labels =
            deskhand.run(&["run", "ui.hints", "--json"]).stdout.matches("\"label\"").count();
        probe.press("Esc");
        println!(
            "| {title} | {nodes} | {} | {} | {labels} | {} |",
            summary(theirs),
            summary(ours),
            summary(hints)
        );
    }
}
