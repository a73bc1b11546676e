//! Placing and parking other programs' windows.
//!
//! Places are in the desktop's own units, on one plane for all monitors. [`Monitor::scale`] says how
//! many of them make a logical pixel.

use std::{rc::Rc, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{Point, Rect, Result, Size, WindowId};

pub trait Arranging {
    fn can_arrange(&self) -> bool;

    /// Tells this display from the user's others, in a file's name.
    fn display_name(&self) -> String;

    /// Starts sending [`Event::DeskChanged`](crate::Event::DeskChanged). For more than moving, it makes
    /// a place to park windows in, or takes over the one that an earlier run left; it and
    /// [`end`](Self::end) then wait briefly for the window manager.
    fn begin(&self, purpose: Purpose) -> Result<()>;

    /// Whether a run that began has never ended.
    fn has_leftovers(&self) -> bool;

    /// False where a window can move without an event, so that it takes a timer to notice.
    fn reports_moves(&self) -> bool;

    /// A display that is going away fails it, and never reports that there are no windows.
    fn survey(&self) -> Result<Survey>;

    /// Waits a moment for all writes to be handled, so that the next survey shows them.
    fn settle(&self);

    /// Asks for these in order. A survey tells what came of them.
    fn write(&self, writes: &[Write]);

    /// Brings back whatever is still parked, gives each window its earlier manner, and removes the
    /// parking place.
    fn end(&self, manners: &[(WindowId, Manner)]);

    /// Goes to the next of the desktop's own workspaces, or for -1 the one before. False if there is
    /// none. It works without a [`begin`](Self::begin).
    fn step_workspace(&self, step: isize) -> Result<bool>;

    /// `None` where the desktop does not tell.
    fn pointer(&self) -> Option<Point>;

    /// Starts or stops sending [`Event::PointerStirred`](crate::Event::PointerStirred).
    fn follow_pointer(&self, follows: bool);
}

/// What windows are arranged for. Each can do all that those before it can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// All other windows may be left undescribed, but for their ids.
    MovingOne(WindowId),
    /// For a moment, so it has to begin and end quickly.
    #[default]
    Moving,
    Parking,
    /// Every window is to get a frame from us, so one that the desktop has tiled is reported as it
    /// would have opened.
    Tiling,
}

/// What [`Event::DeskChanged`](crate::Event::DeskChanged) is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Some programs change theirs many times a second.
    Title,
    Any,
}

/// How things stand.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// Empty while all are unplugged.
    pub monitors: Vec<Monitor>,
    /// The oldest first. One that has not changed is the same `Rc` as last time.
    pub clients: Vec<Rc<Client>>,
    pub focused: Option<WindowId>,
    /// The id of the monitor that has the focus, where the desktop has such a notion.
    pub focused_monitor: Option<Rc<str>>,
    /// As in a [`Manner`], while a monitor is away.
    pub workspaces_in_view: Vec<String>,
    /// A parked window that something has asked for since the last survey.
    pub summoned: Option<WindowId>,
    /// Not every write has had its effect yet.
    pub is_busy: bool,
    /// The user may be in the middle of dragging a window.
    pub is_held: bool,
    /// Where the drag is, or has just ended.
    pub pointer: Option<Point>,
    pub looks_locked: bool,
    /// Something is going on whose end no event will tell.
    pub again_in: Option<Duration>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Monitor {
    /// The same whenever this monitor is plugged in: from its EDID, else its connector.
    pub id: Rc<str>,
    /// Such as `DP-1`.
    pub connector: Rc<str>,
    pub frame: Rect,
    /// Without other programs' panels and docks.
    pub work_area: Rect,
    pub scale: f32,
    pub is_primary: bool,
    /// It shows another of the desktop's own workspaces than when arranging began.
    pub is_away: bool,
}

impl Monitor {
    /// Ids from each monitor's model and serial, if it tells them, and its connector.
    pub fn ids(names: &[(Option<String>, String)]) -> Vec<Rc<str>> {
        let ids = names.iter().map(|(model, connector)| match model {
            Some(_) if names.iter().filter(|(other, _)| other == model).count() > 1 => connector,
            model => model.as_ref().unwrap_or(connector),
        });
        ids.map(|id| id.as_str().into()).collect()
    }

    /// The position of the one that holds most of `frame`.
    pub fn holding<'a>(monitors: impl IntoIterator<Item = &'a Self>, frame: Rect) -> Option<usize> {
        let shared = monitors.into_iter().map(|it| it.frame.intersection(frame));
        let areas = shared.enumerate().filter_map(|(at, shared)| Some((shared?.area(), at)));
        areas.max_by_key(|(area, at)| (*area, std::cmp::Reverse(*at))).map(|(_, at)| at)
    }
}

