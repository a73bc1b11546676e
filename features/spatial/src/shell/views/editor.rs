//! The zone editor.

use deskhand_spatial_engine::{Edge, Zone};
use deskhand_ui::{
    Choice, Color, Description, Element, Length, Part, Size, Style,
    theme::{BUTTON_HEIGHT, Theme, text_size},
    widgets::{Layers, Spot, column, keycaps, label, row},
};

use super::{Cues, accent, block, within};
use crate::shell::{
    Target,
    editor::{Editor, Tool},
};

const WIDTH: f32 = 700.0;
const PADDING: f32 = 20.0;
const SPACING: f32 = 12.0;
const HEADING: f32 = 24.0;
const HINT: f32 = 18.0;
const GAP: f32 = 8.0;
/// All but the canvas.
const AROUND: f32 = 2.0 * PADDING + HEADING + HINT + BUTTON_HEIGHT + 3.0 * SPACING;

/// The canvas has the display's shape, as far as that fits.
pub fn size(room: Size) -> Size {
    Size::new(
        WIDTH,
        ((WIDTH - 2.0 * PADDING) * room.height / room.width + AROUND).min(room.height).round(),
    )
}

pub fn view(editor: &Editor, cues: Cues, style: Style, room: Size) -> Element<Target> {
    let (zones, theme) = (editor.draft.zones(), style.theme);
    let canvas = Size::new(room.width - 2.0 * PADDING, room.height - AROUND);
    let mut layers = Layers::new();
    for (position, zone) in zones.iter().enumerate() {
        let (target, selected) = (Target::Zone(position), position == editor.draft.selected());
        let ((spot, size), number) = (within(*zone, canvas, GAP), (position + 1).to_string());
        let share = format!("{:.0} × {:.0}%", zone.width() * 100.0, zone.height() * 100.0);
        let line = |text: &str, size, color| {
            row().width(Length::Fill).centred().push(label(text, size, color))
        };
        let face = column()
            .width(Length::Fill)
            .extend((size.height >= 24.0).then(|| line(&number, text_size::HEADING, theme.text())))
            .extend(
                (size.height >= 48.0 && size.width >= 80.0)
                    .then(|| line(&share, text_size::KEYCAP, theme.secondary())),
            );
        let choice = Some(Choice { position, among: zones.len(), selected });
        let description = Description {
            choice,
            detail: share,
            ..Description::new(Part::ListBoxOption, format!("Zone {number}"))
        };
        let fill =
            if selected { accent(0.25) } else { style.tint(cues.hovered == Some(target), true) };
        let cell = block(size.width, size.height).plate(fill, 8.0).outline(if selected {
            Theme::ACCENT
        } else {
            theme.selection()
        });
        layers.push(spot, cell.target(target, description).push(face));
    }
    for (edge, (from, to)) in Edge::all(zones) {
        let zone = zones[edge.zone];
        let is_upright = edge.side.is_horizontal();
        let beside = if is_upright {
            Zone { top: from, bottom: to, ..zone }
        } else {
            Zone { left: from, right: to, ..zone }
        };
        let (Spot::At(x, y), size) = within(beside, canvas, GAP) else { continue };
        let (spot, grip) = match is_upright {
            true => (Spot::At(x + size.width, y), block(GAP, size.height)),
            false => (Spot::At(x, y + size.height), block(size.width, GAP)),
        };
        let fill = if cues.hovered == Some(Target::ZoneEdge(edge)) {
            accent(0.6)
        } else {
            Color::TRANSPARENT
        };
        layers.push(spot, grip.plate(fill, GAP / 2.0).target(Target::ZoneEdge(edge), None));
    }

    let words = |text: &str, color| label(text, text_size::CAPTION, color);
    let hint = match editor.refusal {
        Some(refusal) => row().push(words(refusal, Theme::FAILURE)),
        None => row().push(words("Merge with Shift and an arrow, or drag a zone onto another. Resize with Ctrl, or drag a gap.", theme.secondary())),
    };
    let mut buttons = Vec::from(Tool::BUTTONS.map(|(tool, key, title)| {
        let fill = if tool == Tool::Save {
            accent(0.3)
        } else {
            style.tint(cues.hovered == Some(Target::Tool(tool)), false)
        };
        let button = row().height(BUTTON_HEIGHT).padding([0, 8]).spacing(8.0).plate(fill, 8.0);
        button
            .target(Target::Tool(tool), Description::new(Part::Button, title))
            .push(label(title, text_size::SMALL, theme.text()))
            .push(keycaps(key, theme))
    }));
    buttons.insert(3, row().width(Length::Fill));
    let list = Description { focused: true, ..Description::new(Part::ListBox, &editor.name) };
    column()
        .padding(PADDING)
        .spacing(SPACING)
        .push(row().height(HEADING).push(label(&editor.name, text_size::HEADING, theme.text())))
        .push(block(canvas.width, canvas.height).target(Target::Canvas, list).push(layers))
        .push(hint.height(HINT))
        .push(row().width(Length::Fill).spacing(4.0).extend(buttons))
        .into()
}
