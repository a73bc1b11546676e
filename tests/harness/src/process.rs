//! Running programs, to their end or in the background.

use std::{
    fs::{self, File},
    io::{Seek, Write},
    os::fd::AsRawFd,
    path::PathBuf,
    process::{Child, Command, ExitStatus, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};

use crate::{OrFail, Result, wait::poll, wait_for};

/// What a finished program left.
#[derive(Clone, Debug)]
pub struct Output {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// The standard output of a program that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "the program failed: {self:#?}");
        self.stdout
    }

    /// Like [`Self::success`], parsed.
    #[track_caller]
    pub fn json<T: serde::de::DeserializeOwned>(self) -> T {
        let text = self.success();
        serde_json::from_str(&text).or_fail(&format!("parse {text:?}"))
    }
}

/// Runs a command to its end, with no input. One that hangs fails the test.
#[track_caller]
pub fn run(command: &mut Command) -> Output {
    run_with_input(command, "")
}

#[track_caller]
pub fn run_with_input(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    Process::spawn(command, input).wait()
}

/// A program in the background, killed on drop.
///
/// Its streams are files: a pipe would fill up, or be held open by a daemon that it leaves behind.
pub struct Process {
    child: Child,
    description: String,
    stdout: File,
    stderr: File,
}

impl Process {
    #[track_caller]
    pub fn spawn(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        Self::try_spawn(command, input.as_ref(), None).or_fail("start a program")
    }

    /// With a `log`, standard error is appended to that file.
    pub(crate) fn try_spawn(
        command: &mut Command,
        input: &[u8],
        log: Option<PathBuf>,
    ) -> Result<Self> {
        let description =
            format!("{:?} {:?}", command.get_program(), Vec::from_iter(command.get_args()));
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input)?;
        stdin.rewind()?;
        let stdout = tempfile::tempfile()?;
        let stderr = match log {
            Some(path) => File::options().create(true).read(true).append(true).open(path)?,
            None => tempfile::tempfile()?,
        };
        let child = command
            .stdin(Stdio::from(stdin))
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()
            .map_err(|error| format!("{description}: {error}"))?;
        Ok(Self { child, description, stdout, stderr })
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub(crate) fn id(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn is_running(&mut self) -> bool {
        self.status().is_none()
    }

    /// What it has printed so far.
    pub fn stdout(&self) -> String {
        String::from_utf8_lossy(&contents(&self.stdout)).into_owned()
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&contents(&self.stderr)).into_owned()
    }

    /// Waits for it to end by itself.
    #[track_caller]
    pub fn wait(mut self) -> Output {
        let status = wait_for(&format!("the end of {}", self.description), || self.status());
        Output { code: status.code(), stdout: self.stdout(), stderr: self.stderr() }
    }

    /// Sends SIGTERM and waits for the end.
    #[track_caller]
    pub fn terminate(mut self) -> Output {
        if self.is_running() {
            kill_process(self.id(), Signal::TERM).or_fail("send SIGTERM");
        }
        self.wait()
    }

    /// Waits for `probe`, but fails at once, with what the program said, if it ends first.
    pub(crate) fn ready<T>(&mut self, mut probe: impl FnMut(&Self) -> Option<T>) -> Result<T> {
        let found = poll(|| match probe(self) {
            Some(found) => Some(Ok(found)),
            None => self.status().map(|status| Err(format!("ended with {status}"))),
        });
        found
            .unwrap_or_else(|| Err("never became ready".into()))
            .map_err(|why| format!("{} {why}:\n{}", self.description, self.stderr()).into())
    }

    /// The first line of output, which is how servers tell their address.
    pub(crate) fn first_line(&mut self) -> Result<String> {
        self.ready(|process| Some(process.stdout().split_once('\n')?.0.to_owned()))
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The output of a tool that must succeed.
pub(crate) fn output_of(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let mut process = Process::try_spawn(command, input, None)?;
    match poll(|| process.status()) {
        Some(status) if status.success() => Ok(contents(&process.stdout)),
        Some(_) => {
            Err(format!("{}: {}{}", process.description, process.stderr(), process.stdout()).into())
        }
        None => Err(format!("{} hangs", process.description).into()),
    }
}

/// Reads through a descriptor of its own, so as not to move the writer's offset.
fn contents(file: &File) -> Vec<u8> {
    fs::read(format!("/proc/self/fd/{}", file.as_raw_fd())).or_fail("read a program's output")
}
