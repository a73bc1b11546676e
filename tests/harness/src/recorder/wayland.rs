//! The recorder as a Wayland client.

use std::{
    os::{fd::AsFd, unix::net::UnixStream},
    path::Path,
    sync::Arc,
    thread,
};

use wayland_client::{
    Connection, Dispatch, QueueHandle, WEnum, delegate_noop,
    globals::registry_queue_init,
    protocol::{
        wl_buffer::WlBuffer,
        wl_callback::WlCallback,
        wl_compositor::WlCompositor,
        wl_keyboard::{self, KeyState, WlKeyboard},
        wl_pointer::{self, Axis, ButtonState, WlPointer},
        wl_seat::{self, Capability, WlSeat},
        wl_shm::{Format, WlShm},
        wl_shm_pool::WlShmPool,
        wl_surface::WlSurface,
    },
};
use wayland_protocols::xdg::shell::client::{
    xdg_surface::{self, XdgSurface},
    xdg_toplevel::{self, XdgToplevel},
    xdg_wm_base::{self, XdgWmBase},
};

use super::{Client, Log};
use crate::{OrFail, Result};

const BTN_LEFT: u32 = 0x110;
const BTN_RIGHT: u32 = 0x111;
const BTN_MIDDLE: u32 = 0x112;
const BTN_SIDE: u32 = 0x113;

pub(super) struct Window {
    connection: Connection,
    queue: QueueHandle<State>,
    toplevel: XdgToplevel,
}

struct State {
    log: Arc<Log>,
    shm: WlShm,
    surface: WlSurface,
    size: (i32, i32),
    buffer: Option<WlBuffer>,
    keyboard: Option<WlKeyboard>,
    pointer: Option<WlPointer>,
    closed: bool,
}

impl Window {
    pub fn open(socket: &Path, app_id: &str, title: &str, log: Arc<Log>) -> Result<Self> {
        let connection = Connection::from_socket(UnixStream::connect(socket)?)?;
        let (globals, mut events) = registry_queue_init(&connection)?;
        let queue = events.handle();
        let compositor: WlCompositor = globals.bind(&queue, 1..=1, ())?;
        let shell: XdgWmBase = globals.bind(&queue, 1..=1, ())?;
        // The first version that counts a wheel's notches.
        let _: WlSeat = globals.bind(&queue, 5..=5, ())?;
        let mut state = State {
            log,
            shm: globals.bind(&queue, 1..=1, ())?,
            surface: compositor.create_surface(&queue, ()),
            size: (400, 300),
            buffer: None,
            keyboard: None,
            pointer: None,
            closed: false,
        };
        // It listens to the keyboard before it can get the focus.
        events.roundtrip(&mut state)?;
        let toplevel = shell.get_xdg_surface(&state.surface, &queue, ()).get_toplevel(&queue, ());
        toplevel.set_app_id(app_id.into());
        toplevel.set_title(title.into());
        state.surface.commit();
        thread::spawn(
            move || while !state.closed && events.blocking_dispatch(&mut state).is_ok() {},
        );
        Ok(Self { connection, queue, toplevel })
    }
}

impl Client for Window {
    fn set_title(&self, title: &str) -> Result<()> {
        self.toplevel.set_title(title.into());
        Ok(self.connection.flush()?)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // The answer ends the thread, and with it the connection.
        self.connection.display().sync(&self.queue, ());
        let _ = self.connection.flush();
    }
}

impl State {
    /// Black all over, since the pointer only enters where there are pixels.
    fn paint(&mut self, queue: &QueueHandle<Self>) -> Result<()> {
        let (width, height) = self.size;
        let (file, bytes) = (tempfile::tempfile()?, width * height * 4);
        file.set_len(bytes.try_into()?)?;
        let pool = self.shm.create_pool(file.as_fd(), bytes, queue, ());
        let buffer = pool.create_buffer(0, width, height, width * 4, Format::Xrgb8888, queue, ());
        pool.destroy();
        self.surface.attach(Some(&buffer), 0, 0);
        self.surface.damage(0, 0, width, height);
        self.surface.commit();
        self.buffer.replace(buffer).inspect(WlBuffer::destroy);
        Ok(())
    }

