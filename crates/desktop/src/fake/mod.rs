//! A scripted desktop for tests that need no display. Its fields are the script and the record.

mod desk;
mod services;

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::Wake,
    thread::Thread,
    time::Duration,
};

pub use desk::{FakeDesk, Temper};

use crate::*;

pub struct FakeDesktop {
    /// What the next [`Connection::wait`] returns.
    pub events: RefCell<Vec<Event>>,
    pub scale: Cell<f32>,
    pub backdrop: Cell<Backdrop>,
    pub surfaces: RefCell<Vec<FakeSurface>>,
    pub bound: RefCell<Vec<Chord>>,
    /// Chords that another program has.
    pub taken: RefCell<Vec<Chord>>,
    pub claim: RefCell<Claim>,
    pub desk: Rc<FakeDesk>,
    pub layouts: RefCell<Vec<Vec<char>>>,
    /// The first has the focus, unless it is minimized.
    pub windows: RefCell<Vec<Window>>,
    pub clipboard: RefCell<Offer>,
    copies: Cell<u64>,
    pub dragged: RefCell<Option<Offer>>,
    pub applications: Arc<FakeApplications>,
    /// What a screen reader was last told.
    pub tree: Rc<RefCell<Option<accesskit::TreeUpdate>>>,
}

#[derive(Clone, Debug)]
pub struct FakeSurface {
    pub role: Role,
    /// `None` while it is hidden.
    pub geometry: Option<Geometry>,
    pub anchor: Option<Anchor>,
    /// Built from the damage alone, so a change outside it shows as a stale pixel.
    pub pixels: Vec<u32>,
    pub caret: Option<Rect>,
    /// It outlasts hiding, as on X11.
    pub cursor: Cursor,
}

impl FakeDesktop {
    pub fn new() -> Rc<Self> {
        Rc::new(Self {
            events: RefCell::default(),
            scale: Cell::new(1.0),
            backdrop: Cell::new(Backdrop::Clear),
            surfaces: RefCell::default(),
            bound: RefCell::default(),
            taken: RefCell::default(),
            claim: RefCell::default(),
            desk: Rc::default(),
            layouts: RefCell::default(),
            windows: RefCell::default(),
            clipboard: RefCell::default(),
            copies: Cell::new(0),
            dragged: RefCell::default(),
            applications: Arc::default(),
            tree: Rc::default(),
        })
    }

    pub fn desktop(self: &Rc<Self>) -> Desktop {
        Desktop {
            display: Display {
                connection: self.clone(),
                surfaces: self.clone(),
                keyboard: self.clone(),
                remapping: self.clone(),
                windows: self.clone(),
                arranging: self.desk.clone(),
                clipboard: self.clone(),
            },
            applications: self.applications.clone(),
            appearance: self.applications.clone(),
            accessibility: self.clone(),
            controls: self.applications.clone(),
            files: Arc::new(services::Absent),
            system: Arc::new(services::Absent),
            login: self.applications.clone(),
            input_method: self.applications.clone(),
        }
    }

    fn surface<T>(&self, id: SurfaceId, change: impl FnOnce(&mut FakeSurface) -> T) -> T {
        change(&mut self.surfaces.borrow_mut()[id.0 as usize])
    }

    fn take_window(&self, id: WindowId) -> Result<Window> {
        let mut windows = self.windows.borrow_mut();
        let at = windows.iter().position(|window| window.id == id).ok_or(Error::WindowGone)?;
        self.events.borrow_mut().push(Event::WindowsChanged);
        Ok(windows.remove(at))
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

impl Connection for FakeDesktop {
    fn name(&self) -> &'static str {
        "fake"
    }

    fn wait(&self, timeout: Option<Duration>) -> Result<Vec<Event>> {
        if self.desk.take_news() {
            self.events.borrow_mut().push(Event::DeskChanged(Change::Any));
        }
        if self.events.borrow().is_empty() {
            timeout.map_or_else(std::thread::park, std::thread::park_timeout);
        }
        Ok(self.events.take())
    }

    fn waker(&self) -> Waker {
        Arc::new(Unpark(std::thread::current())).into()
    }

    fn diagnose(&self) -> Vec<Finding> {
        Vec::new()
    }
}

impl Surfaces for FakeDesktop {
    fn create(&self, role: Role) -> Result<SurfaceId> {
        let mut surfaces = self.surfaces.borrow_mut();
        surfaces.push(FakeSurface {
            role,
            geometry: None,
            anchor: None,
            pixels: Vec::new(),
            caret: None,
            cursor: Cursor::Arrow,
        });
        Ok(SurfaceId(surfaces.len() as u32 - 1))
    }

