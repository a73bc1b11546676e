//! Clicks, drags and the wheel. Positions are on the desktop, so that a drag can cross panes.

use std::time::Instant;

use deskhand_desktop::{Button, Modifiers, Point, Rect, Scroll, SurfaceEvent};
use deskhand_spatial_engine::{Command, Model, RowCommand, TabCommand, TabId};

use super::{Intent, Shell, Sight, Slot, Target, menu::Menu, views::Cues};
use crate::actions::OVERVIEW;

/// A press that has moved further than this is a drag.
const WOBBLE: u32 = 6;
/// Of a touchpad, in logical pixels.
const NOTCH: f32 = 40.0;

#[derive(Default)]
pub struct Pointer {
    pub at: Option<Point>,
    pub hovered: Option<(Target, Rect)>,
    /// When it came onto what it is on, or left.
    pub since: Option<Instant>,
    /// The pane that it is on, or was pressed on.
    slot: Option<Slot>,
    press: Option<Press>,
    /// The part of a notch that is left over.
    scrolled: f32,
}

#[derive(Clone, Copy)]
struct Press {
    button: Button,
    target: Target,
    from: Point,
    has_moved: bool,
}

impl Pointer {
    pub fn is_pressed(&self) -> bool {
        self.press.is_some()
    }

    pub fn is_resizing(&self) -> bool {
        self.press.is_some_and(|press| matches!(press.target, Target::Gap(..)))
    }

    pub fn is_on_rail(&self, screen: usize) -> bool {
        [Slot::Rail(screen), Slot::RailEdge(screen)].map(Some).contains(&self.slot)
    }

    pub fn is_on(&self, model: &Model, screen: usize) -> bool {
        self.at.and_then(|at| model.screen_at(at)) == Some(screen)
    }

    /// The tab or the row that is being carried.
    pub fn dragged(&self) -> Option<Target> {
        let press =
            self.press.filter(|press| press.has_moved && press.button == Button::Primary)?;
        Some(press.target).filter(|target| matches!(target, Target::Tab(_) | Target::Row(_)))
    }

    fn hover(&mut self, hovered: Option<(Target, Rect)>) {
        if std::mem::replace(&mut self.hovered, hovered).map(|it| it.0) != hovered.map(|it| it.0) {
            self.since = Some(Instant::now());
        }
    }
}

fn on_tab(tab: TabId, command: TabCommand) -> Intent {
    Intent::Run(Command::Tab(Some(tab), command))
}

impl Shell {
    pub(super) fn cues(&self, sight: Sight) -> Cues {
        let drop = self.pointer.dragged().and_then(|dragged| self.dropped(dragged, sight.model));
        Cues {
            hovered: self.pointer.hovered.map(|(target, _)| target),
            dragged: self.pointer.dragged(),
            drop_before: match drop {
                Some(Intent::Run(Command::Tab(_, TabCommand::MoveBefore(before)))) => Some(before),
                _ => None,
            },
            takes_app: self.modifiers.contains(Modifiers::ALT),
        }
    }

    pub(super) fn follow_pointer(
        &mut self,
        slot: Slot,
        event: &SurfaceEvent,
        sight: Sight,
    ) -> Option<Intent> {
        match *event {
            SurfaceEvent::PointerMoved { x, y } => {
                let point = self.panes.on_desktop(slot, x, y)?;
                (self.pointer.at, self.pointer.slot) = (Some(point), Some(slot));
                self.pointer.hover(self.panes.target_at(point));
                self.moved(point, sight.model)
            }
            SurfaceEvent::PointerLeft
                if !self.pointer.is_pressed() && self.pointer.slot == Some(slot) =>
            {
                (self.pointer.slot, self.pointer.since) = (None, Some(Instant::now()));
                self.pointer.hover(None);
                None
            }
            SurfaceEvent::Button { button, pressed: true } => {
                let (from, (target, _)) = (self.pointer.at?, self.pointer.hovered?);
                self.pointer.press = Some(Press { button, target, from, has_moved: false });
                None
            }
            SurfaceEvent::Button { pressed: false, .. } => {
                let (dragged, press) = (self.pointer.dragged(), self.pointer.press.take()?);
                let intent = match dragged {
                    Some(dragged) => self.dropped(dragged, sight.model),
                    None => self.released(press, sight),
                };
                // It may have been let go where no event will tell of its leaving.
                if self.pointer.hovered.is_none() || self.menu.is_some() {
                    (self.pointer.slot, self.pointer.hovered) = (None, None);
                }
                intent
            }
            SurfaceEvent::Scroll(scroll) => self.scrolled(slot, scroll, sight.model),
            _ => None,
        }
    }

