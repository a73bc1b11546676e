//! The search bar above the list, and the footer below it.

use accesskit::Role;
use deskhand_core::{
    chords::{ACTIONS, PRIMARY, SECONDARY},
    icon::Symbol,
    screen::{Action, Layout},
};
use iced_core::{Length, Padding};

use super::{FOOTER, SEARCH_BAR, Style, typing_in};
use crate::{
    access::Description,
    palette::{form::Filling, model::Model, pointer::Target, visit::Visit},
    theme::{BUTTON_HEIGHT, text_size},
    widgets::{Field, Flex, Preedit, keycaps, label, row, symbol},
};

/// What is left for the query, and each field, when a row has fields.
const QUERY_WIDTH: f32 = 260.0;
const FIELD_WIDTH: f32 = 200.0;

pub fn search(
    model: &Model,
    front: &Visit,
    typing: Option<&Preedit>,
    style: Style<'_>,
) -> Flex<Target> {
    let (theme, hovered) = (style.theme, model.pointer.hovered);
    let back = model.can_go_back().then(|| {
        let arrow = symbol(Symbol::ArrowLeft, 16.0, theme.text());
        button(Target::Back, "Back", hovered, style)
            .width(BUTTON_HEIGHT)
            .padding(0)
            .centred()
            .plate(theme.selection(), 8.0)
            .push(arrow)
    });
    let filter = front.traits.filters.get(front.filter).map(|name| {
        button(Target::Filter, name, hovered, style)
            .max_width(FIELD_WIDTH)
            .outline(theme.border())
            .push(row().max_width(150.0).push(label(name, text_size::SMALL, theme.text())))
            .push(symbol(Symbol::ChevronDown, 14.0, theme.secondary()))
    });

    let traits = &front.traits;
    let query =
        Field::new(Target::Query, &front.query, &traits.placeholder, text_size::QUERY, theme)
            .focus(typing_in(front, None, typing))
            .secret(traits.secret);
    let inputs = row().width(Length::Fill).spacing(8.0);
    let inputs = if !front.has_list() {
        inputs.push(label(&traits.title, text_size::HEADING, theme.text()))
    } else if front.fields.is_empty() || model.is_compact() {
        inputs.push(query)
    } else {
        let fields = front.fields.iter().enumerate().map(|(at, (arg, editor))| {
            let typing = typing_in(front, Some(at), typing);
            let hint = arg
                .default
                .iter()
                .filter(|it| !it.is_empty())
                .fold(arg.title.clone(), |name, it| format!("{name}: {it}"));
            let field = Field::new(Target::Argument(at), editor, &hint, text_size::BODY, theme);
            row()
                .height(BUTTON_HEIGHT)
                .max_width(FIELD_WIDTH)
                .padding([0, 8])
                .plate(theme.hover(), 8.0)
                .outline(if typing.is_some() { theme.hint() } else { theme.selection() })
                .target(Target::Argument(at), None)
                .push(field.focus(typing).snug())
        });
        inputs.push(row().max_width(QUERY_WIDTH).push(query.snug())).extend(fields)
    };
    let left = if back.is_some() { 14.0 } else { 18.0 };
    row()
        .width(Length::Fill)
        .height(SEARCH_BAR)
        .padding(Padding::ZERO.left(left).right(14.0))
        .spacing(10.0)
        .extend(back)
        .push(inputs)
        .extend(filter)
}

pub fn footer(
    front: &Visit,
    actions: &[Action],
    hovered: Option<Target>,
    style: Style<'_>,
) -> Flex<Target> {
    let (theme, traits) = (style.theme, &front.traits);
    // A cell has no room for its title.
    let cell = front.list.selected().filter(|_| matches!(traits.layout, Layout::Grid(_)));
    let title = cell.map_or_else(|| traits.title.clone(), |at| front.row(at).title);
    let enter =
        if front.form.as_ref().is_some_and(Filling::is_in_lines) { SECONDARY } else { PRIMARY };
    let place = row()
        .width(Length::Fill)
        .spacing(10.0)
        .extend(traits.icon.as_ref().map(|icon| style.icon(icon, &traits.title)))
        .push(label(&title, text_size::SMALL, theme.secondary()));
    let primary = actions.first().filter(|action| action.listed).map(|action| {
        button(Target::Primary, &action.title, hovered, style)
            .push(row().max_width(260.0).push(label(&action.title, text_size::SMALL, theme.text())))
            .push(keycaps(enter, theme))
    });
    let more = (actions.iter().filter(|action| action.listed).count() > 1).then(|| {
        let menu = button(Target::Actions, "Actions", hovered, style)
            .push(label("Actions", text_size::SMALL, theme.secondary()))
            .push(keycaps(ACTIONS, theme));
        [row().width(1).height(14).plate(theme.border(), 0.0), menu]
    });
    row()
        .width(Length::Fill)
        .height(FOOTER)
        .padding(Padding::ZERO.left(16.0).right(12.0))
        .spacing(4.0)
        .push(place)
        .extend(primary)
        .extend(more.into_iter().flatten())
}

fn button(target: Target, name: &str, hovered: Option<Target>, style: Style<'_>) -> Flex<Target> {
    row()
        .height(BUTTON_HEIGHT)
        .padding([0, 8])
        .spacing(8.0)
        .plate(style.tint(hovered == Some(target), false), 8.0)
        .target(target, Description::new(Role::Button, name))
}
