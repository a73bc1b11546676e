//! `deskhand calc`, which needs no daemon.

use std::{
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
    process::ExitCode,
};

use deskhand_calculator::Standalone;
use deskhand_core::{Error, Result, config::Config, paths::Paths};

use crate::{
    FEATURES,
    output::{print, print_to_stderr, unwritable},
};

/// Far more than a calculation may be. The rest of a longer line is passed over.
const LONGEST_LINE: u64 = 4096;

pub fn run(words: &[String]) -> Result<ExitCode> {
    let (paths, config) = (Paths::from_environment()?, Config::new(FEATURES));
    let file = paths.config_file();
    // The defaults might read a number in another way, or fetch what the user has said not to.
    let loaded = config.load_once(&file);
    if let Some(problem) =
        loaded.problems.first().filter(|_| Standalone::is_in_doubt(&config) || !loaded.is_usable)
    {
        return Err(Error::failed(problem.in_file(&file)));
    }
    let calculator = Standalone::new(&config, &paths.cache);
    if words.is_empty() {
        return answer_lines(&calculator).map(|()| ExitCode::SUCCESS);
    }
    match calculator.answer(&words.join(" ")) {
        Some(answer) => print(answer.map_err(Error::failed)?).map(|()| ExitCode::SUCCESS),
        None => Ok(ExitCode::FAILURE),
    }
}

fn answer_lines(calculator: &Standalone) -> Result<()> {
    let (mut input, mut output) =
        (BufReader::new(io::stdin().lock()), BufWriter::new(io::stdout().lock()));
    let (mut line, unreadable) =
        (Vec::new(), |error| Error::failed(format!("Cannot read the input: {error}")));
    for number in 1.. {
        // Whoever writes a line may be waiting for its answer.
        if !input.buffer().contains(&b'\n') {
            output.flush().map_err(unwritable)?;
        }
        line.clear();
        if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(unreadable)? == 0
        {
            break;
        }
        if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n').map_err(unreadable)?;
            line.clear();
        }
        if line.trim_ascii().contains(&b'\r') {
            return Err(Error::failed(format!(
                "Line {number} holds a carriage return. End each line with a line feed"
            )));
        }
        let answer =
            calculator.answer(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}'));
        let answer = answer.and_then(|it| {
            it.inspect_err(|mistake| {
                print_to_stderr(format_args!("deskhand: line {number}: {mistake}"))
            })
            .ok()
        });
        writeln!(output, "{}", answer.unwrap_or_default()).map_err(unwritable)?;
    }
    Ok(())
}
