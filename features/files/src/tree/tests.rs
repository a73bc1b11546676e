//! On a real disk and with the real watcher, a tree equals a fresh walk.

use std::{collections::BTreeSet, fs::File, io::Write, os::unix::fs::symlink, sync::Mutex};

use deskhand_desktop::FileKind;
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

struct Bench {
    folder: tempfile::TempDir,
    root: PathBuf,
    tree: Tree,
    rules: Arc<Rules>,
}

impl Bench {
    /// With that many scopes, each has a smaller share of the watches.
    fn new(scopes: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("root");
        fs::create_dir(&root).unwrap();
        let rules = Rules::new(vec![PathBuf::new(); scopes], &["*.BAK".into()]).into();
        Self { tree: Self::tree(folder.path()), folder, root, rules }
    }

    fn tree(folder: &Path) -> Tree {
        let files = Arc::new(deskhand_freedesktop::Session::new([("HOME", folder)]));
        Tree::new(folder.join("root"), folder.join("index"), files)
    }

    fn restart(&mut self) {
        self.tree = Self::tree(self.folder.path());
    }

    /// The paths after a refresh, with a slash after a folder, and how many were published first.
    fn refreshed(&mut self) -> (BTreeSet<Vec<u8>>, usize) {
        let (progress, published) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let publish = |snapshot: &Snapshot| published.lock().unwrap().push(paths(snapshot).len());
        self.tree
            .refresh(&self.rules, &Audience { progress: &progress, publish: &publish })
            .unwrap();
        (paths(&self.tree.snapshot), published.into_inner().unwrap().first().copied().unwrap_or(0))
    }

    #[track_caller]
    fn check(&mut self) {
        let shown = |paths: BTreeSet<Vec<u8>>| {
            Vec::from_iter(paths.iter().map(|it| it.escape_ascii().to_string()))
        };
        assert_eq!(shown(self.refreshed().0), shown(fresh_walk(&self.root, b"")));
    }

    fn fill(&self, folders: usize, files: usize) {
        for folder in (0..folders).map(|nth| self.root.join(format!("f{}/g{nth}", nth % 7))) {
            fs::create_dir_all(&folder).unwrap();
            (0..files)
                .for_each(|nth| drop(File::create(folder.join(format!("file {nth}"))).unwrap()));
        }
    }
}

fn paths(snapshot: &Snapshot) -> BTreeSet<Vec<u8>> {
    let (names, mut paths) = (snapshot.open().unwrap(), BTreeSet::new());
    for (folder, _) in names.folders() {
        for (name, kind) in folder.entries() {
            let slash: &[u8] = if kind == FileKind::Folder as u8 { b"/" } else { b"" };
            assert!(paths.insert([folder.path, name, slash].concat()), "a path is there twice");
        }
    }
    paths
}

fn fresh_walk(folder: &Path, prefix: &[u8]) -> BTreeSet<Vec<u8>> {
    let mut paths = BTreeSet::new();
    for entry in fs::read_dir(folder).unwrap().flatten() {
        let name = entry.file_name().as_bytes().to_vec();
        if name[0] == b'.' || name == b"Build" || name.ends_with(b".bak") {
            continue;
        }
        let mut path = [prefix, &name].concat();
        if entry.file_type().unwrap().is_dir() {
            path.push(b'/');
            paths.extend(fresh_walk(&entry.path(), &path));
        }
        paths.insert(path);
    }
    paths
}

#[derive(Clone, Debug)]
enum Step {
    File(PathBuf),
    Folders(PathBuf),
    Link(PathBuf),
    Remove(PathBuf),
    Rename(PathBuf, PathBuf),
    Swap(PathBuf, PathBuf),
    Check,
    Restart,
}

fn step() -> impl Strategy<Value = Step> {
    const NAMES: [&[u8]; 9] =
        [b"a", b"a", b"a", b"b", b"b", b"a b\xff", b".hidden", b"Build", b"x.bak"];
    let path = || {
        let names = prop::collection::vec(prop::sample::select(&NAMES[..]), 1..4);
        names.prop_map(|names| {
            PathBuf::from_iter(names.into_iter().map(std::ffi::OsStr::from_bytes))
        })
    };
    prop_oneof![
        3 => path().prop_map(Step::File),
        5 => path().prop_map(Step::Folders),
        1 => path().prop_map(Step::Link),
        1 => path().prop_map(Step::Remove),
        5 => (path(), path()).prop_map(|(a, b)| Step::Rename(a, b)),
        3 => (path(), path()).prop_map(|(a, b)| Step::Swap(a, b)),
        4 => Just(Step::Check),
        1 => Just(Step::Restart),
    ]
}

