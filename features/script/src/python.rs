//! Starting Python with our module, and the two threads that talk to it.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    os::{
        fd::OwnedFd,
        unix::{net::UnixStream, process::CommandExt},
    },
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
};

use async_channel::{Receiver, Sender};
use deskhand_core::{
    Error, Result,
    paths::{Paths, from_home},
    storage::write_atomically,
};
use serde_json::{Value, json};

use crate::{
    ScriptSettings,
    process::to_console,
    wire::{Envelope, Event, Message},
};

macro_rules! sources {
    ($($file:literal),* $(,)?) => {
        [$(($file, include_str!(concat!("../../../runtimes/python/keyhac/", $file)))),*]
    };
}

const SOURCES: [(&str, &str); 19] = sources![
    "__init__.py",
    "_link.py",
    "_loading.py",
    "_main.py",
    "_tools.py",
    "actions.py",
    "choosers.py",
    "clipboard.py",
    "conditions.py",
    "keymap.py",
    "keys.py",
    "log.py",
    "nodes.py",
    "py.typed",
    "sources.py",
    "threaded.py",
    "ui.py",
    "waiting.py",
    "windows.py",
];

/// The working folder is not searched for modules.
const START: &str =
    "import sys; sys.path[0] = sys.argv[1]; import keyhac._main; keyhac._main.main(sys.argv[2])";
const LONGEST_MESSAGE: u64 = 64 << 20;
/// A script that gets this far behind is not reading at all.
const MOST_UNSENT: usize = 4096;
const MOST_UNREAD: usize = 64;
const ERROR: u8 = 40;

/// Dropping it kills the process.
pub struct Child {
    process: Option<std::process::Child>,
    outbox: mpsc::SyncSender<String>,
    /// It closes when the process has ended.
    pub inbox: Receiver<Envelope>,
    socket: UnixStream,
}

/// It lies in the cache, where tracebacks and editors can find it.
fn unpack(paths: &Paths) -> io::Result<PathBuf> {
    let folder = paths.cache.join("python");
    for (name, source) in SOURCES {
        let file = folder.join("keyhac").join(name);
        if std::fs::read(&file).ok().as_deref() != Some(source.as_bytes()) {
            write_atomically(&file, source.as_bytes())?;
            // Python tells a change only by the size and the second.
            let _there_is_none = std::fs::remove_dir_all(folder.join("keyhac/__pycache__"));
        }
    }
    Ok(folder)
}

/// `job` says what the module is to do.
fn command(paths: &Paths, settings: &ScriptSettings, job: &Value) -> Result<Command> {
    let folder = unpack(paths).map_err(|error| {
        Error::failed(format!(
            "Cannot write to {}: {error}. Make room there",
            paths.cache.display()
        ))
    })?;
    let program = if settings.python.contains('/') {
        from_home(&settings.python)?
    } else {
        settings.python.clone().into()
    };
    let mut command = Command::new(program);
    command.args(["-c", START]).arg(folder).arg(job.to_string());
    Ok(command)
}

fn unstartable(settings: &ScriptSettings, error: &io::Error) -> Error {
    Error::failed(format!(
        "`{}` cannot be started: {error}. Install Python 3.9 or later",
        settings.python
    ))
}

/// Has a Python that runs nothing of the user's answer a question. It blocks.
pub fn ask(paths: &Paths, settings: &ScriptSettings, question: &Value) -> Result<Value> {
    let mut command = command(paths, settings, &json!({ "is": "tool" }))?;
    let mut run = || {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        child
            .stdin
            .take()
            .map(|mut input| input.write_all(question.to_string().as_bytes()))
            .transpose()?;
        child.wait_with_output()
    };
    let output = run().map_err(|error| unstartable(settings, &error))?;
    serde_json::from_slice(&output.stdout)
        .map_err(|_| unstartable(settings, &io::Error::other("it gives no answer")))
}

impl Child {
    /// With no file it only runs actions. It blocks.
    pub fn start(
        paths: &Paths,
        settings: &ScriptSettings,
        file: &Path,
        loads_it: bool,
    ) -> Result<Self> {
        let job = json!({ "is": "script", "file": file.to_string_lossy(), "loads": loads_it, "platform": settings.platform });
        let command = command(paths, settings, &job)?;
        let start = move || {
            // It holds copies of the child's ends, which must not outlast this.
            let mut command = command;
            let ((socket, theirs), (complaints, stderr)) = (UnixStream::pair()?, io::pipe()?);
            // Ctrl+C in the daemon's terminal is not for it.
            command
                .stdin(OwnedFd::from(theirs))
                .stdout(Stdio::null())
                .stderr(stderr)
                .process_group(0);
            let ((outbox, unsent), (tell, inbox)) =
                (mpsc::sync_channel::<String>(MOST_UNSENT), async_channel::bounded(MOST_UNREAD));
            let (mut output, input, answers) =
                (socket.try_clone()?, socket.try_clone()?, outbox.clone());
            let child = Self { process: Some(command.spawn()?), outbox, inbox, socket };
            thread::Builder::new().name("script".into()).spawn(move || {
                unsent.iter().try_for_each(|line| output.write_all(line.as_bytes()))
            })?;
            thread::Builder::new()
                .name("script".into())
                .spawn(move || read(input, &tell, &answers))?;
            thread::Builder::new().name("script".into()).spawn(move || pass_on(complaints))?;
            Ok(child)
        };
        start().map_err(|error| unstartable(settings, &error))
    }

    /// It never waits. False if the script is too far behind.
    pub fn send(&self, event: &Event) -> bool {
        self.outbox.try_send(line_of(event)).is_ok()
    }

    pub fn id(&self) -> Option<u32> {
        self.process.as_ref().map(std::process::Child::id)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _is_closed_already = self.socket.shutdown(std::net::Shutdown::Both);
        if let Some(mut process) = self.process.take() {
            let _has_ended_already = process.kill();
            drop(thread::Builder::new().name("script".into()).spawn(move || process.wait()));
        }
    }
}

fn line_of(event: &Event) -> String {
    serde_json::to_string(event).unwrap_or_default() + "\n"
}

/// Our module closes the stream as soon as it runs, so these are Python's own.
fn pass_on(complaints: impl Read) {
    BufReader::new(complaints.take(1 << 16))
        .lines()
        .map_while(io::Result::ok)
        .for_each(|line| to_console(ERROR, &line));
}

fn read(
    socket: UnixStream,
    tell: &Sender<Envelope>,
    answers: &mpsc::SyncSender<String>,
) -> Option<()> {
    let (mut socket, mut line) = (BufReader::new(socket), Vec::new());
    loop {
        line.clear();
        socket
            .by_ref()
            .take(LONGEST_MESSAGE)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|_| line.ends_with(b"\n"))?;
        let envelope = match serde_json::from_slice(&line) {
            // A large config asks thousands of these, and they need nothing of the main thread's.
            Ok(Envelope { n: Some(n), message: Message::Notation { question } }) => {
                answers.send(line_of(&Event::answer(n, question.answer()))).ok()?;
                continue;
            }
            Ok(envelope) => envelope,
            Err(error) => {
                let error = Error::wrong_call(format!(
                    "The script has given a value that does not fit: {error}"
                ));
                if let Some(n) =
                    serde_json::from_slice::<Value>(&line).ok().and_then(|it| it["n"].as_u64())
                {
                    answers.send(line_of(&Event::answer(n, Err(error)))).ok()?;
                    continue;
                }
                Envelope {
                    n: None,
                    message: Message::Log { level: ERROR, text: error.message, run: None },
                }
            }
        };
        tell.send_blocking(envelope).ok()?;
    }
}
