//! Which keyboards we have. A grabbed one is cut off from its master, so its keys come to us alone,
//! even while another client has the keyboard, and the server puts it back if we die.

use deskhand_desktop::{Device, DeviceId, Hold, KeyCode, Motion, PortEvent, Wishes};
use deskhand_xkb::OFFSET;
use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    protocol::{
        xinput::{
            self, ConnectionExt as _, DeviceType, GrabOwner, HierarchyEvent, HierarchyMask,
            KeyEventFlags, KeyPressEvent, XIDeviceInfo, XIEventMask,
        },
        xproto::{
            Atom, AtomEnum, ConnectionExt as _, CreateWindowAux, GrabMode, GrabStatus, Window,
            WindowClass,
        },
    },
    rust_connection::RustConnection,
};

use super::{Session, keymaps, state};
use crate::server::XResult;

/// The server makes these first, in this order.
pub const CORE_KEYBOARD: u16 = 3;
pub const XTEST_KEYBOARD: u16 = 5;

pub struct Keyboards {
    pub all: Vec<Keyboard>,
    /// The fingerprint of the keymap that our output is read under.
    pub keymap: u64,
    /// Ours, and what the grabs are on. When a client goes, the server ends its grabs of enabled
    /// devices only, and later crashes on the others. When a window goes, it ends them all.
    anchor: Window,
    wishes: Wishes,
    product_id: Atom,
    reported: Option<Vec<(Device, Hold)>>,
}

pub struct Keyboard {
    pub device: Device,
    pub hold: Hold,
    pub keymap: u64,
    /// A bit for each keycode whose press came to us.
    down: [u64; 4],
}

impl Keyboards {
    pub fn new(connection: &RustConnection, root: Window, wishes: Wishes) -> XResult<Self> {
        let product_id = connection.intern_atom(false, b"Device Product ID")?.reply()?.atom;
        state::follow(connection, CORE_KEYBOARD)?;
        let (anchor, unmanaged) =
            (connection.generate_id()?, CreateWindowAux::new().override_redirect(1));
        connection.create_window(
            0,
            anchor,
            root,
            -1,
            -1,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &unmanaged,
        )?;
        connection.map_window(anchor)?;
        let keymap = keymaps::fingerprint(connection, XTEST_KEYBOARD)?;
        Ok(Self { all: Vec::new(), keymap, anchor, wishes, product_id, reported: None })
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
        if motion == Motion::Press && keyboard.keymap != self.keyboards.keymap {
            self.adopt_keymap(id.0)?;
        }
        self.news.push(PortEvent::Key(id, code, motion));
        Ok(())
    }

    /// A switch to another terminal disables every device, and enables it again on return.
    pub fn follow_hotplug(&mut self, change: &HierarchyEvent) -> XResult<()> {
        let leaves = HierarchyMask::SLAVE_REMOVED | HierarchyMask::DEVICE_DISABLED;
        for gone in change.infos.iter().filter(|device| device.flags.intersects(leaves)) {
            if self.keyboards.grabbed().any(|id| id == gone.deviceid) {
                self.ungrab(gone.deviceid)?;
            }
            self.keyboards.all.retain(|it| it.device.id.0 != gone.deviceid);
        }
        // The next device may get the same id.
        self.report_keyboards();
        self.scan()
    }

    pub fn let_go_of_all(&mut self) -> XResult<()> {
        self.share_locks()?;
        self.keyboards.grabbed().try_for_each(|id| self.ungrab(id))
    }

    pub fn select(&self, deviceid: u16, events: Option<XIEventMask>) -> XResult<()> {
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
        Ok(Keyboard { device, hold, keymap: 0, down: [0; 4] })
    }

    /// Takes or lets go of each keyboard, as the wishes have it.
    pub fn settle(&mut self) -> XResult<()> {
        for at in 0..self.keyboards.all.len() {
            let Keyboard { ref device, hold, .. } = self.keyboards.all[at];
            let id = device.id.0;
            self.keyboards.all[at].hold = match ((self.keyboards.wishes.is_ignored)(device), hold) {
                (true, Hold::Grabbed) => self.ungrab(id).map(|()| Hold::Ignored)?,
                (true, Hold::Waiting) => self.select(id, None).map(|()| Hold::Ignored)?,
                (true, _) => Hold::Ignored,
                (false, Hold::Grabbed | Hold::Taken) => hold,
                // It can only fail for one that is going, and then we hear of that next.
                (false, _) => self.try_grab(at).unwrap_or(Hold::Waiting),
            };
        }
        self.report_keyboards();
        self.share_repeat_rate()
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
        state::follow(&self.connection, id)?;
        self.keyboards.all[at].keymap = keymaps::fingerprint(&self.connection, id)?;
        self.keyboards.all[at].down = [0; 4];
        self.alone(|| self.grab(id))
    }

    /// The server crashes when it moves the focus of a disabled device, which the end of a grab
    /// does unless the device's own focus is the grab's window.
    fn grab(&self, id: u16) -> XResult<Hold> {
        let (connection, anchor) = (&self.connection, self.keyboards.anchor);
        let found = connection.xinput_xi_query_device(id)?.reply()?.infos;
        if !found.iter().any(|device| device.enabled) {
            return Ok(Hold::Waiting);
        }
        let (events, mode) =
            ([(XIEventMask::KEY_PRESS | XIEventMask::KEY_RELEASE).into()], GrabMode::ASYNC);
        let grab = connection.xinput_xi_grab_device(
            anchor,
            CURRENT_TIME,
            NONE,
            id,
            mode,
            mode,
            GrabOwner::NO_OWNER,
            &events,
        )?;
        if grab.reply()?.status != GrabStatus::SUCCESS {
            return Ok(Hold::Taken);
        }
        connection.xinput_xi_set_focus(anchor, CURRENT_TIME, id)?;
        Ok(Hold::Grabbed)
    }

    /// The end of the grab attaches even a disabled device, which makes it safe to move its focus.
    /// The root is as good as the default for that.
    fn ungrab(&self, id: u16) -> XResult<()> {
        self.alone(|| {
            self.connection.xinput_xi_ungrab_device(CURRENT_TIME, id)?;
            self.connection.xinput_xi_set_focus(self.root, CURRENT_TIME, id)?;
            Ok(())
        })
    }

    /// So that no other client disables the device half way.
    fn alone<T>(&self, work: impl FnOnce() -> XResult<T>) -> XResult<T> {
        self.connection.grab_server()?;
        let outcome = work();
        self.connection.ungrab_server()?;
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
