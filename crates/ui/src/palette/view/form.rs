//! A form's fields, each beside its title.

use accesskit::Role;
use deskhand_core::{form::Control, icon::Symbol};
use iced_core::{Color, Length, Padding};

use super::{Style, rows::OVERLAP};
use crate::{
    access::Description,
    palette::{
        form::{Filling, Slot},
        list::MARGIN,
        pointer::Target,
    },
    theme::{Theme, text_size},
    widgets::{Field, Flex, Label, Layers, Page, Preedit, Spot, label, row, symbol},
};

/// Widths.
#[derive(Clone, Copy)]
pub struct Columns {
    title: f32,
    control: f32,
    fault: f32,
}

pub const WIDE: Columns = Columns { title: 150.0, control: 470.0, fault: 560.0 };
pub const NARROW: Columns = Columns { title: 92.0, control: 236.0, fault: 244.0 };

const LINE: f32 = 32.0;
const GAP: f32 = 10.0;
const FAULT: f32 = 18.0;

fn height(slot: &Slot) -> f32 {
    match slot.field.control {
        Control::Lines(_) => 142.0,
        Control::Switch(_) => 22.0,
        Control::Line(_) | Control::Choice(..) => LINE,
    }
}

/// The top of each field, and last the end of the form.
fn tops(form: &Filling) -> Vec<f32> {
    let fault = form.fault.as_ref().map(|it| it.0);
    let mut tops = vec![GAP];
    for (at, slot) in form.slots.iter().enumerate() {
        tops.push(tops[at] + height(slot) + GAP + if fault == Some(at) { FAULT } else { 0.0 });
    }
    tops
}

pub fn fit(form: &mut Filling, viewport: f32) {
    let tops = tops(form);
    if form.follows_focus {
        let (top, bottom) = (tops[form.focused] - GAP, tops[form.focused + 1]);
        form.scrolled = form.scrolled.max(bottom - viewport).min(top);
    }
    form.scrolled = form.scrolled.min(tops[form.slots.len()] - viewport).max(0.0);
}

pub fn view(
    form: &Filling,
    columns: Columns,
    typing: Option<&Preedit>,
    style: Style<'_>,
    viewport: f32,
) -> Flex<Target> {
    let (theme, tops, mut layers) = (style.theme, tops(form), Layers::fading(OVERLAP + MARGIN));
    for (at, slot) in form.slots.iter().enumerate() {
        let (y, x) = (OVERLAP + tops[at] - form.scrolled, columns.title + 16.0);
        let title = label(&slot.field.title, text_size::SMALL, theme.secondary());
        let title = row().max_width(columns.title - 16.0).push(title);
        let column = row().width(columns.title).height(height(slot).min(LINE));
        layers.push(Spot::Down(y), column.push(row().width(Length::Fill)).push(title));
        let fault = form.fault.as_ref().filter(|it| it.0 == at).map(|it| &it.1);
        let typing = typing.filter(|_| at == form.focused);
        let border = match (fault, typing) {
            (Some(_), _) => Theme::FAILURE,
            (None, Some(_)) => Theme::ACCENT,
            (None, None) => theme.border(),
        };
        layers.push(
            Spot::At(x, y),
            control(slot, columns.control, Target::Control(at), typing, border, theme),
        );
        if let Some(fault) = fault {
            let words = row().max_width(columns.fault).height(FAULT + GAP - 4.0);
            let words = words.target(Target::Fault, Description::new(Role::Alert, fault));
            let words = words.push(label(fault, text_size::CAPTION, Theme::FAILURE));
            layers.push(Spot::At(x, y + height(slot)), words);
        }
    }
    let hidden = tops[form.slots.len()] - viewport;
    if hidden > 0.0 {
        let share = viewport / (viewport + hidden);
        super::rows::add_thumb(
            &mut layers,
            (form.scrolled / hidden * (1.0 - share), share),
            viewport,
            theme,
        );
    }
    row().width(Length::Fill).height(viewport + 2.0 * OVERLAP).push(layers)
}

fn control(
    slot: &Slot,
    width: f32,
    target: Target,
    typing: Option<&Preedit>,
    border: Color,
    theme: Theme,
) -> Flex<Target> {
    let (field, focused) = (&slot.field, typing.is_some());
    let frame = row().width(width).height(height(slot));
    let boxed =
        |frame: Flex<Target>| frame.padding([0, 10]).plate(theme.hover(), 8.0).outline(border);
    let described = |role, detail: &str| Description {
        focused,
        detail: detail.into(),
        ..Description::new(role, &field.title)
    };
    match (&field.control, &slot.editor) {
        (Control::Switch(is_on), _) => {
            let (fill, mark) = match is_on {
                true => (Theme::ACCENT, Some(symbol(Symbol::Check, 14.0, Color::WHITE))),
                false => (theme.hover(), None),
            };
            let border = if *is_on && focused { theme.text() } else { border };
            let square = row().width(18).height(18).centred().plate(fill, 5.0).outline(border);
            let description =
                Description { is_on: Some(*is_on), ..described(Role::CheckBox, &field.hint) };
            let hint = label(&field.hint, text_size::SMALL, theme.text());
            frame.spacing(8.0).target(target, description).push(square.extend(mark)).push(hint)
        }
        (Control::Choice(options, at), _) => {
            let chosen = options.get(*at).map_or("", |it| &it.1);
            boxed(frame)
                .target(target, described(Role::ComboBox, chosen))
                .push(row().width(Length::Fill).push(label(chosen, text_size::SMALL, theme.text())))
                .push(symbol(Symbol::ChevronsUpDown, 14.0, theme.secondary()))
        }
        (Control::Lines(_), Some(editor)) => {
            let mut layers = Layers::new();
            if editor.text().is_empty() && typing.is_none_or(|it| it.text.is_empty()) {
                layers.push(
                    Spot::At(2.0, 0.0),
                    Label::wrapped(&field.hint, text_size::SMALL, theme.hint(), 6),
                );
            }
            layers
                .push(Spot::Down(0.0), Page::to_edit(target, editor, &field.title, typing, theme));
            boxed(frame)
                .padding(Padding::new(10.0).top(7.0).bottom(7.0))
                .target(target, None)
                .push(layers)
        }
        (_, editor) => boxed(frame).target(target, None).extend(editor.as_ref().map(|editor| {
            Field::new(target, editor, &field.hint, text_size::SMALL, theme)
                .named(&field.title)
                .focus(typing)
        })),
    }
}
