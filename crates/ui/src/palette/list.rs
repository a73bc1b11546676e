//! Where rows and headers lie, which row is selected, and how far the list has scrolled.
//!
//! It knows only how many rows each section has, so a million cost no more than ten. Positions are
//! `f64`, since an `f32` cannot tell the rows of such a list apart.

use deskhand_core::screen::Section;

use crate::theme::ROW_HEIGHT;

/// What the cells of a grid share.
pub const GRID_WIDTH: f32 = 726.0;

/// A line of text, with 12 above it and 4 below.
pub const HEADER_HEIGHT: f32 = 32.0;

pub const CARD_HEIGHT: f32 = 96.0;

/// Kept free above the first row and below the last, and around a row that is scrolled to.
pub const MARGIN: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item<'a> {
    Header(&'a str),
    Row(usize),
    /// A line of a grid: its first row, and how many it has.
    Cells(usize, usize),
}

#[derive(Debug, Default)]
pub struct List {
    sections: Vec<Section>,
    /// `None` unless it is a grid.
    columns: Option<usize>,
    selected: usize,
    scrolled: f64,
    /// The height in which it is shown.
    viewport: f64,
    /// The selection stays in view until the wheel takes over.
    follows_selection: bool,
}

/// A section and where it starts.
struct Span<'a> {
    title: Option<&'a str>,
    first_row: usize,
    rows: usize,
    /// The top of its first row.
    y: f64,
    /// The height of each of its lines.
    line: f64,
}

impl List {
    pub fn set_columns(&mut self, columns: Option<usize>) {
        self.columns = columns.map(|it| it.max(1));
    }

    pub fn columns(&self) -> usize {
        self.columns.unwrap_or(1)
    }

    pub fn line_height(&self) -> f32 {
        self.columns.map_or(ROW_HEIGHT, |columns| (0.8 * GRID_WIDTH / columns as f32).round())
    }

    /// The height of so many rows of one section.
    fn height_of(&self, rows: usize, span: &Span<'_>) -> f64 {
        rows.div_ceil(self.columns()) as f64 * span.line
    }

    /// Starts again from the top.
    pub fn reset(&mut self, sections: Vec<Section>, selected: usize) {
        (self.scrolled, self.follows_selection) = (0.0, true);
        self.update(sections, selected);
    }

    /// Keeps the place.
    pub fn update(&mut self, mut sections: Vec<Section>, selected: usize) {
        sections.retain(|section| section.rows > 0);
        self.sections = sections;
        self.selected = selected.min(self.len().saturating_sub(1));
        self.settle();
    }

    pub fn len(&self) -> usize {
        self.sections.iter().map(|section| section.rows).sum()
    }

    pub fn selected(&self) -> Option<usize> {
        (self.selected < self.len()).then_some(self.selected)
    }

    pub fn select(&mut self, row: usize) {
        self.selected = row.min(self.len().saturating_sub(1));
        self.follows_selection = true;
        self.settle();
    }

    pub fn move_by(&mut self, rows: isize) {
        self.select(self.selected.saturating_add_signed(rows));
    }

    /// It keeps to its column, as far as the lines are long enough.
    pub fn move_by_lines(&mut self, lines: isize) {
        let (columns, mut at) = (self.columns(), self.selected);
        if columns == 1 || lines.unsigned_abs() > self.len() {
            return self.move_by(lines);
        }
        let line_of = |row: usize| {
            let span = self.spans().take_while(|span| span.first_row <= row).last()?;
            let first = row - (row - span.first_row) % columns;
            Some(first..(first + columns).min(span.first_row + span.rows))
                .filter(|it| it.contains(&row))
        };
        let column = line_of(at).map_or(0, |line| at - line.start);
        for _ in 0..lines.unsigned_abs() {
            let next = line_of(at)
                .and_then(|it| if lines < 0 { it.start.checked_sub(1) } else { Some(it.end) });
            at = next.and_then(line_of).map_or(at, |line| (line.start + column).min(line.end - 1));
        }
        self.select(at);
    }

    pub fn move_round(&mut self, rows: isize) {
        self.select((self.selected as isize + rows).rem_euclid(self.len().max(1) as isize) as usize);
    }

    pub fn rows_per_page(&self) -> isize {
        ((self.viewport / f64::from(self.line_height())) as isize - 1).max(1)
    }

    pub fn scroll_by(&mut self, pixels: f32) {
        self.scrolled += f64::from(pixels);
        self.follows_selection = false;
        self.settle();
    }

    pub fn fit(&mut self, viewport: f32) {
        self.viewport = viewport.into();
        self.settle();
    }

    /// What lies in the viewport or within `beyond` of it, each with its distance from the top.
    pub fn in_view(&self, beyond: f32) -> Vec<(f32, Item<'_>)> {
        let top = self.scrolled - f64::from(beyond);
        let bottom = self.scrolled + self.viewport + f64::from(beyond);
        let mut items = Vec::new();
        for span in self.spans() {
            let mut add = |y: f64, item| items.push(((y - self.scrolled) as f32, item));
            let header = span.y - f64::from(HEADER_HEIGHT);
            if let Some(title) = span.title.filter(|_| span.y > top && header < bottom) {
                add(header, Item::Header(title));
            }
            let (line, columns) = (span.line, self.columns());
            let (first, end) = ((top - span.y) / line, ((bottom - span.y) / line).ceil());
            for nth in first as usize..(end as usize).min(span.rows.div_ceil(columns)) {
                let (row, left) = (span.first_row + nth * columns, span.rows - nth * columns);
                let cells = self.columns.map(|columns| Item::Cells(row, left.min(columns)));
                add(span.y + nth as f64 * line, cells.unwrap_or(Item::Row(row)));
            }
        }
        items
    }

