//! Finds the user's own bindings. sway cannot list them, so its config is read as it reads it.

use std::path::{Path, PathBuf};

use deskhand_desktop::{Chord, Modifiers, Result};
use deskhand_xkb::keysym_name;
use serde::Deserialize;

use super::ipc::{Ipc, Kind};

pub const MODIFIER_NAMES: [(Modifiers, &[&str]); 4] = [
    (Modifiers::CTRL, &["Control", "Ctrl"]),
    (Modifiers::ALT, &["Mod1", "Alt"]),
    (Modifiers::SHIFT, &["Shift"]),
    (Modifiers::SUPER, &["Mod4", "Super"]),
];

/// Those outside any mode.
#[derive(Default)]
pub struct UserBindings {
    bindings: Vec<UserBinding>,
    pub has_gestures: bool,
}

pub struct UserBinding {
    modifiers: Modifiers,
    /// A keysym's name or, after `bindcode`, a number.
    key: String,
    is_number: bool,
    /// sway keeps it among those of `bindcode`.
    pub is_by_keycode: bool,
    /// With its variables filled in.
    pub statement: String,
}

impl UserBindings {
    /// The one that sway would run. `keycode` is where the chord's key is, if that is known.
    pub fn on(&self, chord: Chord, keycode: Option<u32>) -> Option<&UserBinding> {
        let is_key = |it: &UserBinding| match it.is_number {
            true => keycode.is_some() && it.key.parse().ok() == keycode,
            false => keysym_name(chord.key).is_some_and(|name| name.eq_ignore_ascii_case(&it.key)),
        };
        let all = self.bindings.iter().filter(|it| it.modifiers == chord.modifiers && is_key(it));
        all.max_by_key(|it| it.is_by_keycode)
    }
}

pub fn read(requests: &mut Ipc) -> Result<UserBindings> {
    #[derive(Deserialize)]
    struct Config {
        config: String,
    }
    #[derive(Deserialize)]
    struct Version {
        loaded_config_file_name: Option<PathBuf>,
    }
    let Config { config } = requests.ask(Kind::GET_CONFIG, "")?;
    let Version { loaded_config_file_name: file } = requests.ask(Kind::GET_VERSION, "")?;
    let mut reader = Reader::default();
    reader.read(&config, &file.unwrap_or_default());
    Ok(reader.found)
}

#[derive(Default)]
struct Reader {
    /// The longest name first, since one may begin with another.
    variables: Vec<(String, String)>,
    included: Vec<PathBuf>,
    found: UserBindings,
}

impl Reader {
    fn read(&mut self, text: &str, file: &Path) {
        // The words before a brace stand before each line within it.
        let mut blocks: Vec<&str> = Vec::new();
        let text = text.replace("\\\n", "");
        for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
            match line.strip_suffix('{') {
                Some(head) => blocks.push(head),
                None if line == "}" => drop(blocks.pop()),
                None => self.statement(&(blocks.join(" ") + " " + line), file),
            }
        }
    }

    fn statement(&mut self, line: &str, file: &Path) {
        let expand = |line: &str| {
            self.variables
                .iter()
                .fold(line.to_owned(), |line, (name, value)| line.replace(name, value))
        };
        if let ["set", name, value @ ..] = &line.split_whitespace().collect::<Vec<_>>()[..] {
            let value = expand(value.join(" ").trim_matches('"'));
            self.variables.insert(0, ((*name).into(), value));
            self.variables.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
            return;
        }
        let line = expand(line);
        let mut words = line.split_whitespace().filter(|word| !word.starts_with("--"));
        match (words.next(), words.next()) {
            (Some("include"), Some(pattern)) => self.include(pattern.trim_matches('"'), file),
            (Some("bindgesture"), _) => self.found.has_gestures = true,
            (Some(verb @ ("bindsym" | "bindcode" | "unbindsym" | "unbindcode")), Some(keys)) => {
                self.binding(verb, keys, &line);
            }
            _ => {}
        }
    }

    fn include(&mut self, pattern: &str, file: &Path) {
        let pattern = shellexpand::full(pattern).unwrap_or(pattern.into());
        let pattern = file.with_file_name("").join(pattern.as_ref());
        for path in glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten() {
            let Ok(path) = path.canonicalize() else { continue };
            if path.is_file() && !self.included.contains(&path) {
                self.included.push(path.clone());
                self.read(
                    &String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()),
                    &path,
                );
            }
        }
    }

    fn binding(&mut self, verb: &str, keys: &str, line: &str) {
        let (mut held, mut others) = (Modifiers::empty(), Vec::new());
        for word in keys.split('+') {
            let is_word = |name: &&str| name.eq_ignore_ascii_case(word);
            match MODIFIER_NAMES.iter().find(|(_, names)| names.iter().any(is_word)) {
                Some((modifier, _)) => held |= *modifier,
                None => others.push(word),
            }
        }
        let [key] = others[..] else { return };
        let (is_number, bindings) = (verb.ends_with("code"), &mut self.found.bindings);
        // Such a binding stands beside the plain one.
        let is_apart = ["--release", "--input-device"].iter().any(|flag| line.contains(flag));
        bindings.retain(|it| {
            is_apart
                || (it.modifiers, it.is_number) != (held, is_number)
                || !it.key.eq_ignore_ascii_case(key)
        });
        bindings.extend(verb.starts_with("bind").then(|| UserBinding {
            modifiers: held,
            key: key.into(),
            is_number,
            is_by_keycode: !is_apart && (is_number || line.contains("--to-code")),
            statement: line.split_whitespace().collect::<Vec<_>>().join(" "),
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bindings_are_found_through_variables_blocks_and_includes_but_not_in_modes() {
        let folder = tempfile::tempdir().unwrap();
        let included = "include *.conf\nbindsym $mod+Return exec \\\n  foot\n";
        std::fs::write(folder.path().join("keys.conf"), included).unwrap();
        let config = "set $mod Mod1\nset $mod2 Mod4\nbindsym $mod+space focus mode_toggle\n\
            # bindsym Ctrl+a kill\nbindsym --to-code {\n  shift+$mod2+Q kill\n}\n\
            mode \"resize\" {\n  bindsym Mod4+h resize\n}\ninclude *.conf\n";
        let command_on = |chord: &str| {
            let mut reader = Reader::default();
            reader.read(config, &folder.path().join("config"));
            reader
                .found
                .on(chord.parse().unwrap(), None)
                .map(|it| it.statement.clone())
                .unwrap_or_default()
        };
        assert_eq!(command_on("Alt-Space"), "bindsym Mod1+space focus mode_toggle");
        assert_eq!(command_on("Super-Shift-Q"), "bindsym --to-code shift+Mod4+Q kill");
        assert_eq!(command_on("Alt-Enter"), "bindsym Mod1+Return exec foot");
        for free in ["Ctrl-A", "Super-H", "Super-Space", "Alt-Shift-Space"] {
            assert_eq!(command_on(free), "", "{free}");
        }
    }
}
