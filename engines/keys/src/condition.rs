//! When a table applies.

use deskhand_desktop::{BadChord, Device, Focus};

use crate::notation::bad;

/// What conditions are about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Situation {
    pub focus: Option<Focus>,
    /// Whether the input method converts keys; `None` if there is none, or it does not tell.
    pub ime: Option<bool>,
}

/// All that is given must hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Condition {
    pub app: Option<Glob>,
    pub not_app: Option<Glob>,
    pub title: Option<Glob>,
    pub path: Option<Glob>,
    pub ime: Option<bool>,
    /// This one is asked for each key, and the others when the situation changes.
    pub device: Option<Glob>,
}

impl Condition {
    pub fn holds(&self, Situation { focus, ime }: &Situation) -> bool {
        let of_focus = |glob: &Option<Glob>, test: fn(&Glob, &Focus) -> bool| {
            glob.as_ref().is_none_or(|glob| focus.as_ref().is_some_and(|it| test(glob, it)))
        };
        let is_anywhere = self.path.as_ref().is_some_and(|glob| glob.text == "*");
        self.ime.is_none_or(|wanted| *ime == Some(wanted))
            && of_focus(&self.app, Glob::matches_app)
            && of_focus(&self.not_app, |glob, focus| !glob.matches_app(focus))
            && of_focus(&self.title, |glob, focus| glob.matches(&focus.title))
            && (is_anywhere || of_focus(&self.path, |glob, it| glob.matches(&focus_path(it))))
    }

    pub fn reads_titles(&self) -> bool {
        self.title.is_some() || self.path.as_ref().is_some_and(|glob| glob.text != "*")
    }
}

/// As `path` sees it.
pub fn focus_path(focus: &Focus) -> String {
    let tame = |name: &str| {
        name.replace(['(', '['], "<").replace([')', ']'], ">").replace(['/', '*', '?', ':'], "-")
    };
    let app = focus.names.first().map_or("", String::as_str);
    format!("/Application({})/Window({})", tame(app), tame(&focus.title))
}

/// Matches a whole text, with `*`, `?` and `[]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Glob {
    pub text: String,
    alternatives: Vec<glob::Pattern>,
    ignores_case: bool,
}

impl Glob {
    /// Ignores case, and takes `|` between alternatives.
    pub fn loose(text: &str) -> Result<Self, BadChord> {
        Self::of_alternatives(text, |alternative| alternative)
    }

    /// A loose one that ignores `.exe`, so that a config from Windows works.
    pub fn of_apps(text: &str) -> Result<Self, BadChord> {
        Self::of_alternatives(text, without_exe)
    }

    pub fn exact(text: &str) -> Result<Self, BadChord> {
        Ok(Self { text: text.into(), alternatives: vec![pattern(text)?], ignores_case: false })
    }

    fn of_alternatives(text: &str, tidy: fn(&str) -> &str) -> Result<Self, BadChord> {
        let lower = text.to_lowercase();
        let alternatives = lower.split('|').map(|it| pattern(tidy(it.trim())));
        let alternatives = alternatives.collect::<Result<_, _>>()?;
        Ok(Self { text: text.into(), alternatives, ignores_case: true })
    }

    pub fn matches_device(&self, Device { name, vendor, product, .. }: &Device) -> bool {
        self.matches(name.trim()) || self.matches(&format!("{vendor:04x}:{product:04x}"))
    }

    pub fn matches_app(&self, focus: &Focus) -> bool {
        focus.names.iter().any(|name| self.matches(without_exe(&name.to_lowercase())))
    }

    fn matches(&self, text: &str) -> bool {
        let text = if self.ignores_case { text.to_lowercase() } else { text.into() };
        self.alternatives.iter().any(|pattern| pattern.matches(&text))
    }
}

fn without_exe(name: &str) -> &str {
    name.strip_suffix(".exe").unwrap_or(name)
}

fn pattern(text: &str) -> Result<glob::Pattern, BadChord> {
    // `**` would be about folders.
    let mut characters: Vec<char> = text.chars().collect();
    characters.dedup_by(|a, b| (*a, *b) == ('*', '*'));
    glob::Pattern::new(&String::from_iter(characters))
        .or_else(|_| bad(format!("a `[` in `{text:.60}` is not closed"), "write the sign as `[[]`"))
}
