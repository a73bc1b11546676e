//! The calculator beside fend and qalc, on the queries of its own table that each of them answers.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use deskhand_calc_engine::{Context, NumberFormat, evaluate};
use deskhand_harness::Session;

use crate::{Options, corpus, summary, table};

const QUERIES: &str = include_str!("../../engines/calc/tests/calc/queries.txt");
const REPEATS: u32 = 200;

/// Microseconds: the median query, and the slowest.
fn time(queries: &[&str], answer: impl Fn(&str)) -> String {
    let each = |query: &&str| {
        answer(query);
        let start = Instant::now();
        (0..REPEATS).for_each(|_| answer(black_box(query)));
        (start.elapsed() / REPEATS).as_secs_f64() * 1e6
    };
    let mut times = Vec::from_iter(queries.iter().map(each));
    times.sort_by(f64::total_cmp);
    format!("{:.2} ({:.1})", times[times.len() / 2], times[times.len() - 1])
}

pub fn compare(options: &Options) {
    let now = jiff::ZonedDateTime::now();
    let context = Context {
        numbers: NumberFormat::default(),
        is_day_first: false,
        has_24_hours: false,
        currency: "USD",
        now: &|| now.clone(),
        zone_of: &|_| None,
        worth_of: &|_| Ok(1.25),
    };
    let fend = |query: &str| fend_core::evaluate(query, &mut fend_core::Context::new()).is_ok();
    let mut ours =
        Vec::from_iter(QUERIES.lines().filter_map(|line| Some(line.split_once(" => ")?.0)));
    ours.retain(|query| evaluate(query, &context).is_some_and(|card| card.answer.is_ok()));
    let shared = Vec::from_iter(ours.iter().copied().filter(|query| fend(query)));
    let session = Session::bus_only();
    let names = corpus::install_apps(&session, 200);
    let (phrases, words): (Vec<_>, Vec<_>) =
        names.iter().map(String::as_str).partition(|it| it.contains(' '));

    let columns = [
        &format!("The {} that both answer", shared.len()),
        &format!("All {}", ours.len()),
        "One word",
        "Several words",
    ];
    table("Calculator, µs: the median query (the slowest)", &columns);
    let of_fend = |queries: &[&str]| time(queries, |query| _ = black_box(fend(query)));
    println!("| fend | {} | | {} | {} |", of_fend(&shared), of_fend(&words), of_fend(&phrases));
    let cells = [&shared, &ours, &words, &phrases]
        .map(|it| time(it, |query| drop(black_box(evaluate(query, &context)))));
    println!("| **Deskhand** | {} |", cells.join(" | "));

    let deskhand = session.configured_deskhand(&options.binary, "calculator.fetch_rates = false");
    let from_shell = |program: &str, flag: &str| {
        let call = |query: &&str| -> Duration {
            let (mut command, start) = (session.command(program), Instant::now());
            command.args([flag, "--", query]).output().expect("the program");
            start.elapsed()
        };
        summary(corpus::spread(&shared, 4 * options.rounds).map(call))
    };
    println!(
        "\nFrom a shell: qalc {}, `deskhand calc` {}.",
        from_shell("qalc", "-t"),
        from_shell(&deskhand.program(), "calc")
    );
}
