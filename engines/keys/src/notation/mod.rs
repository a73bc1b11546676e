//! How keys are written: `O-RShift`, `User0-Ctrl-J`, `Ctrl-X Ctrl-S`, `J+K`, `Double-Shift`.

mod key_name;
mod virtual_keys;

use std::fmt;

use deskhand_desktop::{BadChord, closest};
pub use key_name::{KeyName, name_of_place};
pub use virtual_keys::virtual_key_of;

use crate::{Held, Pattern};

/// More than the fingers of one hand.
const LONGEST_CHORD: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    Press,
    Release,
    /// Pressed and released with nothing else in between.
    LoneTap,
    DoubleTap,
}

const EDGES: [(&str, Edge); 4] =
    [("D", Edge::Press), ("U", Edge::Release), ("O", Edge::LoneTap), ("Double", Edge::DoubleTap)];

/// One key with its modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Expression {
    pub edge: Option<Edge>,
    pub modifiers: Pattern,
    pub key: KeyName,
}

/// The left side of a binding, or one stroke of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Trigger {
    pub edge: Edge,
    pub modifiers: Pattern,
    /// More than one are pressed together.
    pub keys: Box<[KeyName]>,
}

pub(crate) fn bad<T>(cause: impl Into<String>, advice: impl Into<String>) -> Result<T, BadChord> {
    Err(BadChord { cause: cause.into(), advice: advice.into() })
}

/// Splits at blanks, but for those beside a `-` or `+`.
fn strokes(text: &str) -> Result<Vec<String>, BadChord> {
    let mut strokes: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match strokes.last_mut() {
            Some(last) if last.ends_with(['-', '+']) || word.starts_with(['-', '+']) => {
                *last += word;
            }
            _ => strokes.push(word.into()),
        }
    }
    // As a prefix it would take every shortcut that has that modifier.
    if strokes
        .iter()
        .rev()
        .skip(1)
        .any(|stroke| is_modifier(stroke) && !stroke.contains(['-', '+']))
    {
        let advice = format!("did you mean `{:.40}`?", strokes.join("-"));
        return bad("a blank follows a modifier", advice);
    }
    Ok(strokes)
}

/// Whether it ends in a modifier's long name.
fn is_modifier(part: &str) -> bool {
    let word = part.rsplit('-').next().unwrap_or_default();
    word.len() > 2 && Pattern::named(word, Held::HYPER).is_some()
}

/// The parts between `separator`s. One at the very end that follows nothing is the key itself.
fn parts(text: &str, separator: char) -> Vec<&str> {
    let is_key = |rest: &&str| rest.is_empty() || rest.ends_with(['-', '+']);
    match text.strip_suffix(separator).filter(is_key) {
        Some(rest) => {
            let mut parts: Vec<_> = rest.split(separator).collect();
            let start = rest.len() - parts.pop().map_or(0, str::len);
            parts.push(&text[start..]);
            parts
        }
        None => text.split(separator).collect(),
    }
}

/// The keys of a chord. `Ctrl+K`, as other programs write a shortcut, is one key with a modifier;
/// `A+S` is two letters.
fn members(stroke: &str) -> Vec<String> {
    let parts = parts(stroke, '+');
    match parts.split_last() {
        Some((key, before)) if !is_modifier(key) && before.iter().all(|it| is_modifier(it)) => {
            vec![parts.join("-")]
        }
        _ => parts.into_iter().map(String::from).collect(),
    }
}

impl Pattern {
    /// Modifiers with no key, as in `Ctrl-Shift`.
    pub fn parse(text: &str, hyper: Held) -> Result<Self, BadChord> {
        Self::of_words(text.split(['-', '+']).map(str::trim), hyper)
    }

    fn of_words<'a>(
        mut words: impl Iterator<Item = &'a str>,
        hyper: Held,
    ) -> Result<Self, BadChord> {
        words.try_fold(Self::default(), |all, word| {
            if let Some(one) = Self::named(word, hyper) {
                return Ok(all.and(one));
            }
            let names: Vec<_> = Self::names().chain(["Double".into()]).collect();
            let elsewhere = [
                ("AltGr", "RAlt"),
                ("Meta", "Super"),
                ("Mod4", "Super"),
                ("Mod1", "Alt"),
                ("Option", "Alt"),
            ];
            let known = elsewhere.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
            let advice = known
                .map(|(_, ours)| ours)
                .or_else(|| closest(word, names.iter().map(String::as_str)))
                .map_or("use `Ctrl`, `Alt`, `Shift`, `Super` or `User0`".into(), |name| {
                    format!("did you mean `{name}`?")
                });
            bad(format!("`{word:.40}` is not a modifier"), advice)
        })
    }
}

impl Expression {
    /// Keys to send, one after another.
    pub fn parse_all(text: &str, hyper: Held) -> Result<Vec<Self>, BadChord> {
        let one = |stroke: &String| match &members(stroke)[..] {
            [one] => Self::parse(one, hyper),
            _ => bad(format!("`{stroke:.40}` cannot be sent"), "write the keys as a list"),
        };
        match &strokes(text)?[..] {
            [] => bad("there is no key", "write `[]` for a key that does nothing"),
            strokes => strokes.iter().map(one).collect(),
        }
    }

    fn parse(text: &str, hyper: Held) -> Result<Self, BadChord> {
        let mut words = parts(text, '-');
        let key = words.pop().unwrap_or_default();
        let edge_of = |word: &str| EDGES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        let edge = words.iter().find_map(|word| edge_of(word));
        words.retain(|word| edge.is_none() || edge_of(word) != edge);
        let edge = edge.map(|(_, edge)| *edge);
        let modifiers = Pattern::of_words(words.into_iter(), hyper)?;
        if edge != Some(Edge::DoubleTap) {
            return Ok(Self { edge, modifiers, key: key.parse()? });
        }
        match Pattern::named(key, hyper) {
            Some(tapped) if modifiers.keys().is_empty() && key.len() > 1 => {
                Ok(Self { edge, modifiers: tapped, key: KeyName::NONE })
            }
            _ => {
                bad("only a modifier on its own can be tapped twice", "write it as `Double-Shift`")
            }
        }
    }
}

