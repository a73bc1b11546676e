//! Xvfb or, for several monitors, Xorg, driven through XTEST.

use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    process::Command,
};

use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{
        xkb::{self, ConnectionExt as _},
        xproto::{
            self, AtomEnum, ClientMessageEvent, ConnectionExt as _, CreateWindowAux, EventMask,
            ImageFormat, MapState, ModMask, PropMode, Window, WindowClass,
        },
        xtest::ConnectionExt as _,
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use rustix::process::{Pid, Signal, kill_process};

use super::{Binding, Button, Display, dummy, x11_keyboard::PhysicalKeyboard};
use crate::{
    Desktop, Rect, Result, Screenshot, WindowInfo, keyboard::XKB_OFFSET, process::output_of,
    sandbox::Sandbox,
};

const SOCKETS: &str = "/tmp/.X11-unix";
const XFCONF_SERVICE: &str = "share/dbus-1/services/org.xfce.Xfconf.service";

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_FRAME_EXTENTS,
        _NET_REQUEST_FRAME_EXTENTS,
        _NET_WM_NAME,
        // A nested sway gives its windows titles only if this exists.
        UTF8_STRING,
    }
}

pub(crate) struct X11 {
    server: Pid,
    connection: RustConnection,
    root: Window,
    atoms: Atoms,
    /// Xorg has none.
    keyboard: Option<PhysicalKeyboard>,
    size: (u32, u32),
    managed: bool,
}

impl X11 {
    pub fn start(
        sandbox: &mut Sandbox,
        size @ (width, height): (u32, u32),
        monitors: u32,
    ) -> Result<Self> {
        // An unprivileged server does not make this folder, which a new container lacks.
        if fs::create_dir(SOCKETS).is_ok() {
            fs::set_permissions(SOCKETS, Permissions::from_mode(0o1777))?;
        }
        let mut command = if monitors > 1 {
            dummy::server(sandbox, size, monitors)?
        } else {
            sandbox.command("Xvfb")
        };
        command.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-dpi", "96"]);
        if monitors == 1 {
            command.args(["-screen", "0", &format!("{width}x{height}x24")]);
        }
        let mut server = sandbox.spawn_logged("xvfb", &mut command)?;
        let display = format!(":{}", server.first_line()?);
        let server = sandbox.keep(server);
        sandbox.set("DISPLAY", &display);
        sandbox.set("XDG_SESSION_TYPE", "x11");

        let (connection, screen) = RustConnection::connect(Some(&display))?;
        connection.xkb_use_extension(1, 0)?.reply()?;
        let root = connection.setup().roots[screen].root;
        let atoms = Atoms::new(&connection)?.reply()?;
        let keyboard = PhysicalKeyboard::find(&connection).ok();
        if monitors > 1 {
            dummy::light_up(sandbox, size, monitors)?;
        }
        Ok(Self { server, connection, root, atoms, keyboard, size, managed: false })
    }

    /// For a nested compositor, which would take each repeat for a new press.
    pub fn stop_repeating(&self) -> Result<()> {
        let control =
            xproto::ChangeKeyboardControlAux::new().auto_repeat_mode(xproto::AutoRepeatMode::OFF);
        Ok(self.connection.change_keyboard_control(&control)?.check()?)
    }

    /// Puts the windows side by side, where there is no window manager.
    pub fn line_up_windows(&self, width: u32) -> Result<()> {
        for (x, window) in (0..).step_by(width as usize).zip(self.top_levels()?) {
            self.connection.configure_window(window, &xproto::ConfigureWindowAux::new().x(x))?;
        }
        Ok(self.connection.sync()?)
    }

    /// As its close button would, where there is no window manager.
    pub fn close(&self, title_end: &str) -> Result<()> {
        let is_it = |window: &Window| self.title(*window).is_ok_and(|it| it.ends_with(title_end));
        let all = self.top_levels()?;
        let titles =
            || format!("there is only {:?}", Vec::from_iter(all.iter().map(|it| self.title(*it))));
        let window = all.iter().copied().find(is_it).ok_or_else(titles)?;
        let message = ClientMessageEvent::new(
            32,
            window,
            self.atoms.WM_PROTOCOLS,
            [self.atoms.WM_DELETE_WINDOW, 0, 0, 0, 0],
        );
        self.connection.send_event(false, window, EventMask::NO_EVENT, message)?;
        Ok(self.connection.sync()?)
    }

