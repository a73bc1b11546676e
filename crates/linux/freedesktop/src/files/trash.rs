//! The Trash, as its specification has it. An error here is the end of a sentence.

use std::{
    fs::{self, DirBuilder, File, Permissions},
    io::{self, Write},
    os::unix::{
        ffi::OsStrExt,
        fs::{DirBuilderExt, MetadataExt, PermissionsExt},
    },
    path::{Path, PathBuf},
};

use deskhand_desktop::Mount;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::{Session, environment::Environment, launch};

const STICKY: u32 = 0o1000;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

/// Leaves room in a name for a number and `.trashinfo`.
const LONGEST_NAME: usize = 200;

/// It only ever renames. Copying to another disk and deleting could fail half way.
pub fn put(environment: &Environment, mounts: &[Mount], path: &Path) -> Result<(), String> {
    let (folder, name) = path.parent().zip(path.file_name()).ok_or("it is a disk's root")?;
    let path = &folder.canonicalize().map_err(|error| error.to_string())?.join(name);
    let home = home_trash(environment).ok_or("there is no home folder")?;
    match move_into(&home, path, path) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {}
        outcome => return outcome.map_err(|error| error.to_string()),
    }
    let tops = mounts.iter().filter_map(|it| Some((&it.point, path.strip_prefix(&it.point).ok()?)));
    let moved = tops.max_by_key(|(top, _)| top.as_os_str().len()).is_some_and(|(top, within)| {
        places_on(top).any(|trash| {
            let _may_exist = DirBuilder::new().mode(0o700).create(&trash);
            is_own_folder(&trash) && move_into(&trash, path, within).is_ok()
        })
    });
    moved
        .then_some(())
        .ok_or("its disk has no Trash that you can write to. Delete it in a file manager".into())
}

/// `origin` is where it is to be restored to.
fn move_into(trash: &Path, path: &Path, origin: &Path) -> io::Result<()> {
    let [files, info] = ["files", "info"].map(|name| trash.join(name));
    for folder in [&files, &info] {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    }
    let origin = percent_encode(origin.as_os_str().as_bytes(), ESCAPED);
    let now = jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M:%S").to_string();
    let own = path.file_name().unwrap_or_default().to_string_lossy();
    let own = &own[own.ceil_char_boundary(own.len().saturating_sub(LONGEST_NAME))..];
    // Making the note claims the name.
    let claim = |nth: u32| {
        let name = if nth == 1 { own.into() } else { format!("{nth}-{own}") };
        let (place, note) = (files.join(&name), info.join(name + ".trashinfo"));
        match place.symlink_metadata().is_err().then(|| File::create_new(&note))? {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => None,
            made => Some(made.map(|file| (file, place, note))),
        }
    };
    let (mut file, place, note) =
        (1..u32::MAX).find_map(claim).ok_or(io::ErrorKind::StorageFull)??;
    let noted = write!(
        file,
        "[Trash Info]
Path={origin}
DeletionDate={now}
"
    );
    noted.and_then(|()| fs::rename(path, place)).inspect_err(|_| drop(fs::remove_file(note)))
}

fn home_trash(environment: &Environment) -> Option<PathBuf> {
    Some(environment.user_data_folder()?.join("Trash"))
}

pub fn open(session: &Session) -> Result<(), String> {
    // `xdg-open` may hand `trash:` to the browser.
    launch::show_folder(session, "trash:///").or_else(|_| {
        let files =
            home_trash(&session.environment).ok_or("there is no home folder")?.join("files");
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&files)
            .map_err(|it| it.to_string())?;
        launch::open_folder(session, &files)
    })
}

