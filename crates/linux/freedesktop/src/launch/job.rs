//! Follows a program to its end, and passes its output on.

use std::{
    io::{self, PipeReader},
    os::{
        fd::OwnedFd,
        unix::process::{CommandExt, ExitStatusExt},
    },
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use async_channel::{Receiver, Sender};
use async_io::{Async, Timer};
use async_process::Child;
use deskhand_desktop::{Capture, Exit, Job, JobNews, RunningJob};
use futures_lite::{
    AsyncReadExt,
    future::{block_on, or, pending, zip},
};
use rustix::{
    process::{Pid, Signal, kill_process, kill_process_group},
    pty::{self, OpenptFlags},
    termios::{Winsize, tcsetwinsize},
};

use super::process::{Process, Streams};
use crate::Session;

/// After the end, output may still be on its way. Something left in the background can hold the
/// stream open for ever, so there is an end to waiting for it, and to reading it.
const LAST_WORDS: Duration = Duration::from_millis(200);
const LAST_BYTES: usize = 1 << 20;
const TIME_TO_STOP: Duration = Duration::from_secs(2);

/// Passes output on while we read it, and swallows it from then on. A program that wrote straight to
/// us would die when Deskhand ends.
const RELAY: &str = "cat; exec cat >/dev/null";

pub fn start(session: &Session, job: &Job) -> Result<RunningJob, String> {
    let plain = |error: io::Error| error.to_string();
    let (streams, [output, errors]) = connect(job.capture).map_err(plain)?;
    let process = Process {
        folder: job.folder.as_deref(),
        activation_token: job.activation_token.as_deref(),
        variables: &job.variables,
        ..Process::of(&job.command)
    };
    let child = process.start_with(session, streams)?;
    let ((tell, news), (stop, stops)) = (async_channel::bounded(4), async_channel::bounded(1));
    let follow = move || {
        let (ended, has_ended) = async_channel::bounded(1);
        let streams = zip(
            pass(output, JobNews::Output, &tell, &has_ended),
            pass(errors, JobNews::Errors, &tell, &has_ended),
        );
        block_on(follow(child, streams, ended, &stops, &tell));
    };
    std::thread::Builder::new().name("job".into()).spawn(follow).map_err(plain)?;
    Ok(RunningJob { news, stop: Box::new(move || stop.try_send(()).unwrap_or_default()) })
}

/// The job's streams, and our ends of its output and its errors.
fn connect(capture: Capture) -> io::Result<(Streams, [Option<PipeReader>; 2])> {
    let piped = |is_wanted: bool| {
        if !is_wanted {
            return Ok((Stdio::null(), None));
        }
        let (source, theirs) = io::pipe()?;
        io::Result::Ok((theirs.into(), Some(relay(source.into())?)))
    };
    if let Capture::Terminal(columns) = capture {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let ours = pty::openpt(flags)?;
        pty::unlockpt(&ours)?;
        tcsetwinsize(&ours, Winsize { ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 })?;
        let theirs = pty::ioctl_tiocgptpeer(&ours, flags)?;
        return Ok(([theirs.try_clone()?.into(), theirs.into()], [Some(relay(ours)?), None]));
    }
    let (output, our_output) = piped(capture == Capture::OutputAndErrors)?;
    let (errors, our_errors) = piped(capture != Capture::Nothing)?;
    Ok(([output, errors], [our_output, our_errors]))
}

fn relay(source: OwnedFd) -> io::Result<PipeReader> {
    let (ours, sink) = io::pipe()?;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", RELAY]).current_dir("/").process_group(0);
    async_process::Command::from(command)
        .stdin(source)
        .stdout(sink)
        .stderr(Stdio::null())
        .spawn()?;
    Ok(ours)
}

/// The time that the listener takes does not count as waiting.
async fn pass(
    source: Option<PipeReader>,
    news: fn(Vec<u8>) -> JobNews,
    tell: &Sender<JobNews>,
    has_ended: &Receiver<()>,
) {
    let Some(Ok(mut source)) = source.map(Async::new) else { return };
    let (mut buffer, mut waited, mut late_bytes) = (vec![0; 32 * 1024], Duration::ZERO, 0);
    while waited < LAST_WORDS && late_bytes < LAST_BYTES {
        let (is_late, start) = (has_ended.is_closed(), Instant::now());
        let patience = async {
            let _closed = has_ended.recv().await;
            Timer::after(LAST_WORDS - waited).await;
            Ok(0)
        };
        let Ok(length @ 1..) = or(source.read(&mut buffer), patience).await else { return };
        if is_late {
            (waited, late_bytes) = (waited + start.elapsed(), late_bytes + length);
        }
        if tell.send(news(buffer[..length].into())).await.is_err() {
            return;
        }
    }
}

async fn follow<T>(
    mut child: Child,
    streams: impl Future<Output = T>,
    ended: Sender<()>,
    stops: &Receiver<()>,
    tell: &Sender<JobNews>,
) {
    // It leads a session, so its id is that of its group too.
    let group = Pid::from_raw(child.id() as i32);
    let signal = |signal| group.is_some_and(|group| kill_process_group(group, signal).is_ok());
    let lifetime = async {
        let mut was_stopped = false;
        let obey = async {
            if stops.recv().await.is_ok() {
                // An interactive shell ignores the second signal, and would go on to its next command.
                let is_hung_up =
                    group.is_some_and(|shell| kill_process(shell, Signal::HUP).is_ok());
                was_stopped = signal(Signal::TERM) || is_hung_up;
                Timer::after(TIME_TO_STOP).await;
                signal(Signal::KILL);
            }
            pending().await
        };
        let status = or(child.status(), obey).await;
        drop(ended);
        (status, was_stopped)
    };
    let ((status, was_stopped), _) = zip(lifetime, streams).await;
    // A group's id is not given to another while any of it lives.
    if was_stopped {
        signal(Signal::KILL);
    }
    let status = status.unwrap_or_default();
    let exit = status.signal().map_or(Exit::Status(status.code().unwrap_or(0)), Exit::Signal);
    let _nobody_listens = tell.send(JobNews::Ended(exit)).await;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_listener_gets_all_output_though_a_child_keeps_the_stream_open() {
        let session = deskhand_harness::Session::bus_only();
        let command = ["sh", "-c", "sleep 100 & head -c 250000 /dev/zero"].map(String::from).into();
        let job = Job { command, capture: Capture::OutputAndErrors, ..Job::default() };
        let (running, mut bytes) = (start(&Session::new(session.vars()), &job).unwrap(), 0);
        while let Ok(JobNews::Output(more)) = running.news.recv_blocking() {
            bytes += more.len();
            std::thread::sleep(LAST_WORDS);
        }
        assert_eq!(bytes, 250_000);
    }
}
