//! What a screen shows beside its list, or in place of one.

use std::{ops::Range, rc::Rc};

use crate::icon::{Drawing, Icon, Symbol};

#[derive(Clone)]
pub struct Preview {
    pub body: Body,
    /// Names and values, under the body.
    pub facts: Vec<(&'static str, String)>,
}

#[derive(Clone)]
pub enum Body {
    Text(Passage),
    Picture(Rc<dyn Drawing>),
    /// Red, green, blue and alpha.
    Color([u8; 4]),
    Message(Symbol, String),
    Floor(Floor),
}

/// Windows on a display, to scale.
#[derive(Clone)]
pub struct Floor {
    /// The names of the displays, and the position of this one.
    pub tabs: (Vec<String>, usize),
    /// Its width over its height.
    pub aspect: f32,
    /// The last is in front.
    pub windows: Vec<Outline>,
}

#[derive(Clone)]
pub struct Outline {
    /// Its left, top, width and height as parts of the display.
    pub shares: [f32; 4],
    pub icon: Icon,
    pub title: String,
    pub caption: String,
    pub is_marked: bool,
}

/// Text of any length. Only the lines in view are laid out.
#[derive(Clone, Default)]
pub struct Passage {
    pub text: Rc<str>,
    /// Stretches in another colour than the theme's, in order.
    pub inks: Rc<[Ink]>,
    /// It is a program's output: its letters are of one width, and its end stays in view.
    pub is_output: bool,
}

/// Bytes, and their red, green and blue.
pub type Ink = (Range<usize>, [u8; 3]);

impl Body {
    pub fn text(text: impl Into<Rc<str>>) -> Self {
        Self::Text(Passage { text: text.into(), ..Passage::default() })
    }
}
