//! Which panes there are just now, and where.

use std::time::{Duration, Instant};

use deskhand_desktop::{Backdrop, Client, Cursor, Point, Rect, Whereabouts, WindowKind};
use deskhand_spatial_engine::Model;
use deskhand_ui::{Ground, Size};

use super::{
    Shell, Sight, Slot, Target,
    panes::Place,
    views::{card, editor, map, menu, rail, sheet, tab_bar},
};
use crate::settings::RailSide;

const HOVER_DELAY: Duration = Duration::from_millis(250);
pub const PREFIX_DELAY: Duration = Duration::from_millis(750);
const RAIL_SLIDE: Duration = Duration::from_millis(120);
/// The hidden rail stays out for this long after the pointer has left it.
const RAIL_LINGER: Duration = Duration::from_millis(350);
const FRAME: Duration = Duration::from_millis(16);
/// Past this many, tiles are too small to aim between.
const MOST_GAPS: usize = 24;
const NARROWEST_GAP: u32 = 4;

/// The time of one frame, and the earliest at which something will be different.
struct Clock {
    now: Instant,
    next: Option<Instant>,
}

impl Clock {
    fn has_passed(&mut self, time: Instant) -> bool {
        if time > self.now {
            self.next = Some(self.next.map_or(time, |next| next.min(time)));
        }
        time <= self.now
    }
}

fn plain(model: &Model, screen: usize, frame: Rect) -> Place {
    Place {
        frame,
        scale: model.screens[screen].monitor.scale,
        ground: Ground::Plain(None),
        radius: 0.0,
        shadow: 0.0,
    }
}

/// A card of this logical size, which `put` gives its place on the screen.
fn floating(model: &Model, screen: usize, size: Size, put: impl FnOnce(Rect) -> Rect) -> Place {
    let area = model.screens[screen].monitor.work_area.inset(model.units(screen, 4) as i32);
    let [width, height] = [size.width, size.height].map(|it| model.units(screen, it.ceil() as u32));
    let frame =
        put(Rect { x: 0, y: 0, width: width.min(area.width), height: height.min(area.height) });
    Place {
        ground: Ground::Card,
        radius: 12.0,
        shadow: 16.0,
        ..plain(model, screen, frame.kept_in(area))
    }
}

fn centred(model: &Model, size: Size) -> Place {
    let (screen, room) = (model.focus.screen, model.room(model.focus.screen));
    Place {
        radius: 20.0,
        shadow: 32.0,
        ..floating(model, screen, size, |it| room.centred(it.size()))
    }
}

/// The logical size of what the panels leave of the focused screen.
fn room_of(model: &Model) -> Size {
    let (room, scale) = (model.area(model.focus.screen), model.screen().monitor.scale);
    Size::new(room.width as f32 / scale, room.height as f32 / scale)
}

impl Shell {
    /// Gives the time at which to draw again.
    pub fn draw(&mut self, sight: Sight) -> Option<Instant> {
        let (model, mut clock) = (sight.model, Clock { now: Instant::now(), next: None });
        let mut gaps = 0;
        for screen in (0..model.screens.len())
            .filter(|it| !model.screens[*it].monitor.is_away && !model.is_covered(*it))
        {
            if sight.settings.show_panels && !model.is_zen {
                self.draw_panels(sight, screen, &mut clock);
            }
            gaps = self.place_gaps(sight, screen, gaps);
        }
        if model.screen().monitor.is_away {
            self.make_way();
        } else {
            self.draw_overlays(sight, &mut clock);
        }
        self.panes.end_frame();
        clock.next
    }

