//! What is known of each window, read again only after an event about it.

use std::rc::Rc;

use deskhand_desktop::{Client, Manner, Rect, Size, Whereabouts, WindowId, WindowKind};
use x11rb::{
    errors::ReplyError,
    protocol::xproto::{Atom, AtomEnum, ConnectionExt as _, EventMask, Window},
};

use super::{displays::Strut, parking::Lot};
use crate::{
    server::{Atoms, Server, XResult},
    windows::{Names, ON_ALL_DESKTOPS},
};

const URGENCY_HINT: u32 = 1 << 8;
const HAS_LEAST_SIZE: u32 = 1 << 4;
const HAS_LEAST_AND_MOST_SIZE: u32 = HAS_LEAST_SIZE | 1 << 5;

#[derive(Default)]
pub struct Tracked {
    pub window: Window,
    /// The window manager's frame, which is what moves during a drag.
    pub parent: Window,
    pub client: Rc<Client>,
    pub is_stale: bool,
    /// It is parked, or on its way there, even if it is minimized too.
    pub is_sent_away: bool,
    /// We have asked for it to be kept above.
    pub is_lifted: bool,
    /// At anyone's wish.
    pub is_kept_above: bool,
    pub borders: Extents,
    /// What a window that draws its own frame draws around it.
    pub shadows: Extents,
    pub struts: Vec<Strut>,
    pub asked: Option<Rect>,
    pub is_being_placed: bool,
    /// Its borders changed as it was placed, as when it stopped being maximized.
    pub needs_placing: bool,
}

/// Left, right, top and bottom.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Extents([i32; 4]);

impl Extents {
    fn of(numbers: &[u32]) -> Self {
        Self(numbers.first_chunk().copied().unwrap_or_default().map(|it| it.min(1000) as i32))
    }

    pub fn around(self, rect: Rect) -> Rect {
        let [left, right, top, bottom] = self.0;
        Rect::from_edges(rect.x - left, rect.y - top, rect.right() + right, rect.bottom() + bottom)
    }

    pub fn within(self, rect: Rect) -> Rect {
        Self(self.0.map(|it| -it)).around(rect)
    }
}

#[derive(Default)]
pub struct Changes {
    /// One has, that we were not placing.
    pub has_moved: bool,
    pub are_struts_new: bool,
    /// One has been minimized or restored.
    pub has_hidden: bool,
}

/// All that a description is made from.
pub fn properties(atoms: &Atoms) -> [Atom; 15] {
    [
        atoms._NET_WM_NAME,
        AtomEnum::WM_NAME.into(),
        AtomEnum::WM_CLASS.into(),
        atoms._NET_WM_PID,
        atoms._NET_WM_WINDOW_TYPE,
        atoms._NET_WM_STATE,
        atoms._NET_WM_DESKTOP,
        AtomEnum::WM_TRANSIENT_FOR.into(),
        AtomEnum::WM_HINTS.into(),
        AtomEnum::WM_NORMAL_HINTS.into(),
        atoms._NET_FRAME_EXTENTS,
        atoms._GTK_FRAME_EXTENTS,
        atoms._NET_WM_STRUT_PARTIAL,
        atoms._NET_WM_STRUT,
        atoms._DESKHAND_PARKING,
    ]
}

