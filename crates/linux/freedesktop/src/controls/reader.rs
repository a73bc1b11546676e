//! Reads a tree a level at a time, and then the details of all its controls at once.

use std::collections::HashMap as Attributes;

use atspi_common::{Role, State};
use deskhand_desktop::{Element, Error, Facets, Reach, Reading, Rect, Result, States};
use foldhash::{HashMap, HashSet};

use super::link::{
    ACCESSIBLE, Answer, COMPONENT, Call, Link, Node, StateSet, TEXT, VALUE, role_of,
};

/// A program makes each child that is listed, so of a long table only the first are asked for.
const MOST_LISTED: usize = 500;
const LABELLED_BY: u32 = 2;
/// Stands in a text for a control inside it.
pub const INSET: char = '\u{fffc}';

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Toolkit {
    Gtk3,
    Gtk4,
    Qt,
    Other,
}

#[derive(Clone)]
struct Facts {
    role: Role,
    name: String,
    states: StateSet,
    has_text: bool,
    has_value: bool,
    child_count: usize,
}

/// A control, its program, its parent, its position there, how many children it has, its interfaces, name,
/// role, description and states.
type Item = (Node, Node, Node, i32, i32, Vec<String>, String, u32, String, Vec<u32>);

pub struct Reader<'a> {
    link: &'a Link,
    pub toolkit: Toolkit,
    /// GTK 3 tells of all its controls in one answer.
    known: HashMap<Node, Facts>,
    families: HashMap<Node, Vec<(i32, Node)>>,
}

struct Entry {
    node: Node,
    facts: Facts,
    parent: usize,
    is_truncated: bool,
}

#[derive(Clone, Copy)]
enum Detail {
    Rect,
    Identifier,
    Attributes,
    /// Up to there, or for -1 all of it.
    Text(i32),
    Number,
    Label,
}

impl Facts {
    fn new(
        role: Role,
        name: String,
        states: StateSet,
        interfaces: &[String],
        child_count: i32,
    ) -> Self {
        let [has_text, has_value] =
            [TEXT, VALUE].map(|name| interfaces.iter().any(|it| it == name));
        Self { role, name, states, has_text, has_value, child_count: child_count.max(0) as usize }
    }

    /// Its older releases call only windows showing, and name a control by its class if it has no name.
    fn of_gtk_4(mut self) -> Self {
        if self.states.has(State::Visible) {
            self.states = self.states.with(State::Showing);
        }
        let class = ["Gtk", "Adw"].iter().find_map(|it| self.name.strip_prefix(it));
        if class.is_some_and(|it| {
            it.starts_with(char::is_uppercase) && it.chars().all(char::is_alphanumeric)
        }) {
            self.name.clear();
        }
        self
    }

    fn checked(&self) -> Option<u8> {
        use Role::{CheckBox, CheckMenuItem, RadioButton, RadioMenuItem, ToggleButton};
        let is_box = matches!(
            self.role,
            CheckBox | CheckMenuItem | RadioButton | RadioMenuItem | ToggleButton
        );
        let is_on = self.states.has(State::Checked)
            || self.role == ToggleButton && self.states.has(State::Pressed);
        (is_box || self.states.has(State::Checkable))
            .then(|| if self.states.has(State::Indeterminate) { 2 } else { is_on.into() })
    }

    fn element(&self, node: &Node) -> Element {
        let pairs = [
            (State::Enabled, States::ENABLED),
            (State::Sensitive, States::ENABLED),
            (State::Showing, States::IN_VIEW),
            (State::Visible, States::VISIBLE),
            (State::Focusable, States::FOCUSABLE),
            (State::Focused, States::FOCUSED),
            (State::Editable, States::EDITABLE),
            (State::MultiLine, States::MULTI_LINE),
            (State::Selectable, States::SELECTABLE),
            (State::Selected, States::SELECTED),
        ];
        Element {
            id: node.id(),
            role: role_name(self.role),
            name: self.name.clone(),
            value: self.checked().map(Reading::Checked),
            states: pairs.into_iter().filter(|it| self.states.has(it.0)).map(|it| it.1).collect(),
            ..Element::default()
        }
    }
}

