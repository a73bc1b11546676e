//! KWin as a window on Xvfb. Keys and pictures go through that, so all its permission checks stay on.

use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use zbus::blocking::{Connection, MessageIterator};

use super::{Button, Display, X11};
use crate::{Result, Screenshot, WindowInfo, bus, process::output_of, require, sandbox::Sandbox};

const SCRIPTING: &str = "org.kde.kwin.Scripting";
const WINDOWS: &str = "
const plain = ({x, y, width, height}) => ({x, y, width, height});
return workspace.clientList().filter((it) => it.normalWindow || it.dialog).map((it) => ({
  id: parseInt(String(it.internalId).replace(/[^0-9a-f]/g, '').slice(0, 12), 16),
  app_id: String(it.resourceClass), title: it.caption.replace(/ <\\d+>.?$/, ''), focused: it.active,
  visible: !it.minimized && (it.onAllDesktops || it.desktop === workspace.currentDesktop),
  rect: plain(it.clientGeometry || it.frameGeometry), frame: plain(it.frameGeometry),
}));";

pub(crate) struct Kwin {
    server: Pid,
    host: X11,
    bus: Connection,
    scripts_run: u32,
}

impl Kwin {
    pub fn start(
        sandbox: &mut Sandbox,
        (width, height): (u32, u32),
        monitors: u32,
    ) -> Result<Self> {
        let mut host = X11::start(sandbox, (width * monitors, height), 1)?;
        let host_name = sandbox.env.remove("DISPLAY").unwrap_or_default();
        sandbox.set("XDG_CURRENT_DESKTOP", "KDE");
        sandbox.set("XDG_SESSION_TYPE", "wayland");
        sandbox.set("NO_AT_BRIDGE", "1");
        bus::start_session_bus(sandbox)?;
        sandbox.write("home/.config/kdeglobals", "[KDE]\nAnimationDurationFactor=0\n")?;
        sandbox.write(
            "home/.config/sakura/sakura.conf",
            "[sakura]\nless_questions=true\nscrollbar=false\n",
        )?;
        // The installed file asks for a capability that containers lack. A copy asks for none.
        output_of(
            sandbox.command("cp").arg(require("kwin_wayland")).arg(sandbox.root.join("bin")),
            b"",
        )?;
        let mut command = sandbox.command("kwin_wayland");
        command.arg("--x11-display").arg(host_name).args([
            "--no-lockscreen",
            "--socket",
            "wayland-0",
        ]);
        command.args([
            format!("--width={width}"),
            format!("--height={height}"),
            format!("--output-count={monitors}"),
        ]);
        let shared = format!("{}/share:/usr/share", sandbox.root.display());
        command.envs([
            ("KWIN_COMPOSE", "Q"),
            ("XDG_DATA_DIRS", &shared),
            ("QT_LOGGING_RULES", "js.debug=true"),
        ]);
        let (mut server, bus) =
            (sandbox.spawn_logged("kwin", &mut command)?, bus::connect(sandbox)?);
        server.ready(|_| {
            bus.call_method(
                Some("org.kde.KWin"),
                "/Scripting",
                Some(SCRIPTING),
                "isScriptLoaded",
                &"",
            )
            .ok()
        })?;
        sandbox.set("WAYLAND_DISPLAY", "wayland-0");
        host.line_up_windows(width)?;
        host.stop_repeating()?;
        host.move_pointer(sandbox, width as i32 / 2, 1)?;
        Ok(Self { server: sandbox.keep(server), host, bus, scripts_run: 0 })
    }

    fn scripting(
        &self,
        method: &str,
        arguments: &(impl serde::Serialize + zbus::zvariant::DynamicType),
    ) -> Result<zbus::Message> {
        Ok(self.bus.call_method(
            Some("org.kde.KWin"),
            "/Scripting",
            Some(SCRIPTING),
            method,
            arguments,
        )?)
    }
}

impl Display for Kwin {
    fn key(&mut self, code: u32, down: bool) -> Result<()> {
        self.host.key(code, down)
    }

    fn move_pointer(&mut self, sandbox: &Sandbox, x: i32, y: i32) -> Result<()> {
        self.host.move_pointer(sandbox, x, y)
    }

    fn button(&mut self, button: Button, down: bool) -> Result<()> {
        self.host.button(button, down)
    }

    fn scroll_one_notch(&mut self, down: bool) -> Result<()> {
        self.host.scroll_one_notch(down)
    }

    fn sync(&mut self) -> Result<()> {
        self.host.sync()?;
        self.scripting("isScriptLoaded", &"").map(drop)
    }

    fn end(&mut self) -> Result<()> {
        Ok(kill_process(self.server, Signal::TERM)?)
    }

    fn set_layouts(&mut self, sandbox: &Sandbox, layouts: &str) -> Result<()> {
        sandbox
            .write("home/.config/kxkbrc", format!("[Layout]\nLayoutList={layouts}\nUse=true\n"))?;
        Ok(self.bus.emit_signal(
            None::<&str>,
            "/Layouts",
            "org.kde.keyboard",
            "reloadConfig",
            &(),
        )?)
    }

    fn lock_group(&mut self, _: &Sandbox, group: u32) -> Result<()> {
        let locked = self.bus.call_method(
            Some("org.kde.KWin"),
            "/Layouts",
            Some("org.kde.KeyboardLayouts"),
            "setLayout",
            &group,
        );
        // There is no such object with one layout.
        if group == 0 { Ok(()) } else { Ok(locked.map(drop)?) }
    }

    fn screenshot(&mut self, sandbox: &Sandbox) -> Result<Screenshot> {
        self.host.screenshot(sandbox)
    }

    fn windows(&mut self, sandbox: &Sandbox) -> Result<Vec<WindowInfo>> {
        Ok(serde_json::from_value(self.evaluate(sandbox, WINDOWS)?)?)
    }

    fn evaluate(&mut self, sandbox: &Sandbox, body: &str) -> Result<Value> {
        self.scripts_run += 1;
        let (name, address) = (format!("test-{}", self.scripts_run), json!(self.bus.unique_name()));
        let script = format!(
            "let answer; try {{ answer = {{ Ok: (() => {{ {body} }})() }}; }} catch (fault) {{ answer = {{ Err: String(fault) }}; }}\n\
             callDBus({address}, '/', 'test.Harness', 'Answer', JSON.stringify(answer));"
        );
        let (file, mut messages) =
            (sandbox.write("script.js", script)?, MessageIterator::from(&self.bus));
        self.scripting("loadScript", &(file.to_string_lossy(), &name))?;
        self.scripting("start", &())?;
        let is_answer = |it: &zbus::Message| it.header().member().is_some_and(|it| it == "Answer");
        let answer =
            messages.find_map(|it| it.ok().filter(is_answer)).ok_or("the bus has ended")?;
        self.bus.reply(&answer.header(), &())?;
        self.scripting("unloadScript", &name)?;
        let mut answer: Value = serde_json::from_str(answer.body().deserialize()?)?;
        answer["Err"]
            .as_str()
            .map(str::to_owned)
            .map_or_else(|| Ok(answer["Ok"].take()), |fault| Err(fault.into()))
    }

    /// foot divides by the monitor's size in inches, which KWin gives as 0 here.
    fn terminal(&self, sandbox: &Sandbox, app_id: &str, title: &str) -> Command {
        let mut command = sandbox.command("sakura");
        command.args(["--name", app_id, "--title", title, "-e"]);
        command
    }
}
