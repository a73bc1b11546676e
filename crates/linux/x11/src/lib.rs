//! The X11 back end.
