//! One run of a command, from asking to telling how it ended.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::{Duration, Instant},
};

use async_channel::Receiver;
use deskhand_core::{
    Error, Host, Result, Signal,
    command::{Args, Call, Caller},
    palette::Notice,
    tasks::on_worker,
};
use deskhand_desktop::{Capture, Exit, JobNews, RunningJob};
use tempfile::TempPath;

use crate::{
    Custom,
    library::Library,
    output::OutputScreen,
    shell::{self, COLUMNS, Wish},
    terminal::Terminal,
};

const OUTPUT_KEPT: usize = 256 * 1024;
pub const ERRORS_KEPT: usize = 8 * 1024;
const NOT_FOUND: i32 = 127;

/// A failure that comes later does not take the keyboard from what the user has gone on to.
const STILL_WAITING: Duration = Duration::from_secs(2);
/// More than a notice has room for.
const LONG_ERRORS: usize = 140;

pub struct Run {
    pub host: Host,
    pub title: String,
    /// What would run it again.
    pub again: (String, Args),
    pub shown: RefCell<Terminal>,
    pub started: Instant,
    /// How, and after how long.
    pub ended: Cell<Option<(Exit, Duration)>>,
    pub was_stopped: Cell<bool>,
    pub changed: Signal,
    stop: Box<dyn Fn() + Send>,
    /// It could have had the `PATH` of the user's own shell.
    lacks_shell_env: bool,
}

pub async fn run(call: Call, custom: &Custom) -> Result<()> {
    let values: Vec<String> =
        custom.args.0.iter().map(|it| call.args.text(&it.name).into()).collect();
    if custom.confirm {
        // First, so that a long script does not push them out of view.
        let given = (1..).zip(&values).map(|(nth, value)| format!("${nth} = {value:?}\n"));
        call.confirm(
            format!("Run “{}”?", custom.name),
            &(given.collect::<String>() + &custom.run),
            "Run",
        )
        .await?;
    }
    let capture = match custom {
        Custom { show_output: true, .. } => Capture::Terminal(COLUMNS),
        Custom { notify: true, .. } => Capture::OutputAndErrors,
        _ => Capture::Errors,
    };
    let (host, loads_shell_env) = (&call.host, custom.load_shell_env);
    let wish =
        Wish { run: custom.run.clone(), values, cwd: custom.cwd.clone(), loads_shell_env, capture };
    let (applications, scripts) =
        (host.desktop.applications.clone(), host.paths.cache.join("scripts"));
    let start = move || {
        shell::job(wish, &scripts).and_then(|(job, script)| Ok((applications.start(&job)?, script)))
    };
    let (RunningJob { news, stop }, script) = on_worker(start).await??;
    let shown = Terminal::keeping(if custom.show_output { OUTPUT_KEPT } else { ERRORS_KEPT })
        .of_interactive_shell(loads_shell_env);
    let run = Run::of(&call, &custom.name, stop, shown, !loads_shell_env);
    if custom.show_output {
        host.service::<Library>().last_run.replace(Some(run.clone()));
        call.open(OutputScreen::of(run.clone()), "");
        host.tasks.spawn(async move { drop(run.follow(news, script, true).await) }).detach();
        return Ok(());
    }
    let last_line = run.follow(news, script, false).await;
    if run.has_succeeded() {
        custom.notify.then(|| {
            host.palette()
                .notify(Notice::success(last_line.unwrap_or(format!("{} is done", run.title))))
        });
        return Ok(());
    }
    tell_failure(&call, run)
}

/// What a command says can quote it, so none of this goes the way of errors, which are logged.
pub fn tell_failure(call: &Call, run: Rc<Run>) -> Result<()> {
    call.host.service::<Library>().last_run.replace(Some(run.clone()));
    let (errors, heading) = (run.shown.borrow().text(), format!("{}: {}", run.title, run.status()));
    let whole = format!("{heading}\n{errors}").trim_end().to_owned();
    let is_long = errors.len() > LONG_ERRORS || errors.trim().lines().count() > 2;
    match call.caller {
        Caller::Client(_) => return Err(Error::failed(whole)),
        _ if !is_long => call.host.palette().notify(Notice::failure(whole)),
        _ if run.started.elapsed() < STILL_WAITING && !call.host.palette().is_visible() => {
            call.open(OutputScreen::of(run), "")
        }
        _ => call
            .host
            .palette()
            .notify(Notice::failure(format!("{heading}\nShow Last Output has what it said"))),
    }
    Ok(())
}

impl Run {
    pub fn of(
        call: &Call,
        title: &str,
        stop: Box<dyn Fn() + Send>,
        shown: Terminal,
        lacks_shell_env: bool,
    ) -> Rc<Self> {
        Rc::new(Self {
            host: call.host.clone(),
            title: title.into(),
            again: (call.command.id.clone(), call.args.clone()),
            shown: shown.into(),
            started: Instant::now(),
            ended: Cell::new(None),
            was_stopped: Cell::new(false),
            changed: Signal::default(),
            stop,
            lacks_shell_env,
        })
    }

    pub fn has_succeeded(&self) -> bool {
        self.ended.get().is_some_and(|(exit, _)| exit == Exit::Status(0))
    }

    /// Gives the last line of the output, if that is not shown.
    pub async fn follow(
        &self,
        news: Receiver<JobNews>,
        _script: Option<TempPath>,
        shows_output: bool,
    ) -> Option<String> {
        let mut unshown = Terminal::keeping(ERRORS_KEPT);
        while let Ok(news) = news.recv().await {
            match news {
                JobNews::Output(bytes) if !shows_output => unshown.write(&bytes),
                JobNews::Output(bytes) | JobNews::Errors(bytes) => {
                    self.shown.borrow_mut().write(&bytes)
                }
                JobNews::Ended(exit) => self.ended.set(Some((exit, self.started.elapsed()))),
            }
            self.changed.notify();
            // A flood of output must not keep keys and frames waiting.
            self.host.tasks.sleep(Duration::from_micros(200)).await;
        }
        unshown.text().lines().map(str::trim).rfind(|line| !line.is_empty()).map(String::from)
    }

    pub fn stop(&self) {
        self.was_stopped.set(true);
        (self.stop)();
    }

    pub fn status(&self) -> String {
        match self.ended.get().map(|(exit, _)| exit) {
            None if self.was_stopped.get() => "Stopping".into(),
            None => "Running".into(),
            Some(_) if self.was_stopped.get() => "Stopped".into(),
            Some(Exit::Status(0)) => "Done".into(),
            Some(Exit::Status(NOT_FOUND)) if self.lacks_shell_env => {
                "Failed with status 127. If your terminal finds it, set load_shell_env = true"
                    .into()
            }
            Some(Exit::Status(status)) => format!("Failed with status {status}"),
            Some(Exit::Signal(signal)) => format!("Ended by signal {signal}"),
        }
    }
}
