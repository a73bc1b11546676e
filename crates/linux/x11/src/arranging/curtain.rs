//! Makes many changes appear as one. A window with no background paints nothing, so while it lies over
//! the screen, that keeps the pixels that it had.

use std::time::{Duration, Instant};

use x11rb::{
    COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT,
    connection::Connection as _,
    protocol::{
        shape::{self, ConnectionExt as _},
        xproto::{ClipOrdering, ConnectionExt as _, CreateWindowAux, Window, WindowClass},
    },
    rust_connection::RustConnection,
};

use crate::server::{Server, XResult};

/// For a window manager that does not answer.
const LONGEST: Duration = Duration::from_millis(300);

pub struct Curtain {
    connection: std::rc::Rc<RustConnection>,
    window: Window,
    pub deadline: Instant,
}

impl Curtain {
    /// It takes no clicks.
    pub fn draw(server: &Server) -> XResult<Self> {
        let (connection, root) = (server.connection.clone(), server.root);
        let (window, size) = (connection.generate_id()?, connection.get_geometry(root)?.reply()?);
        let (class, wishes) =
            (WindowClass::INPUT_OUTPUT, CreateWindowAux::new().override_redirect(1));
        connection.create_window(
            COPY_DEPTH_FROM_PARENT,
            window,
            root,
            0,
            0,
            size.width,
            size.height,
            0,
            class,
            COPY_FROM_PARENT,
            &wishes,
        )?;
        connection.shape_rectangles(
            shape::SO::SET,
            shape::SK::INPUT,
            ClipOrdering::UNSORTED,
            window,
            0,
            0,
            &[],
        )?;
        connection.map_window(window)?;
        Ok(Self { connection, window, deadline: Instant::now() + LONGEST })
    }
}

impl Drop for Curtain {
    fn drop(&mut self) {
        let _display_is_gone =
            self.connection.destroy_window(self.window).and_then(|_| self.connection.flush());
    }
}