/// One round trip, however many windows are stale.
pub fn refresh(
    server: &Server,
    all: &mut Vec<Tracked>,
    listed: &[Window],
    lot: Lot,
) -> XResult<Changes> {
    let connection = &server.connection;
    for &window in listed {
        if all.iter().all(|tracked| tracked.window != window) {
            server.listen(window, EventMask::PROPERTY_CHANGE | EventMask::STRUCTURE_NOTIFY)?;
            all.push(Tracked { window, is_stale: true, ..Tracked::default() });
        }
    }
    let mut questions = Vec::new();
    for tracked in all.iter_mut().filter(|it| it.is_stale || !listed.contains(&it.window)) {
        let window = tracked.window;
        let properties = properties(&server.atoms).map(|name| server.ask(window, name).ok());
        let place = (
            connection.get_geometry(window)?,
            connection.translate_coordinates(window, server.root, 0, 0)?,
        );
        questions.push((tracked, properties, place, connection.query_tree(window)?));
    }
    let (mut changes, mut gone) = (Changes::default(), Vec::new());
    for (tracked, properties, (size, corner), tree) in questions {
        let (size, corner, tree) = (size.reply(), corner.reply(), tree.reply());
        if let Err(ReplyError::ConnectionError(error)) = tree {
            return Err(error.into());
        }
        let [title, old_title, class, numbers @ ..] = properties;
        let names = Names::of(title, old_title, class);
        let numbers = numbers.map(|it| it.map(|it| it.numbers()).unwrap_or_default());
        // A window manager that restarts empties its list, but leaves each window its desktop.
        let is_managed = listed.contains(&tracked.window) || !numbers[3].is_empty();
        let (Ok(size), Ok(corner), Ok(tree), true) = (size, corner, tree, is_managed) else {
            changes.are_struts_new |= !tracked.struts.is_empty();
            gone.push(tracked.window);
            continue;
        };
        let (x, y) = (corner.dst_x.into(), corner.dst_y.into());
        let inner = Rect { x, y, width: size.width.into(), height: size.height.into() };
        let (frame_before, struts_before) =
            (tracked.client.frame, std::mem::take(&mut tracked.struts));
        tracked.parent = if tree.parent == server.root { tracked.window } else { tree.parent };
        let was_minimized = tracked.client.whereabouts == Whereabouts::Minimized;
        tracked.describe(server, names, numbers, inner, lot);
        changes.has_hidden |=
            was_minimized != (tracked.client.whereabouts == Whereabouts::Minimized);
        changes.are_struts_new |= tracked.struts != struts_before;
        let was_placed = std::mem::take(&mut tracked.is_being_placed);
        changes.has_moved |= !was_placed && tracked.client.frame != frame_before;
    }
    all.retain(|tracked| !gone.contains(&tracked.window));
    Ok(changes)
}

/// For windows that matter only for the room that they may take. Nothing is heard of them.
pub fn glance(
    server: &Server,
    windows: impl Iterator<Item = Window>,
) -> XResult<(Vec<Rc<Client>>, Vec<Strut>)> {
    let ask = |window| {
        Ok((
            window,
            server.ask(window, server.atoms._NET_WM_STRUT_PARTIAL)?,
            server.ask(window, server.atoms._NET_WM_STRUT)?,
        ))
    };
    let (mut clients, mut struts) = (Vec::new(), Vec::new());
    for (window, partial, whole) in windows.map(ask).collect::<XResult<Vec<_>>>()? {
        struts.extend(Strut::all(
            &Some(partial.numbers()).filter(|it| !it.is_empty()).unwrap_or(whole.numbers()),
        ));
        clients.push(
            Client { id: WindowId(window.into()), kind: WindowKind::Desktop, ..Client::default() }
                .into(),
        );
    }
    Ok((clients, struts))
}