    fn draw_panels(&mut self, sight: Sight, screen: usize, clock: &mut Clock) {
        let Sight { model, settings, .. } = sight;
        let (area, room) = (model.screens[screen].monitor.work_area, model.room(screen));
        let color = settings.panel_color.map(|it| it.0);
        let color = match settings.panel_opacity {
            Some(opacity) => Some(
                color
                    .unwrap_or(self.panes.easel.theme().panel(Backdrop::Opaque))
                    .scale_alpha(opacity.clamp(0.0, 1.0)),
            ),
            None => color,
        };
        let docked = |frame| Place { ground: Ground::Plain(color), ..plain(model, screen, frame) };
        let strip = |width: u32| match settings.rail_side {
            RailSide::Left => Rect { width, ..area },
            RailSide::Right => Rect { x: area.right() - width as i32, width, ..area },
        };
        let (cues, easel) = (self.cues(sight), self.panes.easel.clone());
        let scroll = self.scrolls.entry(Slot::Bar(screen)).or_default();
        let bar = docked(Rect { y: area.y, height: model.insets(screen).top, ..room });
        self.panes.draw(Slot::Bar(screen), bar, |style, size| {
            tab_bar::view(sight, screen, cues, scroll, &easel, style, size)
        });

        let share = if settings.rail_autohide {
            self.share_revealed(sight, screen, clock)
        } else {
            Some(1.0)
        };
        let Some(share) = share else {
            let edge = plain(model, screen, strip(2));
            return self.panes.place_handle(
                Slot::RailEdge(screen),
                edge,
                Target::Rail(screen),
                Cursor::Arrow,
            );
        };
        let rail =
            docked(strip((model.units(screen, settings.rail_width()) as f32 * share) as u32));
        let scroll = self.scrolls.entry(Slot::Rail(screen)).or_default();
        self.panes.draw(Slot::Rail(screen), rail, |style, size| {
            rail::view(sight, screen, cues, scroll, style, size)
        });
    }

    /// How far the hidden rail of that screen is out.
    fn share_revealed(&mut self, sight: Sight, screen: usize, clock: &mut Clock) -> Option<f32> {
        let is_called = self.pointer.is_on_rail(screen)
            || self.pointer.dragged().is_some() && self.pointer.is_on(sight.model, screen);
        let is_out = self.revealed.is_some_and(|(own, _)| own == screen);
        if is_called && !is_out {
            self.revealed = Some((screen, clock.now));
        } else if is_out
            && !is_called
            && self.menu.is_none()
            && clock.has_passed(self.pointer.since? + RAIL_LINGER)
        {
            self.revealed = None;
        }
        let (_, since) = self.revealed.filter(|(own, _)| *own == screen)?;
        let left = (1.0 - (clock.now - since).div_duration_f32(RAIL_SLIDE)).max(0.0);
        if sight.settings.animations && left > 0.0 {
            clock.has_passed(clock.now + FRAME);
            return Some((1.0 - left * left).max(0.1));
        }
        Some(1.0)
    }

    /// Takes and gives how many there are so far.
    fn place_gaps(
        &mut self,
        Sight { world, model, .. }: Sight,
        screen: usize,
        count: usize,
    ) -> usize {
        // The pointer's position is told from the handle's corner, which must then stay put.
        if self.pointer.is_resizing() {
            self.panes.keep(|slot| matches!(slot, Slot::Gap(_)));
            return count;
        }
        let tiling = model.tiling(screen, model.screens[screen].active());
        if !(2..=MOST_GAPS).contains(&tiling.windows.len()) {
            return count;
        }
        // A handle lies above all windows, and must take no click from one that is not a tile.
        let others = world.clients().map(|(client, _)| client).filter(|client| {
            client.whereabouts == Whereabouts::Shown
                && client.kind != WindowKind::Desktop
                && model.tab(client.id).is_none_or(|tab| tab.is_floating)
        });
        let others: Vec<_> = others.map(|client| client.frame).collect();
        let mut gaps = tiling.gaps(model.units(screen, NARROWEST_GAP));
        gaps.retain(|(_, gap)| {
            !self.shows_map && others.iter().all(|other| other.intersection(*gap).is_none())
        });
        for (at, (edge, gap)) in (count..).zip(&gaps) {
            let cursor = if edge.side.is_horizontal() { Cursor::Columns } else { Cursor::Rows };
            self.panes.place_handle(
                Slot::Gap(at),
                plain(model, screen, *gap),
                Target::Gap(screen, *edge),
                cursor,
            );
        }
        count + gaps.len()
    }

