//! What earlier commands did to each window: where its cycle stands, and where it came from.

use std::collections::VecDeque;

use deskhand_desktop::{Direction, Pose, Rect, WindowId};

use crate::{Aim, Move, Stage, Tile, distance};

const MOST_WINDOWS: usize = 64;

/// A window that is further than this from where a command left it has been moved by the user.
const UNMOVED: u32 = 2;

/// So much of a frame must be in reach, either way, for it to be restored as it was.
const IN_REACH: u32 = 40;

/// Of a terminal's characters.
const LARGEST_CELL: u32 = 24;

/// In twelfths.
const SIZES: [u8; 3] = [6, 4, 8];

/// What repeating the command of a half does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Cycle {
    #[default]
    Off,
    Sizes,
    Displays,
}

struct Entry {
    window: WindowId,
    /// Before the first command.
    origin: Pose,
    last: Option<Move>,
    /// What the last command asked for. `None` if that was no tile.
    tile: Option<Tile>,
    aim: Aim,
    display: usize,
    /// What the window made of it.
    observed: Rect,
}

/// The latest first.
#[derive(Default)]
pub struct History(VecDeque<Entry>);

impl History {
    /// `stages` are the displays by x and then y, and the window is on that at `display`. Gives where it
    /// goes, or `None` if it stays. Tell [`observe`](Self::observe) what comes of it.
    pub fn plan(
        &mut self,
        window: WindowId,
        now: Pose,
        command: Move,
        cycle: Cycle,
        stages: &[Stage],
        display: usize,
    ) -> Option<(usize, Aim)> {
        let (stage, count) = (*stages.get(display)?, stages.len() as isize);
        let earlier = self
            .0
            .iter()
            .find(|it| it.window == window && distance(it.observed, now.frame) <= UNMOVED);
        let (origin, left_at) = (earlier.map_or(now, |it| it.origin), earlier.map(|it| it.aim));
        let earlier = earlier.filter(|it| it.display == display);
        let (last_tile, repeats) =
            (earlier.and_then(|it| it.tile), earlier.is_some_and(|it| it.last == Some(command)));
        let beside = |step: isize| (display as isize + step).rem_euclid(count) as usize;
        let (to, tile) = match (command, last_tile.filter(|_| repeats), cycle) {
            (Move::Display(_), ..) if count == 1 => return None,
            (Move::Display(step), ..) => (beside(step), last_tile),
            (Move::Half(side), Some(last), Cycle::Sizes) => (display, Some(next_size(side, last))),
            // From the far half of a display to its near one, and from there on to the next display.
            (Move::Half(side), Some(last), Cycle::Displays)
                if count > 1 && Some(last) == command.tile() =>
            {
                (beside(side.sign() as isize), Move::Half(side.opposite()).tile())
            }
            _ => (display, command.tile()),
        };
        let aim = match (tile, command) {
            (Some(tile), _) => Move::Tile(tile).aim(stages[to], now.frame),
            (None, Move::Display(_)) => {
                let frame =
                    stages[to].without_gap().frame_of(stage.without_gap().shares_of(now.frame));
                command.aim(stages[to], frame)
            }
            // A terminal has rounded the last step down, and would lose a cell with each.
            (None, Move::Grow(_)) => {
                let last_step = earlier.filter(|it| matches!(it.last, Some(Move::Grow(_))));
                let is_rounded = |it: &Rect| {
                    it.size().max(now.frame.size()) == it.size()
                        && distance(*it, now.frame) <= stage.units(LARGEST_CELL)
                };
                command.aim(
                    stage,
                    last_step.map(|it| it.aim.frame).filter(is_rounded).unwrap_or(now.frame),
                )
            }
            (None, _) => command.aim(stage, now.frame),
        };
        self.0.retain(|it| it.window != window);
        self.0.truncate(MOST_WINDOWS - 1);
        self.0.push_front(Entry {
            window,
            origin,
            last: Some(command),
            tile,
            aim,
            display: to,
            observed: now.frame,
        });
        // A terminal that has made what it can of this frame is not shaken by asking again.
        let is_there =
            left_at == Some(aim) && now.is_plain() && aim.for_size(now.frame.size()) == now.frame;
        (!is_there).then_some((to, aim))
    }

    pub fn observe(&mut self, window: WindowId, frame: Rect) {
        self.0.iter_mut().filter(|it| it.window == window).for_each(|it| it.observed = frame);
    }

    pub fn end_cycle(&mut self, window: WindowId) {
        self.0.iter_mut().filter(|it| it.window == window).for_each(|it| it.last = None);
    }

    /// The way back, which is then forgotten. `stage` is that of the window now.
    pub fn restore(&mut self, window: WindowId, stages: &[Stage], stage: Stage) -> Option<Pose> {
        let at = self.0.iter().position(|it| it.window == window)?;
        let origin = self.0.remove(at)?.origin;
        let is_in_reach = stages.iter().any(|it| {
            let least = it.size(IN_REACH, IN_REACH).min(origin.frame.size());
            it.area
                .intersection(origin.frame)
                .is_some_and(|shared| shared.size().min(least) == least)
        });
        let centred = || Move::Center.aim(stage, origin.frame).frame;
        Some(Pose { frame: if is_in_reach { origin.frame } else { centred() }, ..origin })
    }

    pub fn keep_only(&mut self, is_open: impl Fn(WindowId) -> bool) {
        self.0.retain(|it| is_open(it.window));
    }
}

fn next_size(side: Direction, last: Tile) -> Tile {
    let at = SIZES.iter().position(|parts| Tile::against(side, *parts) == last);
    Tile::against(side, SIZES[at.map_or(0, |at| (at + 1) % SIZES.len())])
}