impl Tracked {
    fn describe(
        &mut self,
        server: &Server,
        names: Names,
        numbers: [Vec<u32>; 12],
        inner: Rect,
        lot: Lot,
    ) {
        let atoms = &server.atoms;
        let [
            process,
            kinds,
            states,
            desktop,
            owner,
            hints,
            sizes,
            borders,
            shadows,
            partial_strut,
            strut,
            marker,
        ] = numbers;
        let (has, desktop) = (|state| states.contains(&state), desktop.first().copied());
        let extents = (Extents::of(&borders), Extents::of(&shadows));
        self.needs_placing = self.is_being_placed
            && extents != (self.borders, self.shadows)
            && !has(atoms._NET_WM_STATE_FULLSCREEN);
        (self.borders, self.shadows) = extents;
        self.is_kept_above = has(atoms._NET_WM_STATE_ABOVE);
        self.struts = Strut::all(if partial_strut.is_empty() { &strut } else { &partial_strut });

        // Iconified is not the test: Openbox says that of every window on another desktop.
        let (is_hidden, is_on_lot) =
            (has(atoms._NET_WM_STATE_HIDDEN), desktop.is_some() && desktop == lot.desktop);
        let is_iconified_by_us = is_hidden && !marker.is_empty();
        self.is_sent_away = is_on_lot || is_iconified_by_us;
        let whereabouts = match desktop {
            Some(desktop) if ![lot.home, ON_ALL_DESKTOPS].contains(&desktop) && !is_on_lot => {
                Whereabouts::Elsewhere
            }
            _ if is_hidden && !is_iconified_by_us => Whereabouts::Minimized,
            _ if self.is_sent_away => Whereabouts::Parked,
            _ => Whereabouts::Shown,
        };
        // A dialog of a whole app names the root, or nothing.
        let attached_to = owner.first().filter(|it| ![0, server.root, self.window].contains(it));
        let attached_to = attached_to.map(|owner| WindowId((*owner).into()));
        let unnamed_kind = if owner.is_empty() { WindowKind::Normal } else { WindowKind::Dialog };
        let is_fixed_size = sizes.first_chunk().is_some_and(
            |&[flags, _, _, _, _, least_width, least_height, width, height]| {
                flags & HAS_LEAST_AND_MOST_SIZE == HAS_LEAST_AND_MOST_SIZE
                    && width > 0
                    && (least_width, least_height) == (width, height)
            },
        );
        let framed = |inner| self.shadows.within(self.borders.around(inner));
        let least = sizes.first_chunk().filter(|hints: &&[u32; 7]| hints[0] & HAS_LEAST_SIZE != 0);
        let least = least
            .map(|&[.., width, height]| Size { width, height }.min(Size::square(u16::MAX.into())));
        let owner = attached_to.or(self.client.owner);
        let workspace =
            desktop.filter(|_| whereabouts == Whereabouts::Elsewhere).map(|it| it.to_string());
        let client = Client {
            id: WindowId(self.window.into()),
            app_id: names.class,
            instance: names.instance,
            title: names.title,
            process: process.first().copied(),
            kind: kinds.iter().find_map(|kind| kind_of(atoms, *kind)).unwrap_or(unnamed_kind),
            owner,
            is_attached: attached_to.is_some(),
            is_modal: has(atoms._NET_WM_STATE_MODAL),
            is_fixed_size,
            is_sticky: desktop == Some(ON_ALL_DESKTOPS),
            is_unlisted: has(atoms._NET_WM_STATE_SKIP_TASKBAR),
            is_urgent: has(atoms._NET_WM_STATE_DEMANDS_ATTENTION)
                || hints.first().is_some_and(|it| it & URGENCY_HINT != 0),
            is_fullscreen: has(atoms._NET_WM_STATE_FULLSCREEN),
            is_maximized: has(atoms._NET_WM_STATE_MAXIMIZED_HORZ)
                || has(atoms._NET_WM_STATE_MAXIMIZED_VERT),
            is_half_maximized: has(atoms._NET_WM_STATE_MAXIMIZED_HORZ)
                != has(atoms._NET_WM_STATE_MAXIMIZED_VERT),
            is_tiled: false,
            least_size: least.map(|it| framed(it.into()).size()).unwrap_or_default(),
            frame: framed(inner),
            whereabouts,
            manner: Manner { attached_to: owner, workspace, ..Manner::default() },
        };
        self.is_stale = false;
        if *self.client != client {
            self.client = client.into();
        }
    }
}

fn kind_of(atoms: &Atoms, kind: Atom) -> Option<WindowKind> {
    let kinds = [
        (atoms._NET_WM_WINDOW_TYPE_NORMAL, WindowKind::Normal),
        (atoms._NET_WM_WINDOW_TYPE_DIALOG, WindowKind::Dialog),
        (atoms._NET_WM_WINDOW_TYPE_UTILITY, WindowKind::Utility),
        (atoms._NET_WM_WINDOW_TYPE_TOOLBAR, WindowKind::Utility),
        (atoms._NET_WM_WINDOW_TYPE_DOCK, WindowKind::Dock),
        (atoms._NET_WM_WINDOW_TYPE_DESKTOP, WindowKind::Desktop),
        (atoms._NET_WM_WINDOW_TYPE_MENU, WindowKind::Menu),
        (atoms._NET_WM_WINDOW_TYPE_DROPDOWN_MENU, WindowKind::Menu),
        (atoms._NET_WM_WINDOW_TYPE_POPUP_MENU, WindowKind::Menu),
        (atoms._NET_WM_WINDOW_TYPE_COMBO, WindowKind::Menu),
        (atoms._NET_WM_WINDOW_TYPE_TOOLTIP, WindowKind::Tooltip),
        (atoms._NET_WM_WINDOW_TYPE_NOTIFICATION, WindowKind::Notification),
        (atoms._NET_WM_WINDOW_TYPE_SPLASH, WindowKind::Splash),
    ];
    kinds.into_iter().find(|(atom, _)| *atom == kind).map(|(_, kind)| kind)
}
