//! The programs that any Wayland desktop is tested with.

use std::process::Command;

use crate::sandbox::Sandbox;

pub fn terminal(sandbox: &Sandbox, app_id: &str, title: &str) -> Command {
    let mut command = sandbox.command("foot");
    command.args(["--config=/dev/null", "--log-level=error", "--app-id", app_id, "--title", title]);
    command
}

pub fn copy(sandbox: &Sandbox) -> Command {
    let mut command = sandbox.command("wl-copy");
    command.args(["--type", "text/plain"]);
    command
}

pub fn paste(sandbox: &Sandbox) -> Command {
    let mut command = sandbox.command("wl-paste");
    command.arg("--no-newline");
    command
}
