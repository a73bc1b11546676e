//! Theme, widgets and the palette.
