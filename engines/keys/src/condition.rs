//! When a table applies.

use deskhand_desktop::{BadChord, Device, Focus, PathPart};

use crate::notation::bad;

/// What conditions are about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Situation {
    pub focus: Option<Focus>,
    /// Whether the input method converts keys; `None` if there is none, or it does not tell.
    pub ime: Option<bool>,
    /// From below the window down to the one that has the keyboard, as far as they are known.
    pub controls: Vec<PathPart>,
    /// The script's own conditions that hold.
    pub verdicts: Vec<u32>,
    /// The script has something running, which Esc is to cancel.
    pub is_cancellable: bool,
}

/// What Windows and macOS call some roles, each with or without `AX` before it.
const ROLE_NAMES: [(&str, &str); 4] =
    [("Button", "PushButton"), ("Edit", "Entry"), ("TextField", "Entry"), ("TextArea", "Entry")];

/// All that is given must hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Condition {
    pub app: Option<Glob>,
    pub not_app: Option<Glob>,
    pub class: Option<Glob>,
    pub title: Option<Glob>,
    pub path: Option<Glob>,
    pub ime: Option<bool>,
    pub verdict: Option<u32>,
    /// This one is asked for each key, and the others when the situation changes.
    pub device: Option<Glob>,
}

impl Condition {
    pub fn holds(&self, Situation { focus, ime, controls, verdicts, .. }: &Situation) -> bool {
        let of_focus = |glob: &Option<Glob>, test: fn(&Glob, &Focus) -> bool| {
            glob.as_ref().is_none_or(|glob| focus.as_ref().is_some_and(|it| test(glob, it)))
        };
        let is_on_path =
            |glob: &Glob| focus.as_ref().is_some_and(|it| glob.matches_path(it, controls));
        self.ime.is_none_or(|wanted| *ime == Some(wanted))
            && of_focus(&self.app, Glob::matches_app)
            && of_focus(&self.not_app, |glob, focus| !glob.matches_app(focus))
            && of_focus(&self.class, |glob, focus| {
                focus.names.first().is_some_and(|it| glob.matches(it))
            })
            && self.verdict.is_none_or(|it| verdicts.contains(&it))
            && of_focus(&self.title, |glob, focus| glob.matches(&focus.title))
            && (!self.reads_controls() || self.path.as_ref().is_some_and(is_on_path))
    }

    pub fn reads_titles(&self) -> bool {
        self.title.is_some() || self.verdict.is_some() || self.reads_controls()
    }

    pub fn reads_controls(&self) -> bool {
        self.path.as_ref().is_some_and(|glob| glob.text != "*")
    }
}

/// As `path` sees it.
pub fn focus_path(focus: &Focus, controls: &[PathPart]) -> String {
    path_of(focus, controls.iter().map(|it| (it.role.as_str(), it.name.as_str())))
}

fn path_of<'a>(focus: &'a Focus, controls: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let tame = |name: &str| {
        let name = name.replace(['(', '['], "<").replace([')', ']'], ">");
        name.replace(['/', '*', '?', ':'], "-").replace(['\n', '\t'], " ")
    };
    let app = focus.names.first().map_or("", String::as_str);
    let parts = [("Application", app), ("Window", &focus.title)].into_iter().chain(controls);
    parts.map(|(role, name)| format!("/{role}({})", tame(name))).collect()
}

/// Toolkits differ in what they call a field.
fn as_field(role: &str, is_editable: bool) -> &str {
    if is_editable && matches!(role, "Text" | "PasswordText") { "Entry" } else { role }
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

    /// A loose one that also knows the names that roles have on Windows and macOS.
    pub fn of_roles(text: &str) -> Result<Self, BadChord> {
        let lower = text.to_lowercase();
        let written = lower.split('|').map(|it| it.trim().strip_prefix("ax").unwrap_or(it.trim()));
        let both = written.flat_map(|name| {
            let more = [
                ("Window", "Frame"),
                ("WebArea", "DocumentWeb"),
                ("StaticText", "Label"),
                ("StaticText", "Static"),
            ];
            let ours = ROLE_NAMES
                .into_iter()
                .chain(more)
                .filter(move |it| it.0.eq_ignore_ascii_case(name));
            [name].into_iter().chain(ours.map(|it| it.1))
        });
        Ok(Self { text: text.into(), ..Self::loose(&Vec::from_iter(both).join("|"))? })
    }

    /// It heeds case, and knows those names too.
    pub fn of_path(text: &str) -> Result<Self, BadChord> {
        let ours = ROLE_NAMES.iter().fold(text.replace("/AX", "/"), |text, (theirs, ours)| {
            text.replace(&format!("/{theirs}("), &format!("/{ours}("))
        });
        Ok(Self { text: text.into(), alternatives: vec![pattern(&ours)?], ignores_case: false })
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

    pub fn matches_role(&self, role: &str, is_editable: bool) -> bool {
        self.matches(role) || self.matches(as_field(role, is_editable))
    }

    /// One that ends at the window holds anywhere in it.
    fn matches_path(&self, focus: &Focus, controls: &[PathPart]) -> bool {
        let with_fields =
            controls.iter().map(|it| (as_field(&it.role, it.is_editable), it.name.as_str()));
        [focus_path(focus, &[]), focus_path(focus, controls), path_of(focus, with_fields)]
            .iter()
            .any(|it| self.matches(it))
    }

    pub fn matches(&self, text: &str) -> bool {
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