    fn show(&self, id: SurfaceId, placement: Placement) -> Result<()> {
        let geometry = placement.on(self.scale.get(), self.backdrop.get());
        self.surface(id, |surface| {
            (surface.geometry, surface.anchor) = (Some(geometry), Some(placement.anchor));
            surface.pixels.clear();
        });
        self.events.borrow_mut().push(Event::Surface(id, SurfaceEvent::Configured(geometry)));
        Ok(())
    }

    fn present(&self, id: SurfaceId, frame: Frame<'_>) -> Result<()> {
        self.surface(id, |surface| {
            if surface.geometry.map(|geometry| geometry.size) != Some(frame.size) {
                return;
            }
            if surface.pixels.is_empty() {
                surface.pixels = frame.pixels.into();
            }
            for area in frame.damage {
                for y in area.y..area.bottom() {
                    let start = y as usize * frame.size.width as usize + area.x as usize;
                    let span = start..start + area.width as usize;
                    surface.pixels[span.clone()].copy_from_slice(&frame.pixels[span]);
                }
            }
        });
        Ok(())
    }

    fn hide(&self, id: SurfaceId) {
        self.surface(id, |surface| surface.geometry = None);
    }

    fn destroy(&self, id: SurfaceId) {
        self.hide(id);
    }

    fn set_caret(&self, id: SurfaceId, caret: Option<Rect>) {
        self.surface(id, |surface| surface.caret = caret);
    }

    fn set_cursor(&self, id: SurfaceId, cursor: Cursor) {
        self.surface(id, |surface| surface.cursor = cursor);
    }

    fn start_drag(&self, _: SurfaceId, offer: Offer) -> Result<()> {
        self.dragged.replace(Some(offer));
        Ok(())
    }
}

impl Keyboard for FakeDesktop {
    fn can_bind(&self) -> bool {
        true
    }

    fn bind(&self, chord: Chord) -> Result<()> {
        if self.taken.borrow().contains(&chord) {
            return Err(Error::ChordTaken(chord));
        }
        self.bound.borrow_mut().push(chord);
        Ok(())
    }

    fn unbind(&self, chord: Chord) {
        self.bound.borrow_mut().retain(|bound| *bound != chord);
    }

    fn claim(&self, claim: &Claim) -> Vec<Clash> {
        self.claim.replace(claim.clone());
        let taken = claim.chords.iter().filter(|chord| self.taken.borrow().contains(chord));
        taken.map(|chord| Clash { chord: *chord, is_won: true }).collect()
    }

    fn layouts(&self) -> Vec<Vec<char>> {
        self.layouts.borrow().clone()
    }

    fn idle_gauge(&self, _: Duration) -> Option<Box<dyn Fn() -> bool>> {
        Some(Box::new(|| true))
    }
}

impl Windows for FakeDesktop {
    fn can_list(&self) -> bool {
        true
    }

    fn list(&self) -> Vec<Window> {
        self.windows.borrow().clone()
    }

    fn focus_of(&self, window: Window) -> Focus {
        Focus { names: vec![window.app_id], title: window.title }
    }

    fn focused(&self) -> Option<WindowId> {
        self.windows.borrow().first().filter(|window| !window.minimized).map(|window| window.id)
    }

    fn focus(&self, id: WindowId) -> Result<()> {
        let window = self.take_window(id)?;
        self.windows.borrow_mut().insert(0, Window { minimized: false, ..window });
        Ok(())
    }

    fn minimize(&self, id: WindowId) -> Result<()> {
        let window = self.take_window(id)?;
        self.windows.borrow_mut().push(Window { minimized: true, ..window });
        Ok(())
    }

    fn close(&self, id: WindowId) -> Result<()> {
        self.take_window(id).map(drop)
    }

    fn activation_token(&self) -> Pending<Option<String>> {
        Box::pin(std::future::ready(Ok(Some("token".into()))))
    }
}

impl Clipboard for FakeDesktop {
    fn put(&self, board: Board, offer: Option<Offer>) -> Result<()> {
        if board == Board::Clipboard {
            let emptied = ClipboardEvent::Emptied { has_owner_quit: Some(false) };
            let event = if offer.is_some() { ClipboardEvent::Changed } else { emptied };
            self.clipboard.replace(offer.unwrap_or_default());
            self.copies.update(|count| count + 1);
            self.events.borrow_mut().push(Event::Clipboard(event));
        }
        Ok(())
    }

    fn offered(&self, board: Board) -> Pending<Offered> {
        let offer = self.clipboard.borrow();
        let types = offer.0.iter().filter(|_| board == Board::Clipboard).map(|it| it.0.clone());
        let offered = Offered {
            board,
            serial: self.copies.get(),
            types: types.collect(),
            ..Offered::default()
        };
        Box::pin(std::future::ready(Ok(offered)))
    }

    fn read(&self, offered: &Offered, mime_type: &str, limit: usize) -> Pending<Vec<u8>> {
        let bytes = self.clipboard.borrow().get(mime_type).cloned().unwrap_or_default();
        Box::pin(std::future::ready(match bytes.len() <= limit {
            _ if offered.serial != self.copies.get() => Err(Error::ClipboardChanged),
            true => Ok(bytes.to_vec()),
            false => Err(Error::ClipboardOver(limit)),
        }))
    }

