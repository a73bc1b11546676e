//! The pill at the bottom of the screen, and the volume box that takes its place.

use std::time::Duration;

use deskhand_core::{
    icon::Symbol,
    palette::{Notice, Tone},
    tasks::Task,
};
use deskhand_desktop::{Anchor, Result, Volume};
use iced_core::{Length, Padding, Size};

use crate::{
    panel::{Form, Ground, Panel},
    theme::{Theme, text_size},
    widgets::{Flex, Label, column, label, row, symbol},
};

const MAX_WIDTH: f32 = 420.0;
const VOLUME_BOX: Size = Size::new(200.0, 100.0);
const GAUGE_WIDTH: f32 = 160.0;

pub struct Pill {
    pub panel: Panel<()>,
    /// With the task that takes it away.
    pub shown: Option<(Notice, Task)>,
}

/// A long message stays until it can have been read.
pub fn lifetime(notice: &Notice) -> Duration {
    Duration::from_millis(match notice.tone {
        Tone::Volume(_) => 1600,
        _ => (notice.text.chars().count() as u64 * 50).clamp(2400, 8000),
    })
}

impl Pill {
    pub fn show(&mut self, notice: Notice, expiry: Task, theme: Theme, zoom: f32) -> Result<()> {
        // The monitor may have another scale than the last, at which the text is a little wider.
        const SLACK: f32 = 4.0;
        let size = self.panel.measure(view(&notice, theme).into(), MAX_WIDTH - SLACK, zoom);
        let is_box = matches!(notice.tone, Tone::Volume(_));
        let size = if is_box { VOLUME_BOX } else { Size::new(size.width + SLACK, size.height) };
        self.shown = Some((notice, expiry));
        self.panel.show(Form {
            size,
            radius: 20.0,
            shadow: 20.0,
            ground: Ground::Card,
            anchor: Anchor::Bottom(48.0),
            zoom,
        })
    }

    pub fn hide(&mut self) {
        self.shown = None;
        self.panel.put_away();
    }

    pub fn text(&self) -> Option<&str> {
        self.shown.as_ref().map(|(notice, _)| notice.text.as_str())
    }

    pub fn draw(&mut self, theme: Theme) -> Result<()> {
        let Some((notice, _)) = &self.shown else { return Ok(()) };
        self.panel.draw(theme, |_| view(notice, theme).height(Length::Fill).into())
    }
}

fn view(notice: &Notice, theme: Theme) -> Flex<()> {
    let (drawing, color) = match notice.tone {
        Tone::Neutral => (Symbol::Info, theme.secondary()),
        Tone::Success => (Symbol::CircleCheck, Theme::SUCCESS),
        Tone::Failure => (Symbol::CircleAlert, Theme::FAILURE),
        Tone::Volume(volume) => return volume_box(volume, &notice.text, theme),
    };
    row()
        .padding(Padding::new(11.0).left(14.0).right(14.0))
        .spacing(8.0)
        .push(symbol(drawing, 16.0, color))
        .push(Label::wrapped(&notice.text, text_size::SMALL, theme.text(), 4))
}

fn volume_box(Volume { percent, muted }: Volume, text: &str, theme: Theme) -> Flex<()> {
    let drawing = match percent {
        _ if muted => Symbol::VolumeX,
        0 => Symbol::Volume,
        1..50 => Symbol::Volume1,
        _ => Symbol::Volume2,
    };
    let bar = |width: f32, color| row().width(width).height(6).plate(color, 3.0);
    let level = (GAUGE_WIDTH * percent.min(100) as f32 / 100.0).ceil();
    let level =
        (percent > 0).then(|| bar(level.max(6.0), if muted { theme.hint() } else { theme.text() }));
    let line = || row().width(Length::Fill).centred();
    column()
        .width(VOLUME_BOX.width)
        .padding([14, 0])
        .spacing(8.0)
        .push(line().push(symbol(drawing, 28.0, theme.text())))
        .push(line().push(label(text, text_size::SMALL, theme.text())))
        .push(line().push(bar(GAUGE_WIDTH, theme.selection()).extend(level)))
}