fn role_name(role: Role) -> String {
    let name = if role == Role::Button { "push button" } else { role.name() };
    name.split(' ')
        .flat_map(|word| word.split_at_checked(1))
        .map(|(first, rest)| first.to_uppercase() + rest)
        .collect()
}

impl Link {
    pub async fn toolkit_of(&self, node: &Node) -> Result<Toolkit> {
        let name = self
            .ask_one(Node::root_of(&node.0).property("org.a11y.atspi.Application", "ToolkitName"))
            .await?;
        Ok(match name.property::<String>().as_deref() {
            Some("gtk") => Toolkit::Gtk3,
            Some("GTK") => Toolkit::Gtk4,
            Some("Qt") => Toolkit::Qt,
            _ => Toolkit::Other,
        })
    }
}

impl Toolkit {
    /// GTK 4 knows only its window.
    pub fn coordinates(self) -> u32 {
        (self == Self::Gtk4).into()
    }
}

pub fn rect_of(answer: &Answer) -> Option<Rect> {
    let (x, y, width, height): (i32, i32, i32, i32) = answer.get()?;
    // GTK puts what is not laid out at the least number there is.
    let is_sane = [x, y, width, height].iter().all(|it| it.unsigned_abs() < 1 << 24);
    Some(Rect { x, y, width: width.try_into().ok()?, height: height.try_into().ok()? })
        .filter(|_| is_sane)
}

impl<'a> Reader<'a> {
    /// For one or more reads of this reach in the program of `node`.
    pub async fn new(link: &'a Link, node: &Node, reach: Reach) -> Result<Self> {
        let (known, families) = Default::default();
        let mut reader = Self { link, toolkit: link.toolkit_of(node).await?, known, families };
        if reader.toolkit == Toolkit::Gtk3 && reach.depth > 2 {
            let call = Node::at(&node.0, "/org/a11y/atspi/cache")?.call(
                "org.a11y.atspi.Cache",
                "GetItems",
                &(),
            );
            let items: Vec<Item> = link.ask_one(call).await?.get().unwrap_or_default();
            for (node, _, parent, position, children, interfaces, name, role, _, states) in items {
                reader.families.entry(parent).or_default().push((position, node.clone()));
                reader.known.insert(
                    node,
                    Facts::new(role_of(role), name, StateSet::of(&states), &interfaces, children),
                );
            }
            reader.families.values_mut().for_each(|family| family.sort_by_key(|it| it.0));
        }
        Ok(reader)
    }

    pub async fn read(&self, root: &Node, reach: Reach) -> Result<Element> {
        let (mut entries, mut seen) = (Vec::<Entry>::new(), HashSet::from_iter([root.clone()]));
        let mut level = vec![(root.clone(), 0)];
        for depth in 0.. {
            let (start, facts) = (entries.len(), self.facts_of(&level).await?);
            for ((node, parent), facts) in level.drain(..).zip(facts) {
                let is_wanted = |it: &Facts| {
                    depth == 0 || !reach.is_only_in_view || it.states.has(State::Showing)
                };
                let facts = facts.filter(|it| !it.states.has(State::Defunct) && is_wanted(it));
                entries.extend(facts.map(|facts| Entry {
                    node,
                    facts,
                    parent,
                    is_truncated: false,
                }));
            }
            let mut room =
                if depth < reach.depth { reach.nodes.saturating_sub(entries.len()) } else { 0 };
            let shares = Vec::from_iter(entries[start..].iter_mut().map(|entry| {
                let share = entry.facts.child_count.min(room).min(reach.breadth);
                (room, entry.is_truncated) = (room - share, share < entry.facts.child_count);
                share
            }));
            for (parent, children) in
                (start..).zip(self.children_of(&entries[start..], &shares).await?)
            {
                level.extend(
                    children
                        .into_iter()
                        .filter(|it| it.is_control() && seen.insert(it.clone()))
                        .map(|it| (it, parent)),
                );
            }
            if level.is_empty() {
                break;
            }
        }
        let mut elements = Vec::from_iter(
            entries
                .iter()
                .map(|it| Element { is_truncated: it.is_truncated, ..it.facts.element(&it.node) }),
        );
        if reach.facets > Facets::Kinds {
            self.add_details(&entries, &mut elements, reach.facets).await?;
        }
        loop {
            let mut last = elements.pop().ok_or(Error::ControlGone)?;
            last.children.reverse();
            match elements.len() {
                0 => return Ok(last),
                at => elements[entries[at].parent].children.push(last),
            }
        }
    }

