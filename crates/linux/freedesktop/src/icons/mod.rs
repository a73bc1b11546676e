//! Looks icons up as the Icon Theme specification says, and then tries a little harder.

mod theme;

use std::{
    cell::RefCell,
    ffi::OsStr,
    hash::BuildHasher,
    path::{Path, PathBuf},
    sync::Arc,
};

use deskhand_desktop::{Finding, IconTheme};
use foldhash::{HashMap, HashSet, fast::FixedState};

use self::theme::{Theme, subfolders};
use crate::{
    environment::{Environment, without_repeats},
    watch::Plan,
};

/// Where applications put their own icons.
const HICOLOR: &str = "hicolor";
/// Themes that fill in what the chosen one lacks, those with the most app icons first.
const WELL_STOCKED: [&str; 6] = ["Papirus", "breeze", "Yaru", "elementary", "Adwaita", "gnome"];
const EXTENSIONS: [&str; 4] = ["png", "svg", "svgz", "xpm"];

fn legacy_folder(environment: &Environment) -> Option<PathBuf> {
    environment.home().map(|home| home.join(".icons")).filter(|folder| folder.is_dir())
}

fn in_data_folders(environment: &Environment, name: &str) -> Vec<PathBuf> {
    environment.data_folders().iter().map(|folder| folder.join(name)).collect()
}

/// The folders that hold themes, the most important first.
fn bases(environment: &Environment) -> Vec<PathBuf> {
    legacy_folder(environment).into_iter().chain(in_data_folders(environment, "icons")).collect()
}

fn installed_themes(bases: &[PathBuf]) -> Vec<String> {
    let themes = bases.iter().flat_map(|base| subfolders(base));
    without_repeats(themes.filter_map(|folder| Some(folder.file_name()?.to_str()?.to_owned())))
}

pub struct Icons {
    environment: Arc<Environment>,
    /// The chosen theme and its ancestors, then hicolor.
    themes: Vec<Theme>,
    unthemed: Vec<PathBuf>,
    /// Other installed themes, as a last resort.
    spares: Vec<Theme>,
    /// Hashes of the names in each folder that was searched. Listing a folder once is quicker than
    /// asking it for thousands of names.
    listings: RefCell<HashMap<std::ffi::OsString, HashSet<u64>>>,
}

impl Icons {
    pub fn new(environment: Arc<Environment>, name: Option<&str>) -> Self {
        let bases = bases(&environment);
        let mut seen = HashSet::from_iter([HICOLOR.to_owned()]);
        let mut themes = with_ancestors(name.map(String::from), &bases, &mut seen);
        let mut spares = WELL_STOCKED.map(String::from).to_vec();
        if themes.is_empty() {
            spares.extend(installed_themes(&bases));
        }
        let spares = with_ancestors(spares, &bases, &mut seen);
        themes.extend(Theme::read(HICOLOR, &bases));
        let unthemed = [bases, in_data_folders(&environment, "pixmaps")].concat();
        Self { environment, themes, unthemed, spares, listings: RefCell::default() }
    }

    fn find_named(&self, name: &str, pixels: u32) -> Option<PathBuf> {
        let files = EXTENSIONS.map(|extension| format!("{name}.{extension}"));
        let files = files.map(|file| (hash(file.as_ref()), file));
        let mut listings = self.listings.borrow_mut();
        let mut look_in = |folder: &Path| {
            if !listings.contains_key(folder.as_os_str()) {
                let children = folder.read_dir().into_iter().flatten().flatten();
                listings.insert(folder.into(), children.map(|it| hash(&it.file_name())).collect());
            }
            let listing = listings.get(folder.as_os_str())?;
            let listed = files.iter().filter(|(hash, _)| listing.contains(hash));
            listed.map(|(_, file)| folder.join(file)).find(|path| path.is_file())
        };
        let themed = self.themes.iter().flat_map(|theme| theme.folders_for(pixels));
        let spare = self.spares.iter().flat_map(|theme| theme.folders_for(pixels));
        themed.chain(self.unthemed.iter().map(PathBuf::as_path)).chain(spare).find_map(&mut look_in)
    }
}

impl IconTheme for Icons {
    fn find(&self, icon: &str, pixels: u32) -> Option<PathBuf> {
        let path = self.environment.expand_home(Path::new(icon));
        if path.is_absolute() {
            return path.is_file().then_some(path);
        }
        // Many entries give a file's name where an icon's name belongs.
        let stem = icon.rsplit_once('.').filter(|(_, extension)| EXTENSIONS.contains(extension));
        let name = stem.map_or(icon, |(stem, _)| stem);
        self.find_named(name, pixels)
            .or_else(|| self.unthemed.iter().map(|it| it.join(icon)).find(|it| it.is_file()))
            .or_else(|| self.find_named(&format!("{name}-symbolic"), pixels))
    }
}

fn hash(file_name: &OsStr) -> u64 {
    FixedState::default().hash_one(file_name)
}

/// Depth first, each theme once.
fn with_ancestors(
    names: impl IntoIterator<Item = String>,
    bases: &[PathBuf],
    seen: &mut HashSet<String>,
) -> Vec<Theme> {
    let mut themes = Vec::new();
    for name in names {
        if seen.insert(name.clone())
            && let Some(theme) = Theme::read(&name, bases)
        {
            let parents = theme.parents.clone();
            themes.push(theme);
            themes.append(&mut with_ancestors(parents, bases, seen));
        }
    }
    themes
}

/// Whoever changes a theme is meant to touch its top folder. Those who add an app's icon to hicolor
/// often do not, so its folders for apps are watched as well.
pub fn plan_watch(environment: &Environment, plan: &mut Plan) {
    for base in bases(environment) {
        plan.follow(&base);
        subfolders(&base).iter().for_each(|theme| plan.follow(theme));
        subfolders(&base.join(HICOLOR)).iter().for_each(|size| plan.follow(&size.join("apps")));
    }
    in_data_folders(environment, "pixmaps").iter().for_each(|folder| plan.follow(folder));
}

pub fn diagnose(environment: &Environment) -> Finding {
    let bases = bases(environment);
    let mut themes = installed_themes(&bases);
    themes.retain(|name| name != HICOLOR && Theme::read(name, &bases).is_some());
    if themes.is_empty() {
        let fix = "Install an icon theme, such as Papirus or Adwaita";
        return Finding::fails("Icon themes", "none is installed, so some apps have no icon", fix);
    }
    Finding::works("Icon themes", themes.join(", "))
}