    fn on_shell(&mut self, shell: &XdgWmBase, event: xdg_wm_base::Event, _: &QueueHandle<Self>) {
        if let xdg_wm_base::Event::Ping { serial } = event {
            shell.pong(serial);
        }
    }

    fn on_surface(
        &mut self,
        role: &XdgSurface,
        event: xdg_surface::Event,
        queue: &QueueHandle<Self>,
    ) {
        if let xdg_surface::Event::Configure { serial } = event {
            role.ack_configure(serial);
            self.paint(queue).or_fail("paint the recorder");
        }
    }

    fn on_toplevel(
        &mut self,
        toplevel: &XdgToplevel,
        event: xdg_toplevel::Event,
        _: &QueueHandle<Self>,
    ) {
        match event {
            xdg_toplevel::Event::Configure { width: width @ 1.., height: height @ 1.., .. } => {
                self.size = (width, height);
            }
            xdg_toplevel::Event::Close => toplevel.destroy(),
            _ => {}
        }
    }

    fn on_seat(&mut self, seat: &WlSeat, event: wl_seat::Event, queue: &QueueHandle<Self>) {
        let wl_seat::Event::Capabilities { capabilities: WEnum::Value(has) } = event else {
            return;
        };
        if has.contains(Capability::Keyboard) {
            self.keyboard.get_or_insert_with(|| seat.get_keyboard(queue, ()));
        } else {
            self.keyboard.take().inspect(WlKeyboard::release);
        }
        if has.contains(Capability::Pointer) {
            self.pointer.get_or_insert_with(|| seat.get_pointer(queue, ()));
        } else {
            self.pointer.take().inspect(WlPointer::release);
        }
    }

    fn on_keyboard(&mut self, _: &WlKeyboard, event: wl_keyboard::Event, _: &QueueHandle<Self>) {
        if let wl_keyboard::Event::Key { key, state, .. } = event {
            self.log.key(key, state == WEnum::Value(KeyState::Pressed));
        }
    }

    fn on_pointer(&mut self, _: &WlPointer, event: wl_pointer::Event, _: &QueueHandle<Self>) {
        match event {
            wl_pointer::Event::Enter { surface_x, surface_y, .. }
            | wl_pointer::Event::Motion { surface_x, surface_y, .. } => {
                self.log.motion(surface_x.round() as i32, surface_y.round() as i32);
            }
            wl_pointer::Event::Button { button, state, .. } => {
                self.log.button(x11_number(button), state == WEnum::Value(ButtonState::Pressed));
            }
            wl_pointer::Event::AxisDiscrete { axis, discrete } => {
                let backwards = if axis == WEnum::Value(Axis::VerticalScroll) { 4 } else { 6 };
                let number = backwards + u32::from(discrete > 0);
                for _ in 0..discrete.abs() {
                    self.log.button(number, true);
                    self.log.button(number, false);
                }
            }
            _ => {}
        }
    }

    fn on_close<E>(&mut self, _: &WlCallback, _: E, _: &QueueHandle<Self>) {
        self.closed = true;
    }
}

fn x11_number(button: u32) -> u32 {
    match button {
        BTN_LEFT => 1,
        BTN_MIDDLE => 2,
        BTN_RIGHT => 3,
        _ => 8 + button.saturating_sub(BTN_SIDE),
    }
}

macro_rules! dispatch {
    ($($proxy:ty => $method:ident),*) => {$(
        impl Dispatch<$proxy, ()> for State {
            fn event(
                state: &mut Self,
                proxy: &$proxy,
                event: <$proxy as wayland_client::Proxy>::Event,
                _: &(),
                _: &Connection,
                queue: &QueueHandle<Self>,
            ) {
                state.$method(proxy, event, queue);
            }
        }
    )*};
}

dispatch!(
    WlCallback => on_close,
    WlKeyboard => on_keyboard,
    WlPointer => on_pointer,
    WlSeat => on_seat,
    XdgSurface => on_surface,
    XdgToplevel => on_toplevel,
    XdgWmBase => on_shell
);
crate::ignore_registry!(State);
delegate_noop!(State: WlCompositor);
delegate_noop!(State: WlShmPool);
delegate_noop!(State: ignore WlBuffer);
delegate_noop!(State: ignore WlShm);
delegate_noop!(State: ignore WlSurface);
