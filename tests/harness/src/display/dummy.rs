//! Xorg with its dummy driver, whose outputs can be switched on and off. Xvfb's monitors can be
//! changed too, but it tells nobody.

use std::process::Command;

use crate::{Result, process::output_of, sandbox::Sandbox};

pub fn server(sandbox: &Sandbox, (width, height): (u32, u32), monitors: u32) -> Result<Command> {
    let config = format!(
        "Section \"Device\"\n Identifier \"card\"\n Driver \"dummy\"\n VideoRam 64000\nEndSection\n\
         Section \"Screen\"\n Identifier \"screen\"\n Device \"card\"\n DefaultDepth 24\n\
         SubSection \"Display\"\n Virtual {} {height}\n EndSubSection\nEndSection\n\
         Section \"ServerFlags\"\n Option \"AutoAddDevices\" \"false\"\n\
         Option \"AutoAddGPU\" \"false\"\nEndSection\n",
        width * monitors
    );
    let mut command = sandbox.command("Xorg");
    command.arg("-config").arg(sandbox.write("home/xorg.conf", config)?);
    command.arg("-logfile").arg(sandbox.root.join("home/xorg.log"));
    command.args(["-novtswitch", "-sharevts"]);
    Ok(command)
}

fn xrandr(sandbox: &Sandbox, arguments: &str) -> Result<()> {
    output_of(sandbox.command("xrandr").args(arguments.split(' ')), b"").map(drop)
}

/// Side by side, with the first as the primary.
pub fn light_up(
    sandbox: &Sandbox,
    size @ (width, height): (u32, u32),
    monitors: u32,
) -> Result<()> {
    xrandr(
        sandbox,
        &format!(
            "--newmode own 60 {width} {width} {width} {width} {height} {height} {height} {height}"
        ),
    )?;
    for monitor in 0..monitors {
        xrandr(sandbox, &format!("--addmode DUMMY{monitor} own"))?;
        plug(sandbox, size, monitor, true)?;
    }
    // With no input device, it would keep key codes from before evdev.
    output_of(sandbox.command("setxkbmap").args(["-rules", "evdev", "us"]), b"")?;
    // Only a query makes them count as connected, without which GTK and xfwm4 ignore them.
    xrandr(sandbox, "--query")?;
    xrandr(sandbox, "--output DUMMY0 --primary")
}

pub fn plug(sandbox: &Sandbox, (width, _): (u32, u32), monitor: u32, is_in: bool) -> Result<()> {
    let change =
        if is_in { format!("--mode own --pos {}x0", monitor * width) } else { "--off".into() };
    xrandr(sandbox, &format!("--output DUMMY{monitor} {change}"))
}