    fn moved(&mut self, point: Point, model: &Model) -> Option<Intent> {
        if let (Some(menu), Some((Target::MenuItem(item), _))) =
            (&mut self.menu, self.pointer.hovered)
        {
            menu.select(item);
        }
        let press = self.pointer.press.as_mut()?;
        press.has_moved |=
            point.x.abs_diff(press.from.x).max(point.y.abs_diff(press.from.y)) > WOBBLE;
        match press.target {
            Target::Gap(screen, edge) if press.button == Button::Primary => {
                let row = model.screens.get(screen)?.active().id;
                Some(Intent::Run(Command::Row(Some(row), RowCommand::DragEdge(edge, point))))
            }
            Target::ZoneEdge(edge) => {
                self.editor.as_mut()?.drag(edge, self.panes.frame_of(Target::Canvas)?, point);
                None
            }
            _ => None,
        }
    }

    fn released(
        &mut self,
        Press { button, target, from, .. }: Press,
        sight: Sight,
    ) -> Option<Intent> {
        let (now_on, frame) = self.pointer.hovered?;
        if let (Target::Zone(one), Target::Zone(other)) = (target, now_on) {
            self.editor.as_mut()?.choose(one, other);
            return None;
        }
        let menu = match (button, target) {
            _ if now_on != target => return None,
            (_, Target::MenuItem(item)) => {
                let intent = self.menu.as_ref()?.intent_of(item)?;
                self.close_menu();
                return Some(intent);
            }
            (Button::Primary, Target::Tool(tool)) => return self.use_tool(tool),
            (Button::Primary, Target::Search) => return Some(Intent::Call(OVERVIEW)),
            (Button::Primary, Target::Row(row)) => {
                self.shows_map = false;
                return Some(Intent::Run(Command::Row(Some(row), RowCommand::Focus)));
            }
            (Button::Primary, Target::Tab(tab)) => {
                self.shows_map = false;
                return Some(on_tab(tab, TabCommand::Focus));
            }
            (Button::Middle, Target::Tab(tab)) => return Some(on_tab(tab, TabCommand::Close)),
            (Button::Secondary, Target::Tab(tab)) => Menu::of_tab(sight, tab, from),
            (Button::Secondary, Target::Row(row)) => Menu::of_row(sight, row, from),
            (_, Target::Layouts(screen)) => {
                Menu::of_layouts(sight, screen, Point { x: frame.x, y: frame.bottom() + 6 })
            }
            (_, Target::Tray) => Menu::of_tray(sight, from),
            (_, Target::Problems) => Menu::of_problems(sight, from),
            _ => None,
        };
        self.menu = menu.filter(|_| self.editor.is_none());
        None
    }

