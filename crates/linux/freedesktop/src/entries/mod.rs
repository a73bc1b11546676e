//! Finds the desktop entries that the menu should show.

mod entry;
mod files;

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    io::ErrorKind,
    os::unix::fs::MetadataExt,
    path::PathBuf,
    time::UNIX_EPOCH,
};

use deskhand_desktop::App;
use foldhash::HashSet;

pub use self::entry::{Entry, action_group};
use self::files::Listing;
use crate::{environment::Environment, keyfile, watch::Plan};

/// Following a linked entry takes a few inotify watches, of which a user has a limited number.
/// Only Nix and Guix link more than this, and they change entries by swapping a whole folder.
const MAX_LINKS_WATCHED: usize = 500;

pub fn folders(environment: &Environment) -> Vec<PathBuf> {
    environment.data_folders().iter().map(|folder| folder.join("applications")).collect()
}

#[derive(Default)]
pub struct Scan {
    pub apps: Vec<App>,
    /// The files that could not be used, each with the reason.
    pub broken: Vec<(PathBuf, String)>,
}

pub fn scan(environment: &Environment) -> Scan {
    let languages = environment.languages();
    let mut scan = Scan::default();
    let mut taken = HashSet::default();
    let mut bytes = Vec::new();
    for file in folders(environment).iter().flat_map(|folder| Listing::of(folder).files) {
        if taken.contains(&file.id) {
            continue;
        }
        let app = match keyfile::read_into(&file.path, &mut bytes) {
            // A link that an uninstalled app left behind hides nothing.
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            Err(error) => Err(error.to_string()),
            Ok(metadata) => {
                // Packages set the modification time to when they were built.
                let born =
                    metadata.created().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
                let installed = born.map_or(metadata.ctime().max(0) as u64, |age| age.as_secs());
                let app = Entry::parse(&bytes, &languages).app(environment);
                app.map(|app| app.map(|app| App { installed, ..app })).map_err(String::from)
            }
        };
        match app {
            Ok(Some(app)) => scan.apps.push(App { id: file.id.clone(), path: file.path, ..app }),
            Ok(None) => {}
            Err(reason) => scan.broken.push((file.path, reason)),
        }
        taken.insert(file.id);
    }
    scan.apps.shrink_to_fit();
    scan
}

/// Covers all that a scan depends on, but for subfolders and what is inside the files.
pub fn fingerprint(environment: &Environment) -> u64 {
    let mut hasher = DefaultHasher::new();
    environment.languages().hash(&mut hasher);
    environment.desktops().for_each(|desktop| desktop.hash(&mut hasher));
    for folder in folders(environment) {
        let stamp = folder.metadata().ok().map(|it| (it.ino(), it.ctime(), it.ctime_nsec()));
        (folder, stamp).hash(&mut hasher);
    }
    hasher.finish()
}

pub fn plan_watch(environment: &Environment, plan: &mut Plan) {
    let mut links = Vec::new();
    for folder in folders(environment) {
        plan.follow(&folder);
        let listing = Listing::of(&folder);
        listing.subfolders.iter().for_each(|subfolder| plan.follow(subfolder));
        links.extend(listing.files.into_iter().filter(|file| file.is_link));
    }
    links.iter().take(MAX_LINKS_WATCHED).for_each(|link| plan.follow(&link.path));
}