    fn can_follow(&self) -> bool {
        true
    }

    fn follow(&self, _: bool) {}
}

impl Controls for FakeApplications {
    fn focused(&self, _: &Window, _: Detail, _: Duration) -> Option<Control> {
        self.state().focused_control.clone()
    }
}

impl Accessibility for FakeDesktop {
    fn expose(&self, _: Box<dyn Fn(AssistiveRequest) + Send + Sync>) -> Box<dyn Exposed> {
        Box::new(ScreenReader(self.tree.clone()))
    }
}

struct ScreenReader(Rc<RefCell<Option<accesskit::TreeUpdate>>>);

impl Exposed for ScreenReader {
    fn update(&mut self, tree: &mut dyn FnMut() -> accesskit::TreeUpdate) {
        self.0.replace(Some(tree()));
    }

    fn set_focused(&mut self, _: bool) {}
}

#[derive(Default)]
pub struct FakeApplications(Mutex<Installed>);

#[derive(Default)]
pub struct Installed {
    pub apps: Vec<App>,
    /// The icon theme.
    pub icons: HashMap<String, PathBuf>,
    pub launched: Vec<Launch>,
    pub commands_run: Vec<Vec<String>>,
    /// Each ends well at once.
    pub jobs: Vec<Job>,
    pub focused_control: Option<Control>,
    pub revealed: Vec<PathBuf>,
    /// Makes every launch fail.
    pub launch_error: Option<Error>,
    watchers: Vec<Box<dyn Fn() + Send + Sync>>,
}

impl FakeApplications {
    pub fn state(&self) -> MutexGuard<'_, Installed> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Replaces the installed apps, and tells those who watch.
    pub fn install(&self, apps: Vec<App>) {
        let mut state = self.state();
        state.apps = apps;
        state.watchers.iter().for_each(|changed| changed());
    }
}

impl Applications for FakeApplications {
    fn scan(&self) -> Vec<App> {
        self.state().apps.clone()
    }

    fn watch(&self, changed: Box<dyn Fn() + Send + Sync>) -> Watch {
        self.state().watchers.push(changed);
        Box::new(())
    }

    fn launch(&self, launch: &Launch) -> Result<()> {
        let mut state = self.state();
        state.launch_error.clone().map_or(Ok(()), Err)?;
        state.launched.push(launch.clone());
        Ok(())
    }

    fn run(&self, command: &[String]) -> Result<()> {
        self.state().commands_run.push(command.into());
        Ok(())
    }

    fn start(&self, job: &Job) -> Result<RunningJob> {
        self.state().jobs.push(job.clone());
        let (tell, news) = async_channel::bounded(1);
        let _has_room = tell.try_send(JobNews::Ended(Exit::Status(0)));
        Ok(RunningJob { news, stop: Box::new(|| {}) })
    }

    fn reveal(&self, path: &Path) -> Result<()> {
        self.state().revealed.push(path.into());
        Ok(())
    }

    fn icon_theme(&self, _: Option<&str>) -> Box<dyn IconTheme> {
        Box::new(self.state().icons.clone())
    }

    fn diagnose(&self) -> Vec<Finding> {
        Vec::new()
    }
}

impl IconTheme for HashMap<String, PathBuf> {
    fn find(&self, icon: &str, _pixels: u32) -> Option<PathBuf> {
        self.get(icon).cloned()
    }
}

impl Appearance for FakeApplications {
    fn watch(&self, changed: Box<dyn Fn(Look) + Send>) -> Watch {
        changed(Look::default());
        Box::new(())
    }
}

impl Login for FakeApplications {
    fn watch(&self, changed: Box<dyn Fn(Presence) + Send + Sync>) -> Watch {
        changed(Presence::Here);
        Box::new(())
    }
}

impl InputMethod for FakeApplications {
    fn watch(&self, changed: Box<dyn Fn(Option<bool>) + Send + Sync>) -> Watch {
        changed(None);
        Box::new(())
    }

    fn converts(&self) -> Option<bool> {
        None
    }

    fn switch(&self, _: bool) -> Result<()> {
        Err(Error::Unsupported("There is no input method".into()))
    }
}

impl Remapping for FakeDesktop {
    fn port(&self) -> Result<Box<dyn KeyPort>> {
        Err(Error::Unsupported("This desktop has no keyboards. Use another".into()))
    }

    fn typist(&self) -> Result<Box<dyn KeyPort>> {
        self.port()
    }

    fn make_way(&self) -> Arc<Layout> {
        Arc::default()
    }

    fn follow(&self, _: Interest) {}

    fn context(&self) -> KeyContext {
        KeyContext::default()
    }
}