/// A window that the window manager handles. Menus and tooltips that bypass it never appear.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Client {
    pub id: WindowId,
    /// As in a [`Window`](crate::Window).
    pub app_id: String,
    pub instance: Option<String>,
    pub title: String,
    pub process: Option<u32>,
    pub kind: WindowKind,
    /// The window that it is a dialog of.
    pub owner: Option<WindowId>,
    /// The desktop parks it and its owner together, whatever is asked.
    pub is_attached: bool,
    pub is_modal: bool,
    pub is_fixed_size: bool,
    /// On all of the desktop's workspaces.
    pub is_sticky: bool,
    /// It asks to be left out of taskbars.
    pub is_unlisted: bool,
    pub is_urgent: bool,
    pub is_fullscreen: bool,
    pub is_maximized: bool,
    /// It is maximized along one axis only.
    #[serde(skip)]
    pub is_half_maximized: bool,
    /// By the desktop itself.
    #[serde(skip)]
    pub is_tiled: bool,
    /// Of its frame, as far as it tells.
    #[serde(skip)]
    pub least_size: Size,
    /// What the user sees of it: with decorations, without shadows.
    pub frame: Rect,
    pub whereabouts: Whereabouts,
    #[serde(skip)]
    pub manner: Manner,
}

impl Client {
    pub fn pose(&self) -> Pose {
        let Self { frame, is_tiled, is_fullscreen, .. } = *self;
        let (is_maximized, is_minimized) = (
            self.is_maximized && !self.is_half_maximized,
            self.whereabouts == Whereabouts::Minimized,
        );
        Pose { frame, is_tiled, is_maximized, is_fullscreen, is_minimized }
    }
}

/// How a window lies on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pose {
    pub frame: Rect,
    pub is_tiled: bool,
    pub is_maximized: bool,
    pub is_fullscreen: bool,
    pub is_minimized: bool,
}

impl Pose {
    /// Its frame is its own, and not the desktop's choice.
    pub fn is_plain(self) -> bool {
        !(self.is_tiled || self.is_maximized || self.is_fullscreen)
    }

    /// What shows a window like this again.
    pub fn writes(self, client: &Client, monitor: &Monitor) -> Vec<Write> {
        let (window, differs) = (client.id, client.pose() != self);
        if self.is_minimized && !differs {
            return Vec::new();
        }
        let needs_frame =
            self.is_plain() || !self.is_tiled && !monitor.frame.holds(client.frame.centre());
        let frame = Some(self.frame).filter(|_| differs && needs_frame);
        let states = [
            (WindowState::Tiled, self.is_tiled),
            (WindowState::Maximized, self.is_maximized),
            (WindowState::Fullscreen, self.is_fullscreen),
            (WindowState::Minimized, self.is_minimized),
        ];
        let states = states.into_iter().filter(|(_, is_on)| *is_on && differs);
        let mut writes =
            Vec::from_iter((client.is_fullscreen && differs).then_some(Write::SetState(
                window,
                WindowState::Fullscreen,
                false,
            )));
        writes.push(Write::Show { window, monitor: monitor.id.clone(), frame, is_tile: false });
        writes.extend(states.map(|(state, _)| Write::SetState(window, state, true)));
        writes
    }
}

/// A desktop that has no such state ignores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowState {
    Tiled,
    Maximized,
    Fullscreen,
    /// It can only be switched on. `Show` ends it.
    Minimized,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WindowKind {
    #[default]
    Normal,
    Dialog,
    Utility,
    Dock,
    Desktop,
    Menu,
    Tooltip,
    Notification,
    Splash,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Whereabouts {
    #[default]
    Shown,
    Parked,
    Minimized,
    /// On another of the desktop's own workspaces.
    Elsewhere,
}

/// What arranging may change about a window besides its place, as it was before.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manner {
    /// The desktop itself tiled it.
    pub is_tiled: bool,
    /// The desktop's name for its style, and its width.
    pub border: Option<(String, u32)>,
    pub attached_to: Option<WindowId>,
    /// The desktop's name for its workspace. It may be missing for one that is in view.
    pub workspace: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    /// Brings a window onto a monitor, from wherever it is. With no frame it keeps its own. While the
    /// monitor is away, the window stays on its workspace.
    Show {
        window: WindowId,
        monitor: Rc<str>,
        frame: Option<Rect>,
        is_tile: bool,
    },
    SetState(WindowId, WindowState, bool),
    /// Lets a dialog be shown while its owner is parked, and the reverse.
    Detach(WindowId),
    /// Raises it too.
    Focus(WindowId),
    /// Brings it to the front, or just behind the window that has the focus. A `Focus` must follow.
    Raise(WindowId),
    /// Puts it over the tiles without giving it the keyboard. That may last only until the next focus.
    Lift(WindowId),
    /// Takes the keyboard from every window, for a monitor that has none.
    FocusMonitor(Rc<str>),
    Park(WindowId),
    WarpPointer(Point),
}
