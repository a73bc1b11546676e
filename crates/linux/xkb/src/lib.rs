//! Keyboard layouts for the X11 and Wayland back ends.
//!
//! Keycodes are XKB's throughout: the kernel's, which Wayland sends, plus 8.

mod compose;
mod keymap;
mod keysyms;
mod layout;
mod places;

pub use keymap::{Keymap, Stroke};
pub use keysyms::{keysym_name, typed_keysym};
pub use layout::keysym_of;

use kbvm::xkb::diagnostic::{Diagnostic, DiagnosticHandler};

/// From the kernel's keycodes to XKB's.
pub const OFFSET: u32 = 8;

/// Logs the complaints about a keymap or Compose file; the rest of the file still works.
struct LogDiagnostics;

impl DiagnosticHandler for LogDiagnostics {
    fn handle(&mut self, diagnostic: Diagnostic) {
        tracing::debug!("{diagnostic}");
    }
}
