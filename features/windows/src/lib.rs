//! The window switcher.
