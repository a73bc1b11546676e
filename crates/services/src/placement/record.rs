//! The parking record: each window's way back, in a file that outlives the daemon.

use std::{
    io,
    path::{Path, PathBuf},
};

use deskhand_core::{
    paths::Paths,
    storage::{Envelope, write_atomically},
};
use deskhand_desktop::{Arranging, Client, Manner, Monitor, Rect, Whereabouts, WindowId, Write};
use serde::{Deserialize, Serialize};

const PREFIX: &str = "parked-";
const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WayBack {
    pub window: WindowId,
    /// After a new login, another window may have the same id.
    process: Option<u32>,
    pub monitor: std::rc::Rc<str>,
    manner: Manner,
    /// Not worth a write each time that it changes, since a parked window keeps its frame.
    #[serde(skip)]
    pub frame: Option<Rect>,
}

impl WayBack {
    pub fn of(client: &Client, monitor: &Monitor) -> Self {
        let (window, monitor, manner) = (client.id, monitor.id.clone(), client.manner.clone());
        Self { window, process: client.process, monitor, manner, frame: None }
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
    let is_needed = (file.exists() || arranging.has_leftovers()) && arranging.begin().is_ok();
    if is_needed {
        let record = std::fs::read(&file).ok().and_then(|it| serde_json::from_slice(&it).ok());
        give_back(arranging, &record.map_or_else(Vec::new, |it: Envelope<_>| it.data), &file);
    }
    is_needed
}

pub fn give_back(arranging: &dyn Arranging, ways: &[WayBack], file: &Path) {
    arranging.settle();
    let survey = arranging.survey().unwrap_or_default();
    let primary = survey.monitors.iter().find(|it| it.is_primary).or(survey.monitors.first());
    let (mut writes, mut manners) = (Vec::new(), Vec::new());
    for client in &survey.clients {
        let Some(way) =
            ways.iter().find(|it| (it.window, it.process) == (client.id, client.process))
        else {
            continue;
        };
        manners.push((client.id, way.manner.clone()));
        let own = survey.monitors.iter().find(|monitor| monitor.id == way.monitor);
        let is_stranded = client.whereabouts == Whereabouts::Shown
            && survey.monitors.iter().all(|it| it.frame.intersection(client.frame).is_none());
        let is_away = client.whereabouts == Whereabouts::Parked || is_stranded;
        if let Some(monitor) = own.or(primary).filter(|_| is_away) {
            let centred = monitor.work_area.centred(client.frame.size());
            let frame = match (own, way.frame) {
                (Some(own), None) if own.frame.holds(client.frame.centre()) => None,
                (Some(own), Some(frame)) if own.frame.holds(frame.centre()) => Some(frame),
                _ => Some(centred),
            };
            let frame = frame.filter(|_| !client.is_fullscreen);
            writes.push(Write::Show {
                window: client.id,
                monitor: monitor.id.clone(),
                frame,
                is_tile: false,
            });
        }
    }
    // What comes back would otherwise bury the window that the user is in.
    writes.extend(survey.focused.filter(|_| !writes.is_empty()).map(Write::Focus));
    arranging.write(&writes);
    arranging.end(&manners);
    // With no monitor, the display itself is gone, or there was nowhere to put them.
    if primary.is_some() {
        let _never_written = std::fs::remove_file(file);
    }
}
