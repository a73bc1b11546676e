//! The connection, and the requests that every module makes.

use std::rc::Rc;

use deskhand_desktop::Error;
use rustix::net::{AddressFamily, getsockname};
use x11rb::{
    COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT,
    connection::{Connection, RequestConnection},
    cookie::Cookie,
    errors::ReplyOrIdError,
    protocol::{
        randr, shape, shm,
        xinput::{self, ConnectionExt as _},
        xkb,
        xproto::{
            Atom, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt,
            CreateWindowAux, EventMask, GetPropertyReply, PropMode, Screen, Window, WindowClass,
        },
        xtest::{self, ConnectionExt as _},
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

pub type XResult<T> = Result<T, ReplyOrIdError>;

/// In units of four bytes. No property that we read is honestly longer.
const MAX_PROPERTY: u32 = 64 * 1024;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        CLIPBOARD,
        COMPOUND_TEXT,
        EDID,
        INCR,
        TARGETS,
        TEXT,
        UTF8_STRING,
        WM_CHANGE_STATE,
        WM_STATE,
        XdndActionCopy,
        XdndAware,
        XdndDrop,
        XdndEnter,
        XdndLeave,
        XdndPosition,
        XdndSelection,
        XdndStatus,
        XdndTypeList,
        _DESKHAND_PARKING,
        _GTK_FRAME_EXTENTS,
        _KDE_NET_WM_BLUR_BEHIND_REGION,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_CLIENT_LIST_STACKING,
        _NET_CLOSE_WINDOW,
        _NET_CURRENT_DESKTOP,
        _NET_DESKTOP_NAMES,
        _NET_FRAME_EXTENTS,
        _NET_MOVERESIZE_WINDOW,
        _NET_NUMBER_OF_DESKTOPS,
        _NET_SHOWING_DESKTOP,
        _NET_SUPPORTED,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_DESKTOP,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_STATE,
        _NET_WM_STATE_ABOVE,
        _NET_WM_STATE_DEMANDS_ATTENTION,
        _NET_WM_STATE_FULLSCREEN,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_MAXIMIZED_HORZ,
        _NET_WM_STATE_MAXIMIZED_VERT,
        _NET_WM_STATE_MODAL,
        _NET_WM_STATE_SKIP_PAGER,
        _NET_WM_STATE_SKIP_TASKBAR,
        _NET_WM_STRUT,
        _NET_WM_STRUT_PARTIAL,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_COMBO,
        _NET_WM_WINDOW_TYPE_DESKTOP,
        _NET_WM_WINDOW_TYPE_DIALOG,
        _NET_WM_WINDOW_TYPE_DOCK,
        _NET_WM_WINDOW_TYPE_DROPDOWN_MENU,
        _NET_WM_WINDOW_TYPE_MENU,
        _NET_WM_WINDOW_TYPE_NORMAL,
        _NET_WM_WINDOW_TYPE_NOTIFICATION,
        _NET_WM_WINDOW_TYPE_POPUP_MENU,
        _NET_WM_WINDOW_TYPE_SPLASH,
        _NET_WM_WINDOW_TYPE_TOOLBAR,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
        _NET_WM_WINDOW_TYPE_UTILITY,
        _NET_WORKAREA,
    }
}

pub struct Server {
    pub connection: Rc<RustConnection>,
    pub screen_number: usize,
    pub root: Window,
    pub atoms: Atoms,
    /// The selection that a compositor owns.
    pub compositor: Atom,
    /// Never shown. It owns our selections, and stands for us to input methods.
    pub helper: Window,
    /// Shared memory cannot cross a network, and the server would wait for it in vain.
    pub is_local: bool,
}

pub fn failed(error: impl Into<ReplyOrIdError>) -> Error {
    match error.into() {
        ReplyOrIdError::ConnectionError(cause) => {
            Error::Disconnected(format!("The connection to the X server broke: {cause}"))
        }
        refusal => Error::Failed(format!("The X server refused a request: {refusal}")),
    }
}

/// With the number of its screen.
pub fn connect(name: &str) -> Result<(RustConnection, usize), Error> {
    RustConnection::connect(Some(name)).map_err(|cause| {
        Error::Disconnected(format!("Cannot open the display {name}: {cause}. Check DISPLAY"))
    })
}

impl Server {
    pub fn connect(name: &str) -> Result<Self, Error> {
        let (connection, screen) = connect(name)?;
        let depth = connection.setup().roots[screen].root_depth;
        if depth != 24
            && depth != 32
            && visual_with_alpha(&connection.setup().roots[screen]).is_none()
        {
            let cause = format!("The display has {depth}-bit colour. Deskhand needs 24");
            return Err(Error::Unsupported(cause));
        }
        Self::set_up(connection, screen).map_err(failed)
    }

