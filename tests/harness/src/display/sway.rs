//! Headless sway, which in the virtual machine also reads real input devices.

use std::{fs, path::PathBuf};

use serde::{Deserialize, de::DeserializeOwned};

use rustix::process::{Pid, Signal, kill_process};

use super::{Binding, Button, Display, X11, clients, virtual_input::VirtualInput};
use crate::{
    Rect, Result, Screenshot, WindowInfo, machine::Keyboard, process::output_of, sandbox::Sandbox,
};

pub(crate) struct Sway {
    server: Pid,
    input: VirtualInput,
    keyboard: Option<Keyboard>,
    scale: f64,
    /// With several monitors, each is a window on this server, since only those can be closed.
    host: Option<X11>,
}

/// A node of sway's tree, in logical pixels.
#[derive(Deserialize)]
struct Node {
    id: u64,
    name: Option<String>,
    app_id: Option<String>,
    /// Only windows have one.
    pid: Option<u32>,
    focused: bool,
    visible: Option<bool>,
    rect: LogicalRect,
    window_rect: LogicalRect,
    /// The title bar, which lies above `rect`.
    deco_rect: LogicalRect,
    nodes: Vec<Node>,
    floating_nodes: Vec<Node>,
}

#[derive(Clone, Copy, Deserialize)]
struct LogicalRect {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl Sway {
    pub fn start(
        sandbox: &mut Sandbox,
        (width, height): (u32, u32),
        monitors: u32,
        bindings: &[Binding],
        keyboard: Option<Keyboard>,
    ) -> Result<Self> {
        let host = (monitors > 1).then(|| X11::start(sandbox, (width, height), 1)).transpose()?;
        let mut config = format!(
            "xwayland disable\nswaybg_command -\nswaynag_command -\n\
             default_border none\noutput * mode {width}x{height}\n"
        );
        for monitor in 0..monitors {
            config += &format!("output X11-{} position {} 0\n", monitor + 1, monitor * width);
        }
        for Binding { key, command } in bindings {
            config += &format!("bindsym {key} exec {command}\n");
        }
        let config = sandbox.write("home/.config/sway/config", config)?;
        let ipc_socket = sandbox.root.join("run/sway.sock");
        sandbox.set("SWAYSOCK", &ipc_socket);
        sandbox.set("XDG_CURRENT_DESKTOP", "sway");
        sandbox.set("XDG_SESSION_TYPE", "wayland");

        let mut command = sandbox.command("sway");
        command.arg("--config").arg(config).envs([
            ("LIBSEAT_BACKEND", "seatd"),
            ("WLR_BACKENDS", if keyboard.is_some() { "headless,libinput" } else { "headless" }),
            ("WLR_RENDERER", "pixman"),
        ]);
        if host.is_some() {
            command.env("WLR_BACKENDS", "x11").env("WLR_X11_OUTPUTS", monitors.to_string());
        }
        let mut server = sandbox.spawn_logged("sway", &mut command)?;
        // An answer means that the config is read and the event loop runs.
        server.ready(|_| {
            let outputs: Vec<serde_json::Value> = ask(sandbox, "get_outputs").ok()?;
            (outputs.len() == monitors as usize).then_some(())
        })?;
        let server = sandbox.keep(server);

        let socket = wayland_socket(sandbox)?;
        sandbox.set("WAYLAND_DISPLAY", socket.file_name().unwrap_or_default());
        let input = VirtualInput::connect(&socket, keyboard.is_none())?;
        Ok(Self { server, input, keyboard, scale: 1.0, host })
    }

    fn real_keyboard(&self) -> Result<&Keyboard> {
        Ok(self.keyboard.as_ref().ok_or("only the virtual machine's sway has a real keyboard")?)
    }

    fn physical(&self, logical: f64) -> i32 {
        (logical * self.scale).round() as i32
    }

