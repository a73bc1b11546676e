//! The Trash, as its specification has it. An error here is the end of a sentence.

use std::{
    fs::{self, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
};

use deskhand_desktop::Mount;

use crate::{Session, environment::Environment, launch};

const STICKY: u32 = 0o1000;

pub fn put(path: &Path) -> Result<(), String> {
    path.symlink_metadata().map_err(|error| error.to_string())?;
    trash::delete(path).map_err(|error| match error {
        trash::Error::FileSystem { source, .. } => source.to_string(),
        other => other.to_string(),
    })
}

fn home_trash(environment: &Environment) -> Option<PathBuf> {
    Some(environment.user_data_folder()?.join("Trash"))
}

pub fn open(session: &Session) -> Result<(), String> {
    // `xdg-open` may hand `trash:` to the browser.
    launch::show_folder(session, "trash:///").or_else(|_| {
        let files =
            home_trash(&session.environment).ok_or("there is no home folder")?.join("files");
        match files.is_dir() {
            true => launch::open_folder(session, &files),
            false => Err("nothing has been put into it yet".into()),
        }
    })
}

/// All that can be deleted is, whatever fails on the way.
pub fn empty(environment: &Environment, mut mounts: Vec<Mount>) -> Result<usize, String> {
    // One that stalls holds up no disk's.
    mounts.sort_by_key(|mount| !mount.is_local);
    let trashes =
        home_trash(environment).into_iter().chain(mounts.iter().flat_map(|it| on_disk(&it.point)));
    let (mut count, mut outcome) = (0, Ok(()));
    for trash in trashes {
        for item in items(&trash.join("files")) {
            count += 1;
            outcome =
                outcome.and(remove(&item).map_err(|error| format!("{}: {error}", item.display())));
        }
        let is_spent = |info: &PathBuf| {
            info.file_stem()
                .is_some_and(|name| trash.join("files").join(name).symlink_metadata().is_err())
        };
        let notes = items(&trash.join("info")).into_iter().filter(is_spent);
        notes.chain([trash.join("directorysizes")]).for_each(|note| drop(fs::remove_file(note)));
    }
    outcome.map(|()| count)
}

/// Anybody may have made the folders on a disk, so no link among them is followed.
fn on_disk(top: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let (user, shared) = (rustix::process::getuid().as_raw(), top.join(".Trash"));
    let is_sound = shared.symlink_metadata().is_ok_and(|it| it.is_dir() && it.mode() & STICKY != 0);
    let both =
        [is_sound.then(|| shared.join(user.to_string())), Some(top.join(format!(".Trash-{user}")))];
    both.into_iter().flatten().filter(|trash| is_real_folder(trash))
}

fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| it.is_dir())
}

fn items(folder: &Path) -> Vec<PathBuf> {
    let listed = is_real_folder(folder).then(|| fs::read_dir(folder).ok()).flatten();
    listed.into_iter().flatten().flatten().map(|item| item.path()).collect()
}

fn remove(item: &Path) -> io::Result<()> {
    if !is_real_folder(item) {
        return fs::remove_file(item);
    }
    fs::remove_dir_all(item).or_else(|_| {
        // Nothing can be deleted from a read-only folder.
        let mut folders = vec![item.to_owned()];
        while let Some(folder) = folders.pop() {
            fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
            folders.extend(items(&folder).into_iter().filter(|it| is_real_folder(it)));
        }
        fs::remove_dir_all(item)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_disks_trash_is_emptied_and_no_link_is_followed() {
        let session = deskhand_harness::Session::bus_only();
        let script = "u=$0; mkdir -p keep/files/kept one/.Trash/$u/files/a two/.Trash-$u/files/b/closed/c \
            .local/share/Trash/files .local/share/Trash/info linked inner/.Trash-$u unsticky/.Trash/$u/files/kept
            chmod +t one/.Trash; chmod 500 two/.Trash-$u/files/b/closed
            ln -s ../keep linked/.Trash-$u; ln -s ../../keep/files inner/.Trash-$u/files
            cd .local/share/Trash; ln -s ~/keep files/link; touch info/link.trashinfo";
        session.run("sh", &["-ec", script, &rustix::process::getuid().as_raw().to_string()]);
        let disk = |name| Mount { point: session.dir("HOME").join(name), is_local: true };
        let disks = ["one", "two", "linked", "inner", "unsticky"].map(disk);
        assert_eq!(empty(&Session::new(session.vars()).environment, disks.into()), Ok(3));
        let left = session.run(
            "sh",
            &["-c", "find . -path '*/files/*' -printf '%f ' -o -path '*/info/*' -print"],
        );
        assert_eq!(left, "kept kept ");
    }
}
