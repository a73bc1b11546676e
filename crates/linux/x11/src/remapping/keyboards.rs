//! Which keyboards we have. A grabbed one is cut off from its master, so its keys come to us alone,
//! even while another client has the keyboard, and the server puts it back if we die.

use deskhand_desktop::{Device, DeviceId, Hold, KeyCode, Motion, PortEvent, Wishes};
use deskhand_xkb::OFFSET;
use x11rb::{
    CURRENT_TIME, NONE,
    protocol::{
        xinput::{
            self, ConnectionExt as _, DeviceType, GrabOwner, HierarchyEvent, HierarchyMask,
            KeyEventFlags, KeyPressEvent, XIDeviceInfo, XIEventMask,
        },
        xproto::{Atom, AtomEnum, ConnectionExt as _, GrabMode, GrabStatus},
    },
    rust_connection::RustConnection,
};

use super::{Session, state};
use crate::server::XResult;

/// The server makes these first, in this order.
const CORE_KEYBOARD: u16 = 3;
pub const XTEST_KEYBOARD: u16 = 5;

pub struct Keyboards {
    pub all: Vec<Keyboard>,
    /// The name of the layouts that our output is read under.
    pub symbols: Atom,
    wishes: Wishes,
    product_id: Atom,
    reported: Option<Vec<(Device, Hold)>>,
}

pub struct Keyboard {
    pub device: Device,
    pub hold: Hold,
    /// The name of its own layouts.
    pub symbols: Atom,
    /// A bit for each keycode whose press came to us.
    down: [u64; 4],
}

impl Keyboards {
    pub fn new(connection: &RustConnection, wishes: Wishes) -> XResult<Self> {
        let product_id = connection.intern_atom(false, b"Device Product ID")?.reply()?.atom;
        state::follow(connection, CORE_KEYBOARD)?;
        let symbols = state::symbols(connection, XTEST_KEYBOARD)?;
        Ok(Self { all: Vec::new(), symbols, wishes, product_id, reported: None })
    }

    pub fn grabbed(&self) -> impl Iterator<Item = u16> {
        self.all.iter().filter(|it| it.hold == Hold::Grabbed).map(|it| it.device.id.0)
    }
}

impl Session {
    pub fn wish(&mut self, wishes: Wishes) -> XResult<()> {
        let clicks = wishes.watches_pointers.then_some(XIEventMask::RAW_BUTTON_PRESS);
        self.keyboards.wishes = wishes;
        self.select(xinput::Device::ALL.into(), Some(XIEventMask::HIERARCHY))?;
        self.select(xinput::Device::ALL_MASTER.into(), clicks)?;
        self.scan()
    }

    pub fn key(&mut self, event: &KeyPressEvent, is_press: bool) -> XResult<()> {
        let (id, keycode) = (DeviceId(event.deviceid), event.detail);
        let keyboard = self.keyboards.all.iter_mut().find(|it| it.device.id == id);
        let (Some(keyboard), OFFSET..256) = (keyboard, keycode) else { return Ok(()) };
        let code = KeyCode((keycode - OFFSET) as u16);
        let (word, bit) = (&mut keyboard.down[keycode as usize / 64], 1 << (keycode % 64));
        let motion = match is_press {
            true if event.flags.contains(KeyEventFlags::KEY_REPEAT) => Motion::Repeat,
            true => Motion::Press,
            // It went down in the instant before the grab, so programs are waiting for this.
            false if *word & bit == 0 => return self.fake_key(keycode as u8, false),
            false => Motion::Release,
        };
        match motion {
            Motion::Press => *word |= bit,
            Motion::Release => *word &= !bit,
            Motion::Repeat => {}
        }
        let symbols = keyboard.symbols;
        if motion == Motion::Press && symbols != self.keyboards.symbols {
            self.adopt_layouts(id.0)?;
        }
        self.news.push(PortEvent::Key(id, code, motion));
        Ok(())
    }

    /// A switch to another terminal disables every device, and enables it again on return.
    pub fn follow_hotplug(&mut self, change: &HierarchyEvent) -> XResult<()> {
        let leaves = HierarchyMask::SLAVE_REMOVED | HierarchyMask::DEVICE_DISABLED;
        for gone in change.infos.iter().filter(|device| device.flags.intersects(leaves)) {
            self.connection.xinput_xi_ungrab_device(CURRENT_TIME, gone.deviceid)?;
            self.keyboards.all.retain(|it| it.device.id.0 != gone.deviceid);
        }
        // The next device may get the same id.
        self.report_keyboards();
        self.scan()
    }

    pub fn let_go_of_all(&mut self) -> XResult<()> {
        self.share_locks()?;
        for id in self.keyboards.grabbed() {
            self.connection.xinput_xi_ungrab_device(CURRENT_TIME, id)?;
        }
        Ok(())
    }

    fn select(&self, deviceid: u16, events: Option<XIEventMask>) -> XResult<()> {
        let mask = xinput::EventMask { deviceid, mask: Vec::from_iter(events) };
        self.connection.xinput_xi_select_events(self.root, &[mask])?;
        Ok(())
    }

