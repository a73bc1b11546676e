//! Turns an `Exec` line into arguments. It is split before its field codes are filled in, so
//! nothing in a file's name can become another argument.

use std::{borrow::Cow, path::Path};

use deskhand_desktop::App;
use url::Url;

const SHELLS: [&str; 5] = ["sh", "bash", "dash", "zsh", "ksh"];

/// The command lines to run: several when there are many things to open and the app takes one.
pub fn expand(exec: &str, app: &App, open: &[String]) -> Result<Vec<Vec<String>>, &'static str> {
    // The specification's quoting is a part of the shell's. Entries use the rest of it too, and
    // GLib lets them.
    let words = shell_words::split(exec).map_err(|_| "has a quote that is not closed")?;
    let codes = exec.replace("%%", "");
    let takes_one = codes.contains("%f") || codes.contains("%u");
    let batches = if takes_one && open.len() > 1 { open.chunks(1).collect() } else { vec![open] };
    let command = |open| {
        let command = Fields { app, open }.fill(&words);
        let has_program = command.first().is_some_and(|program| !program.is_empty());
        has_program.then_some(command).ok_or("names no program")
    };
    batches.into_iter().map(command).collect()
}

/// What a user would type to start it. Wrappers are seen through, or else every Flatpak would
/// match "flat".
pub fn program_name(exec: &str) -> Option<String> {
    let words = shell_words::split(exec).ok()?;
    let is_wrapping = |word: &str| word.contains('=') || word.starts_with('-');
    let mut programs = words.iter().filter(|word| !is_wrapping(word)).map(|word| file_name(word));
    let name = match programs.find(|name| !matches!(*name, "env" | "pkexec" | "sudo"))? {
        "flatpak" => file_name(words.iter().find_map(|word| word.strip_prefix("--command="))?),
        name => name,
    };
    (!name.is_empty() && !SHELLS.contains(&name)).then(|| name.to_owned())
}

pub fn file_name(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or(program)
}

struct Fields<'a> {
    app: &'a App,
    open: &'a [String],
}

impl Fields<'_> {
    fn fill(&self, words: &[String]) -> Vec<String> {
        let mut command: Vec<String> = Vec::new();
        for word in words {
            let code = word.strip_prefix('%').and_then(|code| code.parse().ok());
            if let Some(values) = code.and_then(|code| self.values(code)) {
                command.extend(values);
                continue;
            }
            let is_script = matches!(&command[..], [.., shell, flag]
                if SHELLS.contains(&file_name(shell)) && flag.starts_with('-') && flag.ends_with('c'));
            command.push(self.fill_inside(word, is_script));
        }
        command
    }

    fn fill_inside(&self, word: &str, is_script: bool) -> String {
        let mut filled = String::new();
        let mut characters = word.chars().peekable();
        while let Some(character) = characters.next() {
            let code = characters.peek().filter(|_| character == '%');
            let Some(values) = code.and_then(|&code| self.values(code)) else {
                filled.push(character);
                continue;
            };
            let is_percent = characters.next() == Some('%');
            if is_script && !is_percent {
                // In `sh -c "view '%f'"` a file's name must not be read as code.
                let quote = open_quote(&filled);
                filled.extend([quote, &shell_words::join(values), quote]);
            } else {
                filled.push_str(&values.join(" "));
            }
        }
        filled
    }

    /// `None` for what is no field code, such as the `%2` of a URL, which stays as it is.
    fn values(&self, code: char) -> Option<Vec<String>> {
        Some(match code {
            '%' => vec!["%".into()],
            'f' | 'F' => self.open.iter().map(|item| local_path(item).into_owned()).collect(),
            'u' | 'U' => self.open.to_vec(),
            'i' => self.app.icon.iter().flat_map(|icon| ["--icon".into(), icon.clone()]).collect(),
            'c' => vec![self.app.name.clone()],
            'k' => vec![self.app.path.to_string_lossy().into_owned()],
            'd' | 'D' | 'n' | 'N' | 'v' | 'm' => Vec::new(),
            _ => return None,
        })
    }
}

/// The quote that is open at the end of a piece of shell script, if any.
fn open_quote(script: &str) -> &'static str {
    let closes = |quote: &&str| shell_words::split(&format!("{script}{quote}")).is_ok();
    ["", "'", "\""].into_iter().find(closes).unwrap_or_default()
}

fn local_path(item: &str) -> Cow<'_, str> {
    let url = Url::parse(item).ok().filter(|url| url.scheme() == "file");
    let path = url.and_then(|url| url.to_file_path().ok());
    path.as_deref().and_then(Path::to_str).map_or(item.into(), |path| path.to_owned().into())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn commands(exec: &str, open: &[&str]) -> Vec<Vec<String>> {
        let app = App {
            name: "My App".into(),
            icon: Some("pen".into()),
            path: "/apps/my.desktop".into(),
            ..App::default()
        };
        expand(exec, &app, &open.iter().map(|it| it.to_string()).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn field_codes_are_filled_in_or_dropped() {
        assert_eq!(commands("a %f %U %d %m --url=%u", &[]), [["a", "--url="]]);
        assert_eq!(
            commands("a %i %c %k 100%% %%f", &[]),
            [["a", "--icon", "pen", "My App", "/apps/my.desktop", "100%", "%f"]]
        );
        assert_eq!(commands("a x/b%20c 5%", &[]), [["a", "x/b%20c", "5%"]]);
    }

    #[test]
    fn an_app_that_takes_one_file_is_started_for_each() {
        let open = ["file:///a%20b", "/c"];
        assert_eq!(commands("a %f", &open), [["a", "/a b"], ["a", "/c"]]);
        assert_eq!(commands("a %F", &open), [["a", "/a b", "/c"]]);
        assert_eq!(commands("a %U", &open), [["a", "file:///a%20b", "/c"]]);
    }

    #[test]
    fn a_program_is_named_through_its_wrappers() {
        for (exec, name) in [
            ("\"/opt/My App/run\" %U", Some("run")),
            ("env HINT=/x/y.desktop /snap/bin/vlc", Some("vlc")),
            ("/usr/bin/flatpak run --branch=stable --command=gimp org.gimp.GIMP", Some("gimp")),
            ("flatpak run org.gimp.GIMP", None),
            ("sh -c 'a; b'", None),
        ] {
            assert_eq!(program_name(exec).as_deref(), name, "{exec}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_file_name_stays_one_argument(name in "/[a-z %fU'\"$`;\\\\\n]{0,12}") {
            prop_assert_eq!(commands("a %f", &[&name]), [["a", &name]]);
            for exec in [r#"sh -c "a %f""#, r#"sh -c "a '%f'""#, r#"bash -lc 'a "%f"'"#] {
                let script = &commands(exec, &[&name])[0][2];
                prop_assert_eq!(shell_words::split(script).unwrap(), ["a", &name]);
            }
        }
    }
}