    /// The top and the height of a scroll bar's thumb, as shares of the viewport.
    pub fn thumb(&self) -> Option<(f32, f32)> {
        let hidden = self.height() - self.viewport;
        let share = (self.viewport / self.height()).max(0.08);
        (hidden > 0.0 && self.scrolled > 0.0)
            .then(|| ((self.scrolled / hidden * (1.0 - share)) as f32, share as f32))
    }

    fn spans(&self) -> impl Iterator<Item = Span<'_>> {
        let (mut first_row, mut end) = (0, 0.0);
        self.sections.iter().map(move |section| {
            let above = match (&section.title, first_row) {
                // The search bar's own padding stands above the first header.
                (Some(_), 0) => HEADER_HEIGHT - MARGIN,
                (Some(_), _) => HEADER_HEIGHT,
                (None, 0) => MARGIN,
                (None, _) => 0.0,
            };
            let (title, rows) = (section.title.as_deref(), section.rows);
            let line = f64::from(if section.has_cards { CARD_HEIGHT } else { self.line_height() });
            let span = Span { title, first_row, rows, y: end + f64::from(above), line };
            (first_row, end) = (first_row + rows, span.y + self.height_of(rows, &span));
            span
        })
    }

    fn height(&self) -> f64 {
        self.spans()
            .last()
            .map_or(0.0, |last| last.y + self.height_of(last.rows, &last) + f64::from(MARGIN))
    }

    fn settle(&mut self) {
        let holder = self.spans().take_while(|span| span.first_row <= self.selected).last();
        if let Some(span) = holder.filter(|_| self.follows_selection && self.viewport > 0.0) {
            let bottom = span.y + self.height_of(self.selected - span.first_row + 1, &span);
            let y = bottom - span.line;
            let brings_header =
                self.selected < span.first_row + self.columns() && span.title.is_some();
            let above = if brings_header { HEADER_HEIGHT } else { MARGIN };
            let lowest = bottom + f64::from(MARGIN) - self.viewport;
            self.scrolled = self.scrolled.min(y - f64::from(above)).max(lowest);
        }
        self.scrolled = self.scrolled.min(self.height() - self.viewport).max(0.0);
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[derive(Clone, Debug)]
    enum Step {
        Search(Vec<Section>),
        Refresh(Vec<Section>),
        Move(isize),
        Scroll(f32),
        Resize(f32),
    }

    fn step() -> impl Strategy<Value = Step> {
        let rows = prop_oneof![0..30usize, Just(3_000_000)];
        let section = (any::<bool>(), rows).prop_map(|(titled, rows)| Section {
            title: titled.then(|| "Section".into()),
            ..Section::untitled(rows)
        });
        let sections = prop::collection::vec(section, 0..5);
        prop_oneof![
            sections.clone().prop_map(Step::Search),
            sections.prop_map(Step::Refresh),
            prop_oneof![-12..12isize, Just(isize::MAX), Just(isize::MIN)].prop_map(Step::Move),
            (-900.0..900.0f32).prop_map(Step::Scroll),
            (80.0..600.0f32).prop_map(Step::Resize),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_selection_is_a_row_and_keys_keep_it_in_view(
            steps in prop::collection::vec(step(), 0..30),
        ) {
            let (mut list, mut viewport) = (List::default(), 367.0);
            list.fit(viewport);
            for step in steps {
                match step.clone() {
                    Step::Search(sections) => list.reset(sections, 0),
                    Step::Refresh(sections) => list.update(sections, list.selected),
                    Step::Move(rows) => list.move_by(rows),
                    Step::Scroll(pixels) => list.scroll_by(pixels),
                    Step::Resize(height) => viewport = height,
                }
                list.fit(viewport);
                let items = list.in_view(0.0);
                prop_assert_eq!(list.selected().is_some(), list.len() > 0);
                prop_assert_eq!(items.is_empty(), list.len() == 0);
                for pair in items.windows(2) {
                    let height = if matches!(pair[0].1, Item::Row(_)) { 36.0 } else { 32.0 };
                    prop_assert!((pair[1].0 - pair[0].0 - height).abs() < 0.01, "{pair:?}");
                }
                if let (Step::Search(_) | Step::Move(_), Some(row)) = (step, list.selected()) {
                    let found = items.iter().find(|(_, item)| *item == Item::Row(row));
                    prop_assert!(found.is_some_and(|(y, _)| *y >= 0.0 && y + 36.0 <= viewport));
                }
            }
        }
    }

    #[test]
    fn in_a_grid_up_and_down_keep_to_the_column_across_sections() {
        let mut list = List::default();
        list.set_columns(Some(4));
        list.reset(vec![Section::titled("One", 6), Section::titled("Two", 8)], 1);
        let after = [1, 1, 1, 1, -2, -9].map(|lines| {
            list.move_by_lines(lines);
            list.selected()
        });
        assert_eq!(after, [5, 7, 11, 11, 5, 1].map(Some));
    }

    #[test]
    fn moving_passes_over_headers_and_stops_at_the_ends() {
        let mut list = List::default();
        let sections = [("One", 2), ("Empty", 0), ("Two", 1)];
        list.reset(sections.map(|(title, rows)| Section::titled(title, rows)).into(), 0);
        let after = [1, 1, 1, -9].map(|rows| {
            list.move_by(rows);
            list.selected()
        });
        assert_eq!(after, [1, 2, 2, 0].map(Some));
    }
}
