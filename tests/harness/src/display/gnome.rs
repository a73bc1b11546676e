//! Headless GNOME Shell, in the mode that lets the bus run code in it.

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use zbus::blocking::Connection;

use super::{Button, Display};
use crate::{Result, Screenshot, WindowInfo, bus, sandbox::Sandbox};

const PREPARE: &str = "
const {Clutter} = imports.gi, seat = Clutter.get_default_backend().get_default_seat();
if (Main.layoutManager._startingUp) throw new Error('not yet');
Main.overview.hide();
global.harness = {
  keyboard: seat.create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE),
  pointer: seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE),
};
global.harness.pointer.notify_absolute_motion(0, 300, 10);
global.harness.keyboard.notify_key(0, 42, 1);
global.harness.keyboard.notify_key(0, 42, 0);";

const WINDOWS: &str = "
const plain = ({x, y, width, height}) => ({x, y, width, height});
return global.display.list_all_windows().filter((it) => it.get_frame_rect().width > 1).map((it) => ({
  id: it.get_id(), app_id: it.get_wm_class() ?? '', title: it.get_title() ?? '', focused: it.has_focus(),
  visible: it.showing_on_its_workspace() && it.located_on_workspace(global.workspace_manager.get_active_workspace()),
  rect: plain(it.get_frame_rect()), frame: plain(it.get_frame_rect()),
}));";

const LOAD_EXTENSIONS: &str = "
const {Gio, GLib} = imports.gi, manager = Main.extensionManager;
const folder = Gio.File.new_for_path(`${GLib.get_user_data_dir()}/gnome-shell/extensions`);
for (const found of folder.enumerate_children('standard::name', 0, null))
  if (!manager.lookup(found.get_name()))
    manager.loadExtension(manager.createExtensionObject(found.get_name(), folder.get_child(found.get_name()), 2));
return manager.getUuids().map((it) => manager.lookup(it)).filter((it) => it.type === 2).map((it) => it.error || it.state === 1);";

pub(crate) struct Gnome {
    server: Pid,
    bus: Connection,
    /// The input that has not been sent yet, as statements.
    queued: String,
}

impl Gnome {
    pub fn start(
        sandbox: &mut Sandbox,
        (width, height): (u32, u32),
        monitors: u32,
    ) -> Result<Self> {
        sandbox.set("XDG_CURRENT_DESKTOP", "GNOME");
        sandbox.set("XDG_SESSION_TYPE", "wayland");
        sandbox.set("GSETTINGS_BACKEND", "keyfile");
        sandbox.set("NO_AT_BRIDGE", "1");
        let settings = "[org/gnome/desktop/interface]\nenable-animations=false\nenable-hot-corners=false\n\
                        [org/gnome/desktop/background]\npicture-options='none'\nprimary-color='#000000'\n\
                        [org/gnome/shell]\nwelcome-dialog-last-shown-version='999'\n";
        sandbox.write("home/.config/glib-2.0/settings/keyfile", settings)?;
        bus::start_session_bus(sandbox)?;
        // The Shell starts IBus if it is installed, and chords that come with no pause then fall apart.
        if !sandbox.env.contains_key("HARNESS_IBUS") {
            sandbox.install_program("ibus-daemon", "#!/bin/sh")?;
        }
        let mut command = sandbox.command("gnome-shell");
        command.args([
            "--headless",
            "--wayland",
            "--no-x11",
            "--unsafe-mode",
            "--wayland-display=wayland-0",
        ]);
        command.args((0..monitors).map(|_| format!("--virtual-monitor={width}x{height}")));
        // It will not start without a system bus, but does without that bus's services.
        command.env("DBUS_SYSTEM_BUS_ADDRESS", &sandbox.env["DBUS_SESSION_BUS_ADDRESS"]);
        let mut server = sandbox.spawn_logged("gnome-shell", &mut command)?;
        let gnome =
            Self { server: server.id(), bus: bus::connect(sandbox)?, queued: String::new() };
        server.ready(|_| gnome.run(PREPARE).ok())?;
        let is_calm = "Main.messageTray.getSources().forEach((it) => it.destroy()); return !Main.overview.visible";
        server.ready(|_| gnome.run(is_calm).ok().filter(|it| *it == true))?;
        sandbox.keep(server);
        sandbox.set("WAYLAND_DISPLAY", "wayland-0");
        Ok(gnome)
    }

    fn run(&self, body: &str) -> Result<Value> {
        let code = format!("(() => {{ {body} }})() ?? null");
        let reply = self.bus.call_method(
            Some("org.gnome.Shell"),
            "/org/gnome/Shell",
            Some("org.gnome.Shell"),
            "Eval",
            &code,
        )?;
        let (has_run, answer): (bool, String) = reply.body().deserialize()?;
        if has_run { Ok(serde_json::from_str(&answer)?) } else { Err(answer.into()) }
    }

    fn queue(&mut self, device: &str, event: &str, arguments: &str) -> Result<()> {
        self.queued += &format!("global.harness.{device}.notify_{event}(0, {arguments});");
        Ok(())
    }
}

impl Display for Gnome {
    fn key(&mut self, code: u32, down: bool) -> Result<()> {
        self.queue("keyboard", "key", &format!("{code}, {}", u8::from(down)))
    }

    fn move_pointer(&mut self, _: &Sandbox, x: i32, y: i32) -> Result<()> {
        self.queue("pointer", "absolute_motion", &format!("{x}, {y}"))
    }

    fn button(&mut self, button: Button, down: bool) -> Result<()> {
        self.queue("pointer", "button", &format!("{}, {}", button as u8 + 1, u8::from(down)))
    }

    fn scroll_one_notch(&mut self, down: bool) -> Result<()> {
        self.queue("pointer", "discrete_scroll", &format!("{}, 1", u8::from(down)))
    }

    fn sync(&mut self) -> Result<()> {
        let input = std::mem::take(&mut self.queued);
        self.run(&input).map(drop)
    }

    fn end(&mut self) -> Result<()> {
        Ok(kill_process(self.server, Signal::TERM)?)
    }

    fn set_layouts(&mut self, _: &Sandbox, layouts: &str) -> Result<()> {
        self.run(&format!("global.backend.set_keymap({}, '', '')", json!(layouts))).map(drop)
    }

    fn lock_group(&mut self, _: &Sandbox, group: u32) -> Result<()> {
        self.run(&format!("global.backend.lock_layout_group({group})")).map(drop)
    }

    fn screenshot(&mut self, sandbox: &Sandbox) -> Result<Screenshot> {
        let (name, file) = ("org.gnome.Shell.Screenshot", sandbox.root.join("screen.png"));
        self.bus.call_method(
            Some(name),
            "/org/gnome/Shell/Screenshot",
            Some(name),
            "Screenshot",
            &(false, false, file.to_string_lossy()),
        )?;
        Screenshot::read_png(&file)
    }

    fn windows(&mut self, _: &Sandbox) -> Result<Vec<WindowInfo>> {
        Ok(serde_json::from_value(self.run(WINDOWS)?)?)
    }

    fn evaluate(&mut self, _: &Sandbox, body: &str) -> Result<Value> {
        self.run(body)
    }

    fn load_extensions(&mut self) -> Result<bool> {
        let states: Vec<Value> = serde_json::from_value(self.run(LOAD_EXTENSIONS)?)?;
        states
            .iter()
            .find_map(Value::as_str)
            .map_or(Ok(states.iter().all(|it| *it == true)), |fault| Err(fault.into()))
    }
}