    fn collect_windows(&self, node: Node, windows: &mut Vec<WindowInfo>) {
        if node.pid.is_some() {
            let LogicalRect { x, y, width, height } = node.rect;
            let title_bar = node.deco_rect.height;
            let [x, y, width, height] =
                [x, y - title_bar, width, height + title_bar].map(|it| self.physical(it));
            windows.push(WindowInfo {
                frame: Rect { x, y, width: width as u32, height: height as u32 },
                id: node.id,
                app_id: node.app_id.unwrap_or_default(),
                title: node.name.unwrap_or_default(),
                focused: node.focused,
                visible: node.visible.unwrap_or(false),
                rect: Rect {
                    x: self.physical(node.rect.x + node.window_rect.x),
                    y: self.physical(node.rect.y + node.window_rect.y),
                    width: self.physical(node.window_rect.width) as u32,
                    height: self.physical(node.window_rect.height) as u32,
                },
            });
        }
        for child in node.nodes.into_iter().chain(node.floating_nodes) {
            self.collect_windows(child, windows);
        }
    }
}

fn ask<T: DeserializeOwned>(sandbox: &Sandbox, what: &str) -> Result<T> {
    let answer = output_of(sandbox.command("swaymsg").args(["--raw", "--type", what]), b"")?;
    Ok(serde_json::from_slice(&answer)?)
}

fn tell(sandbox: &Sandbox, command: &str) -> Result<()> {
    output_of(sandbox.command("swaymsg").arg(command), b"").map(drop)
}

fn wayland_socket(sandbox: &Sandbox) -> Result<PathBuf> {
    for entry in fs::read_dir(sandbox.root.join("run"))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with("wayland-") && !name.ends_with(".lock") {
            return Ok(entry.path());
        }
    }
    Err("sway made no Wayland socket".into())
}

impl Display for Sway {
    fn key(&mut self, code: u32, down: bool) -> Result<()> {
        self.play(&[(code, down)])
    }

    fn move_pointer(&mut self, sandbox: &Sandbox, x: i32, y: i32) -> Result<()> {
        // Asked each time, because a test may add an output.
        let all = ask::<Node>(sandbox, "get_tree")?.rect;
        let size = (self.physical(all.width) as u32, self.physical(all.height) as u32);
        self.input.move_pointer((x.try_into()?, y.try_into()?), size);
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

    fn play(&mut self, events: &[(u32, bool)]) -> Result<()> {
        match &self.keyboard {
            Some(keyboard) => keyboard.play(events, || self.input.sync()),
            None => events.iter().try_for_each(|&(code, down)| self.input.key(code, down)),
        }
    }

    fn is_keyboard_grabbed(&mut self) -> Result<bool> {
        self.real_keyboard()?.is_grabbed()
    }

    fn caps_lock_light(&mut self) -> Result<bool> {
        self.real_keyboard()?.caps_lock_light()
    }

    /// What is plugged in has a new connector, as sway cannot bring an output back.
    fn plug(&mut self, sandbox: &Sandbox, monitor: u32, is_in: bool) -> Result<()> {
        let host = self.host.as_ref().ok_or("there is only one monitor")?;
        if is_in {
            tell(sandbox, "create_output")
        } else {
            host.close(&format!("X11-{}", monitor + 1))
        }
    }

    fn end(&mut self) -> Result<()> {
        Ok(kill_process(self.server, Signal::TERM)?)
    }

    fn set_layouts(&mut self, sandbox: &Sandbox, layouts: &str) -> Result<()> {
        match self.keyboard {
            Some(_) => tell(sandbox, &format!("input type:keyboard xkb_layout \"{layouts}\"")),
            None => self.input.set_layouts(layouts),
        }
    }

    fn lock_group(&mut self, sandbox: &Sandbox, group: u32) -> Result<()> {
        match self.keyboard {
            Some(_) => tell(sandbox, &format!("input type:keyboard xkb_switch_layout {group}")),
            None => self.input.lock_group(group),
        }
    }

    fn set_scale(&mut self, sandbox: &Sandbox, scale: f64) -> Result<()> {
        self.scale = scale;
        tell(sandbox, &format!("output * scale {scale}"))
    }

    fn screenshot(&mut self, sandbox: &Sandbox) -> Result<Screenshot> {
        clients::screenshot(sandbox, self.scale)
    }

    fn windows(&mut self, sandbox: &Sandbox) -> Result<Vec<WindowInfo>> {
        let mut windows = Vec::new();
        self.collect_windows(ask(sandbox, "get_tree")?, &mut windows);
        Ok(windows)
    }
}
