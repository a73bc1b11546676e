//! How this copy was installed, and so what upgrades it.

use std::path::Path;

use serde_json::Value;

use crate::release::Version;

const DPKG_RECORD: &str = "/var/lib/dpkg/info/deskhand.list";

pub struct Upgrade {
    pub advice: &'static str,
    pub command: Option<String>,
}

/// It blocks.
pub fn upgrade_to(version: Version) -> Upgrade {
    upgrade_of(&std::env::current_exe().unwrap_or_default(), Path::new(DPKG_RECORD), version)
}

fn upgrade_of(program: &Path, dpkg_record: &Path, version: Version) -> Upgrade {
    let (read, cpu) =
        (|file: &Path| std::fs::read_to_string(file).unwrap_or_default(), std::env::consts::ARCH);
    let prefix = program.ancestors().nth(2).unwrap_or(program);
    let (advice, command) = if read(dpkg_record).lines().any(|it| Path::new(it) == program) {
        (
            "Download its package, and run:",
            Some(format!("sudo apt install ./deskhand-{version}-{cpu}.deb")),
        )
    } else if let Some(source) = cargo_source(&read(&prefix.join(".crates2.json"))) {
        ("To upgrade, run:", Some(format!("cargo install --locked {source} deskhand")))
    } else if prefix == Path::new("/usr") || prefix.starts_with("/nix/store") {
        ("Upgrade it with your package manager.", None)
    } else if prefix.join("share/doc/deskhand").is_dir() {
        let folder = shell_words::quote(&prefix.to_string_lossy()).into_owned();
        let unpack =
            format!("tar -C {folder} --strip-components=1 -xf deskhand-{version}-{cpu}.tar.gz");
        ("Download its tarball, and run:", Some(unpack))
    } else {
        ("Upgrade it in the way that you installed it.", None)
    };
    Upgrade { advice, command }
}

/// The flags for where Cargo took it from. Its record has keys like `deskhand 0.1.0 (git+URL#commit)`.
fn cargo_source(record: &str) -> Option<String> {
    let record: Value = serde_json::from_str(record).ok()?;
    let key = record["installs"].as_object()?.keys().find(|it| it.starts_with("deskhand "))?;
    let (kind, place) = key.split_once(" (")?.1.strip_suffix(')')?.split_once('+')?;
    let (flag, place) = match kind {
        "git" => ("--git", place.split(['?', '#']).next()?.to_owned()),
        "path" => {
            ("--path", url::Url::parse(place).ok()?.to_file_path().ok()?.to_str()?.to_owned())
        }
        _ => return None,
    };
    Some(shell_words::join([flag, &place]))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn each_way_of_installing_has_its_own_upgrade() {
        let folder = tempfile::tempdir().unwrap();
        let (prefix, record) = (folder.path().join("my apps"), folder.path().join("list"));
        let command = |program: &Path| {
            upgrade_of(program, &record, Version::parse("1.2.3").unwrap())
                .command
                .unwrap_or_default()
        };
        let own = prefix.join("bin/deskhand");
        assert_eq!([command(&own), command(Path::new("/usr/bin/deskhand"))], ["", ""]);

        fs::create_dir_all(prefix.join("share/doc/deskhand")).unwrap();
        assert!(command(&own).starts_with(&format!("tar -C '{}' --strip", prefix.display())));
        let installs =
            r#"{"installs": {"deskhand 0.1.0 (git+file:///src/deskhand?tag=v0.1.0#1a2b)": {}}}"#;
        fs::write(prefix.join(".crates2.json"), installs).unwrap();
        assert_eq!(command(&own), "cargo install --locked --git file:///src/deskhand deskhand");
        fs::write(&record, "/usr/bin\n/usr/bin/deskhand\n").unwrap();
        assert!(
            command(Path::new("/usr/bin/deskhand"))
                .starts_with("sudo apt install ./deskhand-1.2.3-")
        );
    }
}
