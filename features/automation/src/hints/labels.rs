//! Which controls get a label, and which.

use deskhand_desktop::{Element, Rect, States};

use crate::site::Mapping;

/// The home row comes first, and the rest only once that has run out.
const LETTERS: &str = "fjdkslaghrueiwoqptyvmcnxzb";
const HOME_ROW: usize = 9;

const PRESSABLE: [&str; 17] = [
    "PushButton",
    "PushButtonMenu",
    "ToggleButton",
    "CheckBox",
    "RadioButton",
    "ComboBox",
    "Link",
    "Menu",
    "MenuItem",
    "CheckMenuItem",
    "RadioMenuItem",
    "PageTab",
    "TreeItem",
    "TableColumnHeader",
    "Switch",
    "SpinButton",
    "Slider",
];

/// None is the start of another, and as many as can be have one letter.
pub fn labels(count: usize) -> impl Iterator<Item = String> {
    let letters = if count <= HOME_ROW * HOME_ROW { &LETTERS[..HOME_ROW] } else { LETTERS };
    let leading =
        count.saturating_sub(letters.len()).div_ceil(letters.len() - 1).min(letters.len());
    let (alone, leading) = letters.split_at(letters.len() - leading);
    let pairs = leading
        .chars()
        .flat_map(move |first| letters.chars().map(move |second| format!("{first}{second}")));
    alone.chars().map(String::from).chain(pairs).take(count)
}

/// Whether its label gives it the keyboard, rather than pressing it.
pub fn takes_focus(element: &Element) -> bool {
    element.is(States::EDITABLE | States::FOCUSABLE)
        || matches!(&*element.role, "SpinButton" | "Slider")
}

/// Each with the part of it that is in view, in reading order.
pub fn targets<'a>(tree: &'a Element, mapping: &Mapping) -> Vec<(&'a Element, Rect)> {
    let (mut found, mut waiting) = (Vec::<(&Element, Rect)>::new(), vec![(tree, mapping.frame)]);
    while let Some((element, room)) = waiting.pop() {
        let shown = element
            .rect
            .and_then(|it| mapping.apply(it).intersection(room))
            .filter(|it| it.width > 1 && it.height > 1);
        let is_target = PRESSABLE.contains(&&*element.role)
            || takes_focus(element)
            || element.is(States::SELECTABLE);
        // Of two at one place, such as a box and its button, the inner one does the work.
        if let Some(shown) = shown.filter(|_| is_target && element.is(States::ENABLED)) {
            found.retain(|it| it.1 != shown);
            found.push((element, shown));
        }
        let clips = matches!(&*element.role, "ScrollPane" | "Viewport" | "DocumentWeb");
        waiting.extend(
            element
                .children
                .iter()
                .rev()
                .map(|child| (child, shown.filter(|_| clips).unwrap_or(room))),
        );
    }
    found.sort_by_key(|it| (it.1.y, it.1.x));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_control_has_a_label_that_begins_no_other() {
        for count in 0..=LETTERS.len().pow(2) {
            let mut all = Vec::from_iter(labels(count));
            all.sort();
            assert_eq!(all.len(), count);
            assert!(all.windows(2).all(|pair| !pair[1].starts_with(&pair[0])), "{count}");
            assert!(count > 81 || all.concat().chars().all(|it| "asdfghjkl".contains(it)));
        }
        assert_eq!(Vec::from_iter(labels(10)).join(" "), "f j d k s l a g hf hj");
    }
}
