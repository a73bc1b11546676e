//! All emoji, and finding them by Unicode's names and keywords.

use std::{cell::OnceCell, cmp::Reverse};

use deskhand_search::{Entry, Index, Query, folded};

use crate::SkinTone;

pub const GROUPS: [&str; 9] = [
    "Smileys & Emotion",
    "People & Body",
    "Animals & Nature",
    "Food & Drink",
    "Travel & Places",
    "Activities",
    "Objects",
    "Symbols",
    "Flags",
];

static TABLE: &str = include_str!(concat!(env!("OUT_DIR"), "/emoji.tsv"));

/// For each language, deflated, a line of words for each emoji.
static LANGUAGES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/languages.rs"));

pub struct Emoji {
    pub glyph: &'static str,
    pub group: usize,
    pub name: &'static str,
    tones: &'static str,
    /// As in `:+1:`.
    codes: &'static str,
    /// Folded: its English name, that in the user's language, and its keywords, with `|` between them.
    words: Box<str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WholeName,
    WholeFirstWord,
    Keyword,
    StartOfFirstWord,
    StartsOfWords,
}

pub struct Catalogue {
    /// In Unicode's order.
    pub all: Vec<Emoji>,
    by_name: OnceCell<Index>,
}

fn fold(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        String::from_utf8_lossy(&folded(text.as_bytes())).into()
    }
}

impl Emoji {
    pub fn in_tone(&self, tone: SkinTone) -> &'static str {
        let toned =
            (tone as usize).checked_sub(1).and_then(|at| self.tones.split_whitespace().nth(at));
        toned.unwrap_or(self.glyph)
    }

    fn fit(&self, query: &str, words: &[&str]) -> Option<Fit> {
        let starts_a_word = |word: &&str| {
            // Chinese and Japanese have no spaces to start one.
            let may_follow = |before: &str| {
                !word.is_ascii() && word.starts_with(|it| it >= '\u{3000}')
                    || !before.ends_with(char::is_alphanumeric)
            };
            self.words.contains(word)
                && self.words.match_indices(word).any(|(at, _)| may_follow(&self.words[..at]))
        };
        if !words.iter().all(starts_a_word) {
            return (self.glyph == query).then_some(Fit::WholeName);
        }
        let of_names =
            self.words.split('|').take(2).filter_map(|name| match name.strip_prefix(query)? {
                "" => Some(Fit::WholeName),
                rest if rest.starts_with([' ', ':']) => Some(Fit::WholeFirstWord),
                _ => Some(Fit::StartOfFirstWord),
            });
        let as_keyword = self.words.split('|').any(|it| it == query).then_some(Fit::Keyword);
        of_names.chain(as_keyword).min().or(Some(Fit::StartsOfWords))
    }
}

impl Catalogue {
    /// English, and the language of a locale such as `de_DE`.
    pub fn with_language_of(locale: &str) -> Self {
        let language = match locale.split_once('_').unwrap_or((locale, "")) {
            ("zh", "TW" | "HK") => "zh_Hant",
            ("nn" | "no", _) => "nb",
            (language, _) => language,
        };
        let packed = LANGUAGES.iter().find(|it| it.0 == language);
        let own = packed
            .and_then(|it| miniz_oxide::inflate::decompress_to_vec(it.1).ok())
            .unwrap_or_default();
        let own = fold(&String::from_utf8_lossy(&own));
        let all = TABLE.lines().zip(own.lines().chain(std::iter::repeat(""))).map(|(line, own)| {
            let mut fields = line.split('\t');
            let [glyph, group, name, tones, codes, keywords] =
                [(); 6].map(|()| fields.next().unwrap_or_default());
            let words =
                [&fold(name), own, &fold(keywords), &codes.replace('_', " ")].join("|").into();
            Emoji { glyph, group: group.parse().unwrap_or(0), name, tones, codes, words }
        });
        Self { all: all.collect(), by_name: OnceCell::new() }
    }

    /// Of an emoji in any skin tone.
    pub fn position(&self, glyph: &str) -> Option<usize> {
        let bare = |glyph: &'static str| glyph.trim_end_matches('\u{fe0f}');
        let exact =
            self.all.iter().position(|it| bare(it.glyph) == glyph.trim_end_matches('\u{fe0f}'));
        exact.or_else(|| {
            self.all.iter().position(|it| it.tones.split_whitespace().any(|toned| toned == glyph))
        })
    }

    /// Positions, the best first. How often each was used only breaks ties.
    pub fn find(&self, typed: &str, uses: impl Fn(&str) -> u32) -> Vec<usize> {
        let code =
            typed.trim().strip_prefix(':').map(|code| code.trim_end_matches(':').to_lowercase());
        let query = fold(code.as_deref().unwrap_or(typed)).replace('_', " ");
        let words: Vec<_> = query.split_whitespace().collect();
        if words.is_empty() {
            return (0..self.all.len()).collect();
        }
        let query = words.join(" ");
        let fits = self.all.iter().enumerate().filter_map(|(at, emoji)| {
            let is_named = emoji.glyph == typed
                || code.as_ref().is_some_and(|code| emoji.codes.split('|').any(|it| it == code));
            let fit = if is_named { None } else { Some(emoji.fit(&query, &words)?) };
            Some((fit, Reverse(uses(emoji.glyph)), at))
        });
        let mut fits: Vec<_> = fits.collect();
        fits.sort_unstable();
        let mut found: Vec<_> = fits.into_iter().map(|it| it.2).collect();
        // With a screen full, nobody scrolls on to loose matches.
        if words.len() == 1 && found.len() < 50 {
            let names = || {
                Index::new(self.all.iter().map(|it| Entry { title: it.name, ..Entry::default() }))
            };
            let mut loose = self.by_name.get_or_init(names).filter(&Query::new(&query));
            loose.retain(|at| !found.contains(at));
            found.extend(loose);
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(locale: &str, query: &str, used: &str) -> &'static str {
        let catalogue = Catalogue::with_language_of(locale);
        catalogue
            .find(query, |it| (it == used).into())
            .first()
            .map_or("", |at| catalogue.all[*at].glyph)
    }

    #[test]
    fn the_closest_name_comes_first() {
        for (query, expected) in [
            (":+1:", "👍"),
            ("birthday", "🎂"),
            ("cat", "🐈"),
            ("FIRE", "🔥"),
            ("up thumbs", "👍"),
            (":white_check_mark", "✅"),
            ("germany", "🇩🇪"),
            ("pinata", "🪅"),
            ("avcdo", "🥑"),
            ("umbs up", ""),
            ("🎂", "🎂"),
        ] {
            assert_eq!(first("C", query, ""), expected, "{query}");
        }
    }

    #[test]
    fn use_only_breaks_ties() {
        assert_eq!([first("C", "grinning", "😸"), first("C", "cat", "😸")], ["😸", "🐈"]);
    }

    #[test]
    fn the_locales_words_are_found_beside_the_english_ones() {
        let found = [
            ("de_DE", "geburtstagsk"),
            ("de_DE", "birthday"),
            ("ja_JP", "バースデー"),
            ("ru_RU", "торт ко"),
        ];
        assert_eq!(found.map(|(locale, query)| first(locale, query, "")), ["🎂"; 4]);
    }

    #[test]
    fn a_skin_tone_applies_where_there_is_one() {
        let catalogue = Catalogue::with_language_of("C");
        let toned = ["👍🏻", "🎂"]
            .map(|it| catalogue.all[catalogue.position(it).unwrap()].in_tone(SkinTone::Dark));
        assert_eq!(toned, ["👍🏿", "🎂"]);
    }
}
