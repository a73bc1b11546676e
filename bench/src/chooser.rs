//! A keystroke in `deskhand dmenu`, beside `fzf -f` with the same query.

use std::{fs::File, process::Stdio, thread, time::Duration, time::Instant};

use deskhand_harness::{Session, resident_memory};

use crate::{Options, corpus, probe::Probe, summary, table};

pub fn compare(options: &Options, count: usize) {
    let session = Session::x11();
    let (paths, probe) = (corpus::paths(count), Probe::new(&session));
    let (input, deskhand) = (paths.join("\n"), session.configured_deskhand(&options.binary, ""));
    let file = session.write("paths", &input);
    let names = corpus::spread(&paths, options.rounds).filter_map(|path| path.rsplit('/').next());
    let queries: Vec<_> = names.map(corpus::query).collect();
    table(&format!("{count} paths"), &["Keystroke", "Memory, MB"]);

    let typed = queries.iter().flat_map(|query| (1..=query.len()).map(|length| &query[..length]));
    let filter = |query| {
        let mut fzf = session.command("fzf");
        fzf.args(["-f", query]).stdin(File::open(&file).expect("the paths")).stdout(Stdio::null());
        let start = Instant::now();
        fzf.status().expect("fzf");
        start.elapsed()
    };
    println!("| `fzf -f`, the same queries | {} | |", summary(typed.map(filter)));
    // Printing many matches is most of its time, so it gets its best case too.
    println!(
        "| `fzf -f`, with no match | {} | |",
        summary(queries.iter().map(|_| filter("qqqqq")))
    );

    for flags in [&["dmenu", "-i"][..], &["dmenu", "-i", "-matching", "fuzzy"]] {
        let chooser = deskhand.spawn(flags, &input);
        // Nothing on screen says when the last line has been read.
        thread::sleep(Duration::from_secs(2));
        let mut keystrokes = Vec::new();
        for query in &queries {
            keystrokes.extend(query.chars().filter_map(|letter| probe.press(&letter.to_string())));
            probe.press("Ctrl-Backspace");
        }
        let (time, memory) =
            (summary(keystrokes.iter().map(|it| it.settled)), resident_memory(chooser.pid()));
        println!("| `deskhand {}` | {time} | {:.1} |", flags.join(" "), memory as f64 / 1024.0);
    }
}
