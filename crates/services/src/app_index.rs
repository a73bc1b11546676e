//! The installed applications, kept up to date.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
    path::{Path, PathBuf},
    rc::{Rc, Weak},
    sync::Arc,
};

use deskhand_core::{
    Host, Registration, Result, Service, Signal,
    storage::write_atomically,
    tasks::{Task, on_worker},
};
use deskhand_desktop::{App, Applications, Window};

/// The number changes whenever [`App`] does.
const CACHE_FILE: &str = "apps.v2";

pub struct AppIndex {
    listing: RefCell<Listing>,
    /// The list of apps is another.
    pub changed: Signal,
    /// Entries or icons have been touched on disk, whether or not the list changed.
    pub(crate) rescanned: Signal,
    _following: Task,
}

#[derive(Default)]
struct Listing {
    /// Sorted by id.
    apps: Arc<Vec<App>>,
    /// Positions by the lower-case names that their windows may have.
    by_window_name: OnceCell<HashMap<String, usize>>,
}

impl Service for AppIndex {
    fn start(host: &Host) -> Rc<Self> {
        let (applications, file) = (host.desktop.applications.clone(), cache_file(host));
        // Started at once, so that it runs beside the rest of start-up.
        let cached = on_worker(move || read_cache(applications.as_ref(), &file));
        Rc::new_cyclic(|me| {
            let (follower, me, loading) = (host.clone(), me.clone(), host.loading());
            let follow = async move {
                let cached = cached.await.ok().flatten();
                if let Err(error) = follow(&follower, &me, cached, loading).await {
                    follower.report(&error);
                }
            };
            Self {
                listing: RefCell::default(),
                changed: Signal::default(),
                rescanned: Signal::default(),
                _following: host.tasks.spawn(follow),
            }
        })
    }
}

impl AppIndex {
    pub fn all(&self) -> Arc<Vec<App>> {
        self.listing.borrow().apps.clone()
    }

    pub fn get(&self, id: &str) -> Option<App> {
        let apps = self.all();
        apps.binary_search_by(|app| app.id.as_str().cmp(id)).ok().map(|at| apps[at].clone())
    }

    /// The app that a window belongs to. The instance comes first, since a browser's web apps all
    /// have the browser's class.
    pub fn of_window(&self, window: &Window) -> Option<App> {
        self.of_class(&window.app_id, window.instance.as_deref())
    }

    pub fn of_class(&self, app_id: &str, instance: Option<&str>) -> Option<App> {
        let listing = self.listing.borrow();
        let names = listing.by_window_name.get_or_init(|| window_names(&listing.apps));
        let mut own_names = instance.into_iter().chain([app_id]);
        own_names.find_map(|name| Some(listing.apps[*names.get(&name.to_lowercase())?].clone()))
    }

    fn replace(&self, apps: Vec<App>) {
        self.listing.replace(Listing { apps: apps.into(), ..Listing::default() });
        self.changed.notify();
    }
}

fn window_names(apps: &[App]) -> HashMap<String, usize> {
    // The weakest claim comes first, and a later one takes its place.
    let claims: [fn(&App) -> Option<&str>; 3] = [
        |app| app.id.rsplit(['.', '_']).next(),
        |app| Some(&app.id),
        |app| app.window_class.as_deref(),
    ];
    let claimed = claims.iter().flat_map(|claim| {
        let all = apps.iter().enumerate().rev();
        all.filter_map(move |(at, app)| Some((claim(app)?.to_lowercase(), at)))
    });
    claimed.filter(|(name, _)| !name.is_empty()).collect()
}

async fn follow(
    host: &Host,
    index: &Weak<AppIndex>,
    cached: Option<Vec<App>>,
    loading: Registration,
) -> Result<()> {
    let mut loading = Some(loading);
    if let (Some(apps), Some(index)) = (cached, index.upgrade()) {
        index.replace(apps);
        loading = None;
    }
    let (changed, changes) = async_channel::bounded(1);
    let applications = host.desktop.applications.clone();
    let tell = Box::new(move || changed.try_send(()).unwrap_or_default());
    let _watch = on_worker(move || applications.watch(tell)).await?;
    loop {
        let (applications, file) = (host.desktop.applications.clone(), cache_file(host));
        let known = index.upgrade().map(|index| index.all()).unwrap_or_default();
        let news = on_worker(move || rescan(applications.as_ref(), &file, &known)).await?;
        if let Some(index) = index.upgrade() {
            news.into_iter().for_each(|apps| index.replace(apps));
            index.rescanned.notify();
        }
        if loading.take().is_some() {
            host.palette().refresh();
        }
        if changes.recv().await.is_err() {
            return Ok(());
        }
    }
}

fn cache_file(host: &Host) -> PathBuf {
    host.paths.cache.join(CACHE_FILE)
}

fn read_cache(applications: &dyn Applications, file: &Path) -> Option<Vec<App>> {
    let (fingerprint, apps): (u64, _) = postcard::from_bytes(&std::fs::read(file).ok()?).ok()?;
    (applications.fingerprint()? == fingerprint).then_some(apps)
}

/// `None` if the apps are still those that are `known`.
fn rescan(applications: &dyn Applications, file: &Path, known: &[App]) -> Option<Vec<App>> {
    let fingerprint = applications.fingerprint();
    let mut apps = applications.scan();
    apps.sort_unstable_by(|a, b| a.id.cmp(&b.id));
    let content = fingerprint.and_then(|it: u64| postcard::to_stdvec(&(it, &apps)).ok());
    if let Some(content) = content.filter(|new| std::fs::read(file).ok().as_ref() != Some(new)) {
        let file = file.to_owned();
        // Nobody should wait for the disk to take it, and without it a start is only slower.
        drop(on_worker(move || write_atomically(&file, &content)));
    }
    (apps != known).then_some(apps)
}
