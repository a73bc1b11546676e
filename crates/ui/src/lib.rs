//! The theme, the widgets and the palette. It draws into memory and knows no display server.
//!
//! A view is a tree of `widgets`, which iced lays out. Drawing it makes a `scene`: the marks to
//! `paint`, and the regions that the pointer and screen readers find. A `panel` shows one.

mod access;
mod editor;
mod paint;
mod palette;
mod panel;
mod scene;
mod text;
mod theme;
mod widgets;

pub use palette::Ui;
