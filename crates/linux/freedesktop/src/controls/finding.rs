//! From a window to its controls, and from a control back up.

use std::collections::HashMap;

use atspi_common::State;
use deskhand_desktop::{Element, Error, Reach, Result, Window};
use futures_util::{StreamExt, stream::FuturesUnordered};

use super::{
    REGISTRY,
    link::{ACCESSIBLE, Link, Node},
    reader::Reader,
};
use crate::bus;

/// How many controls a walk asks about at each depth.
const WIDEST_WALK: usize = 400;
const DEEPEST: usize = 128;

fn is_sandbox_proxy(process: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{process}/comm"))
        .is_ok_and(|name| name.trim() == "xdg-dbus-proxy")
}

fn undescribed(window: &Window) -> Error {
    Error::Unsupported(format!(
        "{} does not describe its controls. Run Allow Access to App Controls and start it again, \
         Chromium and Electron with --force-renderer-accessibility",
        if window.app_id.is_empty() { "This app" } else { &window.app_id }
    ))
}

impl Link {
    pub async fn frame_of(&self, window: &Window, is_focused: bool) -> Result<Node> {
        let registry = bus::owner(&self.0, REGISTRY).await.ok_or_else(|| undescribed(window))?;
        let apps: Vec<Node> = self
            .ask_one(Node::root_of(&registry).ask("GetChildren"))
            .await?
            .get()
            .unwrap_or_default();
        let processes = self.processes_of(apps.iter().map(|it| it.0.as_str())).await?;
        let apps = Vec::from_iter(
            apps.iter().zip(processes).filter_map(|(app, process)| Some((app, process?))),
        );
        // A sandboxed program is on the bus under its proxy's process, and is known by its title alone.
        let has_own = apps.iter().any(|it| Some(it.1) == window.process);
        let may_be_its = |process| match window.process {
            Some(own) if has_own => process == own,
            Some(_) => is_sandbox_proxy(process),
            None => process != std::process::id(),
        };
        // All at once, so that a hung program holds up only itself.
        let searches = apps
            .iter()
            .filter(|it| may_be_its(it.1))
            .map(|it| self.frame_in(it.0, window, is_focused, has_own));
        let (mut searches, mut failure) =
            (FuturesUnordered::from_iter(searches), undescribed(window));
        while let Some(outcome) = searches.next().await {
            match outcome {
                Ok(Some(frame)) => return Ok(frame),
                Err(error) if has_own => failure = error,
                _ => {}
            }
        }
        Err(failure)
    }

    async fn frame_in(
        &self,
        app: &Node,
        window: &Window,
        is_focused: bool,
        is_its: bool,
    ) -> Result<Option<Node>> {
        let frames: Vec<Node> =
            self.ask_one(app.ask("GetChildren")).await?.get().unwrap_or_default();
        let answers = self
            .ask_all(
                frames.iter().flat_map(|it| [it.property(ACCESSIBLE, "Name"), it.ask("GetState")]),
            )
            .await?;
        let is_alone = frames.len() == 1;
        let ranked =
            frames.into_iter().zip(answers.as_chunks().0).filter_map(|(frame, [name, states])| {
                let (name, is_active) = (
                    name.property::<String>().unwrap_or_default(),
                    states.states()?.has(State::Active),
                );
                // Chromium adds to the title, and calls no window active before a screen reader has spoken to it.
                let (is_named, is_alike) = (name == window.title, name.starts_with(&window.title));
                let fits = is_named || is_its && (is_alike || is_alone || is_active && is_focused);
                fits.then_some(((is_named, is_active && is_focused, is_alike, !is_active), frame))
            });
        Ok(ranked.max_by_key(|it| it.0).map(|it| it.1))
    }

    pub async fn focus_in(&self, window: &Window) -> Result<Option<Node>> {
        let frame = self.frame_of(window, true).await?;
        // LibreOffice would look at each cell of a sheet, and hang meanwhile.
        if !window.app_id.to_lowercase().contains("office")
            && let Some(mut found) = self.search(&frame).await?
        {
            return Ok(found.pop());
        }
        let mut level = vec![frame];
        for _ in 0..DEEPEST {
            let below = self.ask_all(level.drain(..).map(|it| it.ask("GetChildren"))).await?;
            let below = Vec::from_iter(
                below.iter().flat_map(|it| it.get::<Vec<Node>>()).flatten().take(WIDEST_WALK),
            );
            let states = self.ask_all(below.iter().map(|it| it.ask("GetState"))).await?;
            for (node, states) in below.into_iter().zip(states) {
                let states = states.states().unwrap_or_default();
                if states.has(State::Focused) {
                    return Ok(Some(node));
                }
                level.extend(
                    (states.has(State::Visible) && !states.has(State::ManagesDescendants))
                        .then_some(node),
                );
            }
        }
        Ok(None)
    }

    /// Has the program search itself, which not every toolkit can.
    async fn search(&self, frame: &Node) -> Result<Option<Vec<Node>>> {
        const ALL: i32 = 1;
        const IN_ORDER: u32 = 1;
        let (states, attributes) =
            (vec![State::Focused as i32, 0], HashMap::<String, String>::new());
        let rule =
            (states, ALL, attributes, ALL, vec![0i32; 4], ALL, Vec::<String>::new(), ALL, false);
        let call =
            frame.call("org.a11y.atspi.Collection", "GetMatches", &(rule, IN_ORDER, 1i32, true));
        Ok(self.ask_one(call).await?.get())
    }

    pub async fn parent(&self, node: &Node) -> Result<Option<Node>> {
        Ok(self.ask_one(node.property(ACCESSIBLE, "Parent")).await?.node().filter(Node::is_control))
    }

    pub async fn lineage(&self, node: Node) -> Result<Vec<Element>> {
        let (reader, mut lineage, mut node) =
            (Reader::new(self, &node, Reach::ONE).await?, Vec::new(), node);
        while lineage.len() < DEEPEST
            && let Some(parent) = self.parent(&node).await?
        {
            lineage.insert(0, reader.read(&node, Reach::ONE).await?);
            node = parent;
        }
        Ok(lineage)
    }
}
