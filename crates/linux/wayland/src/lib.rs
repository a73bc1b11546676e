//! The Wayland back end.
