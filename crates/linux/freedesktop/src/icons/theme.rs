//! One icon theme: its folders, and the sizes that each is drawn for.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use foldhash::HashSet;

use super::HICOLOR;
use crate::keyfile::{self, Group, KeyFile};

pub struct Theme {
    pub parents: Vec<String>,
    /// Links are resolved, so that a folder which several sizes or themes share is listed once.
    folders: Vec<(PathBuf, Size)>,
}

impl Theme {
    /// A theme may be spread over all the bases; the first index describes it. `None` if it is not
    /// installed, or holds no icons, as a cursor theme does.
    pub fn read(name: &str, bases: &[PathBuf]) -> Option<Self> {
        let roots: Vec<_> = bases.iter().map(|it| it.join(name)).filter(|it| it.is_dir()).collect();
        let index = roots.iter().find_map(|root| keyfile::read(&root.join("index.theme")).ok());
        let index = KeyFile::parse(index.as_deref().unwrap_or_default(), &[]);
        let header = index.group("Icon Theme");
        let list = |key| header.into_iter().flat_map(move |header| header.get(key).list(b','));

        let mut sized: Vec<_> = (list("Directories").chain(list("ScaledDirectories")))
            .filter_map(|folder| Some((Size::described(index.group(&folder)?)?, folder)))
            .collect();
        // Apps install into hicolor whether or not its index is there, or lists their size.
        if name == HICOLOR {
            let mut listed: HashSet<_> = sized.iter().map(|(_, folder)| folder.clone()).collect();
            let found = roots.iter().flat_map(|root| sized_by_name(root));
            sized.extend(found.filter(|(_, folder)| listed.insert(folder.clone())));
        }
        let mut folders = Vec::new();
        for (size, folder) in sized {
            let present = roots.iter().map(|root| root.join(&folder)).filter(|it| it.is_dir());
            folders.extend(present.flat_map(|it| it.canonicalize()).map(|it| (it, size.clone())));
        }
        (!folders.is_empty()).then(|| Self { parents: list("Inherits").collect(), folders })
    }

    /// The best first.
    pub fn folders_for(&self, pixels: u32) -> impl Iterator<Item = &Path> {
        let mut folders: Vec<_> = self.folders.iter().collect();
        folders.sort_by_cached_key(|(_, size)| size.misfit(pixels));
        folders.into_iter().map(|(folder, _)| folder.as_path())
    }
}

/// In name order.
pub fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let children = folder.read_dir().into_iter().flatten().flatten().map(|child| child.path());
    let mut folders: Vec<_> = children.filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
}

/// The folders with names like `48x48/apps`, `24x24@2/apps` and `scalable/apps`.
fn sized_by_name(root: &Path) -> Vec<(Size, String)> {
    let contexts = subfolders(root).into_iter().flat_map(|size| subfolders(&size));
    let sized = contexts.filter_map(|folder| {
        let relative = folder.strip_prefix(root).ok()?.to_str()?;
        Some((Size::named(relative.split('/').next()?)?, relative.to_owned()))
    });
    sized.collect()
}

/// In device pixels.
#[derive(Clone)]
struct Size {
    nominal: u32,
    suits: RangeInclusive<u32>,
    scalable: bool,
    scale: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Scalable,
    Near,
    /// Before `TooSmall`, however near that is: shrinking keeps an icon sharp.
    TooLarge,
    TooSmall,
}

impl Size {
    fn new(nominal: u32, (least, most): (u32, u32), scalable: bool, scale: u32) -> Self {
        let scaled = |size: u32| size.saturating_mul(scale);
        Self { nominal: scaled(nominal), suits: scaled(least)..=scaled(most), scalable, scale }
    }

    fn described(group: &Group) -> Option<Self> {
        let size = group.get("Size").number()?;
        let number = |key, default| group.get(key).number().unwrap_or(default);
        let kind = group.get("Type").text().unwrap_or_default().to_ascii_lowercase();
        let threshold = number("Threshold", 2);
        let suits = match kind.as_str() {
            "fixed" => (size, size),
            "scalable" => (number("MinSize", size), number("MaxSize", size)),
            _ => (size.saturating_sub(threshold), size.saturating_add(threshold)),
        };
        Some(Self::new(size, suits, kind == "scalable", number("Scale", 1)))
    }

    fn named(name: &str) -> Option<Self> {
        if matches!(name, "scalable" | "symbolic") {
            return Some(Self::new(128, (1, u32::MAX), true, 1));
        }
        let (square, scale) = name.split_once('@').unwrap_or((name, "1"));
        let size = square.split('x').next()?.parse().ok()?;
        Some(Self::new(size, (size, size), false, scale.trim_end_matches('x').parse().ok()?))
    }

    /// Less is better.
    fn misfit(&self, pixels: u32) -> (Fit, u32, u32) {
        let fit = match self.suits.contains(&pixels) {
            true if self.nominal == pixels => Fit::Exact,
            true if self.scalable => Fit::Scalable,
            true => Fit::Near,
            false if *self.suits.start() > pixels => Fit::TooLarge,
            false => Fit::TooSmall,
        };
        (fit, self.nominal.abs_diff(pixels), self.scale)
    }
}
