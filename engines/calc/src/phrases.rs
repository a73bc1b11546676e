//! Puts a query that is silent as it stands into the words that the readers know.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

struct Phrase {
    pattern: Vec<&'static str>,
    meaning: &'static str,
}

static PHRASES: LazyLock<Vec<Phrase>> = LazyLock::new(|| {
    let lines = include_str!("phrases.txt").lines().filter_map(|line| line.split_once(" => "));
    lines
        .map(|(pattern, meaning)| Phrase { pattern: pattern.split(' ').collect(), meaning })
        .collect()
});

/// A query that has none of these, as most searches do, needs no closer look.
static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    PHRASES.iter().flat_map(|it| &it.pattern).flat_map(|it| it.split('|')).collect()
});

const SLOTS: [&str; 2] = ["A", "B"];

/// `None` if no phrase fits.
pub fn reworded(query: &str) -> Option<String> {
    let query = query.trim_end_matches('?');
    if !query.to_ascii_lowercase().split_whitespace().any(|word| WORDS.contains(word)) {
        return None;
    }
    let words = Vec::from_iter(query.split_whitespace());
    PHRASES.iter().find_map(|phrase| {
        let mut slots = [&words[..0]; SLOTS.len()];
        fits(&phrase.pattern, &words, &mut slots).then(|| {
            let filled = |sign: char| match SLOTS.iter().position(|slot| slot.starts_with(sign)) {
                Some(slot) => slots[slot].join(" "),
                None => sign.into(),
            };
            phrase.meaning.chars().map(filled).collect()
        })
    })
}

fn fits<'a>(pattern: &[&str], words: &'a [&'a str], slots: &mut [&'a [&'a str]]) -> bool {
    let ([part, rest @ ..], [word, others @ ..]) = (pattern, words) else {
        return pattern.is_empty() && words.is_empty();
    };
    match SLOTS.iter().position(|slot| slot == part) {
        Some(slot) => (1..=words.len()).any(|length| {
            slots[slot] = &words[..length];
            fits(rest, &words[length..], slots)
        }),
        None => {
            part.split('|').any(|it| it.eq_ignore_ascii_case(word)) && fits(rest, others, slots)
        }
    }
}
