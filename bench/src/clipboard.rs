//! Clipboard history beside CopyQ, in a daemon whose launcher and emoji grid are used too.

use std::{
    fs,
    time::{Duration, Instant},
};

use deskhand_harness::{Session, require, resident_memory, run, wait_until};

use crate::{
    Options, corpus,
    launcher::{IDLE, idle_wake_ups, timed_call, use_launcher, wait_for_calm},
    probe::Probe,
    summary, table,
};

/// CopyQ keeps no more.
const COPYQ_ENTRIES: usize = 10_000;
const ENTRIES: usize = 100_000;
const STARTS: usize = 5;

const HISTORY: &str = "F2";
const CONFIG: &str = "palette.hotkey = 'F1'
commands.'clipboard.history'.key = 'F2'
commands.'emoji.search'.key = 'F3'";
const EMOJI_QUERIES: [&str; 8] = ["hear", "smil", "thum", "fire", "cake", "flag", "chec", "cat"];

const FILL_COPYQ: &str = "config('maxitems', 10000);
setCommands([{ name: 'Show', cmd: 'copyq: toggle()', globalShortcuts: ['f2'], isGlobalShortcut: true }]);
var file = new File('entries.json');
file.openReadOnly();
add.apply(this, JSON.parse(str(file.readAll())).reverse());";

pub fn compare(options: &Options) {
    let entries = corpus::copies(ENTRIES);
    let average = entries.iter().map(String::len).sum::<usize>() / ENTRIES;
    table(
        &format!("Clipboard history, with entries of {average} bytes on average"),
        &[
            "Start",
            "Open",
            "Keystroke",
            "No match",
            "Copy to listed",
            "Enter to pasted",
            "Memory, MB",
        ],
    );
    let row = time_copyq(options, &entries[..COPYQ_ENTRIES]);
    println!("| CopyQ, {COPYQ_ENTRIES} entries | {row} |");
    time_deskhand(options, &entries[..COPYQ_ENTRIES]);
    println!("{}", time_deskhand(options, &entries));
}

fn time_copyq(options: &Options, entries: &[String]) -> String {
    let (session, _) = (Session::x11(), require("copyq"));
    session.write("entries.json", serde_json::json!(entries).to_string());
    let start = || {
        let server = session.spawn("copyq", &mut session.command("copyq"));
        wait_until("CopyQ", || run(session.command("copyq").args(["read", "0"])).code == Some(0));
        server
    };
    let mut server = start();
    session.run("copyq", &["eval", FILL_COPYQ]);
    let mut starts = Vec::new();
    for _ in 0..STARTS {
        session.run("copyq", &["exit"]);
        server.wait();
        let began = Instant::now();
        server = start();
        starts.push(began.elapsed());
    }
    assert_eq!(session.run("copyq", &["count"]).trim(), entries.len().to_string());
    let row =
        use_history(&Probe::new(&session), options, entries, || resident_memory(server.pid()));
    format!("{} | {row}", summary(starts))
}

/// Prints its row, and gives what else was measured.
fn time_deskhand(options: &Options, entries: &[String]) -> String {
    let session = Session::x11();
    session.set_look("Papirus", true);
    let apps = corpus::install_apps(&session, 2_000);
    let (deskhand, filled) = (
        session.configured_deskhand(&options.binary, CONFIG),
        tempfile::tempdir().expect("a folder"),
    );
    deskhand_clipboard::add_texts(filled.path(), entries).expect("a history");
    let store = fs::read(filled.path().join("history.sqlite")).expect("its file");
    session.write(session.dir("XDG_DATA_HOME").join("deskhand/clipboard/history.sqlite"), &store);
    let pid = || deskhand.status().and_then(|it| it["pid"].as_u64()).expect("a daemon") as u32;
    let mut starts = Vec::new();
    deskhand.start();
    for _ in 0..STARTS {
        wait_for_calm(pid());
        deskhand.quit();
        let began = Instant::now();
        deskhand.start();
        timed_call(&deskhand, &["run", "clipboard.list", "limit=1"]);
        starts.push(began.elapsed());
    }

    let (probe, pid) = (Probe::new(&session), pid());
    wait_for_calm(pid);
    let memory = || resident_memory(pid);
    let of_apps = Vec::from_iter(corpus::spread(&apps, options.rounds).map(|it| corpus::query(it)));
    let launcher = use_launcher(&probe, "F1", "F1", &of_apps, memory);
    let row = use_history(&probe, options, entries, memory);
    println!("| **Deskhand**, {} entries | {} | {row} |", entries.len(), summary(starts));

    let of_emoji =
        Vec::from_iter(corpus::spread(&EMOJI_QUERIES, options.rounds).map(|it| it.to_string()));
    let emoji = use_launcher(&probe, "F3", "F3", &of_emoji, memory);
    let list = |query| timed_call(&deskhand, &["run", "clipboard.list", &format!("query={query}")]);
    format!(
        "\n| In the same daemon | Key to first pixels | Key to settled pixels | Keystroke | Memory, MB |\n\
         |---|---|---|---|---|\n| The launcher, before | {launcher} |\n| The emoji grid, after | {emoji} |\n\n\
         `clipboard.list` from a shell: {}. On disk: {} MB. Wake-ups in {IDLE:?} of rest: {}.",
        summary(queries(options, entries).into_iter().map(list)),
        store.len() >> 20,
        idle_wake_ups(pid),
    )
}

/// The start of the longest word in each of some entries.
fn queries(options: &Options, entries: &[String]) -> Vec<String> {
    let word = |entry: &String| {
        let words = entry.split(|it: char| !it.is_ascii_alphabetic());
        corpus::query(words.max_by_key(|word| word.len()).unwrap_or_default())
    };
    corpus::spread(entries, options.rounds).map(word).collect()
}

/// Gives the cells of a row. Memory is read while the history is open, at its last use.
fn use_history(
    probe: &Probe,
    options: &Options,
    entries: &[String],
    memory: impl Fn() -> u64,
) -> String {
    let (session, all) = (probe.session, entries.join("\n").to_lowercase());
    let terminal = session.open_window("shell", "Shell");
    let press = |key: &str| probe.press(key).map(|change| change.settled);
    press(HISTORY);
    press(HISTORY);
    let [mut openings, mut keystrokes, mut misses, mut copies, mut pastes]: [Vec<Duration>; 5] =
        Default::default();
    let mut kibibytes = 0;
    for (nth, query) in queries(options, entries).iter().enumerate() {
        openings.extend(press(HISTORY));
        keystrokes.extend(query.chars().filter_map(|letter| press(&letter.to_string())));
        let stray = "qzxjk97".chars().find(|letter| !all.contains(&format!("{query}{letter}")));
        misses.extend(stray.and_then(|letter| press(&letter.to_string())));
        kibibytes = memory();
        press(HISTORY);

        press(HISTORY);
        let (text, began) = (
            format!("Copy number {nth}, which fills most of a line of the terminal. "),
            Instant::now(),
        );
        let _owner = session.offer(&[("UTF8_STRING", Some(text.as_bytes()))]);
        copies.extend(probe.settle(began).map(|change| change.settled));
        press("Ctrl-Home");
        pastes.extend(press("Enter"));
        wait_until("the paste", || terminal.text().ends_with(&text));
    }
    let times = [openings, keystrokes, misses, copies, pastes].map(summary);
    format!("{} | {:.1}", times.join(" | "), kibibytes as f64 / 1024.0)
}
