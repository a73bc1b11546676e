//! Keyboard layouts for the X11 and Wayland back ends.