    fn draw_overlays(&mut self, sight: Sight, clock: &mut Clock) {
        let (model, cues) = (sight.model, self.cues(sight));
        let is_lingering =
            self.prefix_since.is_some_and(|since| clock.has_passed(since + PREFIX_DELAY));
        if self.shows_map {
            self.panes.draw(Slot::Map, centred(model, map::size(room_of(model))), |style, size| {
                map::view(sight, cues, style, size)
            });
        }
        // The prefix may be held to drag a window, or to choose in the overview.
        if is_lingering
            && !self.panes.is_shown(Slot::Sheet)
            && (self.host.palette().is_visible()
                || self.host.desktop.display.arranging.pointer().is_none())
        {
            self.prefix_since = None;
        }
        self.draw_sheet(
            sight,
            self.shows_sheet || is_lingering && self.prefix_since.is_some() && !self.shows_map,
        );
        self.draw_card(sight, clock);
        if let Some((dragged, Point { x, y })) = self.pointer.dragged().zip(self.pointer.at) {
            let screen = model.screen_at(Point { x, y }).unwrap_or(model.focus.screen);
            let place = floating(model, screen, card::GHOST, |it| it.moved(x + 14, y + 14));
            self.panes.draw(Slot::Ghost, Place { radius: 8.0, ..place }, |style, _| {
                card::ghost(sight, dragged, cues, style)
            });
        }
        if let Some(open) = &mut self.menu {
            let screen = model.screen_at(open.at).unwrap_or(model.focus.screen);
            let place =
                floating(model, screen, menu::size(open), |it| it.moved(open.at.x, open.at.y));
            self.panes.draw(Slot::Menu, place, |style, size| menu::view(open, style, size));
        } else if let Some(open) = &self.editor {
            let place = centred(model, editor::size(room_of(model)));
            self.panes
                .draw(Slot::Editor, place, |style, size| editor::view(open, cues, style, size));
        }
    }

    fn draw_sheet(&mut self, sight: Sight, is_asked_for: bool) {
        let (model, screen) = (sight.model, sight.model.focus.screen);
        let is_bare = || {
            let is_in_view = |it: &Client| {
                it.whereabouts == Whereabouts::Shown
                    && model.tab(it.id).is_none_or(|tab| tab.is_floating)
                    && matches!(
                        it.kind,
                        WindowKind::Normal | WindowKind::Dialog | WindowKind::Splash
                    )
                    && it.frame.intersection(model.area(screen)).is_some()
            };
            model.screen().active().current().is_none()
                && !sight.world.clients().any(|(it, _)| is_in_view(it))
        };
        let is_hint = sight.settings.empty_cheatsheet
            && !self.shows_map
            && !self.has_keyboard()
            && !self.host.palette().is_visible()
            && is_bare();
        if !is_asked_for && !is_hint {
            return;
        }
        let sheet = sheet::Sheet::new(sight, room_of(model));
        match (is_asked_for, centred(model, sheet.size())) {
            (true, place) => {
                self.panes.draw(Slot::Sheet, place, |style, _| sheet.view(false, style))
            }
            (false, place) => {
                self.panes.draw(Slot::Hint, Place { shadow: 0.0, ..place }, |style, _| {
                    sheet.view(true, style)
                })
            }
        }
    }

    fn draw_card(&mut self, sight: Sight, clock: &mut Clock) {
        let model = sight.model;
        let is_free = self.menu.is_none() && !self.pointer.is_pressed() && !self.shows_map;
        let Some((Target::Row(id), tile)) = self.pointer.hovered.filter(|_| is_free) else {
            return;
        };
        let Some((screen, index)) = model.find_row(|row| row.id == id) else { return };
        // Once one is up, the next follows the pointer at once.
        if self.panes.is_shown(Slot::Card)
            || self.pointer.since.is_some_and(|it| clock.has_passed(it + HOVER_DELAY))
        {
            let (row, clear) = (&model.screens[screen].rows[index], model.units(screen, 10) as i32);
            let place =
                floating(model, screen, card::size(row), |it| match sight.settings.rail_side {
                    RailSide::Left => it.moved(tile.right() + clear, tile.y),
                    RailSide::Right => it.moved(tile.x - clear - it.width as i32, tile.y),
                });
            self.panes.draw(Slot::Card, place, |style, _| card::view(sight, screen, index, style));
        }
    }
}