impl Trigger {
    /// The strokes that are pressed one after another. There is at least one.
    pub fn parse_all(text: &str, hyper: Held) -> Result<Vec<Self>, BadChord> {
        match &strokes(text)?[..] {
            [] => bad("there is no key", "write one, as in `Ctrl-A`"),
            strokes => strokes.iter().map(|stroke| Self::parse(stroke, hyper)).collect(),
        }
    }

    fn parse(stroke: &str, hyper: Held) -> Result<Self, BadChord> {
        let members = members(stroke);
        if members.len() > LONGEST_CHORD {
            return bad("the chord has too many keys", format!("use at most {LONGEST_CHORD}"));
        }
        let first = Expression::parse(&members[0], hyper)?;
        let edge = first.edge.unwrap_or(Edge::Press);
        let mut keys = vec![first.key];
        for member in &members[1..] {
            let key = member.parse()?;
            if edge != Edge::Press {
                return bad(
                    "keys that are pressed together fire on the press",
                    "remove the prefix",
                );
            }
            if keys.contains(&key) {
                return bad(format!("the chord has `{key}` twice"), "name each key once");
            }
            keys.push(key);
        }
        if keys.len() > 1 && keys.iter().any(|key| matches!(key, KeyName::EitherModifier(_))) {
            return bad("a modifier in a chord has no side", "write it as in `LShift+RShift`");
        }
        Ok(Self { edge, modifiers: first.modifiers, keys: keys.into() })
    }

    /// Whether it fires whenever `other` would.
    pub fn covers(&self, other: &Self) -> bool {
        self.edge == other.edge
            && self.keys.len() == other.keys.len()
            && self.keys.iter().all(|key| other.keys.contains(key))
            && self.modifiers.covers(other.modifiers)
    }
}

impl fmt::Display for Trigger {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let edge = EDGES.iter().find(|(_, edge)| *edge == self.edge && *edge != Edge::Press);
        edge.into_iter().try_for_each(|(name, _)| write!(out, "{name}-"))?;
        if self.edge == Edge::DoubleTap {
            return out.write_str(self.modifiers.to_string().trim_end_matches('-'));
        }
        let keys: Vec<_> = self.keys.iter().map(KeyName::to_string).collect();
        write!(out, "{}{}", self.modifiers, keys.join("+"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        match Trigger::parse_all(text, Held::HYPER) {
            Ok(strokes) => strokes.iter().map(Trigger::to_string).collect::<Vec<_>>().join(" "),
            Err(mistake) => mistake.to_string(),
        }
    }

    #[test]
    fn each_way_to_write_a_trigger_reads_the_same() {
        for (text, meaning) in [
            ("s - c - x", "Ctrl-Shift-X"),
            ("D-Ctrl+Shift+x", "Ctrl-Shift-X"),
            ("ctrl+shift+x", "Ctrl-Shift-X"),
            ("o-ru0-la-enter", "O-RUser0-LAlt-Return"),
            ("U-U", "U-U"),
            ("A-D", "Alt-D"),
            ("Ctrl-X  Ctrl - S", "Ctrl-X Ctrl-S"),
            ("A + S", "A+S"),
            ("Ctrl-J+K", "Ctrl-J+K"),
            ("LShift+RShift", "LShift+RShift"),
            ("double-rshift", "Double-RShift"),
            ("Hyper-T", "Ctrl-Shift-Alt-Win-T"),
            ("Ctrl--", "Ctrl-Minus"),
            ("Ctrl-+", "Ctrl-Plus"),
            ("Ctrl++", "Ctrl-Plus"),
            ("Super-,", "Win-Comma"),
            ("key_volumeup", "KEY_VOLUMEUP"),
            ("KEY_LEFT", "Left"),
            ("(37)", "Left"),
            ("65", "A"),
            ("5", "5"),
            ("Alt-235", "Alt-(235)"),
            ("O-Shift", "O-Shift"),
        ] {
            assert_eq!(read(text), meaning, "{text}");
            assert_eq!(read(meaning), meaning);
        }
    }

    #[test]
    fn a_mistake_is_named_with_the_closest_spelling() {
        for (text, complaint) in [
            ("Usr0-J", "`Usr0` is not a modifier; did you mean `User0`?"),
            ("Ctrl-Hoem", "`Hoem` is not a key; did you mean `Home`?"),
            ("KEY_VOLUME_UP", "`KEY_VOLUME_UP` is not a key; did you mean `KEY_VOLUMEUP`?"),
            ("VolumeUp", "`VolumeUp` is not a key; did you mean `KEY_VOLUMEUP`?"),
            ("LShfit", "`LShfit` is not a key; did you mean `LShift`?"),
            ("AltGr-E", "`AltGr` is not a modifier; did you mean `RAlt`?"),
            ("Ctrl Shift T", "a blank follows a modifier; did you mean `Ctrl-Shift-T`?"),
            ("Dobule-Shift", "`Dobule` is not a modifier; did you mean `Double`?"),
        ] {
            assert_eq!(read(text), complaint);
        }
        for text in ["", "Ctrl-", "Double-A", "O-J+K", "J+J", "300", "U-O-A", "Shift+Alt", "é-A"] {
            assert!(Trigger::parse_all(text, Held::HYPER).is_err(), "{text}");
        }
    }
}
