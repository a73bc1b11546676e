//! File search beside plocate, on copies of the names under `/usr`. The disk's cache is warm.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use deskhand_harness::{Session, require, resident_memory};
use deskhand_search::{NameSearch, Table};

use crate::{
    Options, corpus,
    launcher::{IDLE, idle_wake_ups, timed_call, use_launcher, wait_for_calm},
    probe::Probe,
    summary, table,
};

const CONFIG: &str =
    "palette.hotkey = 'F1'\ncommands.'files.search'.key = 'F2'\nfiles.scopes = ['~/tree']";

/// Those that Deskhand would skip, and plocate would not.
const IGNORED: [&str; 4] = ["node_modules", "target", "build", "dist"];

const SCANS: usize = 3;

/// Makes empty files until `names` has `count`.
fn copy_names(from: &Path, to: &Path, count: usize, names: &mut Vec<String>) {
    fs::create_dir(to).expect("a folder");
    for entry in fs::read_dir(from).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if names.len() < count
            && !name.starts_with('.')
            && !IGNORED.contains(&&*name.to_lowercase())
        {
            let copy = to.join(names.push_mut(name));
            match entry.file_type().is_ok_and(|it| it.is_dir()) {
                true => copy_names(&entry.path(), &copy, count, names),
                false => drop(fs::File::create(copy).expect("a file")),
            }
        }
    }
}

/// Each letter, what most names have, and pieces of names.
fn queries(names: &[String], rounds: usize) -> Vec<String> {
    let pieces = corpus::spread(names, 2 * rounds).enumerate().map(|(nth, name)| {
        let letters = Vec::from_iter(name.chars().filter(char::is_ascii_alphanumeric));
        String::from_iter(letters.iter().skip(nth % 3).take(2 + nth % 4))
    });
    let fixed =
        "a e s x 1 . sv svg e.s gsv qzxj".split(' ').chain(["s v g", "icon svg"]).map(String::from);
    fixed.chain(pieces).filter(|it| !it.is_empty()).collect()
}

/// The median query, and the slowest. Each counts with the median of its runs.
fn spread_of(queries: &[String], run: impl Fn(&str) -> Duration) -> String {
    let typical = |query: &String| {
        let mut runs = [(); 5].map(|()| run(query));
        runs.sort();
        runs[2].as_secs_f64() * 1000.0
    };
    let mut times = Vec::from_iter(queries.iter().map(typical));
    times.sort_by(f64::total_cmp);
    format!("{:.1} | {:.1}", times[times.len() / 2], times[times.len() - 1])
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

pub fn compare(options: &Options, count: usize) {
    let (session, mut names) = (Session::x11(), Vec::new());
    let tree = session.create_dir("tree");
    for copy in 0.. {
        if names.len() == count {
            break;
        }
        copy_names("/usr".as_ref(), &tree.join(format!("copy{copy}")), count, &mut names);
    }
    session.run("sync", &[]);
    let queries = queries(&names, options.rounds);
    table(
        &format!("{count} paths"),
        &["First index", "On disk, MB", "Median query", "Slowest query"],
    );
    time_plocate(&session, &tree, &queries);
    time_deskhand(options, &session, &tree, &queries);
}

fn megabytes(file: &Path) -> u64 {
    file.metadata().expect("an index").len() >> 20
}

fn time_plocate(session: &Session, tree: &Path, queries: &[String]) {
    let database = session.dir("HOME").join("plocate.db");
    let scan = |_| {
        fs::remove_file(&database).ok();
        let mut updatedb = session.command(require("updatedb.plocate"));
        updatedb.args([
            "-l",
            "no",
            "--prunepaths",
            "",
            "--prunefs",
            "",
            "--prune-bind-mounts",
            "no",
        ]);
        timed(|| {
            assert!(
                updatedb
                    .arg("-U")
                    .arg(tree)
                    .arg("-o")
                    .arg(&database)
                    .status()
                    .is_ok_and(|it| it.success())
            )
        })
    };
    let scans = summary((0..SCANS).map(scan));
    let find = |flags: &[&str]| {
        spread_of(queries, |query| {
            let mut plocate = session.command("plocate");
            plocate.arg("-d").arg(&database).arg("-ib").args(flags).args(query.split(' '));
            timed(|| assert!(plocate.output().is_ok_and(|it| it.stderr.is_empty())))
        })
    };
    println!(
        "| plocate, counting all matches | {scans} | {} | {} |",
        megabytes(&database),
        find(&["-c"])
    );
    println!("| plocate, any 200 | | | {} |", find(&["-l", "200"]));
}

fn time_deskhand(options: &Options, session: &Session, tree: &Path, queries: &[String]) {
    let deskhand = session.configured_deskhand(&options.binary, CONFIG);
    let cache = deskhand.dir("XDG_CACHE_HOME").join("files");
    let find = |query: &str| {
        timed_call(&deskhand, &["run", "files.find", "--json", &format!("query={query}")])
    };
    let pid = || deskhand.status().and_then(|it| it["pid"].as_u64()).expect("a daemon") as u32;
    deskhand.start();
    let after_restart = |is_first: bool| {
        deskhand.quit();
        if is_first {
            fs::remove_dir_all(&cache).ok();
        }
        deskhand.start();
        wait_for_calm(pid());
        find("a")
    };
    let [scans, restarts] =
        [true, false].map(|is_first| summary((0..SCANS).map(|_| after_restart(is_first))));
    let file: PathBuf =
        fs::read_dir(&cache).into_iter().flatten().flatten().next().expect("an index").path();
    println!(
        "| **Deskhand**, the best 200 | {scans} | {} | {} |",
        megabytes(&file),
        spread_of(queries, find)
    );

    let bytes = fs::read(&file).expect("the index");
    let names = Table::read(&bytes).expect("a table");
    let search = |query: &str| {
        let mut search = NameSearch::new(query, None, 200).expect("a word");
        (0..names.folder_count()).for_each(|at| search.look_in(b"", names.folder(at)));
        std::hint::black_box(search.finish());
    };
    println!("| Its search alone | | | {} |", spread_of(queries, |query| timed(|| search(query))));
    let after_change = |nth| {
        fs::write(tree.join(format!("copy0/new{nth}")), "").expect("a file");
        find("new")
    };
    let changes = summary((0..options.rounds).map(after_change));

    deskhand.restart();
    let (probe, pid) = (Probe::new(session), pid());
    let typed = Vec::from_iter(
        queries.iter().filter(|it| it.bytes().all(|it| it.is_ascii_lowercase())).cloned(),
    );
    let rested = || {
        wait_for_calm(pid);
        resident_memory(pid) as f64 / 1024.0
    };
    use_launcher(&probe, "F1", "F1", &typed[..4], || 0);
    let before = rested();
    find("a");
    let indexed = rested();
    let row = use_launcher(&probe, "F2", "F2", &typed, || resident_memory(pid));
    println!(
        "\n| | Key to first pixels | Key to settled pixels | Keystroke | Memory, MB |\n|---|---|---|---|---|\n\
         | The screen | {row} |\n\n\
         The first query after a restart: {restarts}; after a new file: {changes}. At rest, MB: {before:.1} before \
         any search, {indexed:.1} with the index, {:.1} after the screen. Wake-ups in {IDLE:?}: {}.",
        rested(),
        idle_wake_ups(pid),
    );
}