/// All that can be deleted is, whatever fails on the way.
pub fn empty(environment: &Environment, mut mounts: Vec<Mount>) -> Result<usize, String> {
    // A server may stall, and others may have our user's number there.
    mounts.retain(|mount| mount.is_local);
    let trashes = home_trash(environment)
        .into_iter()
        .chain(mounts.iter().flat_map(|it| places_on(&it.point)).filter(|it| is_own_folder(it)));
    let (mut count, mut outcome) = (0, Ok(()));
    for trash in trashes {
        for item in items(&trash.join("files")) {
            count += 1;
            outcome =
                outcome.and(remove(&item).map_err(|error| format!("{}: {error}", item.display())));
        }
        let is_spent = |info: &PathBuf| {
            info.file_stem().is_some_and(|name| {
                trash
                    .join("files")
                    .join(name)
                    .symlink_metadata()
                    .is_err_and(|it| it.kind() == io::ErrorKind::NotFound)
            })
        };
        let notes = items(&trash.join("info")).into_iter().filter(is_spent);
        notes.chain([trash.join("directorysizes")]).for_each(|note| drop(fs::remove_file(note)));
    }
    outcome.map(|()| count)
}

/// Where a disk's Trash may be.
fn places_on(top: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let (user, shared) = (rustix::process::getuid().as_raw(), top.join(".Trash"));
    let is_sound = shared.symlink_metadata().is_ok_and(|it| it.is_dir() && it.mode() & STICKY != 0);
    let both =
        [is_sound.then(|| shared.join(user.to_string())), Some(top.join(format!(".Trash-{user}")))];
    both.into_iter().flatten()
}

/// Anybody may have made the folders on a disk, and so no link among them is followed.
fn is_own_folder(path: &Path) -> bool {
    // A disk with no owners, such as a FAT one, may give all to root.
    let is_trusted = |owner| owner == 0 || owner == rustix::process::getuid().as_raw();
    path.symlink_metadata().is_ok_and(|it| it.is_dir() && is_trusted(it.uid()))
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
    fn a_file_goes_to_the_trash_of_its_own_disk_or_stays() {
        let (home, disk) =
            (tempfile::tempdir_in("/tmp").unwrap(), tempfile::tempdir_in("/dev/shm").unwrap());
        let environment = &Session::new([("HOME", home.path())]).environment;
        let (file, mounts) =
            (disk.path().join("a b"), [Mount { point: disk.path().into(), is_local: true }]);
        let trash = places_on(disk.path()).next().unwrap();
        for (content, name) in [("one", "a b"), ("two", "2-a b")] {
            fs::write(&file, content).unwrap();
            assert!(
                put(environment, &[], &file).unwrap_err().contains("no Trash") && file.exists()
            );
            put(environment, &mounts, &file).unwrap();
            assert_eq!(fs::read_to_string(trash.join("files").join(name)).unwrap(), content);
            let note = fs::read_to_string(trash.join(format!("info/{name}.trashinfo"))).unwrap();
            assert!(note.starts_with("[Trash Info]\nPath=a%20b\nDeletionDate=2"), "{note}");
        }
        assert_eq!(trash.metadata().unwrap().mode() & 0o777, 0o700);
        assert!(items(&home_trash(environment).unwrap().join("info")).is_empty());
    }

    #[test]
    fn each_disks_trash_is_emptied_and_no_link_is_followed() {
        let home = tempfile::tempdir().unwrap();
        let shell = |script| {
            deskhand_harness::run(
                std::process::Command::new("sh").args(["-ec", script]).current_dir(&home),
            )
            .success()
        };
        let script = "u=$(id -u); mkdir -p keep/files/kept one/.Trash/$u/files/a two/.Trash-$u/files/b/closed/c \
            .local/share/Trash/files .local/share/Trash/info linked inner/.Trash-$u unsticky/.Trash/$u/files/kept
            chmod +t one/.Trash; chmod 500 two/.Trash-$u/files/b/closed
            ln -s ../keep linked/.Trash-$u; ln -s ../../keep/files inner/.Trash-$u/files
            cd .local/share/Trash; ln -s ../../../../keep files/link; touch info/link.trashinfo";
        shell(script);
        let disk = |name| Mount { point: home.path().join(name), is_local: true };
        let disks = ["one", "two", "linked", "inner", "unsticky"].map(disk);
        assert_eq!(empty(&Session::new([("HOME", home.path())]).environment, disks.into()), Ok(3));
        let left = shell("find . -path '*/files/*' -printf '%f ' -o -path '*/info/*' -print");
        assert_eq!(left, "kept kept ");
    }
}
