//! The subcommands that are a call to the daemon.

use std::{
    io::{self, Read},
    os::unix::process::CommandExt,
    path::PathBuf,
    process::{Command, ExitCode, Stdio},
    time::{Duration, Instant},
};

use deskhand_core::{
    Error, Result, builtin,
    command::Args,
    socket::{Address, Connection, Request},
};
use serde_json::Value;

use crate::{daemon, output::print};

/// For calls that never wait for the user.
const PATIENCE: Duration = Duration::from_secs(20);

pub fn address() -> Result<Address> {
    Address::of_display(&deskhand_linux::display_name()?)
}

/// The watchdog holds it for as long as it lives.
pub fn watchdog_lock(address: &Address) -> PathBuf {
    address.path().with_extension("watchdog")
}

fn connect() -> Result<Connection> {
    let absent =
        || Error::failed("Deskhand is not running on this display. Start it with `deskhand`");
    Connection::open(&address()?)?.ok_or_else(absent)
}

fn request(id: &str, args: Args) -> Request {
    Request { cmd: id.into(), args, ..Request::default() }
}

pub fn ask(connection: Connection, id: &str, args: Args) -> Result<Value> {
    connection.impatient(PATIENCE).call(&request(id, args), |_| Ok(()))
}

pub fn tell(id: &str) -> Result<()> {
    ask(connect()?, id, Args::default()).map(drop)
}

fn connect_or_start() -> Result<Connection> {
    let address = address()?;
    if let Some(connection) = Connection::open(&address)? {
        return Ok(connection);
    }
    let complaint = start_daemon()
        .map_err(|error| Error::failed(format!("Cannot start the daemon: {error}")))?;
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(connection) = Connection::open(&address)? {
            return Ok(connection);
        }
        // Ours may have lost a race to another, which is still starting.
        if !complaint.contains(daemon::ALREADY_RUNNING) || Instant::now() > deadline {
            let cause = complaint.trim().trim_start_matches("deskhand: ");
            let unexplained = "The daemon ended at once. Run `deskhand daemon` to see why";
            return Err(Error::failed(if cause.is_empty() { unexplained } else { cause }));
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Returns when it is ready or has ended, with what it said.
fn start_daemon() -> io::Result<String> {
    let (mut said, stderr) = io::pipe()?;
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["daemon", "--detached"]).current_dir("/");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr);
    // SAFETY: `setsid` is one system call, which is safe between fork and exec.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
    command.spawn()?;
    drop(command);
    let mut complaint = String::new();
    said.read_to_string(&mut complaint).map(|_| complaint)
}

pub fn toggle() -> Result<()> {
    ask(connect_or_start()?, builtin::TOGGLE, Args::default()).map(drop)
}

pub fn open(url: &str) -> Result<()> {
    let request = request(builtin::OPEN_LINK, Args::default().with("url", url));
    connect_or_start()?.call(&request, |_| Ok(())).map(drop)
}

pub fn quit() -> Result<()> {
    let mut connection = connect()?.impatient(PATIENCE);
    connection.call(&request(daemon::QUIT, Args::default()), |_| Ok(()))?;
    connection.wait_for_close()
}

pub fn status(json: bool) -> Result<()> {
    let status = ask(connect()?, daemon::STATUS, Args::default())?;
    if json {
        return print(status);
    }
    let (version, backend) = (plain(&status["version"]), plain(&status["backend"]));
    let key = status["hotkey"].as_str().unwrap_or("No key");
    let pid = &status["pid"];
    print(format!("Deskhand {version} runs on {backend} as process {pid}. {key} opens the palette"))
}

pub fn commands(json: bool) -> Result<()> {
    print_rows(&ask(connect()?, builtin::LIST_COMMANDS, Args::default())?, json)
}

pub fn query(text: &str, json: bool) -> Result<ExitCode> {
    let rows = ask(connect()?, deskhand_launcher::QUERY, Args::default().with("text", text))?;
    print_rows(&rows, json)?;
    let has_result = rows.as_array().into_iter().flatten().any(|row| row["kind"] != "fallback");
    Ok(if has_result { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn run(id: &str, arguments: Vec<(String, String)>, json: bool, yes: bool) -> Result<()> {
    let args = arguments.into_iter().fold(Args::default(), |args, (name, it)| args.with(&name, it));
    let cwd = std::env::current_dir().ok().and_then(|it| it.into_os_string().into_string().ok());
    match connect()?.call(&Request { yes, cwd, ..request(id, args) }, print)? {
        result if json => print(result),
        Value::Null => Ok(()),
        result => print(plain(&result)),
    }
}

pub fn call_tool(args: Args) -> Result<Value> {
    connect()?.impatient(3 * PATIENCE).call(&request(deskhand_mcp::CALL, args), |_| Ok(()))
}

pub fn events() -> Result<()> {
    connect()?.call(&request(builtin::STREAM_EVENTS, Args::default()), print).map(drop)
}

fn print_rows(rows: &Value, json: bool) -> Result<()> {
    if json {
        return print(rows);
    }
    let rows = rows.as_array().into_iter().flatten();
    let lines = rows.map(|row| format!("{}\t{}\n", plain(&row["id"]), plain(&row["title"])));
    crate::output::print_bytes(lines.collect::<String>().as_bytes())
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| format!("{value:#}"), String::from)
}