    /// What letting go here would do.
    fn dropped(&self, dragged: Target, model: &Model) -> Option<Intent> {
        let (point, onto) = (self.pointer.at?, self.pointer.hovered);
        let tab = match (dragged, onto) {
            (Target::Tab(tab), _) => tab,
            (Target::Row(row), Some((Target::Row(other), _))) => {
                let ((own_screen, _), (screen, index)) =
                    (model.find_row(|it| it.id == row)?, model.find_row(|it| it.id == other)?);
                return (own_screen == screen)
                    .then_some(Intent::Run(Command::Row(Some(row), RowCommand::MoveTo(index))));
            }
            _ => return None,
        };
        // The end of its own row is a place in the bar, and that of another is a move to that row.
        let to_end = |screen: usize| {
            let row = model.screens.get(screen)?.active();
            let is_own = row.tabs.iter().any(|it| it.id == tab);
            Some(if is_own {
                TabCommand::MoveBefore(None)
            } else {
                TabCommand::MoveTo { row: row.id, follows: false }
            })
        };
        let command = match onto {
            Some((Target::Row(row), _)) if self.modifiers.contains(Modifiers::ALT) => {
                TabCommand::MoveAppTo(row)
            }
            Some((Target::Row(row), _)) => TabCommand::MoveTo { row, follows: false },
            Some((Target::Tab(other), _)) if self.shows_map => TabCommand::Swap(other),
            Some((Target::Tab(other), frame)) => {
                let (screen, row) =
                    model.find_row(|row| row.tabs.iter().any(|it| it.id == other))?;
                let mut from_other =
                    model.screens[screen].rows[row].listed().skip_while(|it| it.id != other);
                let before = from_other.nth(usize::from(point.x > frame.centre().x));
                before.map_or_else(
                    || to_end(screen),
                    |before| Some(TabCommand::MoveBefore(Some(before.id))),
                )?
            }
            Some((Target::Strip(screen), _)) => to_end(screen)?,
            Some(_) => return None,
            None => match model.tile_at(point).and_then(|window| model.tab(window)) {
                Some(other) => TabCommand::Swap(other.id),
                None => TabCommand::MoveTo {
                    row: model.screens[model.screen_at(point)?].active().id,
                    follows: true,
                },
            },
        };
        Some(on_tab(tab, command))
    }

    fn scrolled(&mut self, slot: Slot, scroll: Scroll, model: &Model) -> Option<Intent> {
        let notches = match scroll {
            Scroll::Notches(notches) => notches,
            Scroll::Pixels(pixels) => pixels / NOTCH,
        };
        let is_on_layouts = matches!(self.pointer.hovered, Some((Target::Layouts(_), _)));
        if let Some(strip) = self
            .scrolls
            .get_mut(&slot)
            .filter(|it| it.overflows && matches!(slot, Slot::Bar(_)) && !is_on_layouts)
        {
            strip.offset += notches * 2.0 * NOTCH;
            return None;
        }
        self.pointer.scrolled += notches;
        let step = self.pointer.scrolled as isize;
        self.pointer.scrolled = self.pointer.scrolled.fract();
        let screen = match slot {
            _ if step == 0 => return None,
            Slot::Menu => {
                self.menu.as_mut()?.step(step);
                return None;
            }
            Slot::Rail(screen) | Slot::Bar(screen) => model.screens.get(screen)?,
            _ => model.screen(),
        };
        let row = screen.active();
        match slot {
            Slot::Rail(_) | Slot::Map => {
                let next =
                    screen.rows.get(screen.active_index().checked_add_signed(step.signum())?)?;
                Some(Intent::Run(Command::Row(Some(next.id), RowCommand::Focus)))
            }
            Slot::Bar(_) if is_on_layouts => {
                let next = model.options.layout_after(&row.layout, step.signum())?;
                Some(Intent::Run(Command::Row(Some(row.id), RowCommand::SetLayout(next.into()))))
            }
            Slot::Bar(_) => {
                let stops: Vec<_> =
                    row.listed().filter(|tab| tab.usable().is_some()).map(|tab| tab.id).collect();
                let own = row.tab_showing(row.current()?)?.id;
                let next =
                    stops.iter().position(|it| *it == own)?.checked_add_signed(step.signum())?;
                Some(on_tab(*stops.get(next)?, TabCommand::Focus))
            }
            _ => None,
        }
    }
}
