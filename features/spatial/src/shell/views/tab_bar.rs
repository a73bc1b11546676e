//! The active row's tabs along the top, and its layout.

use deskhand_core::icon::Symbol;
use deskhand_spatial_engine::Tab;
use deskhand_ui::{
    Easel, Element, Length, Size, Style,
    theme::{Theme, text_size},
    widgets::{Flex, Layers, Spot, label, row, symbol},
};

use super::{Cues, SMALL_ICON, Scroll, accent, app_icon, block, dot, miniature, needs_attention};
use crate::{
    apps::title_of,
    settings::{TabSizing, TabStyle},
    shell::{Sight, Target},
};

const NARROWEST: f32 = 88.0;
const WIDEST: f32 = 220.0;
const ICON_ONLY: f32 = 40.0;
const MARGIN: f32 = 4.0;
const SPACING: f32 = 2.0;
const PADDING: f32 = 8.0;
const GAP: f32 = 6.0;
const BADGE: f32 = 11.0;
const RADIUS: f32 = 7.0;
const SWITCHER: f32 = 116.0;
/// No tab is wide enough for more.
const LONGEST_TITLE: usize = 80;

pub fn view(
    sight: Sight,
    screen: usize,
    cues: Cues,
    scroll: &mut Scroll,
    easel: &Easel,
    style: Style,
    room: Size,
) -> Element<Target> {
    let (own, theme) = (sight.model.screens[screen].active(), style.theme);
    let (tabs, height, strip) = (
        own.listed().collect::<Vec<_>>(),
        room.height - 2.0 * MARGIN,
        room.width - SWITCHER - MARGIN,
    );
    let widths = widths(sight, &tabs, strip - MARGIN, easel, style);
    let starts =
        widths.iter().scan(MARGIN, |x, width| Some(std::mem::replace(x, *x + width + SPACING)));
    let (starts, length) =
        (starts.collect::<Vec<_>>(), widths.iter().map(|it| it + SPACING).sum::<f32>() + MARGIN);
    let current = own.current().and_then(|window| own.tab_showing(window)).map(|tab| tab.id);
    let at = tabs.iter().position(|tab| Some(tab.id) == current);
    let offset = scroll.follow(at.map(|at| (starts[at], starts[at] + widths[at])), length, strip);

    let in_view = sight.model.tiling(screen, own).windows;
    let has_focus = sight.model.focus.screen == screen && sight.model.focus.window == own.current();
    let mut layers = Layers::new();
    for ((tab, start), width) in tabs.iter().zip(&starts).zip(widths) {
        if start + width < offset || *start > offset + strip {
            continue;
        }
        let (target, is_current) = (Target::Tab(tab.id), Some(tab.id) == current);
        let is_in_view =
            tab.usable().is_some_and(|window| tab.is_floating || in_view.contains(&window));
        let fill = match is_current && has_focus {
            true => accent(0.3),
            false => style.tint(
                is_current
                    || cues.dragged == Some(target)
                    || is_in_view && cues.hovered == Some(target),
                is_in_view || cues.hovered == Some(target),
            ),
        };
        let plate =
            face(sight, tab, is_current, style).width(width).height(height).plate(fill, RADIUS);
        let plate = if tab.window.is_none() { plate.dashed(theme.hint()) } else { plate };
        // The whole height takes the click, so that the screen's edge does too.
        layers.push(
            Spot::At(start - offset, 0.0),
            block(width + SPACING, room.height).target(target, None).push(plate),
        );
    }
    let is_own = |id| tabs.iter().any(|tab| Some(Target::Tab(tab.id)) == id);
    let landing = cues.drop_before.and_then(|before| match before {
        Some(before) => tabs.iter().position(|tab| tab.id == before).map(|at| starts[at]),
        None => is_own(cues.dragged).then_some(length),
    });
    if let Some(x) = landing {
        layers.push(
            Spot::At(x - SPACING - offset, MARGIN),
            block(SPACING, height).plate(Theme::ACCENT, 1.0),
        );
    }

    let layout = sight.model.layout_of(own);
    let switcher = block(SWITCHER - MARGIN, height)
        .padding([0.0, PADDING])
        .spacing(GAP + 2.0)
        .plate(style.tint(false, cues.hovered == Some(Target::Layouts(screen))), RADIUS)
        .push(miniature(&layout.pattern, theme.secondary()))
        .push(row().width(Length::Fill).push(label(
            &layout.name,
            text_size::CAPTION,
            theme.secondary(),
        )))
        .extend((layout.id != own.layout).then(|| dot(Theme::WARNING)));
    let mut bar = Layers::new();
    bar.push(
        Spot::At(0.0, 0.0),
        block(strip, room.height).target(Target::Strip(screen), None).push(layers),
    );
    bar.push(
        Spot::At(strip + MARGIN, 0.0),
        block(SWITCHER, room.height).target(Target::Layouts(screen), None).push(switcher),
    );
    bar.push(
        Spot::At(0.0, room.height - 1.0),
        row().width(Length::Fill).height(1).plate(theme.selection(), 0.0),
    );
    bar.into()
}

