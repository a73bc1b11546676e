//! The pill at the bottom of the screen.

use std::time::Duration;

use deskhand_core::{
    icon::Symbol,
    palette::{Notice, Tone},
    tasks::Task,
};
use deskhand_desktop::{Anchor, Result};
use iced_core::{Length, Padding, Size};

use crate::{
    panel::{Form, Ground, Panel},
    theme::{Theme, text_size},
    widgets::{Flex, Label, row, symbol},
};

const MAX_WIDTH: f32 = 420.0;

pub struct Pill {
    pub panel: Panel<()>,
    /// With the task that takes it away.
    pub shown: Option<(Notice, Task)>,
}

/// A long message stays until it can have been read.
pub fn lifetime(notice: &Notice) -> Duration {
    Duration::from_millis((notice.text.chars().count() as u64 * 50).clamp(2400, 8000))
}

impl Pill {
    pub fn show(&mut self, notice: Notice, expiry: Task, theme: Theme, zoom: f32) -> Result<()> {
        // The monitor may have another scale than the last, at which the text is a little wider.
        const SLACK: f32 = 4.0;
        let size = self.panel.measure(view(&notice, theme).into(), MAX_WIDTH - SLACK, zoom);
        let size = Size::new(size.width + SLACK, size.height);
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
    };
    row()
        .padding(Padding::new(11.0).left(14.0).right(14.0))
        .spacing(8.0)
        .push(symbol(drawing, 16.0, color))
        .push(Label::wrapped(&notice.text, text_size::SMALL, theme.text(), 4))
}
