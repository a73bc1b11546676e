//! The surfaces of the shell. One that a frame does not ask for is put away.

use std::{collections::BTreeMap, rc::Rc};

use deskhand_core::Host;
use deskhand_desktop::{Anchor, Cursor, Exposed, Geometry, Point, Rect, Role, SurfaceId};
use deskhand_ui::{Easel, Element, Form, Ground, Panel, Size, Style, theme::Theme};

use super::Target;

/// From the top one down. A number is a screen, or counts the gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Slot {
    Menu,
    Editor,
    Ghost,
    Card,
    Sheet,
    Map,
    Rail(usize),
    Bar(usize),
    RailEdge(usize),
    Gap(usize),
    /// The cheat sheet of an empty row.
    Hint,
}

impl Slot {
    fn role(self) -> Role {
        match self {
            Self::Menu | Self::Editor => Role::Palette,
            Self::Ghost | Self::Card | Self::Sheet | Self::Hint => Role::Notice,
            Self::Map | Self::Rail(_) | Self::Bar(_) => Role::Bar,
            Self::RailEdge(_) | Self::Gap(_) => Role::Handle,
        }
    }
}

/// Where a pane goes, and how it looks.
#[derive(Clone, Copy)]
pub struct Place {
    /// In the desktop's units.
    pub frame: Rect,
    /// Those units to a logical pixel.
    pub scale: f32,
    pub ground: Ground,
    pub radius: f32,
    pub shadow: f32,
}

pub struct Pane {
    pub panel: Panel<Target>,
    place: Option<Place>,
    /// What a handle stands for, since it has no view.
    target: Option<Target>,
    is_wanted: bool,
    exposed: Option<Box<dyn Exposed>>,
}

pub struct Panes {
    pub easel: Rc<Easel>,
    pub all: BTreeMap<Slot, Pane>,
    /// The easel's, at the last frame.
    edition: Option<u64>,
}

impl Pane {
    fn put_away(&mut self) {
        self.panel.put_away();
        (self.place, self.exposed) = (None, None);
    }

    /// The innermost and topmost first.
    fn regions(&self) -> impl Iterator<Item = (Target, Rect)> {
        let drawn = self.panel.regions.iter().rev().filter_map(|region| {
            let corner = |x: i32, y: i32| self.on_desktop(x as f32, y as f32);
            let (from, to) = (
                corner(region.bounds.x, region.bounds.y)?,
                corner(region.bounds.right(), region.bounds.bottom())?,
            );
            Some((region.target, Rect::from_edges(from.x, from.y, to.x, to.y)))
        });
        drawn.chain(self.target.zip(self.place.map(|place| place.frame)))
    }

    fn on_desktop(&self, x: f32, y: f32) -> Option<Point> {
        let (Place { frame, scale, .. }, (x, y)) = (self.place?, self.panel.to_logical(x, y)?);
        Some(Point {
            x: frame.x + (x * scale).round() as i32,
            y: frame.y + (y * scale).round() as i32,
        })
    }
}

impl Panes {
    pub fn new(host: &Host) -> Self {
        Self { easel: host.service(), all: BTreeMap::new(), edition: None }
    }

    pub fn slot_of(&self, surface: SurfaceId) -> Option<Slot> {
        self.all.iter().find(|(_, pane)| pane.panel.id == surface).map(|(slot, _)| *slot)
    }

    pub fn is_outdated(&self) -> bool {
        self.edition != Some(self.easel.edition())
    }

    pub fn outdate(&mut self) {
        self.edition = None;
    }

    pub fn configure(&mut self, slot: Slot, geometry: Geometry) {
        self.all.get_mut(&slot).into_iter().for_each(|pane| pane.panel.configure(geometry));
    }

    pub fn put_away(&mut self, slot: Slot) {
        self.all.get_mut(&slot).into_iter().for_each(Pane::put_away);
    }

    /// From a position on a pane's surface.
    pub fn on_desktop(&self, slot: Slot, x: f32, y: f32) -> Option<Point> {
        self.all.get(&slot)?.on_desktop(x, y)
    }

    /// With where it is.
    pub fn target_at(&self, point: Point) -> Option<(Target, Rect)> {
        self.all.values().flat_map(Pane::regions).find(|(_, frame)| frame.holds(point))
    }

    pub fn frame_of(&self, target: Target) -> Option<Rect> {
        self.all
            .values()
            .flat_map(Pane::regions)
            .find(|(it, _)| *it == target)
            .map(|(_, frame)| frame)
    }

    pub fn is_shown(&self, slot: Slot) -> bool {
        self.all.get(&slot).is_some_and(|pane| pane.place.is_some())
    }

    /// Leaves these as they are in this frame.
    pub fn keep(&mut self, is_kept: impl Fn(Slot) -> bool) {
        self.all.iter_mut().for_each(|(slot, pane)| pane.is_wanted |= is_kept(*slot));
    }

    pub fn draw(
        &mut self,
        slot: Slot,
        place: Place,
        view: impl FnOnce(Style, Size) -> Element<Target>,
    ) {
        let (easel, icons) = (self.easel.clone(), self.easel.icons());
        let Some(pane) = self.show(slot, place) else { return };
        let theme = match place.ground {
            // Text has to be legible on the user's own colour, whatever the theme.
            Ground::Plain(Some(color)) => Theme { dark: color.relative_luminance() < 0.18 },
            _ => easel.theme(),
        };
        let style = Style { theme, icons: icons.as_deref(), scale: pane.panel.monitor_scale };
        if let Err(error) = pane.panel.draw(style.theme, |room| view(style, room)) {
            tracing::warn!("cannot draw a panel: {error}");
        }
        if slot.role() == Role::Palette {
            easel.expose(&pane.panel, &mut pane.exposed);
        }
    }

    pub fn place_handle(&mut self, slot: Slot, place: Place, target: Target, cursor: Cursor) {
        if let Some(pane) = self.show(slot, place) {
            pane.target = Some(target);
            pane.panel.set_cursor(cursor);
        }
    }

    pub fn end_frame(&mut self) {
        for pane in self.all.values_mut() {
            if !std::mem::take(&mut pane.is_wanted) && pane.place.is_some() {
                pane.put_away();
            }
        }
        self.edition = Some(self.easel.edition());
        self.easel.tidy_later();
    }

    fn show(&mut self, slot: Slot, place: Place) -> Option<&mut Pane> {
        if !self.all.contains_key(&slot) {
            let panel = self.easel.panel(slot.role()).ok()?;
            self.all.insert(
                slot,
                Pane { panel, place: None, target: None, is_wanted: false, exposed: None },
            );
        }
        let (pane, Place { frame, scale, ground, radius, shadow }) =
            (self.all.get_mut(&slot)?, place);
        let size = Size::new(frame.width.max(1) as f32 / scale, frame.height.max(1) as f32 / scale);
        let anchor = Anchor::At(Point { x: frame.x, y: frame.y });
        // A monitor that the display server has yet to announce brings another frame when it does.
        pane.panel.show(Form { size, radius, shadow, ground, anchor, zoom: 1.0 }).ok()?;
        (pane.place, pane.is_wanted) = (Some(place), true);
        Some(pane)
    }
}
