//! Arranging on sway. Each output has a home: the workspace that it showed first. Windows float
//! there, and wait on a workspace of ours while they are parked. The scratchpad would not do, since
//! a window stays its member.

mod node;
mod writes;

use std::{
    collections::BTreeMap,
    rc::Rc,
    time::{Duration, Instant},
};

use deskhand_desktop::{Client, Monitor, Purpose, Rect, Result, Survey, Whereabouts, WindowId};

use self::node::Node;
use super::{Sway, ipc::Kind, tree::SCRATCHPAD};

pub const PARKING: &str = "deskhand-parked";
/// Most programs have drawn at a new size by then, and nearly all by the second.
const RESIZING: Duration = Duration::from_millis(50);
const SLOW_RESIZING: Duration = Duration::from_millis(500);
/// sway tells nothing of a drag. A window that has stood still for this long has been let go.
const STILLNESS: Duration = Duration::from_millis(250);
/// sway itself waits 200 ms for a new window, and tells nothing of the end of that.
const OPENING: Duration = Duration::from_millis(300);
const OPENING_PACE: Duration = Duration::from_millis(4);

#[derive(Default)]
pub struct Desk {
    pub purpose: Purpose,
    /// By the output's name.
    homes: BTreeMap<String, String>,
    /// By name, as at the last survey, since the user may rename a home.
    workspace_ids: BTreeMap<String, u64>,
    /// The homes of outputs that are gone, for as long as they have windows.
    orphans: Vec<String>,
    /// Each with its output's name.
    monitors: Vec<(Monitor, String)>,
    /// sway counts its ids up, so the oldest is first.
    known: BTreeMap<u64, Known>,
    /// The windows that are left out for now, and since when.
    opening: BTreeMap<u64, Instant>,
    focused: Option<WindowId>,
    summoned: Option<WindowId>,
    /// The user's last key went to a workspace, so passing ours was no wish for a window on it.
    pub is_browsing: bool,
    /// A window may answer a new size with one of its own, and sway tells nothing of that.
    resized: Option<Instant>,
    held_until: Option<Instant>,
}

struct Known {
    client: Rc<Client>,
    /// These three are as surveyed, or as written since.
    frame: Rect,
    workspace: String,
    is_floating: bool,
    was_written: bool,
}

impl Sway {
    pub fn has_parked_windows(&mut self) -> Result<bool> {
        let root: Node = self.requests.ask(Kind::GET_TREE, "")?;
        Ok(root.workspaces().any(|(_, workspace)| workspace.name().starts_with(PARKING)))
    }

    /// Among those of the focused output.
    pub fn step_workspace(&mut self, step: isize) -> Result<bool> {
        let root: Node = self.requests.ask(Kind::GET_TREE, "")?;
        let Some(output) = root.focused_output() else { return Ok(false) };
        let names = Vec::from_iter(
            output.nodes.iter().map(Node::name).filter(|it| !it.starts_with(PARKING)),
        );
        let shown = names.iter().position(|it| Some(*it) == output.current_workspace.as_deref());
        let Some(next) = shown.and_then(|at| names.get(at.checked_add_signed(step)?)) else {
            return Ok(false);
        };
        self.requests.run(&writes::going_to(output.name(), next)).map(|()| true)
    }

    pub fn survey(&mut self) -> Result<Survey> {
        let Some(desk) = &mut self.desk else { return Ok(Survey::default()) };
        let mut root: Node = self.requests.ask(Kind::GET_TREE, "")?;
        let way_back = desk.follow_workspaces(&root);
        if !way_back.is_empty() {
            let _focus_is_gone = self.requests.run(&way_back);
            root = self.requests.ask(Kind::GET_TREE, "")?;
        }
        let (now, monitors) = (Instant::now(), desk.monitors_of(&root));
        let has_moved = desk.follow_windows(&root);
        // Windows move with their outputs.
        if has_moved && monitors == desk.monitors {
            desk.held_until = Some(now + STILLNESS);
        }
        desk.monitors = monitors;
        let [busy, held] = [desk.resized.map(|at| at + RESIZING), desk.held_until]
            .map(|it| it?.checked_duration_since(now));
        let focused_output = root.focused_output();
        let focused_monitor = desk
            .monitors
            .iter()
            .find(|(_, name)| Some(name.as_str()) == focused_output.map(Node::name));
        desk.focused = root.windows().into_iter().find(|it| it.focused).map(|it| WindowId(it.id));
        Ok(Survey {
            monitors: desk.monitors.iter().map(|(monitor, _)| monitor.clone()).collect(),
            clients: desk.known.values().map(|known| known.client.clone()).collect(),
            focused: desk.focused,
            focused_monitor: focused_monitor.map(|(monitor, _)| monitor.id.clone()),
            workspaces_in_view: root
                .outputs()
                .filter_map(|it| it.current_workspace.clone())
                .collect(),
            summoned: desk.summoned.take().filter(|_| !std::mem::take(&mut desk.is_browsing)),
            is_busy: busy.is_some(),
            is_held: held.is_some(),
            again_in: (!desk.opening.is_empty())
                .then_some(OPENING_PACE)
                .or(busy)
                .or(held)
                .or(desk.resized.filter(|at| now < *at + SLOW_RESIZING).map(|_| 2 * RESIZING)),
            ..Survey::default()
        })
    }
}

