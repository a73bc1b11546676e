//! Opening a launcher and typing into it. Peers are started by a key of the window manager.

use std::{fs, thread, time::Duration, time::Instant};

use deskhand_harness::{Deskhand, Desktop, Session, resident_memory, wait_until, wake_ups};

use crate::{Options, corpus, probe::Probe, summary, table};

const HOTKEY: &str = "Super-Space";
const COLD_KEY: &str = "F8";
pub const IDLE: Duration = Duration::from_secs(10);

/// Each peer's name, key and command.
const X11_PEERS: &[(&str, &str, &str)] = &[
    ("dmenu", "F1", "dmenu -i < names"),
    ("rofi", "F2", "rofi -show drun"),
    ("rofi with icons", "F3", "rofi -show drun -show-icons -icon-theme Papirus"),
];
const SWAY_PEERS: &[(&str, &str, &str)] = &[
    ("fuzzel", "F1", "fuzzel --no-icons"),
    ("fuzzel with icons", "F2", "fuzzel --icon-theme Papirus"),
];

pub fn compare(options: &Options, desktop: Desktop, apps: usize) {
    let peers = if desktop == Desktop::Sway { SWAY_PEERS } else { X11_PEERS };
    let keys = peers.iter().map(|(_, key, _)| *key).chain([COLD_KEY]);
    let session = keys.fold(Session::builder(desktop), |it, key| it.bind(key, key)).start();
    session.set_look("Papirus", true);
    let names = corpus::install_apps(&session, apps);
    session.write("names", names.join("\n"));
    let queries: Vec<_> =
        corpus::spread(&names, options.rounds).map(|it| corpus::query(it)).collect();
    let probe = Probe::new(&session);

    let columns = ["Key to first pixels", "Key to settled pixels", "Keystroke", "Memory, MB"];
    table(&format!("{apps} apps on {desktop:?}"), &columns);
    for (name, key, command) in peers {
        deskhand_harness::require(command.split(' ').next().unwrap_or_default());
        session.install_program(key, &format!("#!/bin/sh\ncd\necho $$ > pid\nexec {command}\n"));
        let pid = || fs::read_to_string(session.dir("HOME").join("pid")).ok()?.trim().parse().ok();
        let memory = || resident_memory(pid().expect("the peer's process"));
        println!("| {name} | {} |", use_launcher(&probe, key, "Esc", &queries, memory));
    }

    let deskhand =
        session.configured_deskhand(&options.binary, &format!("palette.hotkey = '{HOTKEY}'"));
    deskhand.start();
    let pid = deskhand.status().and_then(|it| it["pid"].as_u64()).expect("a daemon") as u32;
    wait_for_calm(pid);
    let row = use_launcher(&probe, HOTKEY, HOTKEY, &queries, || resident_memory(pid));
    println!("| **Deskhand** with icons | {row} |");

    let woken = idle_wake_ups(pid);
    let through_cli = summary(queries.iter().map(|query| timed_call(&deskhand, &["query", query])));
    deskhand.quit();
    println!(
        "| **Deskhand** with no daemon | {} | | |",
        start_cold(&probe, &deskhand, options.rounds)
    );
    println!("\nWake-ups in {IDLE:?} while hidden: {woken}. `deskhand query`: {through_cli}.");
}

/// Gives the cells of a row. Memory is read while the launcher is open, at its last use.
pub fn use_launcher(
    probe: &Probe,
    open: &str,
    close: &str,
    queries: &[String],
    memory: impl Fn() -> u64,
) -> String {
    // The first opening fills each program's caches.
    probe.press(open);
    probe.press(close);
    let (mut openings, mut keystrokes, mut kibibytes) = (Vec::new(), Vec::new(), 0);
    for query in queries {
        openings.extend(probe.press(open));
        keystrokes.extend(query.chars().filter_map(|letter| probe.press(&letter.to_string())));
        kibibytes = memory();
        probe.press(close);
    }
    format!(
        "{} | {} | {} | {:.1}",
        summary(openings.iter().map(|it| it.first)),
        summary(openings.iter().map(|it| it.settled)),
        summary(keystrokes.iter().map(|it| it.settled)),
        kibibytes as f64 / 1024.0,
    )
}

fn start_cold(probe: &Probe, deskhand: &Deskhand, rounds: usize) -> String {
    let program = deskhand.program();
    probe.session.install_program(COLD_KEY, &format!("#!/bin/sh\nexec '{program}'\n"));
    let start = |_| {
        let change = probe.press(COLD_KEY);
        deskhand.run(&["quit"]).success();
        probe.settle(Instant::now());
        change
    };
    let starts: Vec<_> = (0..rounds).filter_map(start).collect();
    let (first, settled) = (starts.iter().map(|it| it.first), starts.iter().map(|it| it.settled));
    format!("{} | {}", summary(first), summary(settled))
}

pub fn timed_call(deskhand: &Deskhand, arguments: &[&str]) -> Duration {
    let (mut command, start) = (deskhand.command(arguments), Instant::now());
    assert!(command.output().is_ok_and(|it| it.status.success()), "deskhand {arguments:?}");
    start.elapsed()
}

pub fn idle_wake_ups(pid: u32) -> u64 {
    wait_for_calm(pid);
    let before = wake_ups(pid);
    thread::sleep(IDLE);
    wake_ups(pid) - before
}

/// Until the icons are drawn, and the workers have ended.
pub fn wait_for_calm(pid: u32) {
    wait_until("the daemon to rest", || {
        let before = wake_ups(pid);
        thread::sleep(Duration::from_millis(1500));
        wake_ups(pid) == before
    });
}
