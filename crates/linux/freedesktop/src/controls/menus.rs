//! A window's menus: as it exports them to a panel, or else as its controls have them.

use std::{collections::HashMap, time::Duration};

use deskhand_desktop::{
    ControlDeed, Element, Error, Facets, MenuItem, Reach, Result, States, Window,
};
use futures_lite::future::block_on;

use super::{
    link::{ACTION, Link, Node},
    reader::{Reader, Toolkit},
};
use crate::{Session, bus};

pub const DEEPEST: usize = 20;
pub const MOST_ITEMS: usize = 4000;
/// Such as of bookmarks.
pub const MOST_IN_A_MENU: usize = 200;
const PATIENCE: Duration = Duration::from_secs(1);

const TO_THE_BAR: Reach = Reach {
    depth: 6,
    nodes: 400,
    is_only_in_view: false,
    breadth: MOST_IN_A_MENU,
    facets: Facets::Kinds,
};
const WHOLE_BAR: Reach = Reach { depth: DEEPEST, nodes: MOST_ITEMS, ..TO_THE_BAR };

pub struct Leaf {
    pub item: MenuItem,
    pub way: Way,
}

/// How an item is chosen.
pub enum Way {
    Control(Node),
    /// An action of the window's own control.
    OfWindow(String),
    /// On the session's bus.
    Call(super::link::Call),
}

impl Leaf {
    pub fn new(path: &[String], label: String, shortcut: Option<String>, way: Way) -> Self {
        Self { item: MenuItem { path: [path, &[label]].concat(), shortcut, nth: 0 }, way }
    }
}

/// From `<Primary><Shift>s` or `Ctrl+Shift+S`.
pub fn shortcut_of(written: &str) -> Option<String> {
    // GTK 3 puts the mnemonic and the way through the menus first.
    let written = written.splitn(3, ';').nth(2).or(Some(written).filter(|it| !it.contains(';')))?;
    let plus = if written.ends_with("++") { "Plus" } else { "" };
    let words =
        written.split(['<', '>', '+']).chain([plus]).filter(|it| !it.is_empty()).map(|word| {
            match word {
                "Primary" | "Control" => "Ctrl".into(),
                "Meta" => "Super".into(),
                "-" => "Minus".into(),
                _ => word.split_at_checked(1).map_or(word.into(), |(first, rest)| {
                    first.to_uppercase() + &rest.replace('_', "")
                }),
            }
        });
    Some(Vec::<String>::from_iter(words).join("-")).filter(|it| !it.is_empty())
}

impl Session {
    pub(super) fn leaves(&self, window: &Window, is_focused: bool) -> Result<Vec<Leaf>> {
        let (session, controls) = (self.bus.connection().map(Link), self.link());
        let read = async {
            let mut shown = Ok(Vec::new());
            if let Some(session) = &session {
                shown = session.registered_menu(window).await;
            }
            if shown.as_ref().is_ok_and(Vec::is_empty) {
                shown = async { controls?.menu_bar(window, is_focused).await }.await;
            }
            match (&session, &shown) {
                (_, Ok(leaves)) if !leaves.is_empty() => shown,
                (None, _) | (_, Err(Error::Unresponsive)) => shown,
                (Some(session), _) => Some(session.menu_model(window).await?)
                    .filter(|it| !it.is_empty())
                    .map_or(shown, Ok),
            }
        };
        let (mut leaves, mut counts) =
            (bus::wait(PATIENCE, read).ok_or(Error::Unresponsive)??, HashMap::<_, usize>::new());
        leaves.truncate(MOST_ITEMS);
        for Leaf { item, .. } in &mut leaves {
            let count = counts.entry(item.path.clone()).or_default();
            item.nth = std::mem::replace(count, *count + 1);
        }
        Ok(leaves)
    }

    pub(super) fn choose_leaf(&self, window: &Window, item: &MenuItem) -> Result<()> {
        let leaf = self
            .leaves(window, true)?
            .into_iter()
            .find(|it| (&it.item.path, it.item.nth) == (&item.path, item.nth));
        let was_chosen = block_on(async {
            match leaf.map(|it| it.way) {
                None => Ok(false),
                Some(Way::Control(node)) => self.link()?.work(&node, ControlDeed::Press).await,
                Some(Way::OfWindow(action)) => {
                    let link = self.link()?;
                    link.work(&link.frame_of(window, true).await?, ControlDeed::Action(&action))
                        .await
                }
                Some(Way::Call(call)) => {
                    match Link(self.bus.connection().ok_or(Error::ControlGone)?).ask_one(call).await
                    {
                        // It has opened a dialog.
                        Err(Error::Unresponsive) => Ok(true),
                        answer => Ok(answer?.was_given()),
                    }
                }
            }
        })?;
        let label = item.path.last().map_or("", String::as_str);
        was_chosen.then_some(()).ok_or_else(|| {
            Error::Failed(format!("“{label}” cannot be chosen now. Search the menus again"))
        })
    }
}

impl Link {
    async fn menu_bar(&self, window: &Window, is_focused: bool) -> Result<Vec<Leaf>> {
        let frame = self.frame_of(window, is_focused).await?;
        let (reader, mut found) = (Reader::new(self, &frame, WHOLE_BAR).await?, Vec::new());
        let top = reader.read(&frame, TO_THE_BAR).await?;
        for bar in top.walk().filter(|it| it.role == "MenuBar") {
            // Qt calls all items of a closed menu invisible.
            let needed = if reader.toolkit == Toolkit::Gtk3 {
                States::ENABLED | States::VISIBLE
            } else {
                States::ENABLED
            };
            gather(
                &reader.read(&Node::of(&bar.id)?, WHOLE_BAR).await?,
                needed,
                &mut Vec::new(),
                &mut found,
            );
        }
        let keys =
            self.ask_all(found.iter().map(|it| it.2.call(ACTION, "GetKeyBinding", &0))).await?;
        // Qt gives the mnemonic of an item that has no shortcut.
        let is_mnemonic =
            |keys: &str| keys.strip_prefix("Alt+").is_some_and(|it| it.chars().count() == 1);
        let leaves = found.into_iter().zip(keys).map(|((path, label, node), keys)| {
            Leaf::new(
                &path,
                label,
                keys.get().filter(|it: &String| !is_mnemonic(it)).and_then(|it| shortcut_of(&it)),
                Way::Control(node),
            )
        });
        Ok(leaves.collect())
    }
}

fn gather(
    menu: &Element,
    needed: States,
    path: &mut Vec<String>,
    found: &mut Vec<(Vec<String>, String, Node)>,
) {
    for item in menu.children.iter().filter(|it| it.is(needed)) {
        let (label, depth) = (item.name.trim(), path.len());
        let is_titled =
            !label.is_empty() && (item.role == "Menu" || item.role.ends_with("MenuItem"));
        if !item.children.is_empty() {
            path.extend(is_titled.then(|| label.into()));
            gather(item, needed, path, found);
            path.truncate(depth);
        } else if is_titled && item.role != "Menu" && depth > 0 {
            found.extend(Node::of(&item.id).map(|node| (path.clone(), label.into(), node)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortcuts_are_written_as_the_config_has_them() {
        let written = [
            "s;<Alt>f:s;<Primary><Shift>s",
            "a;<Alt>f:a;",
            "Ctrl++",
            "Ctrl+-",
            "<Control>Page_Up",
            "",
        ];
        let read = written.map(|it| shortcut_of(it).unwrap_or_default());
        assert_eq!(read, ["Ctrl-Shift-S", "", "Ctrl-Plus", "Ctrl-Minus", "Ctrl-PageUp", ""]);
    }
}