impl Desk {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, ..Self::default() }
    }

    /// Leaves a parked window to whoever has parked it, since focusing it would show them all.
    pub fn summon(&mut self, window: WindowId) -> bool {
        let is_parked =
            self.known.get(&window.0).is_some_and(|known| self.is_parking(&known.workspace));
        (self.summoned, self.is_browsing) = (is_parked.then_some(window).or(self.summoned), false);
        is_parked
    }

    fn is_parking(&self, workspace: &str) -> bool {
        workspace.starts_with(PARKING) || self.orphans.iter().any(|orphan| orphan == workspace)
    }

    /// Gives the commands that take each output off a workspace of parked windows.
    fn follow_workspaces(&mut self, root: &Node) -> String {
        let output_of = |name: &str| {
            root.workspaces().find(|(_, it)| it.name() == name).map(|(it, _)| it.name())
        };
        for home in self.homes.values_mut() {
            let same =
                root.workspaces().find(|(_, it)| self.workspace_ids.get(home) == Some(&it.id));
            *home = same.map_or(home.clone(), |(_, workspace)| workspace.name().into());
        }
        self.workspace_ids = root.workspaces().map(|(_, it)| (it.name().into(), it.id)).collect();
        let count_before = self.homes.len();
        let gone =
            self.homes.extract_if(.., |output, _| root.outputs().all(|it| it.name() != output));
        self.orphans.extend(gone.map(|(_, home)| home));
        self.orphans.retain(|orphan| output_of(orphan).is_some());
        // The user has moved it to another output.
        self.homes.retain(|output, home| output_of(home).is_none_or(|it| it == output));
        let are_outputs_same =
            count_before == self.homes.len() && count_before == root.outputs().count();

        let mut commands = String::new();
        for output in root.outputs() {
            let shown = output.current_workspace.clone().unwrap_or_default();
            if !self.homes.contains_key(output.name()) {
                let is_free = |name: &String| {
                    output_of(name).is_none() && self.homes.values().all(|it| it != name)
                };
                let unused = (1..).map(|number: u32| number.to_string()).find(is_free);
                let home = unused.filter(|_| shown.starts_with(PARKING)).unwrap_or(shown.clone());
                self.orphans.retain(|orphan| *orphan != home);
                self.homes.insert(output.name().into(), home);
            }
            if self.is_parking(&shown) {
                commands += &writes::going_to(output.name(), &self.homes[output.name()]);
            }
        }
        let focused = root.windows().into_iter().find(|window| window.focused).map(|it| it.id);
        if let Some(id) = focused.filter(|_| !commands.is_empty()) {
            let is_parked = root.workspaces().any(|(_, it)| {
                self.is_parking(it.name()) && it.windows().iter().any(|it| it.id == id)
            });
            match is_parked {
                true => self.summoned = are_outputs_same.then_some(WindowId(id)),
                false => commands += &format!("[con_id={id}] focus;"),
            }
        }
        commands
    }

    fn monitors_of(&self, root: &Node) -> Vec<(Monitor, String)> {
        let names: Vec<_> =
            root.outputs().map(|it| (it.identity(), it.name().to_owned())).collect();
        let monitors =
            root.outputs().zip(Monitor::ids(&names)).enumerate().map(|(at, (output, id))| {
                let shown = output
                    .nodes
                    .iter()
                    .find(|it| Some(it.name()) == output.current_workspace.as_deref());
                let (frame, is_away) = (
                    output.rect,
                    self.homes.get(output.name()) != output.current_workspace.as_ref(),
                );
                let work_area = shown.and_then(|it| it.rect.intersection(frame)).unwrap_or(frame);
                (
                    Monitor {
                        id,
                        connector: output.name().into(),
                        frame,
                        work_area,
                        scale: 1.0,
                        is_primary: at == 0,
                        is_away,
                    },
                    output.name().into(),
                )
            });
        monitors.collect()
    }

    /// Says whether a window has been moved by someone else.
    fn follow_windows(&mut self, root: &Node) -> bool {
        let (mut before, mut has_moved) = (std::mem::take(&mut self.known), false);
        let (all, opening) = (root.windows(), std::mem::take(&mut self.opening));
        // One with no border looks the same as one that is opening, and a command must not wait for it.
        let minds_opening = self.purpose == Purpose::Tiling || !self.monitors.is_empty();
        for (_, workspace) in root.workspaces() {
            let whereabouts = match workspace.name() {
                SCRATCHPAD => Whereabouts::Minimized,
                name if self.is_parking(name) => Whereabouts::Parked,
                name if self.homes.values().any(|home| home == name) => Whereabouts::Shown,
                _ => Whereabouts::Elsewhere,
            };
            for window in workspace.windows() {
                let earlier = before.remove(&window.id);
                let since = opening.get(&window.id).copied().unwrap_or_else(Instant::now);
                let is_new = earlier.is_none() && whereabouts == Whereabouts::Shown;
                if is_new && minds_opening && window.is_opening() && since.elapsed() < OPENING {
                    self.opening.insert(window.id, since);
                    continue;
                }
                let mut client = window.describe(whereabouts, &all);
                if self.purpose == Purpose::Tiling {
                    window.size_up(&mut client, earlier.as_ref().map(|it| &*it.client));
                }
                // Recovery takes for home whatever workspace is in view by then.
                let may_be_lost =
                    whereabouts == Whereabouts::Shown && self.purpose == Purpose::Parking;
                client.manner.workspace = (may_be_lost || whereabouts == Whereabouts::Elsewhere)
                    .then(|| workspace.name().into());
                has_moved |=
                    earlier.as_ref().is_some_and(|Known { client: was, was_written, .. }| {
                        !was_written
                            && was.frame != client.frame
                            && was.frame.size() == client.frame.size()
                    });
                let client = earlier
                    .map(|it| it.client)
                    .filter(|it| **it == client)
                    .unwrap_or_else(|| client.into());
                let (workspace, is_floating) = (workspace.name().into(), window.is_floating());
                self.known.insert(
                    window.id,
                    Known {
                        frame: client.frame,
                        client,
                        workspace,
                        is_floating,
                        was_written: false,
                    },
                );
            }
        }
        has_moved
    }
}