/// Many steps cannot be done, and are not.
fn take(step: &Step, root: &Path) {
    let aside = root.with_file_name("aside");
    let _ = match step {
        Step::File(path) => File::create_new(root.join(path)).map(drop),
        Step::Folders(path) => fs::create_dir_all(root.join(path)),
        Step::Link(path) => symlink(root, root.join(path)),
        Step::Remove(path) => {
            fs::remove_dir_all(root.join(path)).or(fs::remove_file(root.join(path)))
        }
        Step::Rename(from, to) => fs::rename(root.join(from), root.join(to)),
        Step::Swap(a, b) => fs::rename(root.join(a), &aside)
            .and(fs::rename(root.join(b), root.join(a)))
            .and(fs::rename(&aside, root.join(b))),
        Step::Check | Step::Restart => Ok(()),
    };
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn it_follows_any_changes_with_all_some_or_no_watches(
        steps in prop::collection::vec(step(), 1..120),
        watches in prop::sample::select(vec![None, None, Some(3), Some(0)]),
    ) {
        let limit = Bench::new(1).tree.files.watcher().unwrap().limit();
        let mut bench = Bench::new(watches.map_or(1, |it: usize| limit / (2 * it).max(1)));
        for step in steps {
            match step {
                Step::Check => bench.check(),
                Step::Restart => bench.restart(),
                other => take(&other, &bench.root),
            }
        }
        bench.check();
        prop_assert!(bench.tree.snapshot.watches().count() <= watches.unwrap_or(limit));
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn a_storm_during_the_walks_leaves_no_trace(steps in prop::collection::vec(step(), 6000)) {
        let mut bench = Bench::new(1);
        let root = bench.root.clone();
        let storm = std::thread::spawn(move || steps.iter().for_each(|step| take(step, &root)));
        while !storm.is_finished() {
            bench.refreshed();
        }
        bench.check();
    }
}

#[test]
fn more_changes_than_the_kernel_keeps_are_all_found_and_saved() {
    let mut bench = Bench::new(1);
    bench.fill(30, 1);
    bench.check();
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events")
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    for _ in 0..queue / 4 + 1 {
        let [a, b] = ["f0/g0/file 0", "f0/g0/other"].map(|it| bench.root.join(it));
        fs::rename(&a, &b).and(fs::rename(&b, &a)).unwrap();
    }
    bench.fill(30, 700);
    bench.check();
    bench.restart();
    assert_eq!(bench.refreshed().1, 7 + 30 + 30 * 700);
}

#[test]
fn old_stamps_are_trusted_until_a_folder_changes() {
    let mut bench = Bench::new(1);
    bench.fill(20, 2);
    let is_trusted = |bench: &mut Bench| {
        fs::remove_file(bench.folder.path().join("index")).ok();
        bench.restart();
        bench.check();
        bench.tree.snapshot.open().unwrap().folders().all(|it| { it.0.stamp.change } != 0)
    };
    deskhand_harness::wait_until("the folders to age", || is_trusted(&mut bench));
    bench.restart();
    let folder = bench.root.join("f3/g3");
    let modified = folder.metadata().unwrap().modified().unwrap();
    fs::rename(folder.join("file 0"), folder.join("renamed")).unwrap();
    File::open(&folder).unwrap().set_modified(modified).unwrap();
    fs::rename(bench.root.join("f1"), bench.root.join("f2/moved")).unwrap();
    bench.check();
}

#[test]
fn a_damaged_index_is_rebuilt_whether_or_not_it_is_in_use() {
    let mut bench = Bench::new(1);
    bench.fill(20, 5);
    bench.check();
    let file = bench.folder.path().join("index");
    let sound = fs::read(&file).unwrap();
    for at in (0..sound.len()).step_by(97) {
        let mut flipped = sound.clone();
        flipped[at] ^= 0x10;
        for damaged in [&flipped[..], &sound[..at]] {
            bench.restart();
            fs::write(&file, damaged).unwrap();
            assert_eq!(bench.refreshed(), (fresh_walk(&bench.root, b""), 0));
        }
    }
    File::create(&file).unwrap().write_all(b"cut short").unwrap();
    bench.check();
}

#[test]
fn a_folder_is_replaced_while_a_program_is_in_it() {
    let mut bench = Bench::new(1);
    let folder = bench.root.join("project");
    fs::create_dir(&folder).unwrap();
    bench.check();
    let _held = File::open(&folder).unwrap();
    fs::remove_dir(&folder).and(fs::create_dir_all(folder.join("cloned"))).unwrap();
    bench.check();
}

#[test]
fn ignored_folders_are_not_watched_and_new_rules_apply_at_once() {
    let mut bench = Bench::new(1);
    ["Build/deep", "kept/Old"]
        .iter()
        .for_each(|it| fs::create_dir_all(bench.root.join(it)).unwrap());
    bench.check();
    File::create(bench.root.join("Build/log")).unwrap();
    assert!(bench.tree.watcher().unwrap().take_news().changed.is_empty());
    for pattern in ["old", "o?d/", "*/KEPT/o*", &format!("{}/kept/old", bench.root.display())] {
        bench.rules = Rules::new(Vec::new(), &[pattern.into()]).into();
        assert_eq!(Vec::from_iter(bench.refreshed().0), [b"kept/"], "{pattern}");
    }
}
