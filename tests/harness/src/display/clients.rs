//! The programs that any Wayland desktop is tested with.

use std::process::Command;

use crate::{Result, Screenshot, process::output_of, sandbox::Sandbox};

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

pub fn screenshot(sandbox: &Sandbox, scale: f64) -> Result<Screenshot> {
    let mut grim = sandbox.command("grim");
    // Left alone, grim rounds a fractional scale up.
    grim.args(["-s", &scale.to_string(), "-t", "ppm", "-"]);
    Ok(parse_ppm(&output_of(&mut grim, b"")?).ok_or("grim wrote no picture")?)
}

/// Reads the binary PPM that grim writes: three lines of header, then the pixels.
fn parse_ppm(bytes: &[u8]) -> Option<Screenshot> {
    let mut parts = bytes.splitn(4, |&byte| byte == b'\n');
    let (width, height) = str::from_utf8(parts.nth(1)?).ok()?.split_once(' ')?;
    let pixels = parts.nth(1)?.as_chunks().0.to_vec();
    Some(Screenshot { width: width.parse().ok()?, height: height.parse().ok()?, pixels })
}
