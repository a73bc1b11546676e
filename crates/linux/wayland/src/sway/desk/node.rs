//! sway's tree, as far as arranging reads it.

use deskhand_desktop::{Client, Manner, Rect, Whereabouts, WindowId, WindowKind};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub id: u64,
    #[serde(rename = "type")]
    kind: String,
    name: Option<String>,
    #[serde(deserialize_with = "rect")]
    pub rect: Rect,
    pub focused: bool,
    /// The ids of its children, the most recently focused first.
    pub focus: Vec<u64>,
    pub nodes: Vec<Node>,
    floating_nodes: Vec<Node>,

    pub current_workspace: Option<String>,
    make: Option<String>,
    model: Option<String>,
    serial: Option<String>,

    /// Only a window has one.
    shell: Option<String>,
    app_id: Option<String>,
    pid: Option<u32>,
    #[serde(deserialize_with = "rect")]
    deco_rect: Rect,
    /// The size that it opened with.
    #[serde(deserialize_with = "rect")]
    geometry: Rect,
    border: String,
    current_border_width: u32,
    fullscreen_mode: u8,
    sticky: bool,
    urgent: bool,
    /// Its id in Xwayland.
    window: Option<u64>,
    window_properties: Option<XwaylandProperties>,
}

#[derive(Default, Deserialize)]
struct XwaylandProperties {
    class: Option<String>,
    instance: Option<String>,
    window_type: Option<String>,
    transient_for: Option<u64>,
}

/// sway gives a negative height to a window that is lower than its title bar.
fn rect<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Rect, D::Error> {
    #[derive(Deserialize)]
    struct Signed {
        x: i32,
        y: i32,
        width: i32,
        height: i32,
    }
    let Signed { x, y, width, height } = Signed::deserialize(from)?;
    Ok(Rect { x, y, width: width.max(0) as u32, height: height.max(0) as u32 })
}

impl Node {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    /// Not the made-up one that holds the scratchpad.
    pub fn outputs(&self) -> impl Iterator<Item = &Self> {
        self.nodes.iter().filter(|output| output.current_workspace.is_some())
    }

    pub fn focused_output(&self) -> Option<&Self> {
        self.outputs().find(|it| self.focus.first() == Some(&it.id))
    }

    /// Each after its output.
    pub fn workspaces(&self) -> impl Iterator<Item = (&Self, &Self)> {
        self.nodes.iter().flat_map(|output| output.nodes.iter().map(move |it| (output, it)))
    }

    pub fn windows(&self) -> Vec<&Self> {
        match self.shell {
            Some(_) => vec![self],
            None => self.nodes.iter().chain(&self.floating_nodes).flat_map(Self::windows).collect(),
        }
    }

    /// What an output's EDID says it is. One that is not a real monitor has no serial.
    pub fn identity(&self) -> Option<String> {
        let serial = self.serial.as_deref().filter(|it| !["", "Unknown"].contains(it))?;
        Some(format!("{} {} {serial}", self.make.as_deref()?, self.model.as_deref()?))
    }

    /// Until a new window has drawn at the size that sway gave it, the tree has no border for it,
    /// and that size would override any that we set.
    pub fn is_opening(&self) -> bool {
        self.border == "none" && self.current_border_width == 0
    }

    pub fn is_floating(&self) -> bool {
        self.kind == "floating_con"
    }

    pub fn describe(&self, whereabouts: Whereabouts, all: &[&Self]) -> Client {
        let unknown = XwaylandProperties::default();
        let x11 = self.window_properties.as_ref().unwrap_or(&unknown);
        let owner =
            all.iter().find(|other| other.window.is_some() && other.window == x11.transient_for);
        // Commands take the frame with its title bar, and the tree gives it without.
        let title_bar = self.deco_rect.height;
        Client {
            id: WindowId(self.id),
            app_id: self.app_id.clone().or(x11.class.clone()).unwrap_or_default(),
            instance: x11.instance.clone(),
            title: self.name().into(),
            process: self.pid,
            kind: match x11.window_type.as_deref() {
                Some("splash") => WindowKind::Splash,
                Some("notification") => WindowKind::Notification,
                Some("tooltip") => WindowKind::Tooltip,
                Some("menu" | "dropdown_menu" | "popup_menu") => WindowKind::Menu,
                _ => WindowKind::Normal,
            },
            owner: owner.map(|owner| WindowId(owner.id)),
            is_sticky: self.sticky,
            is_urgent: self.urgent,
            is_fullscreen: self.fullscreen_mode != 0,
            is_tiled: !self.is_floating(),
            frame: Rect {
                height: self.rect.height + title_bar,
                ..self.rect.moved(0, -(title_bar as i32))
            },
            whereabouts,
            ..Client::default()
        }
    }

    /// For a tiler. sway does not say what a window is, but floats dialogs and those of a fixed size.
    /// So the first sight of one decides, before we have floated it.
    pub fn size_up(&self, client: &mut Client, earlier: Option<&Client>) {
        if let Some(it) = earlier {
            (client.kind, client.is_unlisted, client.manner) =
                (it.kind, it.is_unlisted, it.manner.clone());
            return;
        }
        let border = Some((self.border.clone(), self.current_border_width));
        client.manner = Manner { is_tiled: client.is_tiled, border, ..Manner::default() };
        // One that starts in the scratchpad is there to be called up on any workspace.
        client.is_unlisted = client.whereabouts == Whereabouts::Minimized;
        client.kind = match client.kind {
            _ if client.is_unlisted => WindowKind::Normal,
            WindowKind::Normal
                if self.is_floating() && client.whereabouts != Whereabouts::Parked =>
            {
                WindowKind::Dialog
            }
            kind => kind,
        };
        // sway has tiled it, and it may yet have to float.
        if client.is_tiled && !client.is_fullscreen && !self.geometry.is_empty() {
            client.frame = self.rect.centred(self.geometry.size());
        }
    }
}
