//! The panel that stays above the pill for as long as a feature has something going on.

use deskhand_core::palette::Banner;
use deskhand_desktop::{Anchor, Result};
use iced_core::{Length, Padding, Size};

use crate::{
    panel::{Form, Ground, Panel},
    theme::{Theme, text_size},
    widgets::{Flex, column, keycaps, label, row, symbol},
};

const MAX_WIDTH: f32 = 720.0;
const ENTRY_WIDTH: f32 = 330.0;
const ENTRY_HEIGHT: f32 = 26.0;
const ENTRIES_IN_A_COLUMN: usize = 10;
const MOST_COLUMNS: usize = 2;

pub struct BannerPanel {
    pub panel: Panel<()>,
    pub shown: Option<Banner>,
}

impl BannerPanel {
    pub fn show(&mut self, banner: Option<Banner>, theme: Theme, zoom: f32) -> Result<()> {
        self.shown = banner;
        let Some(banner) = &self.shown else {
            self.panel.put_away();
            return Ok(());
        };
        // The monitor may have another scale than the last, at which the text is a little wider.
        const SLACK: f32 = 4.0;
        let size = self.panel.measure(view(banner, theme).into(), MAX_WIDTH, zoom);
        let radius = if banner.entries.is_empty() { 20.0 } else { 16.0 };
        let size = Size::new(size.width + SLACK, size.height);
        self.panel.show(Form {
            size,
            radius,
            shadow: 20.0,
            ground: Ground::Card,
            anchor: Anchor::Bottom(100.0),
            zoom,
        })
    }

    pub fn draw(&mut self, theme: Theme) -> Result<()> {
        let Some(banner) = &self.shown else { return Ok(()) };
        self.panel.draw(theme, |_| view(banner, theme).height(Length::Fill).into())
    }
}

fn view(Banner { headings, entries }: &Banner, theme: Theme) -> Flex<()> {
    let headings = headings.iter().map(|heading| {
        let color = if heading.is_alert { Theme::FAILURE } else { theme.secondary() };
        row()
            .spacing(8.0)
            .push(symbol(heading.symbol, 16.0, color))
            .extend(heading.keys.as_deref().map(|keys| keycaps(keys, theme)))
            .push(label(&heading.text, text_size::SMALL, theme.text()))
    });
    let room = ENTRIES_IN_A_COLUMN * MOST_COLUMNS;
    let shown = if entries.len() > room { room - 1 } else { entries.len() };
    let line = || row().width(ENTRY_WIDTH).height(ENTRY_HEIGHT).spacing(12.0);
    let lines = entries[..shown].iter().map(|(keys, text)| {
        let text = row().width(Length::Fill).push(label(text, text_size::SMALL, theme.text()));
        line().push(row().width(128).push(keycaps(keys, theme))).push(text)
    });
    let more = (shown < entries.len()).then(|| {
        line().push(label(
            &format!("{} more", entries.len() - shown),
            text_size::SMALL,
            theme.hint(),
        ))
    });
    let (mut lines, count) = (lines.chain(more), entries.len().min(room));
    let columns = count.div_ceil(ENTRIES_IN_A_COLUMN);
    let columns = (0..columns).map(|_| {
        let height = count.div_ceil(columns);
        column().height(height as f32 * ENTRY_HEIGHT).extend(lines.by_ref().take(height))
    });
    let table = row().padding(Padding::ZERO.top(8.0)).spacing(16.0).extend(columns);
    column()
        .padding(Padding::new(11.0).left(14.0).right(14.0))
        .push(row().height(18).spacing(16.0).extend(headings))
        .extend((count > 0).then_some(table))
}
