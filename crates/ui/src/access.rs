//! A scene as a screen reader sees it.

use std::hash::{BuildHasher, Hash};

use accesskit::{
    Action, Live, Node, NodeId, Role, TextPosition, TextSelection, TreeId, TreeInfo, TreeUpdate,
};
use rustc_hash::FxBuildHasher;

use crate::scene::Region;

const WINDOW: NodeId = NodeId(0);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    pub role: Role,
    pub label: String,
    /// Read after the label.
    pub detail: String,
    /// It has the keyboard.
    pub focused: bool,
    /// Of a switch.
    pub is_on: Option<bool>,
    pub choice: Option<Choice>,
    pub entry: Option<Entry>,
}

/// One of the rows of a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub position: usize,
    pub among: usize,
    pub selected: bool,
}

/// What a field holds. The selection is in characters.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub text: String,
    pub anchor: usize,
    pub caret: usize,
}

impl Description {
    pub fn new(role: Role, label: impl Into<String>) -> Self {
        Self { role, label: label.into(), ..Self::default() }
    }
}

fn id_of(what: impl Hash) -> NodeId {
    NodeId(FxBuildHasher.hash_one(what) | 1)
}

/// The label counts, so that a row whose text is replaced is a new row, and is read out.
pub fn node_id<T: Hash>(region: &Region<T>) -> Option<NodeId> {
    region.description.as_ref().map(|description| id_of((&region.target, &description.label)))
}

/// `notice` is announced without taking the focus.
pub fn tree<T: Hash>(regions: &[Region<T>], notice: Option<&str>) -> TreeUpdate {
    let mut window = Node::new(Role::Window);
    window.set_label("Deskhand");
    let mut nodes = vec![(WINDOW, window)];
    // For each region, the position of the node that takes its children.
    let mut holders: Vec<usize> = Vec::new();
    let (mut focus, mut selected) = (0, None);
    for region in regions {
        let holder = region.parent.map_or(0, |parent| holders[parent]);
        let (Some(id), Some(description)) = (node_id(region), &region.description) else {
            holders.push(holder);
            continue;
        };
        nodes[holder].1.push_child(id);
        holders.push(nodes.len());
        if description.focused {
            (focus, selected) = (nodes.len(), None);
        }
        if let Some(choice) = description.choice {
            nodes[holder].1.set_size_of_set(choice.among);
            selected = selected.or(choice.selected.then_some(id));
        }
        let mut node = node(region, description);
        let run = description.entry.as_ref().map(|entry| text_run(id, entry, &mut node));
        nodes.push((id, node));
        nodes.extend(run);
    }
    // The field keeps the keyboard while the arrows move through the list that follows it.
    if let Some(row) = selected {
        nodes[focus].1.set_active_descendant(row);
    }
    if let Some(text) = notice {
        let mut status = Node::new(Role::Status);
        status.set_label(text);
        status.set_live(Live::Polite);
        nodes[0].1.push_child(id_of(text));
        nodes.push((id_of(text), status));
    }
    let focus = nodes[focus].0;
    TreeUpdate { nodes, tree: Some(TreeInfo::new(WINDOW)), tree_id: TreeId::ROOT, focus }
}

fn node<T>(region: &Region<T>, description: &Description) -> Node {
    let mut node = Node::new(description.role);
    node.set_label(description.label.as_str());
    if !description.detail.is_empty() {
        node.set_description(description.detail.as_str());
    }
    let bounds = region.bounds;
    let [left, top, right, bottom] =
        [bounds.x, bounds.y, bounds.right(), bounds.bottom()].map(f64::from);
    node.set_bounds(accesskit::Rect::new(left, top, right, bottom));
    if let Some(choice) = description.choice {
        node.set_selected(choice.selected);
        node.set_position_in_set(choice.position);
    }
    if let Some(is_on) = description.is_on {
        node.set_toggled(is_on.into());
    }
    if description.choice.is_some()
        || matches!(description.role, Role::Button | Role::CheckBox | Role::ComboBox)
    {
        node.add_action(Action::Click);
    }
    if description.choice.is_some() || description.entry.is_some() || description.focused {
        node.add_action(Action::Focus);
    }
    node
}

fn text_run(field_id: NodeId, entry: &Entry, field: &mut Node) -> (NodeId, Node) {
    let id = id_of(field_id);
    let mut run = Node::new(Role::TextRun);
    run.set_value(entry.text.as_str());
    run.set_character_lengths(entry.text.chars().map(|c| c.len_utf8() as u8).collect::<Vec<_>>());
    let position = |character_index| TextPosition { node: id, character_index };
    field.push_child(id);
    field.set_text_selection(TextSelection {
        anchor: position(entry.anchor),
        focus: position(entry.caret),
    });
    (id, run)
}
