//! The device that stands for a physical keyboard on Xvfb. Plain XTEST keys come from another
//! device, which is also the one that a remapper writes to.

use x11rb::{
    CURRENT_TIME, NONE,
    connection::RequestConnection,
    protocol::{
        xinput::{self, ConnectionExt as _, Device, DeviceType},
        xkb::ConnectionExt as _,
        xtest::ConnectionExt as _,
    },
    rust_connection::RustConnection,
};

use crate::{Result, keyboard::XKB_OFFSET};

const NAME: &[u8] = b"Xvfb keyboard";
const CAPS_LOCK_LIGHT: u32 = 1;

pub(super) struct PhysicalKeyboard {
    id: u8,
    first_event: u8,
}

impl PhysicalKeyboard {
    pub fn find(connection: &RustConnection) -> Result<Self> {
        let extension = connection.extension_information(xinput::X11_EXTENSION_NAME)?;
        let first_event = extension.ok_or("the server lacks XInput")?.first_event;
        connection.xinput_xi_query_version(2, 2)?.reply()?;
        let devices = connection.xinput_xi_query_device(Device::ALL)?.reply()?.infos;
        let keyboard = devices.iter().find(|device| device.name == NAME);
        let id = keyboard.ok_or("the server has no keyboard")?.deviceid.try_into()?;
        Ok(Self { id, first_event })
    }

    pub fn key(&self, connection: &RustConnection, code: u32, down: bool) -> Result<()> {
        // XTEST heeds the device only in an event of XInput's.
        let kind =
            if down { xinput::DEVICE_KEY_PRESS_EVENT } else { xinput::DEVICE_KEY_RELEASE_EVENT };
        let (kind, code) = (self.first_event + kind, (code + XKB_OFFSET).try_into()?);
        connection.xtest_fake_input(kind, code, CURRENT_TIME, NONE, 0, 0, self.id)?;
        Ok(())
    }

    /// A device floats for as long as it is grabbed, so no trial grab is needed.
    pub fn is_grabbed(&self, connection: &RustConnection) -> Result<bool> {
        let devices = connection.xinput_xi_query_device(self.id)?.reply()?.infos;
        Ok(devices.iter().any(|device| device.type_ == DeviceType::FLOATING_SLAVE))
    }

    pub fn caps_lock_light(&self, connection: &RustConnection) -> Result<bool> {
        let lights = connection.xkb_get_indicator_state(self.id.into())?.reply()?.state;
        Ok(lights & CAPS_LOCK_LIGHT != 0)
    }
}
