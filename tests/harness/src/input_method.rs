//! An input method for sway that says what the test tells it to.

use std::os::unix::net::UnixStream;

use wayland_client::{
    Connection, Dispatch, EventQueue, QueueHandle, delegate_noop, globals::registry_queue_init,
    protocol::wl_seat::WlSeat,
};
use wayland_protocols_misc::zwp_input_method_v2::client::{
    zwp_input_method_manager_v2::ZwpInputMethodManagerV2,
    zwp_input_method_v2::{Event, ZwpInputMethodV2},
};

use crate::{OrFail, Result, Session, wait_until};

pub struct InputMethod {
    object: ZwpInputMethodV2,
    queue: EventQueue<Heard>,
    heard: Heard,
}

#[derive(Default)]
struct Heard {
    is_active: bool,
    serial: u32,
}

impl Session {
    #[track_caller]
    pub fn input_method(&self) -> InputMethod {
        let connect = || -> Result<InputMethod> {
            let connection = Connection::from_socket(UnixStream::connect(self.wayland_socket())?)?;
            let (globals, queue) = registry_queue_init(&connection)?;
            let seat: WlSeat = globals.bind(&queue.handle(), 1..=1, ())?;
            let manager: ZwpInputMethodManagerV2 = globals.bind(&queue.handle(), 1..=1, ())?;
            let object = manager.get_input_method(&seat, &queue.handle(), ());
            Ok(InputMethod { object, queue, heard: Heard::default() })
        };
        let mut input_method = connect().or_fail("become the input method");
        input_method.sync();
        input_method
    }
}

impl InputMethod {
    #[track_caller]
    pub fn wait_for_field(&mut self) {
        wait_until("a text field to have the focus", || {
            self.sync();
            self.heard.is_active
        });
    }

    pub fn preedit(&mut self, text: &str) {
        self.object.set_preedit_string(text.into(), text.len() as i32, text.len() as i32);
        self.apply();
    }

    pub fn commit(&mut self, text: &str) {
        self.object.commit_string(text.into());
        self.apply();
    }

    /// The compositor drops a change with an old serial, and a moving caret makes new ones.
    fn apply(&mut self) {
        self.sync();
        self.object.commit(self.heard.serial);
        self.sync();
    }

    fn sync(&mut self) {
        self.queue.roundtrip(&mut self.heard).or_fail("talk to sway");
    }
}

impl Dispatch<ZwpInputMethodV2, ()> for Heard {
    fn event(
        heard: &mut Self,
        _: &ZwpInputMethodV2,
        event: Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            Event::Activate => heard.is_active = true,
            Event::Deactivate => heard.is_active = false,
            Event::Done => heard.serial += 1,
            _ => {}
        }
    }
}

crate::ignore_registry!(Heard);
delegate_noop!(Heard: ignore WlSeat);
delegate_noop!(Heard: ZwpInputMethodManagerV2);