    fn set_up(connection: RustConnection, screen_number: usize) -> XResult<Self> {
        for extension in [
            randr::X11_EXTENSION_NAME,
            shape::X11_EXTENSION_NAME,
            shm::X11_EXTENSION_NAME,
            xinput::X11_EXTENSION_NAME,
            xkb::X11_EXTENSION_NAME,
            xtest::X11_EXTENSION_NAME,
        ] {
            connection.prefetch_extension_information(extension)?;
        }
        // A locker or a window manager may have the server to itself for long.
        let _no_xtest = connection.xtest_grab_control(true).map(drop);
        let compositor = format!("_NET_WM_CM_S{screen_number}");
        let compositor = connection.intern_atom(false, compositor.as_bytes())?;
        let atoms = Atoms::new(&connection)?.reply()?;
        let compositor = compositor.reply()?.atom;

        // A connection keeps the first version that it asks for, and swipes need this one.
        let _no_xinput = connection.xinput_xi_query_version(2, 4).map(drop);
        let root = connection.setup().roots[screen_number].root;
        let is_local = getsockname(connection.stream())
            .is_ok_and(|it| it.address_family() == AddressFamily::UNIX);
        let connection = connection.into();
        let server =
            Self { connection, screen_number, root, atoms, compositor, helper: 0, is_local };
        let wishes = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        Ok(Self { helper: server.create_invisible(&wishes)?, ..server })
    }

    /// One pixel, just off the screen.
    pub fn create_invisible(&self, wishes: &CreateWindowAux) -> XResult<Window> {
        let (window, class) = (self.connection.generate_id()?, WindowClass::INPUT_ONLY);
        let (depth, visual) = (COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT);
        self.connection
            .create_window(depth, window, self.root, -1, -1, 1, 1, 0, class, visual, wishes)?;
        Ok(window)
    }

    /// In place of the events that we got from it so far.
    pub fn listen(&self, window: Window, events: EventMask) -> XResult<()> {
        let wishes = ChangeWindowAttributesAux::new().event_mask(events);
        self.connection.change_window_attributes(window, &wishes)?;
        Ok(())
    }

    pub fn set_numbers(
        &self,
        window: Window,
        name: Atom,
        kind: AtomEnum,
        numbers: &[u32],
    ) -> XResult<()> {
        self.connection.change_property32(PropMode::REPLACE, window, name, kind, numbers)?;
        Ok(())
    }

    pub fn screen(&self) -> &Screen {
        &self.connection.setup().roots[self.screen_number]
    }

    /// Asks without waiting, so that many questions share one round trip.
    pub fn ask(&self, window: Window, name: impl Into<Atom>) -> XResult<Property<'_>> {
        let connection: &RustConnection = &self.connection;
        let cookie =
            connection.get_property(false, window, name.into(), AtomEnum::ANY, 0, MAX_PROPERTY);
        Ok(Property(cookie?))
    }

    /// A client message about `window`, sent to the window manager.
    pub fn request(&self, window: Window, what: Atom, data: [u32; 5]) -> XResult<()> {
        self.ask_manager(window, what, data)?;
        Ok(self.connection.flush()?)
    }

    /// As [`request`](Self::request), for one of several that are flushed together.
    pub fn ask_manager(&self, window: Window, what: Atom, data: [u32; 5]) -> XResult<()> {
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let message = ClientMessageEvent::new(32, window, what, data);
        self.connection.send_event(false, self.root, mask, message)?;
        Ok(())
    }
}

pub fn visual_with_alpha(screen: &Screen) -> Option<u32> {
    let deep = screen.allowed_depths.iter().filter(|depth| depth.depth == 32);
    let mut visuals = deep.flat_map(|depth| &depth.visuals);
    visuals.find(|visual| visual.red_mask == 0xff_0000).map(|visual| visual.visual_id)
}

/// A property on its way. That of a window which has closed is empty.
pub struct Property<'a>(Cookie<'a, RustConnection, GetPropertyReply>);

impl Property<'_> {
    pub fn numbers(self) -> Vec<u32> {
        let reply = self.0.reply().unwrap_or_default();
        reply.value32().into_iter().flatten().collect()
    }

    pub fn number(self) -> Option<u32> {
        self.numbers().first().copied()
    }

    pub fn text(self) -> String {
        let reply = self.0.reply().unwrap_or_default();
        decode(reply.type_, &reply.value)
    }
}

/// `STRING` is Latin-1, though many programs put UTF-8 in it. xterm's titles are compound text,
/// which is Latin-1 with escapes to other character sets.
pub fn decode(kind: Atom, bytes: &[u8]) -> String {
    const ESCAPE: u8 = 0x1b;
    let is_plain = kind == u32::from(AtomEnum::STRING) || !bytes.contains(&ESCAPE);
    let utf8 = std::str::from_utf8(bytes).ok().filter(|_| is_plain).map(String::from);
    utf8.or_else(|| compound_text(bytes)).unwrap_or_else(|| String::from_utf8_lossy(bytes).into())
}

fn compound_text(mut bytes: &[u8]) -> Option<String> {
    const END_OF_UTF8: &[u8] = b"\x1b%@";
    let mut text = String::new();
    while !bytes.is_empty() {
        // The crate drops whatever follows that escape, and overflows on malformed Chinese.
        let end =
            bytes.windows(3).position(|it| it == END_OF_UTF8).map_or(bytes.len(), |at| at + 3);
        let part = bytes.split_off(..end)?;
        text += &std::panic::catch_unwind(|| xim_ctext::compound_text_to_utf8(part)).ok()?.ok()?;
    }
    Some(text)
}