    fn keyboard(&self) -> Result<&PhysicalKeyboard> {
        Ok(self.keyboard.as_ref().ok_or("only Xvfb has a physical keyboard")?)
    }

    pub fn start_window_manager(
        &mut self,
        sandbox: &mut Sandbox,
        desktop: Desktop,
        bindings: &[Binding],
    ) -> Result<()> {
        let mut command = match desktop {
            Desktop::Openbox => openbox(sandbox, bindings)?,
            Desktop::Xfwm4 => xfwm4(sandbox)?,
            Desktop::Jwm => sandbox.command("jwm"),
            _ => return Ok(()),
        };
        let mut manager = sandbox.spawn_logged("window-manager", &mut command)?;
        // Openbox announces itself before it handles requests, and loses a window mapped in
        // between. An answer to this question proves that it listens, and shows nothing.
        let probe = self.connection.generate_id()?;
        let (class, plain) = (WindowClass::INPUT_OUTPUT, CreateWindowAux::new());
        self.connection.create_window(0, probe, self.root, 0, 0, 1, 1, 0, class, 0, &plain)?;
        manager.ready(|_| self.knows_frame_extents(probe).ok()?.then_some(()))?;
        self.connection.destroy_window(probe)?;
        sandbox.keep(manager);
        self.managed = true;
        self.sync()
    }

    fn knows_frame_extents(&self, window: Window) -> Result<bool> {
        let ask =
            ClientMessageEvent::new(32, window, self.atoms._NET_REQUEST_FRAME_EXTENTS, [0; 5]);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection.send_event(false, self.root, mask, ask)?;
        Ok(!self.property(window, self.atoms._NET_FRAME_EXTENTS)?.value.is_empty())
    }

    fn fake(&self, kind: u8, detail: u8, (x, y): (i16, i16)) -> Result<()> {
        self.connection.xtest_fake_input(kind, detail, CURRENT_TIME, self.root, x, y, 0)?;
        Ok(())
    }

    fn fake_button(&self, number: u8, down: bool) -> Result<()> {
        let kind = if down { xproto::BUTTON_PRESS_EVENT } else { xproto::BUTTON_RELEASE_EVENT };
        self.fake(kind, number, (0, 0))
    }

    fn property(&self, window: Window, name: impl Into<u32>) -> Result<xproto::GetPropertyReply> {
        let request =
            self.connection.get_property(false, window, name.into(), AtomEnum::ANY, 0, 1 << 16);
        Ok(request?.reply()?)
    }

    /// The window that gets keys, and its ancestors.
    fn focus_chain(&self) -> Result<Vec<Window>> {
        let mut chain = Vec::new();
        let mut window = self.connection.get_input_focus()?.reply()?.focus;
        // Ends above the root, at the special focus values, and at a window that has just closed.
        while let Ok(tree) = self.connection.query_tree(window)?.reply() {
            chain.push(window);
            window = tree.parent;
        }
        Ok(chain)
    }

    fn top_levels(&self) -> Result<Vec<Window>> {
        if self.managed {
            let list = self.property(self.root, self.atoms._NET_CLIENT_LIST)?;
            return Ok(list.value32().into_iter().flatten().collect());
        }
        let mut windows = self.connection.query_tree(self.root)?.reply()?.children;
        windows.retain(|&window| self.is_viewable(window).unwrap_or(false));
        Ok(windows)
    }

    fn is_viewable(&self, window: Window) -> Result<bool> {
        Ok(self.connection.get_window_attributes(window)?.reply()?.map_state == MapState::VIEWABLE)
    }

    fn title(&self, window: Window) -> Result<String> {
        let utf8 = self.property(window, self.atoms._NET_WM_NAME)?.value;
        if !utf8.is_empty() {
            return Ok(String::from_utf8_lossy(&utf8).into_owned());
        }
        let latin1 = self.property(window, AtomEnum::WM_NAME)?.value;
        Ok(latin1.into_iter().map(char::from).collect())
    }

