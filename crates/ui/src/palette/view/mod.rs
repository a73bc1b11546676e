//! Turns the model into widgets. Nothing here changes what the palette does.

mod bars;
mod card;
mod dialog;
mod form;
mod menu;
mod preview;
mod rows;

use deskhand_core::screen::Layout;
use deskhand_desktop::Anchor;
use iced_core::{Alignment, Length, Size};

use super::{model::Model, pointer::Target, visit::Visit};
use crate::{
    panel::{Form, Ground, Panel},
    scene::Element,
    style::Style,
    widgets::{Layers, Preedit, Spot, row},
};

const PANEL: Size = Size::new(750.0, 475.0);
const RADIUS: f32 = 26.0;
const SHADOW: f32 = 40.0;
const SEARCH_BAR: f32 = 56.0;
const FOOTER: f32 = 52.0;
/// Between the panel's edge and a row or a menu.
const INSET: f32 = 8.0;
const LIST_BESIDE_PREVIEW: f32 = 290.0;
const FORM_BESIDE_PREVIEW: f32 = 360.0;
const FROM_TOP: f32 = 0.18;

/// `None` while there is nothing to show.
pub fn form(model: &Model, panel: &Panel<Target>, style: Style<'_>) -> Option<Form> {
    let zoom = model.zoom();
    let form = Form {
        size: PANEL,
        radius: RADIUS,
        shadow: SHADOW,
        ground: Ground::Card,
        anchor: Anchor::Top(FROM_TOP),
        zoom,
    };
    match (model.shown, &model.dialog) {
        (true, _) if model.is_compact() => {
            Some(Form { size: Size::new(PANEL.width, SEARCH_BAR), ..form })
        }
        (true, _) => Some(form),
        (false, Some(asked)) => {
            let size = panel.measure(dialog::view(asked, None, style).into(), dialog::WIDTH, zoom);
            Some(Form { size, radius: dialog::RADIUS, anchor: Anchor::Top(0.3), ..form })
        }
        (false, None) => None,
    }
}

pub fn view(model: &mut Model, style: Style<'_>, room: Size) -> Element<Target> {
    let (is_compact, theme) = (model.is_compact(), style.theme);
    let viewport = (room.height - SEARCH_BAR - FOOTER).max(0.0);
    let mut actions = Vec::new();
    if let Some(front) = model.front_mut() {
        front.list.fit(viewport);
        front.form.iter_mut().for_each(|it| form::fit(it, viewport));
        actions = front.actions();
    }
    let open_menu = model.menu.as_mut().map(|open| menu::fit(open, room));

    let hovered = model.pointer.hovered;
    let Some(front) = model.front() else {
        let alone = model.dialog.iter().map(|asked| dialog::view(asked, hovered, style));
        return row().extend(alone).into();
    };
    let typing = Some(&model.preedit).filter(|_| model.dialog.is_none());
    let mut layers = Layers::new();
    let search_bar = bars::search(model, front, typing.filter(|_| model.menu.is_none()), style);
    layers.push(Spot::Down(0.0), search_bar);
    if is_compact {
        return layers.into();
    }
    let (top, size) = (Spot::Down(SEARCH_BAR - rows::OVERLAP), Size::new(room.width, viewport));
    let beside = |shown, left: f32| {
        let rule = row().width(1).height(viewport).plate(theme.selection(), 0.0);
        row().push(rule).push(preview::view(
            front,
            shown,
            style,
            Size::new(room.width - left - 1.0, viewport),
        ))
    };
    match (&front.form, front.traits.layout, front.preview()) {
        (Some(form), _, sketch) => {
            let columns = if sketch.is_some() { form::NARROW } else { form::WIDE };
            layers.push(
                top,
                form::view(form, columns, typing.filter(|_| model.menu.is_none()), style, viewport),
            );
            if let Some(sketch) = sketch {
                layers.push(
                    Spot::At(FORM_BESIDE_PREVIEW, SEARCH_BAR),
                    beside(sketch, FORM_BESIDE_PREVIEW),
                );
            }
        }
        (None, Layout::Detail, Some(shown)) => {
            layers.push(Spot::Down(SEARCH_BAR), preview::view(front, shown, style, size));
        }
        (None, Layout::Split, Some(shown)) => {
            layers.push(
                top,
                rows::view(model, front, style, Size::new(LIST_BESIDE_PREVIEW, viewport)),
            );
            layers.push(
                Spot::At(LIST_BESIDE_PREVIEW, SEARCH_BAR),
                beside(shown, LIST_BESIDE_PREVIEW),
            );
        }
        _ => layers.push(top, rows::view(model, front, style, size)),
    }
    layers.push(Spot::Bottom(Alignment::Start), bars::footer(front, &actions, hovered, style));

    let outside = || row().width(Length::Fill).height(Length::Fill).target(Target::Outside, None);
    if let (Some(open), Some(height)) = (&model.menu, open_menu) {
        layers.push(Spot::Middle, outside());
        let (spot, card) = menu::view(open, height, typing, hovered, style);
        layers.push(spot, card);
    }
    if let Some(asked) = &model.dialog {
        layers.push(Spot::Middle, outside().plate(theme.scrim(), RADIUS));
        let card = dialog::view(asked, hovered, style).plate(theme.raised(), dialog::RADIUS);
        layers.push(Spot::Middle, card.outline(theme.border()).shadow(theme.shadow(), 24.0));
    }
    layers.into()
}

/// The preedit for the one field of a visit that has the keyboard.
fn typing_in<'a>(
    visit: &Visit,
    field: Option<usize>,
    typing: Option<&'a Preedit>,
) -> Option<&'a Preedit> {
    typing.filter(|_| visit.in_field == field)
}