    async fn facts_of(&self, level: &[(Node, usize)]) -> Result<Vec<Option<Facts>>> {
        let calls =
            level.iter().filter(|it| !self.known.contains_key(&it.0)).flat_map(|(node, _)| {
                let [role, states, interfaces] =
                    ["GetRole", "GetState", "GetInterfaces"].map(|it| node.ask(it));
                [
                    role,
                    states,
                    interfaces,
                    node.property(ACCESSIBLE, "Name"),
                    node.property(ACCESSIBLE, "ChildCount"),
                ]
            });
        let answers = self.link.ask_all(calls).await?;
        let mut asked =
            answers.as_chunks().0.iter().map(|[role, states, interfaces, name, children]| {
                let (name, interfaces) = (
                    name.property().unwrap_or_default(),
                    interfaces.get::<Vec<String>>().unwrap_or_default(),
                );
                let facts = Facts::new(
                    role.role()?,
                    name,
                    states.states()?,
                    &interfaces,
                    children.property().unwrap_or(0),
                );
                Some(if self.toolkit == Toolkit::Gtk4 { facts.of_gtk_4() } else { facts })
            });
        Ok(level
            .iter()
            .map(|it| self.known.get(&it.0).cloned().or_else(|| asked.next()?))
            .collect())
    }

    /// Of each, as many as its share.
    async fn children_of(&self, entries: &[Entry], shares: &[usize]) -> Result<Vec<Vec<Node>>> {
        let (mut all, mut calls) = (Vec::new(), Vec::<(usize, Call)>::new());
        for (at, (Entry { node, facts, .. }, &share)) in entries.iter().zip(shares).enumerate() {
            let is_whole = |family: &&Vec<(i32, Node)>| {
                family.iter().map(|it| it.0).eq(0..facts.child_count as i32)
            };
            let known = self.families.get(node).filter(is_whole);
            all.push(Vec::from_iter(known.into_iter().flatten().map(|it| it.1.clone())));
            if known.is_none() && facts.child_count > MOST_LISTED {
                calls.extend(
                    (0..share as i32)
                        .map(|nth| (at, node.call(ACCESSIBLE, "GetChildAtIndex", &nth))),
                );
            } else if known.is_none() && share > 0 {
                calls.push((at, node.ask("GetChildren")));
            }
        }
        let (parents, calls): (Vec<_>, Vec<_>) = calls.into_iter().unzip();
        for (at, answer) in parents.into_iter().zip(self.link.ask_all(calls).await?) {
            all[at].extend(
                answer
                    .get::<Vec<Node>>()
                    .or_else(|| Some(vec![answer.get()?]))
                    .into_iter()
                    .flatten(),
            );
        }
        all.iter_mut().zip(shares).for_each(|(children, share)| children.truncate(*share));
        Ok(all)
    }

