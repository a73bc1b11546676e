//! sway's windows. Its scratchpad stands for being minimized.

use deskhand_desktop::{Error, Result, Window, WindowId};
use serde::Deserialize;

use super::{Sway, desk::PARKING, ipc::Kind};
use crate::windows::Request;

pub const SCRATCHPAD: &str = "__i3_scratch";

/// sway has no desktop to show, so this empty workspace stands for one.
const DESKTOP: &str = "Desktop";

#[derive(Default)]
pub struct Tree {
    /// `None` from a change until they are next needed.
    windows: Option<Vec<Window>>,
    /// The latest first. sway keeps this order only within each container.
    recent: Vec<WindowId>,
    focused: Option<WindowId>,
    floating: Vec<WindowId>,
    /// Tiled windows that we have sent to the scratchpad, where everything floats.
    to_tile_again: Vec<WindowId>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    id: u64,
    #[serde(rename = "type")]
    kind: String,
    name: Option<String>,
    /// Only a window has one.
    shell: Option<String>,
    app_id: Option<String>,
    pid: Option<u32>,
    window_properties: Option<XwaylandNames>,
    focused: bool,
    sticky: bool,
    /// The ids of its children, the most recently focused first.
    focus: Vec<u64>,
    nodes: Vec<Node>,
    floating_nodes: Vec<Node>,
}

#[derive(Default, Deserialize)]
struct XwaylandNames {
    class: Option<String>,
    instance: Option<String>,
}

impl Tree {
    /// Takes in an event about a window or a workspace. True if the user has turned elsewhere.
    pub fn follow(&mut self, change: &str, window: Option<Node>, workspace: Option<Node>) -> bool {
        self.windows = None;
        let (id, before) = (window.map(|node| WindowId(node.id)), self.focused);
        match change {
            // On a workspace that has windows, the event of one of them follows.
            "focus" => self.focused = id,
            "close" | "move" if id == before => self.focused = None,
            _ => {}
        }
        if let (Some(id), "focus" | "close") = (id, change) {
            self.recent.retain(|recent| *recent != id);
            self.recent.splice(..0, (change == "focus").then_some(id));
        }
        change == "focus" && (workspace.is_some() || id != before)
    }

    fn collect(&mut self, node: Node, workspace: &str, windows: &mut Vec<Window>) {
        let name = node.name.unwrap_or_default();
        if node.shell.is_some() {
            let (id, names) = (WindowId(node.id), node.window_properties.unwrap_or_default());
            self.focused = if node.focused { Some(id) } else { self.focused };
            self.floating.extend((node.kind == "floating_con").then_some(id));
            return windows.push(Window {
                id,
                title: name,
                app_id: node.app_id.or(names.class).unwrap_or_default(),
                instance: names.instance,
                workspace: (workspace != SCRATCHPAD
                    && !workspace.starts_with(PARKING)
                    && !node.sticky)
                    .then(|| workspace.into()),
                minimized: workspace == SCRATCHPAD,
                process: node.pid,
            });
        }
        let mut children: Vec<_> = node.nodes.into_iter().chain(node.floating_nodes).collect();
        children
            .sort_by_key(|it| node.focus.iter().position(|id| *id == it.id).unwrap_or(usize::MAX));
        let workspace = if node.kind == "workspace" { &name } else { workspace };
        children.into_iter().for_each(|child| self.collect(child, workspace, windows));
    }
}

impl Sway {
    pub fn windows(&mut self) -> Vec<Window> {
        if self.tree.windows.is_none() {
            let mut windows = Vec::new();
            self.tree.floating.clear();
            match self.requests.ask(Kind::GET_TREE, "") {
                Ok(root) => self.tree.collect(root, "", &mut windows),
                Err(error) => tracing::warn!("{error}"),
            }
            let recent = &self.tree.recent;
            windows
                .sort_by_key(|it| recent.iter().position(|id| *id == it.id).unwrap_or(usize::MAX));
            self.tree.windows = Some(windows);
        }
        self.tree.windows.clone().unwrap_or_default()
    }

    pub fn focused(&self) -> Option<WindowId> {
        self.tree.focused
    }

    pub fn toggle_desktop(&mut self) -> Result<()> {
        let workspaces: Vec<Node> = self.requests.ask(Kind::GET_WORKSPACES, "")?;
        let is_shown =
            workspaces.iter().any(|it| it.focused && it.name.as_deref() == Some(DESKTOP));
        self.requests
            .run(&format!("workspace {}", if is_shown { "back_and_forth" } else { DESKTOP }))
    }

    pub fn request(&mut self, id: WindowId, request: Request) -> Result<()> {
        self.tree.windows = None;
        self.windows().iter().find(|window| window.id == id).ok_or(Error::WindowGone)?;
        if matches!(request, Request::Focus) && self.desk.as_mut().is_some_and(|it| it.summon(id)) {
            return Ok(());
        }
        let Tree { floating, to_tile_again, .. } = &mut self.tree;
        let was_tiled = to_tile_again.extract_if(.., |it| *it == id).count() > 0;
        let command = match request {
            Request::Focus if was_tiled => "focus, floating disable",
            Request::Focus => "focus",
            Request::Minimize => {
                to_tile_again.extend((was_tiled || !floating.contains(&id)).then_some(id));
                "move scratchpad"
            }
            Request::Close => "kill",
        };
        self.requests.run(&format!("[con_id={}] {command}", id.0))
    }
}
