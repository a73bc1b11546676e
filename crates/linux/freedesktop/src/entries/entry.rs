//! What the keys of one desktop entry mean.

use deskhand_desktop::{App, AppAction, Category};

use crate::{
    environment::{Environment, without_repeats},
    keyfile::{Group, KeyFile, Value},
    launch::program_name,
};

/// These bound what one entry can cost in memory, and in time at each keystroke.
const MAX_LABEL_BYTES: usize = 512;
const MAX_LIST_ITEMS: usize = 100;

pub struct Entry<'a>(KeyFile<'a>);

pub fn action_group(id: &str) -> String {
    format!("Desktop Action {id}")
}

impl<'a> Entry<'a> {
    pub fn parse(bytes: &'a [u8], languages: &[String]) -> Self {
        Self(KeyFile::parse(bytes, languages))
    }

    pub fn main(&self) -> Result<&Group<'a>, &'static str> {
        self.group("Desktop Entry").ok_or("it has no [Desktop Entry] line, or is not in UTF-8")
    }

    pub fn group(&self, name: &str) -> Option<&Group<'a>> {
        self.0.group(name)
    }

    /// The app, but for what only its file's name and times can say. `None` if it is not meant for
    /// this desktop's menu.
    pub fn app(&self, environment: &Environment) -> Result<Option<App>, &'static str> {
        let main = self.main()?;
        if !is_shown(main, environment) {
            return Ok(None);
        }
        match main.get("Type").text().ok_or("it has no Type")?.to_ascii_lowercase().as_str() {
            "application" => {}
            "link" | "directory" | "service" => return Ok(None),
            _ => return Err("its Type line should read Type=Application, with nothing after it"),
        }
        let name = label(main.translated("Name")).ok_or("it has no Name")?;
        let on_bus = main.get("DBusActivatable").is_true();
        let exec = main.get("Exec").text();
        if exec.is_none() && !on_bus {
            return Err("it has no Exec");
        }
        let keywords = list(main.translated("Keywords")).chain(list(main.get("Keywords")));
        let mut keywords = without_repeats(keywords.chain(exec.as_deref().and_then(program_name)));
        keywords.shrink_to_fit();
        let actions = without_repeats(list(main.get("Actions")));
        Ok(Some(App {
            english_name: label(main.get("Name")).filter(|english| *english != name),
            name,
            generic_name: label(main.translated("GenericName")),
            keywords,
            icon: main.translated("Icon").text(),
            window_class: label(main.get("StartupWMClass")),
            is_settings: list(main.get("Categories")).any(|category| category == "Settings"),
            category: category(&list(main.get("Categories")).collect::<Vec<_>>()),
            actions: actions.into_iter().filter_map(|id| self.action(id, on_bus)).collect(),
            ..App::default()
        }))
    }

    fn action(&self, id: String, on_bus: bool) -> Option<AppAction> {
        let group = self.group(&action_group(&id))?;
        let name = label(group.translated("Name"))?;
        let can_start = on_bus || group.get("Exec").text().is_some();
        can_start.then(|| AppAction { id, name, icon: group.translated("Icon").text() })
    }
}

fn is_shown(main: &Group, environment: &Environment) -> bool {
    if main.get("Hidden").is_true() || main.get("NoDisplay").is_true() {
        return false;
    }
    let names = |key, desktop| list(main.get(key)).any(|name| name.eq_ignore_ascii_case(desktop));
    // The first of this desktop's names that either list has decides.
    let verdict = environment.desktops().find_map(|desktop| {
        let wanted = names("OnlyShowIn", desktop);
        (wanted || names("NotShowIn", desktop)).then_some(wanted)
    });
    verdict.unwrap_or_else(|| list(main.get("OnlyShowIn")).next().is_none())
        && main.get("TryExec").text().is_none_or(|it| environment.find_program(it).is_some())
}

fn category(listed: &[String]) -> Option<Category> {
    // The narrow ones come first: a terminal is also `System`, and a mail client `Office`.
    const MEANINGS: [(Category, &[&str]); 8] = [
        (Category::Web, &["WebBrowser"]),
        (Category::Terminal, &["TerminalEmulator"]),
        (
            Category::Communication,
            &["Email", "Chat", "InstantMessaging", "IRCClient", "VideoConference", "Telephony"],
        ),
        (Category::Coding, &["Development", "IDE", "TextEditor"]),
        (Category::Productivity, &["Office"]),
        (Category::Design, &["Graphics"]),
        (Category::Media, &["AudioVideo", "Audio", "Video"]),
        (Category::Utilities, &["Utility", "System", "Settings"]),
    ];
    let is_listed = |name: &&str| listed.iter().any(|it| it == name);
    MEANINGS.iter().find(|(_, names)| names.iter().any(is_listed)).map(|(category, _)| *category)
}

/// Text for one line of a row.
fn label(value: Value) -> Option<String> {
    let text = value.text()?;
    let text = &text[..text.floor_char_boundary(MAX_LABEL_BYTES)];
    let words: Vec<_> =
        text.split(char::is_control).map(str::trim).filter(|it| !it.is_empty()).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

fn list(value: Value) -> impl Iterator<Item = String> {
    value.list(b';').filter(|item| item.len() <= MAX_LABEL_BYTES).take(MAX_LIST_ITEMS)
}
