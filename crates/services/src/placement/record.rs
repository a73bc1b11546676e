//! The parking record: each window's way back, in a file that outlives the daemon.

use std::{
    io,
    path::{Path, PathBuf},
};

use deskhand_core::{
    paths::Paths,
    storage::{Envelope, write_atomically},
};
use deskhand_desktop::{
    Arranging, Client, Manner, Monitor, Pose, Purpose, Rect, Survey, Whereabouts, WindowId, Write,
};
use serde::{Deserialize, Serialize};

const PREFIX: &str = "parked-";
const VERSION: u32 = 1;

/// A window is back once its corner is this near.
const BACK: u32 = 16;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WayBack {
    pub window: WindowId,
    /// After a new login, another window may have the same id.
    process: Option<u32>,
    pub monitor: std::rc::Rc<str>,
    manner: Manner,
    /// How it is to lie again, even if it is in view.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pose: Option<Pose>,
    /// Not worth a write each time that it changes, since a parked window keeps its frame.
    #[serde(skip)]
    pub frame: Option<Rect>,
}

impl WayBack {
    pub fn of(client: &Client, monitor: &Monitor) -> Self {
        let (window, monitor, manner) = (client.id, monitor.id.clone(), client.manner.clone());
        Self { window, process: client.process, monitor, manner, pose: None, frame: None }
    }

    /// A frame that is no longer on its monitor goes to the middle of the primary one.
    pub fn writes(&self, client: &Client, monitors: &[Monitor]) -> Vec<Write> {
        let own = monitors.iter().find(|monitor| monitor.id == self.monitor);
        let Some(monitor) = own.or(monitors.iter().find(|it| it.is_primary)).or(monitors.first())
        else {
            return Vec::new();
        };
        let is_parked = client.whereabouts == Whereabouts::Parked;
        if let Some(pose) = self.pose {
            let is_in_view = own.is_some_and(|it| it.frame.intersection(pose.frame).is_some());
            let frame =
                if is_in_view { pose.frame } else { monitor.work_area.centred(pose.frame.size()) };
            let is_minimized = pose.is_minimized || client.whereabouts == Whereabouts::Minimized;
            let mut writes = Pose { frame, is_minimized, ..pose }.writes(client, monitor);
            // A desktop that tiles puts the next beside the one that has the focus.
            writes.extend((pose.is_tiled && !is_minimized).then_some(Write::Focus(client.id)));
            return writes;
        }
        let is_stranded = client.whereabouts == Whereabouts::Shown
            && monitors.iter().all(|it| it.frame.intersection(client.frame).is_none());
        if !is_parked && !is_stranded {
            return Vec::new();
        }
        let frame = match (own, self.frame) {
            (Some(own), None) if own.frame.holds(client.frame.centre()) => None,
            (Some(own), Some(frame)) if own.frame.holds(frame.centre()) => Some(frame),
            _ => Some(monitor.work_area.centred(client.frame.size())),
        };
        let frame = frame.filter(|_| !client.is_fullscreen);
        vec![Write::Show { window: client.id, monitor: monitor.id.clone(), frame, is_tile: false }]
    }

    fn is_back(&self, client: &Client) -> bool {
        let is_near = |it: Pose| {
            it.frame.x.abs_diff(client.frame.x).max(it.frame.y.abs_diff(client.frame.y)) <= BACK
        };
        client.whereabouts != Whereabouts::Parked
            && self.pose.filter(|it| it.is_plain()).is_none_or(is_near)
    }
}

pub fn file_of(paths: &Paths, arranging: &dyn Arranging) -> PathBuf {
    paths.state.join(format!("{PREFIX}{}.json", arranging.display_name()))
}

/// For any display. It spares connecting to one where nothing was ever parked.
pub fn has_parking_record(paths: &Paths) -> bool {
    let mut files = paths.state.read_dir().into_iter().flatten().flatten();
    files.any(|file| file.file_name().to_string_lossy().starts_with(PREFIX))
}

/// Gives the job that writes it.
pub fn saving(file: PathBuf, ways: &[WayBack]) -> impl FnOnce() -> io::Result<()> + use<> {
    let content = serde_json::to_vec(&Envelope { version: VERSION, data: ways });
    move || write_atomically(&file, &content?)
}

/// Undoes what a run has left that did not end well, and says whether there was any. The desktop
/// itself knows what is parked, so a record that is lost or damaged loses no window.
pub fn recover_windows(paths: &Paths, arranging: &dyn Arranging) -> bool {
    let file = file_of(paths, arranging);
    let is_needed =
        (file.exists() || arranging.has_leftovers()) && arranging.begin(Purpose::Parking).is_ok();
    if is_needed {
        let record = std::fs::read(&file).ok().and_then(|it| serde_json::from_slice(&it).ok());
        give_back(arranging, &record.map_or_else(Vec::new, |it: Envelope<_>| it.data), &file);
    }
    is_needed
}

/// The windows that are still open, from left to right.
fn with_clients<'a>(ways: &'a [WayBack], survey: &'a Survey) -> Vec<(&'a WayBack, &'a Client)> {
    let way_of = |client: &Client| {
        ways.iter().find(|it| (it.window, it.process) == (client.id, client.process))
    };
    let mut all = Vec::from_iter(survey.clients.iter().filter_map(|it| Some((way_of(it)?, &**it))));
    all.sort_by_key(|(way, _)| way.pose.map(|it| (it.is_fullscreen, it.frame.x, it.frame.y)));
    all
}

pub fn give_back(arranging: &dyn Arranging, ways: &[WayBack], file: &Path) {
    let look = || {
        arranging.settle();
        arranging.survey().unwrap_or_default()
    };
    let mut survey = look();
    let manners = Vec::from_iter(
        with_clients(ways, &survey).iter().map(|(way, _)| (way.window, way.manner.clone())),
    );
    // Focusing another would end a window's being fullscreen on sway, and bring back one that is minimized.
    let pose_of = |window| ways.iter().find(|it| it.window == window)?.pose;
    let fullscreen = survey
        .clients
        .iter()
        .map(|it| it.id)
        .find(|it| pose_of(*it).is_some_and(|it| it.is_fullscreen));
    let focused =
        fullscreen.or(survey.focused).filter(|it| pose_of(*it).is_none_or(|it| !it.is_minimized));
    for is_second_try in [false, true] {
        let due = with_clients(ways, &survey)
            .into_iter()
            .filter(|(way, it)| !(is_second_try && way.is_back(it)));
        let mut writes =
            Vec::from_iter(due.flat_map(|(way, client)| way.writes(client, &survey.monitors)));
        if writes.is_empty() {
            break;
        }
        // What comes back would otherwise bury the window that the user is in.
        writes.extend(focused.map(Write::Focus));
        arranging.write(&writes);
        survey = look();
    }
    arranging.end(&manners);
    // With no monitor, the display itself is gone, or there was nowhere to put them.
    // One that is in view and would not go back must not be moved by the next start, however late.
    let is_parked = |(_, it): &(_, &Client)| it.whereabouts == Whereabouts::Parked;
    if !survey.monitors.is_empty() && !with_clients(ways, &survey).iter().any(is_parked) {
        let _never_written = std::fs::remove_file(file);
    }
}