    fn details_of(&self, facts: &Facts, facets: Facets) -> impl Iterator<Item = Detail> {
        let is_plain = facts.checked().is_none() && facts.role != Role::PasswordText;
        let wanted = [
            (Detail::Rect, facts.states.has(State::Showing)),
            (Detail::Identifier, true),
            (Detail::Attributes, self.toolkit == Toolkit::Other),
            (Detail::Text(-1), is_plain && facts.has_text && !facts.has_value),
            (Detail::Number, is_plain && facts.has_value),
            (
                Detail::Label,
                facts.name.is_empty()
                    && (facts.states.has(State::Focusable) || facts.role == Role::ComboBox),
            ),
        ];
        let is_asked_for =
            move |it: &Detail| facets == Facets::All || matches!(it, Detail::Rect | Detail::Label);
        wanted.into_iter().filter(|it| it.1).map(|it| it.0).filter(is_asked_for)
    }

    async fn add_details(
        &self,
        entries: &[Entry],
        elements: &mut [Element],
        facets: Facets,
    ) -> Result<()> {
        let wanted = entries.iter().enumerate().flat_map(|(at, it)| {
            self.details_of(&it.facts, facets).map(move |detail| (at, detail))
        });
        let mut wanted = Vec::from_iter(wanted);
        // It takes -1 for nothing.
        if self.toolkit == Toolkit::Gtk4 {
            let texts =
                Vec::from_iter(wanted.iter_mut().filter(|it| matches!(it.1, Detail::Text(_))));
            let lengths = self
                .link
                .ask_all(texts.iter().map(|it| entries[it.0].node.property(TEXT, "CharacterCount")))
                .await?;
            texts
                .into_iter()
                .zip(lengths)
                .for_each(|(text, length)| text.1 = Detail::Text(length.property().unwrap_or(0)));
        }
        let calls = wanted.iter().map(|&(at, detail)| {
            let node = &entries[at].node;
            match detail {
                Detail::Rect => node.call(COMPONENT, "GetExtents", &self.toolkit.coordinates()),
                Detail::Identifier => node.property(ACCESSIBLE, "AccessibleId"),
                Detail::Attributes => node.ask("GetAttributes"),
                Detail::Text(end) => node.call(TEXT, "GetText", &(0, end)),
                Detail::Number => node.property(VALUE, "CurrentValue"),
                Detail::Label => node.ask("GetRelationSet"),
            }
        });
        let mut labels = Vec::new();
        for (&(at, detail), answer) in wanted.iter().zip(self.link.ask_all(calls).await?) {
            let element = &mut elements[at];
            match detail {
                Detail::Rect => element.rect = rect_of(&answer).filter(|it| !it.is_empty()),
                Detail::Identifier => element.identifier = answer.property().unwrap_or_default(),
                Detail::Attributes if element.identifier.is_empty() => {
                    element.identifier = answer
                        .get()
                        .and_then(|mut it: Attributes<String, String>| it.remove("id"))
                        .unwrap_or_default();
                }
                Detail::Attributes => {}
                Detail::Text(_) => {
                    let is_news = |text: &String| {
                        element.is(States::EDITABLE) || !text.is_empty() && *text != element.name
                    };
                    element.value = answer
                        .get()
                        .map(|it: String| it.replace(INSET, ""))
                        .filter(is_news)
                        .map(Reading::Text);
                }
                Detail::Number => element.value = answer.property().map(Reading::Number),
                Detail::Label => {
                    let relations = answer.get::<Vec<(u32, Vec<Node>)>>().into_iter().flatten();
                    labels.extend(
                        relations
                            .filter(|it| it.0 == LABELLED_BY)
                            .flat_map(|it| it.1)
                            .next()
                            .map(|label| (at, label)),
                    );
                }
            }
        }
        let names =
            self.link.ask_all(labels.iter().map(|it| it.1.property(ACCESSIBLE, "Name"))).await?;
        for ((at, _), name) in labels.into_iter().zip(names) {
            (elements[at].name, elements[at].is_labelled) =
                (name.property().unwrap_or_default(), true);
        }
        Ok(())
    }
}