    fn describe(&self, window: Window, focused: bool) -> Result<WindowInfo> {
        let class = self.property(window, AtomEnum::WM_CLASS)?.value;
        let class = class.split(|&byte| byte == 0).nth(1).unwrap_or_default();
        let size = self.connection.get_geometry(window)?.reply()?;
        let origin = self.connection.translate_coordinates(window, self.root, 0, 0)?.reply()?;
        let rect = Rect {
            x: origin.dst_x.into(),
            y: origin.dst_y.into(),
            width: size.width.into(),
            height: size.height.into(),
        };
        let extents = |name| -> Result<[i32; 4]> {
            let numbers: Vec<_> = self
                .property(window, name)?
                .value32()
                .into_iter()
                .flatten()
                .map(|it| it as i32)
                .collect();
            Ok(numbers.try_into().unwrap_or_default())
        };
        let (borders, shadows) =
            (extents(self.atoms._NET_FRAME_EXTENTS)?, extents(self.atoms._GTK_FRAME_EXTENTS)?);
        let [left, right, top, bottom] = [0, 1, 2, 3].map(|side| borders[side] - shadows[side]);
        let (width, height) = (
            rect.width.saturating_add_signed(left + right),
            rect.height.saturating_add_signed(top + bottom),
        );
        Ok(WindowInfo {
            id: window.into(),
            app_id: String::from_utf8_lossy(class).into_owned(),
            title: self.title(window)?,
            focused,
            visible: self.is_viewable(window)?,
            rect,
            frame: Rect { x: rect.x - left, y: rect.y - top, width, height },
        })
    }
}

fn openbox(sandbox: &mut Sandbox, bindings: &[Binding]) -> Result<Command> {
    sandbox.set("XDG_CURRENT_DESKTOP", "Openbox");
    let command = sandbox.command("openbox");
    if !bindings.is_empty() {
        let mut keys = String::new();
        for Binding { key, command } in bindings {
            let command = command.replace('&', "&amp;").replace('<', "&lt;");
            keys += &format!(
                r#"<keybind key="{key}"><action name="Execute"><command>{command}</command></action></keybind>"#
            );
        }
        let stock = fs::read_to_string("/etc/xdg/openbox/rc.xml")?;
        let config = stock.replace("</keyboard>", &(keys + "</keyboard>"));
        sandbox.write("home/.config/openbox/rc.xml", config)?;
    }
    Ok(command)
}

fn xfwm4(sandbox: &mut Sandbox) -> Result<Command> {
    sandbox.set("XDG_CURRENT_DESKTOP", "XFCE");
    let mut command = sandbox.command("xfwm4");
    command.arg("--sm-client-disable");
    sandbox.write(XFCONF_SERVICE, fs::read(format!("/usr/{XFCONF_SERVICE}"))?)?;
    Ok(command)
}

impl Display for X11 {
    fn key(&mut self, code: u32, down: bool) -> Result<()> {
        let kind = if down { xproto::KEY_PRESS_EVENT } else { xproto::KEY_RELEASE_EVENT };
        self.fake(kind, (code + XKB_OFFSET).try_into()?, (0, 0))
    }

    fn move_pointer(&mut self, _: &Sandbox, x: i32, y: i32) -> Result<()> {
        self.fake(xproto::MOTION_NOTIFY_EVENT, 0, (x.try_into()?, y.try_into()?))
    }

    fn button(&mut self, button: Button, down: bool) -> Result<()> {
        let number = match button {
            Button::Left => 1,
            Button::Middle => 2,
            Button::Right => 3,
        };
        self.fake_button(number, down)
    }

    fn scroll_one_notch(&mut self, down: bool) -> Result<()> {
        let number = if down { 5 } else { 4 };
        self.fake_button(number, true)?;
        self.fake_button(number, false)
    }

    fn sync(&mut self) -> Result<()> {
        Ok(self.connection.sync()?)
    }

    fn play(&mut self, events: &[(u32, bool)]) -> Result<()> {
        events
            .iter()
            .try_for_each(|&(code, down)| self.keyboard()?.key(&self.connection, code, down))
    }

