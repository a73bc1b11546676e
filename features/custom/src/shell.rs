//! The command line for a custom command. Values are only ever arguments of the shell.

use std::{fs::Permissions, io::Write, os::unix::fs::PermissionsExt, path::Path};

use deskhand_core::{
    Error, Result,
    paths::{create_private_folder, from_home},
};
use deskhand_desktop::{Capture, Job};
use tempfile::TempPath;

/// What fits across the palette.
pub const COLUMNS: u16 = 98;

/// It deletes the script itself, since it may outlive us.
const RUN_SCRIPT: &str =
    r#"script=$1; shift; "$script" "$@"; ended=$?; command rm -f -- "$script"; exit $ended"#;

pub struct Wish {
    pub run: String,
    pub values: Vec<String>,
    pub cwd: String,
    pub loads_shell_env: bool,
    pub capture: Capture,
}

/// With the file of a script, which is to be kept until it has ended. It blocks.
pub fn job(
    Wish { run, values, cwd, loads_shell_env, capture }: Wish,
    scripts: &Path,
) -> Result<(Job, Option<TempPath>)> {
    let run = run.replace("\r\n", "\n");
    let script = run
        .trim_start()
        .starts_with("#!")
        .then(|| write_script(run.trim_start(), scripts))
        .transpose();
    let script =
        script.map_err(|error| Error::failed(format!("Cannot write the script: {error}")))?;
    let own = std::env::var("SHELL").ok().filter(|it| it.ends_with("bash") || it.ends_with("zsh"));
    let (shell, flags) = if loads_shell_env {
        (own.unwrap_or("bash".into()), "-ilc")
    } else {
        ("/bin/sh".into(), "-lc")
    };
    let mut command = vec![
        shell,
        flags.into(),
        if script.is_some() { RUN_SCRIPT.into() } else { run },
        "deskhand".into(),
    ];
    command.extend(script.iter().map(|path| path.to_string_lossy().into()).chain(values));
    let mut variables = vec![("DESKHAND", "1")];
    if matches!(capture, Capture::Terminal(_)) {
        // A pager would wait for a key that never comes.
        variables.extend([
            ("TERM", "xterm-256color"),
            ("PAGER", "cat"),
            ("GIT_PAGER", "cat"),
            ("SYSTEMD_PAGER", "cat"),
        ]);
    }
    let variables =
        variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
    let folder = Some(cwd.trim()).filter(|it| !it.is_empty()).map(from_home).transpose()?;
    Ok((Job { command, folder, variables, capture, activation_token: None }, script))
}

fn write_script(text: &str, folder: &Path) -> std::io::Result<TempPath> {
    create_private_folder(folder)?;
    let mut file =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempfile_in(folder)?;
    file.write_all(text.as_bytes()).map(|()| file.into_temp_path())
}

/// What an interactive bash says of having no terminal to control, and as it leaves.
pub fn is_chatter(line: &str) -> bool {
    line.contains(": cannot set terminal process group")
        || line.ends_with(": no job control in this shell")
        || line == "logout"
}
