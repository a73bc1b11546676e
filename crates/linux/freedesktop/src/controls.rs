//! Other programs' controls, through AT-SPI.

use std::time::Duration;

use deskhand_desktop::{Control, Controls, Detail, Window};
use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use zbus::{Connection, zvariant::OwnedObjectPath};

use crate::{
    Session,
    bus::{self, Bus, Object},
};

const LAUNCHER: &str = "org.a11y.Bus";
const REGISTRY: &str = "org.a11y.atspi.Registry";
const ROOT: &str = "/org/a11y/atspi/accessible/root";
const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
const COLLECTION: &str = "org.a11y.atspi.Collection";
const TEXT: &str = "org.a11y.atspi.Text";

// Bits of the first word of a state set.
const ACTIVE: u32 = 1 << 1;
const EDITABLE: u32 = 1 << 7;
const FOCUSED: u32 = 1 << 12;
const SHOWING: u32 = 1 << 25;
const MANAGES_DESCENDANTS: u32 = 1 << 31;

const PASSWORD_ROLE: u32 = 40;

/// How many controls a walk asks about at each depth. The bus allows only so many open calls.
const WIDEST_WALK: usize = 400;

/// A control: its program's name on the bus, and its path.
type Node = (String, OwnedObjectPath);

impl Controls for Session {
    fn focused(&self, window: &Window, wanted: Detail, patience: Duration) -> Option<Control> {
        let tree = Tree(self.accessibility_bus()?);
        let find = async { tree.describe(&tree.focus_in(window).await?, wanted).await };
        bus::wait(patience, find)?
    }

    fn asks_for_password(&self, terminal: &Window) -> bool {
        terminal.process.is_some_and(crate::terminals::hides_a_line)
    }
}

impl Session {
    /// It is never started for our sake, since no program would be on it.
    fn accessibility_bus(&self) -> Option<Connection> {
        if let Some(bus) = self.accessibility.get() {
            return bus.connection();
        }
        let address =
            self.environment.text("AT_SPI_BUS_ADDRESS").map(String::from).or_else(|| {
                let bus = &self.bus.connection_to(LAUNCHER)?;
                let launcher =
                    Object { bus, owner: LAUNCHER, path: "/org/a11y/bus", interface: LAUNCHER };
                bus::wait(bus::BUS_TIMEOUT, launcher.call("GetAddress", &()))?.ok()
            })?;
        self.accessibility.get_or_init(|| Bus::at(address)).connection()
    }
}

struct Tree(Connection);

impl Tree {
    fn object<'a>(&'a self, (owner, path): &'a Node, interface: &'a str) -> Object<'a> {
        Object { bus: &self.0, owner, path, interface }
    }

    async fn children(&self, node: &Node) -> Vec<Node> {
        self.object(node, ACCESSIBLE).call("GetChildren", &()).await.unwrap_or_default()
    }

    async fn states(&self, node: &Node) -> u32 {
        let words: zbus::Result<Vec<u32>> =
            self.object(node, ACCESSIBLE).call("GetState", &()).await;
        words.ok().and_then(|words| words.first().copied()).unwrap_or(0)
    }

    async fn name(&self, node: &Node) -> Option<String> {
        self.object(node, ACCESSIBLE).property("Name").await.ok()?.try_into().ok()
    }

    async fn focus_in(&self, window: &Window) -> Option<Node> {
        let registry = bus::owner(&self.0, REGISTRY).await?;
        let apps = self.children(&(registry, ROOT.try_into().ok()?)).await;
        // All at once, so that a hung program holds up only itself.
        let mut searches: FuturesUnordered<_> =
            apps.iter().map(|app| self.frame_of(app, window)).collect();
        while let Some(found) = searches.next().await {
            if let Some(frame) = found {
                return self.focus_under(frame, window).await;
            }
        }
        None
    }

    /// A sandboxed program is on the bus under its proxy's process, and is known by its title.
    async fn frame_of(&self, app: &Node, window: &Window) -> Option<Node> {
        let process = Object::daemon(&self.0).call("GetConnectionUnixProcessID", &app.0).await.ok();
        if process == Some(std::process::id()) {
            return None;
        }
        let (is_its, mut namesake) = (process.is_some() && process == window.process, None);
        for frame in self.children(app).await {
            let is_active = self.states(&frame).await & ACTIVE != 0;
            if is_active && is_its {
                return Some(frame);
            }
            // Chromium calls none of its windows active before a screen reader has spoken to it.
            if (is_active || is_its)
                && self.name(&frame).await.is_some_and(|name| {
                    name.starts_with(&window.title) && (is_its || name == window.title)
                })
            {
                namesake = namesake.or(Some(frame));
            }
        }
        namesake
    }

    async fn focus_under(&self, frame: Node, window: &Window) -> Option<Node> {
        // LibreOffice would look at each cell of a sheet, and hang meanwhile.
        if !window.app_id.to_lowercase().contains("office")
            && let Ok(mut found) = self.search(&frame).await
        {
            return found.pop();
        }
        let mut level = vec![frame];
        while !level.is_empty() {
            let below = join_all(level.iter().map(|node| self.children(node))).await;
            let below: Vec<Node> = below.into_iter().flatten().take(WIDEST_WALK).collect();
            let states = join_all(below.iter().map(|node| self.states(node))).await;
            level.clear();
            for (node, states) in below.into_iter().zip(states) {
                if states & FOCUSED != 0 {
                    return Some(node);
                }
                level.extend((states & (SHOWING | MANAGES_DESCENDANTS) == SHOWING).then_some(node));
            }
        }
        None
    }

    /// Has the program search itself, which not every toolkit can.
    async fn search(&self, frame: &Node) -> zbus::Result<Vec<Node>> {
        const ALL: i32 = 1;
        const IN_ORDER: u32 = 1;
        let attributes = std::collections::HashMap::<String, String>::new();
        let (states, roles, interfaces) =
            (vec![FOCUSED as i32, 0], vec![0i32; 4], Vec::<String>::new());
        let rule = (states, ALL, attributes, ALL, roles, ALL, interfaces, ALL, false);
        self.object(frame, COLLECTION).call("GetMatches", &(rule, IN_ORDER, 1i32, true)).await
    }

    async fn describe(&self, node: &Node, wanted: Detail) -> Option<Control> {
        let role: u32 = self.object(node, ACCESSIBLE).call("GetRole", &()).await.ok()?;
        let (is_password, is_editable) =
            (role == PASSWORD_ROLE, self.states(node).await & EDITABLE != 0);
        let selection = match wanted {
            Detail::KindAndSelection if !is_password => self.selection(node).await.ok(),
            _ => None,
        };
        Some(Control { is_password, is_editable, selection })
    }

    async fn selection(&self, node: &Node) -> zbus::Result<String> {
        let text = self.object(node, TEXT);
        if text.call::<i32>("GetNSelections", &()).await? < 1 {
            return Ok(String::new());
        }
        let (one, other): (i32, i32) = text.call("GetSelection", &0i32).await?;
        text.call("GetText", &(one.min(other), one.max(other))).await
    }
}