    fn is_keyboard_grabbed(&mut self) -> Result<bool> {
        self.keyboard()?.is_grabbed(&self.connection)
    }

    fn caps_lock_light(&mut self) -> Result<bool> {
        self.keyboard()?.caps_lock_light(&self.connection)
    }

    fn keys_down(&mut self) -> Result<Vec<u32>> {
        let bits = self.connection.query_keymap()?.reply()?.keys;
        let is_down = |code: &u32| bits[*code as usize / 8] & (1 << (code % 8)) != 0;
        Ok((XKB_OFFSET..256).filter(is_down).map(|code| code - XKB_OFFSET).collect())
    }

    fn pointer_position(&mut self) -> Result<(i32, i32)> {
        let pointer = self.connection.query_pointer(self.root)?.reply()?;
        Ok((pointer.root_x.into(), pointer.root_y.into()))
    }

    fn plug(&mut self, sandbox: &Sandbox, monitor: u32, is_in: bool) -> Result<()> {
        dummy::plug(sandbox, self.size, monitor, is_in)
    }

    fn end(&mut self) -> Result<()> {
        Ok(kill_process(self.server, Signal::TERM)?)
    }

    fn set_layouts(&mut self, sandbox: &Sandbox, layouts: &str) -> Result<()> {
        output_of(sandbox.command("setxkbmap").args(["-layout", layouts]), b"").map(drop)
    }

    fn lock_group(&mut self, _: &Sandbox, group: u32) -> Result<()> {
        let (device, none) = (xkb::ID::USE_CORE_KBD.into(), ModMask::default());
        let group = u8::try_from(group)?.into();
        self.connection.xkb_latch_lock_state(device, none, none, true, group, none, false, 0)?;
        Ok(())
    }

    fn set_scale(&mut self, _: &Sandbox, scale: f64) -> Result<()> {
        let resources = format!("Xft.dpi:\t{}\n", (96.0 * scale).round());
        let (name, kind) = (AtomEnum::RESOURCE_MANAGER, AtomEnum::STRING);
        self.connection.change_property8(
            PropMode::REPLACE,
            self.root,
            name,
            kind,
            resources.as_bytes(),
        )?;
        Ok(())
    }

    fn screenshot(&mut self, _: &Sandbox) -> Result<Screenshot> {
        let xproto::GetGeometryReply { width, height, .. } =
            self.connection.get_geometry(self.root)?.reply()?;
        let image = self.connection.get_image(
            ImageFormat::Z_PIXMAP,
            self.root,
            0,
            0,
            width,
            height,
            u32::MAX,
        )?;
        let data = image.reply()?.data;
        let pixels = data.as_chunks().0.iter().map(|&[blue, green, red, _]| [red, green, blue]);
        Ok(Screenshot { width: width.into(), height: height.into(), pixels: pixels.collect() })
    }

    fn windows(&mut self, _: &Sandbox) -> Result<Vec<WindowInfo>> {
        let focus = self.focus_chain()?;
        // A window manager gives the focus first, and announces it afterwards.
        let announced = self.property(self.root, self.atoms._NET_ACTIVE_WINDOW)?;
        let announced = announced.value32().and_then(|mut it| it.next());
        let is_focused =
            |window| focus.contains(&window) && (!self.managed || announced == Some(window));
        // A window that closes meanwhile is left out.
        let describe = |window| self.describe(window, is_focused(window)).ok();
        Ok(self.top_levels()?.into_iter().filter_map(describe).collect())
    }

    fn terminal(&self, sandbox: &Sandbox, app_id: &str, title: &str) -> Command {
        let mut command = sandbox.command("xterm");
        command.args(["-class", app_id, "-name", app_id, "-T", title]);
        command.args(["-u8", "-xrm", "*utf8Title: true", "-e"]);
        command
    }

    fn copy(&self, sandbox: &Sandbox) -> Command {
        let mut command = sandbox.command("xclip");
        command.args(["-selection", "clipboard"]);
        command
    }

    fn paste(&self, sandbox: &Sandbox) -> Command {
        let mut command = self.copy(sandbox);
        command.arg("-out");
        command
    }
}
