//! Pushing a window until it meets something.

use deskhand_desktop::{Direction, Rect};

/// A window this near to an edge is at it.
const TOUCHING: i32 = 2;

#[derive(Clone, Copy, Debug)]
pub struct Push {
    pub direction: Direction,
    pub distance: u32,
    pub stops_at_screens: bool,
}

impl Push {
    /// From an edge it crosses to the next screen. It stops before `windows`, which are in its way.
    pub fn apply(self, frame: Rect, screens: &[Rect], windows: &[Rect]) -> Rect {
        let overlap = |screen: &&Rect| screen.intersection(frame).map_or(0, Rect::area);
        let Some(&own) = screens.iter().max_by_key(overlap) else { return frame };
        let to_edge = self.front(own) - self.front(frame);
        let ahead = screens.iter().filter(|it| {
            self.back(**it) >= self.front(own) - TOUCHING && self.is_abreast(**it, own)
        });
        if let Some(&next) = ahead.min_by_key(|it| self.back(**it)).filter(|_| to_edge <= TOUCHING)
        {
            return self.moved(frame, self.back(next) - self.back(frame)).kept_in(next);
        }
        let to_windows = windows
            .iter()
            .filter(|it| self.is_abreast(**it, frame))
            .map(|it| self.back(*it) - self.front(frame));
        let limits = to_windows
            .filter(|gap| *gap > 0)
            .chain(self.stops_at_screens.then_some(to_edge.max(0)));
        // Some of it always stays in reach.
        let in_reach = (to_edge + (self.front(frame) - self.back(frame)) / 2).max(0);
        self.moved(frame, limits.fold(in_reach.min(self.distance.min(1 << 20) as i32), i32::min))
    }

    /// Its leading edge, counted in the direction of the push.
    fn front(self, rect: Rect) -> i32 {
        match self.direction {
            Direction::Left => -rect.x,
            Direction::Right => rect.right(),
            Direction::Up => -rect.y,
            Direction::Down => rect.bottom(),
        }
    }

    fn back(self, rect: Rect) -> i32 {
        -Self { direction: self.direction.opposite(), ..self }.front(rect)
    }

    fn is_abreast(self, a: Rect, b: Rect) -> bool {
        if self.direction.is_horizontal() {
            a.y < b.bottom() && b.y < a.bottom()
        } else {
            a.x < b.right() && b.x < a.right()
        }
    }

    fn moved(self, frame: Rect, by: i32) -> Rect {
        let by = by * self.direction.sign();
        if self.direction.is_horizontal() { frame.moved(by, 0) } else { frame.moved(0, by) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stops_at_a_window_and_at_an_edge_and_then_crosses() {
        let rect = |x, y, width, height| Rect { x, y, width, height };
        let (screens, other) =
            ([rect(0, 0, 1000, 800), rect(1000, 0, 600, 300)], [rect(500, 450, 100, 100)]);
        let push = |direction, distance| Push { direction, distance, stops_at_screens: true };
        let frames = std::iter::successors(Some(rect(100, 400, 200, 100)), |it| {
            Some(push(Direction::Right, 9999).apply(*it, &screens, &other))
        });
        assert_eq!(
            Vec::from_iter(frames.take(6).map(|it| (it.x, it.y))),
            [(100, 400), (300, 400), (800, 400), (1000, 200), (1400, 200), (1400, 200)]
        );
        assert_eq!(
            push(Direction::Up, 20).apply(rect(100, 400, 200, 100), &screens, &other).y,
            380
        );
        assert_eq!(
            push(Direction::Left, 20).apply(rect(1000, 0, 200, 100), &screens, &other).x,
            800
        );
    }
}
