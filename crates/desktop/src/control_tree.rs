//! Reading and working the controls of other programs.

use crate::{Rect, Result, Watch, Window};

/// Each call blocks. It fails with [`ControlGone`](crate::Error::ControlGone), or with
/// [`Unresponsive`](crate::Error::Unresponsive) once its program has been silent for a second.
pub trait ControlTree: Send + Sync {
    /// The control that is the whole window. An error says why it has none.
    fn of_window(&self, window: &Window, is_focused: bool) -> Result<ControlId>;

    /// Of a window that has the focus.
    fn focused_in(&self, window: &Window) -> Result<Option<ControlId>>;

    fn read(&self, root: &ControlId, reach: Reach) -> Result<Element>;

    /// From below its window down to itself, each without its children.
    fn lineage(&self, control: &ControlId) -> Result<Vec<Element>>;

    /// `None` if it has none. A password has only a length.
    fn text(&self, control: &ControlId) -> Result<Option<ControlText>>;

    fn particulars(&self, control: &ControlId) -> Result<Particulars>;

    /// False if the control has no way to do it.
    fn work(&self, control: &ControlId, deed: ControlDeed<'_>) -> Result<bool>;

    fn grab_focus(&self, control: &ControlId) -> Result<Grab>;

    /// The items that can be chosen now. No menu opens.
    fn menu(&self, window: &Window, is_focused: bool) -> Result<Vec<MenuItem>>;

    /// In a window that has the focus. It fails if the item can no longer be chosen.
    fn choose(&self, window: &Window, item: &MenuItem) -> Result<()>;

    /// Asks all programs to describe their controls, or no longer to. Gives how it was.
    fn set_access(&self, is_on: bool) -> Result<bool>;

    /// Calls `moved`, on another thread, when another control may have the keyboard.
    fn watch_focus(&self, moved: Box<dyn Fn() + Send + Sync>) -> Watch;

    fn focus_path(&self, window: &Window) -> Option<Vec<PathPart>> {
        let lineage = self.lineage(&self.focused_in(window).ok()??).ok()?;
        Some(lineage.into_iter().map(PathPart::from).collect())
    }
}

/// Stands for one control for as long as that exists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ControlId(pub String);

/// How much of a tree is read. The upper levels come first.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    pub depth: usize,
    pub nodes: usize,
    pub is_only_in_view: bool,
    /// How many children of one control are read.
    pub breadth: usize,
    pub facets: Facets,
}

/// Each has all of the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub enum Facets {
    /// Roles, own names and states.
    Kinds,
    /// Places and labels.
    Places,
    /// Values and identifiers.
    All,
}

impl Reach {
    pub const ONE: Self = Self {
        depth: 0,
        nodes: 1,
        is_only_in_view: false,
        breadth: usize::MAX,
        facets: Facets::All,
    };
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct States: u16 {
        const ENABLED = 1;
        const IN_VIEW = 1 << 1;
        /// It is shown whenever what holds it is.
        const VISIBLE = 1 << 2;
        const FOCUSABLE = 1 << 3;
        const FOCUSED = 1 << 4;
        const EDITABLE = 1 << 5;
        const MULTI_LINE = 1 << 6;
        const SELECTABLE = 1 << 7;
        const SELECTED = 1 << 8;
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Element {
    pub id: ControlId,
    /// In CamelCase, such as `PushButton`.
    pub role: String,
    pub name: String,
    /// The name is that of its label.
    pub is_labelled: bool,
    pub value: Option<Reading>,
    pub identifier: String,
    /// In its program's own idea of the screen, which may begin at the window.
    pub rect: Option<Rect>,
    pub states: States,
    pub children: Vec<Element>,
    /// It has children that were not read.
    pub is_truncated: bool,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Reading {
    Text(String),
    Number(f64),
    /// 0, 1, or 2 for mixed.
    Checked(u8),
}

impl std::fmt::Display for Reading {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => text.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Checked(state) => state.fmt(out),
        }
    }
}

impl Element {
    pub fn is(&self, states: States) -> bool {
        self.states.contains(states)
    }

    /// Itself and all below it, each before its children.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|it| waiting.extend(it.children.iter().rev()))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathPart {
    pub role: String,
    pub name: String,
    pub is_editable: bool,
}

impl From<Element> for PathPart {
    fn from(element: Element) -> Self {
        Self { is_editable: element.is(States::EDITABLE), role: element.role, name: element.name }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ControlText {
    /// With that of the controls inside it.
    pub whole: Option<String>,
    /// In characters.
    pub length: usize,
    pub line_at_caret: Option<String>,
    pub selection: Option<String>,
    pub caret: Option<Rect>,
}

/// In the terms of the desktop's own accessibility service.
#[derive(Clone, Debug, Default)]
pub struct Particulars {
    pub attributes: Vec<(String, String)>,
    pub actions: Vec<String>,
    pub parent: Option<ControlId>,
}

#[derive(Clone, Copy, Debug)]
pub enum ControlDeed<'a> {
    Press,
    /// One of [`Particulars::actions`].
    Action(&'a str),
    SetText(&'a str),
}

/// What comes of asking for the focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grab {
    Refused,
    /// Its states tell when it has it.
    Asked,
    /// It is the one in its window that gets the keys, whatever its states say.
    Done,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct MenuItem {
    /// Its own label is the last.
    pub path: Vec<String>,
    /// As in `Ctrl-S`.
    pub shortcut: Option<String>,
    /// Counts the items with this same path.
    #[serde(skip)]
    pub nth: usize,
}
