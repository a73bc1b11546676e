//! Gets each window's way back onto the disk before the window is parked.

use std::collections::HashSet;

use deskhand_core::Error;
use deskhand_desktop::{Client, Monitor, Pose, Rect, Survey, Whereabouts, WindowId};

use super::{
    Placement,
    record::{self, WayBack},
};

#[derive(Default)]
pub struct Keeping {
    ways: Vec<WayBack>,
    /// The windows whose way back is on disk.
    recorded: HashSet<WindowId>,
    /// How often all have been given back. A save from before that is of no use.
    era: u32,
    is_saving: bool,
    is_unsaved: bool,
    failure: Option<String>,
}

impl Placement {
    /// Records the way back of each window that has a `frame`, ahead of the need to park it.
    pub fn take_charge(&self, survey: &Survey, frame: impl Fn(WindowId) -> Option<Rect>) {
        self.note_ways(
            survey,
            |it| frame(it).is_some(),
            |way, client, monitor| {
                let is_at_rest = client.whereabouts == Whereabouts::Shown && !survey.is_busy;
                is_at_rest && {
                    way.frame = frame(client.id);
                    std::mem::replace(&mut way.monitor, monitor.id.clone()) != monitor.id
                }
            },
        );
    }

    /// These windows will be put back as they lie now, or as they lay when they were first borrowed.
    pub fn borrow(&self, survey: &Survey, windows: &[WindowId]) {
        self.note_ways(
            survey,
            |it| windows.contains(&it),
            |way, client, _| {
                way.pose.get_or_insert(client.pose());
                false
            },
        );
    }

    /// Ends when all that are borrowed may be parked, or it is known that they may not.
    pub async fn recorded(&self) {
        let (news, _listening) = self.news();
        if self.failure().is_some() {
            self.save();
        }
        while self.keeping.borrow().is_saving && news.recv().await.is_ok() {}
    }

    /// How it lay when it was borrowed.
    pub fn pose_of(&self, window: WindowId) -> Option<Pose> {
        self.keeping.borrow().ways.iter().find(|it| it.window == window)?.pose
    }

    pub fn may_park(&self, window: WindowId) -> bool {
        self.keeping.borrow().recorded.contains(&window)
    }

    /// Why no more windows can be parked.
    pub fn failure(&self) -> Option<String> {
        self.keeping.borrow().failure.clone()
    }

    /// `revise` says whether what it has changed is worth a write.
    fn note_ways(
        &self,
        survey: &Survey,
        is_ours: impl Fn(WindowId) -> bool,
        revise: impl Fn(&mut WayBack, &Client, &Monitor) -> bool,
    ) {
        let mut keeping = self.keeping.borrow_mut();
        let (count, ways) = (keeping.ways.len(), &mut keeping.ways);
        ways.retain(|way| survey.clients.iter().any(|client| client.id == way.window));
        let mut has_changed = ways.len() != count;
        for client in survey.clients.iter().filter(|it| is_ours(it.id)) {
            let Some(monitor) = monitor_of(client, survey) else { break };
            let way = match ways.iter().position(|way| way.window == client.id) {
                Some(known) => &mut ways[known],
                None => {
                    has_changed = true;
                    ways.push_mut(WayBack::of(client, monitor))
                }
            };
            has_changed |= revise(way, client, monitor);
        }
        drop(keeping);
        if has_changed {
            self.save();
        }
    }

    /// One write at a time: changes that come meanwhile share the next.
    pub(super) fn save(&self) {
        let mut keeping = self.keeping.borrow_mut();
        if std::mem::replace(&mut keeping.is_saving, true) {
            keeping.is_unsaved = true;
            return;
        }
        let (file, era, me) =
            (record::file_of(&self.host.paths, self.arranging()), keeping.era, self.me.clone());
        let windows = HashSet::from_iter(keeping.ways.iter().map(|way| way.window));
        let saved = self.host.storage.in_order(record::saving(file.clone(), &keeping.ways));
        self.host.perform(async move {
            let saved =
                saved.await.unwrap_or_else(|fault| Err(std::io::Error::other(fault.message)));
            let Some(me) = me.upgrade().filter(|me| me.keeping.borrow().era == era) else {
                return Ok(());
            };
            let failure = saved.err().map(|error| {
                format!(
                    "Cannot save {}: {}. Until it can be, windows stay where they are",
                    file.display(),
                    error.kind()
                )
            });
            let mut keeping = me.keeping.borrow_mut();
            if failure.is_none() {
                keeping.recorded = windows;
            }
            let is_news = std::mem::replace(&mut keeping.failure, failure.clone()) != failure;
            keeping.is_saving = false;
            let is_unsaved = std::mem::take(&mut keeping.is_unsaved);
            drop(keeping);
            if is_unsaved {
                me.save();
            }
            me.changed.notify();
            failure.filter(|_| is_news).map_or(Ok(()), |failure| Err(Error::failed(failure)))
        });
    }

    pub(super) fn give_back(&self) {
        self.host.storage.flush();
        let Keeping { ways, .. } =
            self.keeping.replace_with(|it| Keeping { era: it.era + 1, ..Keeping::default() });
        record::give_back(
            self.arranging(),
            &ways,
            &record::file_of(&self.host.paths, self.arranging()),
        );
        // For whoever waits for a save.
        self.remind_in(std::time::Duration::ZERO);
    }
}

fn monitor_of<'a>(client: &Client, survey: &'a Survey) -> Option<&'a Monitor> {
    survey.monitors.get(Monitor::holding(&survey.monitors, client.frame).unwrap_or(0))
}
