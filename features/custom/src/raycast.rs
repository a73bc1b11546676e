//! Turns a folder of Raycast's script commands into custom commands. The scripts stay where they are.

use std::{collections::HashSet, fs::File, io::Read, path::Path};

use deskhand_core::{Error, Result, command::Call, tasks::on_worker};
use deskhand_services::collection::report_import;
use serde_json::{Value, json};

use crate::{Argument, CustomCommands, MOST_ARGUMENTS, RECORDS};

const HEAD_BYTES: u64 = 8 * 1024;
const MOST_FILES: usize = 2000;

pub async fn import(call: Call) -> Result<Value> {
    let folder = call.path("path")?;
    let (found, others) = on_worker(move || scripts_in(&folder)).await??;
    let mut names: HashSet<_> = call
        .host
        .config
        .get::<CustomCommands>()
        .0
        .iter()
        .map(|it| it.name.to_lowercase())
        .collect();
    let is_new =
        |record: &Value| names.insert(record["name"].as_str().unwrap_or_default().to_lowercase());
    let (new, duplicates): (Vec<_>, Vec<_>) = found.into_iter().partition(is_new);
    let (imported, duplicates) = (new.len(), duplicates.len());
    if imported > 0 {
        let body = "Each can do all that you can on this computer when it is run. Add only scripts that you trust.";
        call.confirm(format!("Add {imported} script commands?"), body, "Add").await?;
        RECORDS.add(&call.host, new).await?;
    }
    Ok(report_import(&call.host, [imported, duplicates, others], "script commands"))
}

/// With how many other files there are.
fn scripts_in(folder: &Path) -> Result<(Vec<Value>, usize)> {
    let entries = folder.read_dir().map_err(|it| {
        Error::failed(format!("Cannot read {}: {it}. Give a folder", folder.display()))
    })?;
    let visible =
        entries.flatten().filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<_> =
        visible.map(|it| it.path()).filter(|it| it.is_file()).take(MOST_FILES + 1).collect();
    if files.len() > MOST_FILES {
        return Err(Error::failed(format!(
            "That folder has over {MOST_FILES} files. Give one that holds only scripts"
        )));
    }
    files.sort();
    let records = files.iter().filter_map(|file| {
        let mut head = Vec::new();
        File::open(file).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
        record(file, &String::from_utf8_lossy(&head))
    });
    let records: Vec<_> = records.collect();
    let others = files.len() - records.len();
    Ok((records, others))
}

fn record(file: &Path, head: &str) -> Option<Value> {
    let interpreter = head.trim_start_matches('\u{feff}').lines().next()?.strip_prefix("#!")?;
    let interpreter =
        Some(shell_words::join(interpreter.split_whitespace())).filter(|it| !it.is_empty())?;
    let setting = |wanted: &str| {
        head.lines().find_map(|line| {
            let comment =
                ["#", "//", "--"].iter().find_map(|mark| line.trim_start().strip_prefix(mark))?;
            let (key, value) =
                comment.trim().strip_prefix("@raycast.")?.split_once(char::is_whitespace)?;
            (key == wanted).then(|| value.trim())
        })
    };
    let mut args: Vec<Argument> = Vec::new();
    for (nth, written) in
        (1..=MOST_ARGUMENTS).map_while(|nth| Some((nth, setting(&format!("argument{nth}"))?)))
    {
        let written: Value = serde_json::from_str(written).unwrap_or_default();
        let name = written["placeholder"].as_str().map(str::trim);
        let name = name.filter(|name| !name.is_empty() && args.iter().all(|it| it.name != *name));
        args.push(Argument {
            name: name.map_or(format!("Argument {nth}"), String::from),
            optional: written["optional"] == true,
        });
    }
    let cwd = match setting("currentDirectoryPath") {
        Some(path) if path.starts_with('~') => path.into(),
        other => other.map_or(file.parent()?.into(), |path| file.with_file_name(path)),
    };
    Some(json!({
        "name": setting("title")?,
        "run": format!("{interpreter} '{}' \"$@\"", file.to_str()?.replace('\'', r"'\''")),
        "args": Some(args).filter(|it| !it.is_empty()),
        "cwd": cwd.to_str()?,
        "show_output": matches!(setting("mode"), Some("compact" | "fullOutput")).then_some(true),
        "confirm": (setting("needsConfirmation") == Some("true")).then_some(true),
    }))
}
