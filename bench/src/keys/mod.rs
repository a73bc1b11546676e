//! From a press on a physical keyboard to its delivery, beside the least that a remapper can do.

mod engine;
mod forwarder;
mod typist;

use std::{thread, time::Duration};

use deskhand_harness::{Process, Session, resident_memory, wait_for_eq, wake_ups};
pub use engine::{time_engine, time_keywords};
pub use forwarder::forward;

pub use self::typist::Typist;
use crate::{Options, table};

const PRESSES_A_ROUND: usize = 200;
/// X's keycodes for A, which no binding names, and for F1.
const UNBOUND: u8 = 38;
const BOUND: u8 = 67;
const IDLE: Duration = Duration::from_secs(10);

/// With two bindings more than that.
fn config(extra_bindings: usize) -> String {
    let extra = engine::triggers().take(extra_bindings).map(|it| format!("'{it}' = 'Ctrl-B'\n"));
    let modifiers =
        "modifiers = { CapsLock = 'User0', Apps = 'User1', Insert = 'User2', Pause = 'User3' }";
    format!(
        "[keys]\n{modifiers}\n[[keys.table]]\n[keys.table.bind]\n{}F1 = 'Left'\nO-CapsLock = 'Escape'",
        String::from_iter(extra)
    )
}

pub fn compare(options: &Options) {
    let session = Session::x11();
    let (typist, myself) = (Typist::new(&session), std::env::current_exe().expect("this program"));
    let grabbed = |is_it| wait_for_eq(|| session.is_keyboard_grabbed(), is_it);
    let subjects = [
        ("No remapper", None, UNBOUND),
        ("A bare forwarder", None, UNBOUND),
        ("**Deskhand**, an unbound key", Some(8), UNBOUND),
        ("**Deskhand**, a bound key", Some(8), BOUND),
        ("**Deskhand**, a bound key among 10,000", Some(9_998), BOUND),
    ];
    // They take turns, so that the machine's moods fall on all alike.
    let mut times = subjects.map(|_| [Vec::new(), Vec::new()]);
    for _ in 0..options.rounds {
        for ((name, bindings, key), [quiet, loaded]) in subjects.iter().zip(&mut times) {
            let _forwarder = name
                .ends_with("forwarder")
                .then(|| session.spawn("forwarder", session.command(&myself).arg(forwarder::FLAG)));
            let deskhand =
                bindings.map(|count| session.configured_deskhand(&options.binary, &config(count)));
            deskhand.iter().for_each(|deskhand| deskhand.start());
            grabbed(!name.starts_with("No"));
            // Until its start-up work is done.
            thread::sleep(Duration::from_millis(500));
            quiet.extend((0..PRESSES_A_ROUND).map(|_| typist.time(*key)));
            let load = busy_cores(&session);
            loaded.extend((0..PRESSES_A_ROUND).map(|_| typist.time(*key)));
            drop((load, deskhand, _forwarder));
            grabbed(false);
        }
    }
    table(
        "Press to delivery on Xvfb, in µs",
        &["Median", "99th percentile", "Median, cores busy", "99th percentile, cores busy"],
    );
    for ((name, ..), times) in subjects.iter().zip(times) {
        let [quiet, loaded] = times.map(|mut times| {
            times.sort();
            [50, 99]
                .map(|percent| times[times.len() * percent / 100].as_micros().to_string())
                .join(" | ")
        });
        println!("| {name} | {quiet} | {loaded} |");
    }
    idle(options, &session, &typist);
}

fn busy_cores(session: &Session) -> Vec<Process> {
    let spin = |_| session.spawn("load", session.command("sh").args(["-c", "while :; do :; done"]));
    (0..thread::available_parallelism().map_or(2, usize::from)).map(spin).collect()
}

fn idle(options: &Options, session: &Session, typist: &Typist) {
    let deskhand = session.configured_deskhand(&options.binary, &config(8));
    deskhand.start();
    wait_for_eq(|| session.is_keyboard_grabbed(), true);
    let process =
        deskhand.status().and_then(|status| status["pid"].as_u64()).expect("a daemon") as u32;
    typist.time(BOUND);
    thread::sleep(Duration::from_secs(3));
    let before = wake_ups(process);
    thread::sleep(IDLE);
    let (wake_ups, memory) = (wake_ups(process) - before, resident_memory(process));
    println!(
        "\nWake-ups in {IDLE:?} with no typing: {wake_ups}. Memory, with no apps: {:.1} MB.",
        memory as f64 / 1024.0
    );
}
