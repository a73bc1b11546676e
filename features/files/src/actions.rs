//! What can be done with a file.

use std::{
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use deskhand_core::{
    Error, Host, Result,
    chords::{COPY_PATH, DELETE, REVEAL, ctrl_shift},
    icon::Symbol,
    palette::Notice,
    screen::{Action, Input},
    tasks::on_worker,
};
use deskhand_desktop::{Key, Offer};
use deskhand_services::opener;

use crate::index::Index;

/// A sleeping disk has spun up by then.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(10);

pub fn of_file(path: &Path) -> Vec<Action> {
    let reveal = on(path, "Show in File Manager", opener::reveal);
    vec![
        on(path, "Open", open).icon(Symbol::CornerDownLeft),
        reveal.icon(Symbol::FolderOpen).chord(REVEAL),
        on(path, "Copy Path", copy_path).icon(Symbol::Copy).chord(COPY_PATH),
        on(path, "Copy File", copy_file).icon(Symbol::Files).chord(ctrl_shift(Key::Char('c'))),
        on(path, "Move to Trash", trash).icon(Symbol::Trash2).chord(DELETE),
    ]
}

fn on(
    path: &Path,
    title: &str,
    run: impl AsyncFn(&Host, PathBuf) -> Result<()> + 'static,
) -> Action {
    let path = path.to_owned();
    Action::new(title, async move |Input { host, .. }| run(&host, path.clone()).await)
}

async fn open(host: &Host, path: PathBuf) -> Result<()> {
    let address = opener::address(&path);
    let exists = host.tasks.within(PATIENCE, on_worker(move || path.exists())).await;
    if !exists
        .ok_or_else(|| Error::failed("Its disk or server does not answer. Try again later"))??
    {
        return Err(Error::failed("That file is missing. It may have been moved or deleted"));
    }
    opener::open(host, &address, None).await
}

async fn copy_path(host: &Host, path: PathBuf) -> Result<()> {
    host.desktop
        .display
        .clipboard
        .set(Offer::default().with(Offer::TEXT, path.as_os_str().as_bytes()))?;
    host.palette().notify(Notice::success("Copied the path"));
    Ok(())
}

async fn copy_file(host: &Host, path: PathBuf) -> Result<()> {
    host.copy(Offer::files(&[&path]).with(Offer::TEXT, path.as_os_str().as_bytes()))
}

async fn trash(host: &Host, path: PathBuf) -> Result<()> {
    let (files, name) =
        (host.desktop.files.clone(), path.file_name().unwrap_or_default().to_owned());
    on_worker(move || files.trash(&path)).await??;
    host.palette().notify(Notice::success(format!("Moved “{}” to the Trash", name.display())));
    host.service::<Index>().refresh();
    Ok(())
}
