//! Taking over the config of an installed Keyhac. It stays where it is, so that both can use it.

use std::os::unix::fs::symlink;

use deskhand_core::{
    Error, Result,
    command::{Call, Command, Effects},
    icon::Symbol,
    palette::Notice,
    paths::{create_private_folder, from_home},
};

use crate::service::{Script, for_notice};

pub fn command() -> Command {
    Command::new("import.keyhac", "Import Keyhac Config", Effects::CHANGES, run)
        .icon(Symbol::Import)
        .unlinkable()
}

async fn run(call: Call) -> Result<()> {
    let (theirs, paths) = (from_home("~/.keyhac")?, &call.host.paths);
    if !theirs.join("config.py").is_file() {
        return Err(Error::failed(
            "There is no ~/.keyhac/config.py. Copy it there from your other machine",
        ));
    }
    let links = [("config.py", paths.script_file()), ("extensions", paths.script_extensions())]
        .map(|(name, ours)| (theirs.join(name), ours));
    let links = Vec::from_iter(links.into_iter().filter(|(theirs, ours)| {
        theirs.exists() && ours.read_link().ok().as_ref() != Some(theirs)
    }));
    if let Some((_, ours)) = links.iter().find(|it| it.1.symlink_metadata().is_ok()) {
        return Err(Error::failed(format!(
            "There is a {} already. Move it away first",
            ours.display()
        )));
    }
    call.confirm(
        "Use Keyhac's config?".into(),
        "Deskhand will run ~/.keyhac/config.py, which can do whatever you can.",
        "Run It",
    )
    .await?;
    let link = || links.iter().try_for_each(|(theirs, ours)| symlink(theirs, ours));
    create_private_folder(&paths.config).and_then(|()| link()).map_err(|error| {
        Error::failed(format!("Cannot link to it from {}: {error}", paths.config.display()))
    })?;
    call.host.service::<Script>().load().await.map_err(for_notice)?;
    call.host.palette().notify(Notice::success("Keyhac's config has loaded"));
    Ok(())
}