    fn scan(&mut self) -> XResult<()> {
        let devices = self.connection.xinput_xi_query_device(xinput::Device::ALL)?.reply()?.infos;
        // Those are looked at afresh, since the other program may have let go.
        self.keyboards.all.retain(|keyboard| keyboard.hold != Hold::Taken);
        for found in devices.iter().filter(|it| it.enabled && it.deviceid != XTEST_KEYBOARD) {
            let has = |class: fn(&xinput::DeviceClass) -> bool| found.classes.iter().any(class);
            let is_keyboard =
                has(|it| it.data.as_key().is_some()) && !has(|it| it.data.as_button().is_some());
            let hold = match found.type_ {
                DeviceType::SLAVE_KEYBOARD if found.attachment == CORE_KEYBOARD => Hold::Waiting,
                DeviceType::FLOATING_SLAVE if is_keyboard => Hold::Taken,
                _ => continue,
            };
            if self.keyboards.all.iter().all(|it| it.device.id.0 != found.deviceid)
                && let Ok(keyboard) = self.describe(found, hold)
            {
                self.keyboards.all.push(keyboard);
            }
        }
        self.settle()
    }

    fn describe(&self, found: &XIDeviceInfo, hold: Hold) -> XResult<Keyboard> {
        let (id, name) = (found.deviceid, String::from_utf8_lossy(&found.name).into());
        let (property, any) = (self.keyboards.product_id, AtomEnum::ANY.into());
        let ids =
            self.connection.xinput_xi_get_property(id, false, property, any, 0, 2)?.reply()?;
        let (vendor, product) = match ids.items.as_data32().map(Vec::as_slice) {
            Some(&[vendor, product]) => (vendor as u16, product as u16),
            _ => (0, 0),
        };
        let device = Device { id: DeviceId(id), name, vendor, product };
        Ok(Keyboard { device, hold, symbols: NONE, down: [0; 4] })
    }

    /// Takes or lets go of each keyboard, as the wishes have it.
    pub fn settle(&mut self) -> XResult<()> {
        for at in 0..self.keyboards.all.len() {
            let Keyboard { ref device, hold, .. } = self.keyboards.all[at];
            let id = device.id.0;
            self.keyboards.all[at].hold = match ((self.keyboards.wishes.is_ignored)(device), hold) {
                (true, Hold::Grabbed | Hold::Waiting) => {
                    self.connection.xinput_xi_ungrab_device(CURRENT_TIME, id)?;
                    self.select(id, None)?;
                    Hold::Ignored
                }
                (true, _) => Hold::Ignored,
                (false, Hold::Grabbed | Hold::Taken) => hold,
                // It can only fail for one that is going, and then we hear of that next.
                (false, _) => self.try_grab(at).unwrap_or(Hold::Waiting),
            };
        }
        self.report_keyboards();
        Ok(())
    }

    fn try_grab(&mut self, at: usize) -> XResult<Hold> {
        let id = self.keyboards.all[at].device.id.0;
        // Asked for first, so that no release falls between the look and the wait.
        self.select(id, Some(XIEventMask::RAW_KEY_RELEASE))?;
        let state = self.connection.xinput_query_device_state(id as u8)?.reply()?;
        let mut keys = state.classes.iter().filter_map(|class| class.data.as_key());
        if keys.any(|keys| keys.keys != [0; 32]) {
            return Ok(Hold::Waiting);
        }
        self.select(id, None)?;
        if !self.focus_on_root(id)? {
            return Ok(Hold::Waiting);
        }
        state::follow(&self.connection, id)?;
        self.keyboards.all[at].symbols = state::symbols(&self.connection, id)?;
        self.keyboards.all[at].down = [0; 4];
        let (events, mode) = (XIEventMask::KEY_PRESS | XIEventMask::KEY_RELEASE, GrabMode::ASYNC);
        let grab = self
            .connection
            .xinput_xi_grab_device(
                self.root,
                CURRENT_TIME,
                NONE,
                id,
                mode,
                mode,
                GrabOwner::NO_OWNER,
                &[events.into()],
            )?
            .reply()?;
        Ok(if grab.status == GrabStatus::SUCCESS { Hold::Grabbed } else { Hold::Taken })
    }

    /// The server crashes when the grab of a disabled device ends, unless the device's own focus is
    /// the grab's window. For an attached device the root means what the default does. Setting it
    /// would crash on a disabled device too, so no other client may run meanwhile.
    fn focus_on_root(&self, id: u16) -> XResult<bool> {
        let connection = &self.connection;
        connection.grab_server()?;
        let set = || {
            let devices = connection.xinput_xi_query_device(id)?.reply()?.infos;
            let is_enabled = devices.iter().any(|device| device.enabled);
            if is_enabled {
                connection.xinput_xi_set_focus(self.root, CURRENT_TIME, id)?.check()?;
            }
            Ok(is_enabled)
        };
        let outcome = set();
        connection.ungrab_server()?;
        outcome
    }

    fn report_keyboards(&mut self) {
        let now = Some(self.keyboards.all.iter().map(|it| (it.device.clone(), it.hold)).collect());
        if self.keyboards.reported != now {
            self.keyboards.reported.clone_from(&now);
            self.news.extend(now.map(PortEvent::Devices));
        }
    }
}
