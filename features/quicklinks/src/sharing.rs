//! Quicklinks as a file of JSON, which is also what Raycast exports.

use std::collections::HashSet;

use deskhand_core::{
    Error, Result,
    command::Call,
    palette::Notice,
    storage::{read_text, write_atomically},
    tasks::on_worker,
};
use deskhand_services::collection::report_import;
use serde_json::{Value, json};

use crate::{Quicklinks, RECORDS, destination::Link};

const VERSION: u64 = 1;
/// The config that they go into holds twice as much.
const MAX_FILE_BYTES: usize = 1 << 20;

pub async fn export(call: Call) -> Result<Value> {
    let (path, all) = (call.path("path")?, call.host.config.get::<Quicklinks>());
    let (links, file) =
        (all.0.iter().map(|it| json!({ "name": it.name, "link": it.link.written })), path.clone());
    let text =
        format!("{:#}\n", json!({ "version": VERSION, "quicklinks": links.collect::<Vec<_>>() }));
    if on_worker(move || file.exists()).await? {
        call.confirm(
            "Replace that file?".into(),
            &format!("{} exists.", path.display()),
            "Replace",
        )
        .await?;
    }
    let unwritable = move |error| Error::failed(format!("Cannot write the file: {error}"));
    on_worker(move || write_atomically(&path, text.as_bytes())).await?.map_err(unwritable)?;
    call.host.palette().notify(Notice::success(format!("Exported {} quicklinks", all.0.len())));
    Ok(json!({ "exported": all.0.len() }))
}

pub async fn import(call: Call) -> Result<Value> {
    let path = call.path("path")?;
    let (name, text) =
        (path.display().to_string(), on_worker(move || read_text(&path, MAX_FILE_BYTES)).await?);
    let found =
        text.and_then(|text| read(&text)).map_err(|why| Error::failed(format!("{name}: {why}")))?;
    let existing = call.host.config.get::<Quicklinks>();
    let mut names: HashSet<_> = existing.0.iter().map(|it| it.name.to_lowercase()).collect();
    let mut links: HashSet<_> = existing.0.iter().map(|it| it.link.written.clone()).collect();
    let (mut new, mut duplicates, mut invalid) = (Vec::new(), 0, 0);
    for record in &found {
        let name = record["name"].as_str().map(str::trim).filter(|name| !name.is_empty());
        match name
            .zip(record["link"].as_str().and_then(|link| Link::try_from(link.to_owned()).ok()))
        {
            None => invalid += 1,
            Some((name, link))
                if names.contains(&name.to_lowercase()) || links.contains(&link.written) =>
            {
                duplicates += 1
            }
            Some((name, Link { written, .. })) => {
                new.push(json!({ "name": name, "link": written }));
                names.insert(name.to_lowercase());
                links.insert(written);
            }
        }
    }
    let imported = new.len();
    RECORDS.add(&call.host, new).await?;
    Ok(report_import(&call.host, [imported, duplicates, invalid], "links"))
}

fn read(text: &str) -> Result<Vec<Value>, String> {
    let mut file: Value =
        serde_json::from_str(text).map_err(|error| format!("it is not JSON: {error}. Mend it"))?;
    if file["version"].as_u64().is_some_and(|version| version > VERSION) {
        return Err("it is from a newer Deskhand. Upgrade to import it".into());
    }
    match file.get_mut("quicklinks").map(Value::take).unwrap_or(file) {
        Value::Array(all) => Ok(all),
        _ => Err("it has no list of quicklinks. Give a file that was exported".into()),
    }
}
