//! The cheat sheet: the keys as they are bound now, with those of a kind on one line.

use deskhand_desktop::{Chord, Key, Modifiers};
use deskhand_ui::{
    Element, Length, Size, Style,
    theme::{Theme, text_size},
    widgets::{Flex, column, keycaps, label, row},
};

use super::block;
use crate::shell::{Sight, Target};

const COLUMN: f32 = 290.0;
const LINE: f32 = 26.0;
const SPACING: f32 = 28.0;
const PADDING: f32 = 22.0;
const HEADER: f32 = 36.0;

/// A title, what its ids begin with, and how they end.
type Family = (&'static str, &'static str, &'static str);

const WAYS: &str = "up left down right";
const NUMBERS: &str = "1 2 3 4 5 6 7 8 9 10";
const SECTIONS: [(&str, &[Family]); 4] = [
    (
        "Go",
        &[
            ("Workspace up, down", "workspace.", "up down"),
            ("Window left, right", "tab.", "left right"),
            ("Workspace by number", "workspace.", NUMBERS),
            ("Tab by number", "tab.", NUMBERS),
            ("Previous window", "tab.", "previous"),
            ("This app’s windows", "tab.", "app-next"),
            ("Display", "display.", WAYS),
            ("Previous, next display", "display.", "prev next"),
        ],
    ),
    (
        "Move",
        &[
            ("Window", "tab.move-", WAYS),
            ("To a workspace", "tab.to-workspace-", NUMBERS),
            ("Whole app", "tab.move-app-", "up down"),
            ("To a display", "tab.to-display-", WAYS),
            ("To the next display", "tab.to-display-", "prev next"),
            ("Workspace", "workspace.to-display-", WAYS),
            ("Float or tile", "tab.", "float"),
            ("Close", "tab.", "close"),
            ("Pin", "tab.", "pin"),
        ],
    ),
    (
        "Layout",
        &[
            ("Next layout", "layout.", "next"),
            ("Resize", "layout.", "shrink-height shrink-width grow-height grow-width"),
            ("Balance", "layout.", "balance"),
            ("Fewer, more columns", "layout.columns-", "fewer more"),
        ],
    ),
    (
        "See",
        &[
            ("Overview", "spatial.", "overview"),
            ("Map", "spatial.", "map"),
            ("Hide panels", "spatial.", "zen"),
            ("These keys", "spatial.", "keys"),
        ],
    ),
];
/// Each is another's key with Shift, and goes without saying.
const REVERSES: [&str; 2] = ["tab.app-previous", "layout.prev"];

enum Line {
    Heading(&'static str),
    Keys(String, Modifiers, Vec<Key>),
}

pub struct Sheet {
    prefix: Modifiers,
    columns: Vec<Vec<Line>>,
}

impl Sheet {
    pub fn new(Sight { keymap, settings, .. }: Sight, room: Size) -> Self {
        let mut listed: Vec<String> = REVERSES.map(String::from).into();
        let mut sections = Vec::from(SECTIONS.map(|(heading, families)| {
            let mut lines = vec![Line::Heading(heading)];
            for (title, start, ends) in families {
                let ids: Vec<_> = ends.split(' ').map(|end| format!("{start}{end}")).collect();
                let chords: Vec<_> = ids.iter().filter_map(|id| keymap.chord_of(id)).collect();
                let alike = chords.chunk_by(|one, other| one.modifiers == other.modifiers);
                lines.extend(alike.map(|it| {
                    Line::Keys(
                        (*title).into(),
                        it[0].modifiers,
                        it.iter().map(|it| it.key).collect(),
                    )
                }));
                listed.extend(ids);
            }
            lines
        }));
        let own = keymap.0.iter().filter(|binding| !listed.contains(&binding.id)).map(|binding| {
            let values = binding.args.0.values().filter_map(|value| value.as_str());
            let title =
                [binding.id.as_str()].into_iter().chain(values).collect::<Vec<_>>().join(" ");
            Line::Keys(title, binding.chord.modifiers, vec![binding.chord.key])
        });
        sections.push([Line::Heading("Yours")].into_iter().chain(own).collect());
        sections.retain(|lines| lines.len() > 1);

        let count =
            (((room.width - 2.0 * PADDING + SPACING) / (COLUMN + SPACING)) as usize).clamp(1, 3);
        let tallest = (((room.height - HEADER - 2.0 * PADDING) / LINE) as usize).max(1);
        let mut columns: Vec<Vec<Line>> = Vec::new();
        for section in sections {
            let is_full = columns.len() == count;
            match columns.iter_mut().rev().min_by_key(|it| it.len()).filter(|_| is_full) {
                Some(shortest) => shortest.extend(section),
                None => columns.push(section),
            }
        }
        columns.iter_mut().for_each(|column| column.truncate(tallest));
        Self { prefix: settings.keybinding_preset.prefix(), columns }
    }

    pub fn size(&self) -> Size {
        let (count, lines) = (
            self.columns.len().max(1) as f32,
            self.columns.iter().map(Vec::len).max().unwrap_or(0),
        );
        Size::new(
            count * (COLUMN + SPACING) - SPACING + 2.0 * PADDING,
            HEADER + lines as f32 * LINE + 2.0 * PADDING - 8.0,
        )
    }

    pub fn view(&self, is_dimmed: bool, Style { theme, .. }: Style) -> Element<Target> {
        let ink = if is_dimmed { theme.hint() } else { theme.text() };
        let words = |text| label(text, text_size::BODY, ink);
        let header = row()
            .height(HEADER - 8.0)
            .spacing(8.0)
            .push(words("Hold"))
            .push(caps(self.prefix, &[], theme))
            .push(words("and press"));
        let columns = self.columns.iter().map(|lines| {
            column().height(Length::Fill).extend(lines.iter().map(|line| match line {
                Line::Heading(title) => block(COLUMN, LINE).push(label(
                    title,
                    text_size::KEYCAP,
                    if is_dimmed { theme.hint() } else { Theme::ACCENT },
                )),
                Line::Keys(title, modifiers, keys) => {
                    let is_prefixed = modifiers.contains(self.prefix);
                    block(COLUMN, LINE)
                        .spacing(8.0)
                        .push(row().width(Length::Fill).push(label(title, text_size::SMALL, ink)))
                        .extend(
                            (!is_prefixed).then(|| label("just", text_size::KEYCAP, theme.hint())),
                        )
                        .push(caps(
                            if is_prefixed { *modifiers - self.prefix } else { *modifiers },
                            keys,
                            theme,
                        ))
                }
            }))
        });
        let table = row().height(Length::Fill).spacing(SPACING).extend(columns);
        column()
            .height(Length::Fill)
            .padding([PADDING - 6.0, PADDING])
            .spacing(8.0)
            .push(header)
            .push(table)
            .into()
    }
}

fn caps(modifiers: Modifiers, keys: &[Key], theme: Theme) -> Flex<Target> {
    let held = Chord::new(modifiers, Key::Space).modifier_names().map(|name| keycaps(name, theme));
    let line = row().spacing(3.0).extend(held);
    match keys {
        [first, _, _, _, .., last] => line
            .push(keycaps(first, theme))
            .push(label("…", text_size::KEYCAP, theme.hint()))
            .push(keycaps(last, theme)),
        _ => line.extend(keys.iter().map(|key| keycaps(key, theme))),
    }
}
