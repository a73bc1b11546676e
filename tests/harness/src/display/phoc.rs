//! phoc, for a compositor that has the standard protocols and nothing made for Deskhand. It is nested in
//! Xvfb, since it has no seat without an input device.

use rustix::process::{Pid, Signal, kill_process};

use super::{Button, Display, X11, clients, virtual_input::VirtualInput};
use crate::{Result, Screenshot, sandbox::Sandbox};

pub(crate) struct Phoc {
    server: Pid,
    input: VirtualInput,
    size: (u32, u32),
}

impl Phoc {
    pub fn start(sandbox: &mut Sandbox, size @ (width, height): (u32, u32)) -> Result<Self> {
        X11::start(sandbox, size, 1)?;
        let host = sandbox.env.remove("DISPLAY").unwrap_or_default();
        sandbox.set("XDG_CURRENT_DESKTOP", "phoc");
        sandbox.set("XDG_SESSION_TYPE", "wayland");
        let config = format!("[core]\nxwayland=false\n[output:X11-1]\nmode={width}x{height}\n");
        let mut command = sandbox.command("phoc");
        command.arg("--config").arg(sandbox.write("phoc.ini", config)?);
        command.envs([("WLR_BACKENDS", "x11"), ("WLR_RENDERER", "pixman")]).env("DISPLAY", host);
        let (mut server, socket) =
            (sandbox.spawn_logged("phoc", &mut command)?, sandbox.root.join("run/wayland-0"));
        let input = server.ready(|_| VirtualInput::connect(&socket, true).ok())?;
        sandbox.set("WAYLAND_DISPLAY", "wayland-0");
        Ok(Self { server: sandbox.keep(server), input, size })
    }
}

impl Display for Phoc {
    fn key(&mut self, code: u32, down: bool) -> Result<()> {
        self.input.key(code, down)
    }

    fn move_pointer(&mut self, _: &Sandbox, x: i32, y: i32) -> Result<()> {
        self.input.move_pointer((x.try_into()?, y.try_into()?), self.size);
        Ok(())
    }

    fn button(&mut self, button: Button, down: bool) -> Result<()> {
        self.input.button(button, down);
        Ok(())
    }

    fn scroll_one_notch(&mut self, down: bool) -> Result<()> {
        self.input.scroll_one_notch(down);
        Ok(())
    }

    fn sync(&mut self) -> Result<()> {
        self.input.sync()
    }

    fn end(&mut self) -> Result<()> {
        Ok(kill_process(self.server, Signal::TERM)?)
    }

    fn set_layouts(&mut self, _: &Sandbox, layouts: &str) -> Result<()> {
        self.input.set_layouts(layouts)
    }

    fn lock_group(&mut self, _: &Sandbox, group: u32) -> Result<()> {
        self.input.lock_group(group)
    }

    fn screenshot(&mut self, sandbox: &Sandbox) -> Result<Screenshot> {
        clients::screenshot(sandbox, 1.0)
    }
}