fn text_of<'a>(sight: Sight, tab: &'a Tab) -> Option<&'a str> {
    match sight.settings.tab_style {
        TabStyle::Full => Some(title_of(tab)),
        TabStyle::Name => Some(if tab.app.name.is_empty() { title_of(tab) } else { &tab.app.name }),
        TabStyle::Icon => None,
    }
}

fn badges(tab: &Tab) -> impl Iterator<Item = Symbol> {
    let all = [
        (tab.is_pinned, Symbol::Pin),
        (tab.is_floating, Symbol::PictureInPicture2),
        (tab.is_minimized, Symbol::Minus),
    ];
    all.into_iter().filter(|(is_there, _)| *is_there).map(|(_, badge)| badge)
}

/// Each has what it asks for until they no longer fit, and then the widest give way first.
fn widths(sight: Sight, tabs: &[&Tab], room: f32, easel: &Easel, style: Style) -> Vec<f32> {
    let asked = tabs.iter().map(|tab| match (text_of(sight, tab), sight.settings.tab_sizing) {
        (None, _) => ICON_ONLY,
        (_, TabSizing::Equal) => WIDEST,
        (Some(text), TabSizing::Fit) => {
            let text: String = text.chars().take(LONGEST_TITLE).collect();
            let marks = badges(tab).count() + usize::from(needs_attention(sight, tab));
            let around = 2.0 * PADDING + SMALL_ICON + GAP + marks as f32 * (BADGE + GAP);
            (easel.width_of(&text, text_size::CAPTION, style) + around + 2.0)
                .ceil()
                .clamp(NARROWEST, WIDEST)
        }
    });
    let asked: Vec<_> = asked.collect();
    let fits = |limit: &f32| asked.iter().map(|it| it.min(*limit) + SPACING).sum::<f32>() <= room;
    let limit = (NARROWEST as u32..=WIDEST as u32)
        .rev()
        .map(|it| it as f32)
        .find(fits)
        .unwrap_or(NARROWEST);
    asked.iter().map(|it| it.min(limit)).collect()
}

fn face(sight: Sight, tab: &Tab, is_current: bool, style: Style) -> Flex<Target> {
    let theme = style.theme;
    let color = match tab.usable() {
        Some(_) if is_current => theme.text(),
        Some(_) => theme.secondary(),
        None => theme.hint(),
    };
    let (icon, attention) = (
        app_icon(&tab.app, SMALL_ICON, style),
        needs_attention(sight, tab).then(|| dot(Theme::FAILURE)),
    );
    let Some(text) = text_of(sight, tab) else {
        return row().centred().spacing(2.0).push(icon).extend(attention);
    };
    row()
        .padding([0.0, PADDING])
        .spacing(GAP)
        .push(icon)
        .push(row().width(Length::Fill).push(label(text, text_size::CAPTION, color)))
        .extend(badges(tab).map(|badge| symbol(badge, BADGE, theme.hint())))
        .extend(attention)
}
