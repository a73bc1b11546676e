//! Runs other programs' commands, with no shell.

use std::time::Duration;

use deskhand_core::{
    Error, Host, Registration, Result, command::Call, storage::now, tasks::on_worker,
};
use deskhand_desktop::{Capture, Exit, Job, JobNews, RunningJob};
use deskhand_services::Delivery;

use crate::{
    run::{ERRORS_KEPT, Run, tell_failure},
    terminal::Terminal,
};

const LINES_SHOWN: usize = 10;
const TIME_TO_ANSWER: Duration = Duration::from_secs(10);
const LONGEST_ANSWER: usize = 1 << 20;

async fn start(host: &Host, command: Vec<String>) -> Result<RunningJob> {
    let job = Job { command, capture: Capture::OutputAndErrors, ..Job::default() };
    let applications = host.desktop.applications.clone();
    Ok(on_worker(move || applications.start(&job)).await??)
}

pub async fn run(call: Call, command: Vec<String>, journal: Option<Vec<String>>) -> Result<()> {
    call.host.service::<Delivery>().give_keyboard_back(&call.caller).await;
    let since = format!("--since=@{}", now());
    let RunningJob { news, stop } = start(&call.host, command).await?;
    let run = Run::of(&call, &call.command.title, stop, Terminal::keeping(ERRORS_KEPT), false);
    run.follow(news, None, true).await;
    if run.has_succeeded() {
        return Ok(());
    }
    let mut said = run.shown.borrow().text();
    if let Some(mut journal) = journal {
        journal.push(since);
        said += &output_of(&call.host, journal).await.unwrap_or_default();
    }
    let (lines, mut end) =
        (Vec::from_iter(said.trim_end().lines()), Terminal::keeping(ERRORS_KEPT));
    end.write(lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n").as_bytes());
    run.shown.replace(end);
    tell_failure(&call, run)
}

/// What a program prints, if it ends well and soon. Otherwise it is stopped.
pub async fn output_of(host: &Host, command: Vec<String>) -> Result<String> {
    let program = command.first().cloned().unwrap_or_default();
    let RunningJob { news, stop } = start(host, command).await?;
    let ending = news.clone();
    let _stopping =
        Registration::on_drop(move || (!ending.is_closed()).then(stop).unwrap_or_default());
    let collect = async {
        let mut output = Vec::new();
        loop {
            match news.recv().await {
                Ok(JobNews::Output(bytes)) if output.len() + bytes.len() > LONGEST_ANSWER => {
                    return Err("prints more than 1 MB");
                }
                Ok(JobNews::Output(bytes)) => output.extend(bytes),
                Ok(JobNews::Errors(_)) => futures_lite::future::yield_now().await,
                end => {
                    news.close();
                    let is_well = end == Ok(JobNews::Ended(Exit::Status(0)));
                    return is_well.then_some(output).ok_or("has failed");
                }
            }
        }
    };
    let output = host.tasks.within(TIME_TO_ANSWER, collect).await;
    let output = output.unwrap_or(Err("has not ended in 10 seconds"));
    output
        .map(|it| String::from_utf8_lossy(&it).into())
        .map_err(|why| Error::failed(format!("`{program}` {why}. Try it in a terminal")))
}
