//! Applications that record how they were started.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use crate::{OrFail, Session, wait_for};

/// Writes a record of NUL-ended fields under a hidden name, then shows it whole.
const RECORDER: &str = r#"#!/bin/sh
record="$0.launches/.$$"
{ printf '%s\0' "$(pwd -P)" $# "$@"; cat /proc/$$/environ; } > "$record"
mv "$record" "$0.launches/$(date +%s%N)"
"#;

/// One start of an [`App`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    /// Without the program's own name.
    pub arguments: Vec<String>,
    pub cwd: PathBuf,
    pub env: BTreeMap<String, String>,
}

impl Launch {
    fn parse(record: &str) -> Option<Self> {
        let mut fields = record.split_terminator('\0');
        let cwd = fields.next()?.into();
        let count = fields.next()?.parse().ok()?;
        let arguments = fields.by_ref().take(count).map(String::from).collect();
        let pairs = fields.filter_map(|pair| pair.split_once('='));
        let env = pairs.map(|(name, value)| (name.into(), value.into())).collect();
        Some(Self { arguments, cwd, env })
    }
}

/// A program that records each start and ends at once.
pub struct App {
    program: PathBuf,
    records: PathBuf,
}

impl App {
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// Oldest first.
    #[track_caller]
    pub fn launches(&self) -> Vec<Launch> {
        let entries = fs::read_dir(&self.records).or_fail("list the launches").flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort();
        let read = |name| {
            let record = fs::read(self.records.join(name)).or_fail("read a launch");
            Launch::parse(&String::from_utf8_lossy(&record))
                .ok_or("cut short")
                .or_fail("read a launch")
        };
        names.iter().map(read).collect()
    }

    /// Waits until it has been started, and gives the latest start.
    #[track_caller]
    pub fn wait_for_launch(&self) -> Launch {
        wait_for(&format!("{} to be started", self.program.display()), || self.launches().pop())
    }
}

impl Session {
    /// Puts a recording program on the session's `PATH`, with no desktop entry.
    #[track_caller]
    pub fn install_recorder(&self, name: &str) -> App {
        let program = self.install_program(name, RECORDER);
        App { records: self.create_dir(program.with_added_extension("launches")), program }
    }

    /// Installs `ID.desktop` for the user, with a recording program called `ID`.
    #[track_caller]
    pub fn install_app(&self, id: &str, name: &str) -> App {
        self.install_app_with(id, name, "")
    }

    /// Adds lines to the entry, in which `{program}` is the program's path. An `Exec` among them
    /// takes the place of the plain one.
    #[track_caller]
    pub fn install_app_with(&self, id: &str, name: &str, lines: &str) -> App {
        let app = self.install_recorder(id);
        let mut main_group = lines.lines().take_while(|line| !line.starts_with('['));
        let has_exec = main_group.any(|line| line.starts_with("Exec="));
        let exec = if has_exec { "" } else { "Exec=\"{program}\"\n" };
        let entry = format!("[Desktop Entry]\nType=Application\nName={name}\n{exec}{lines}\n");
        let path = self.dir("XDG_DATA_HOME").join(format!("applications/{id}.desktop"));
        self.write(path, entry.replace("{program}", &app.program.to_string_lossy()));
        app
    }
}
