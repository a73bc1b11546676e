//! Menus that programs put on the session's bus for a panel to show: as dbusmenu, or as GTK's own model.

use std::collections::HashMap;

use deskhand_desktop::{Result, Window};
use zbus::zvariant::{OwnedValue, Signature, Value};

use super::{
    link::{Link, Node},
    menus::{DEEPEST, Leaf, MOST_IN_A_MENU, MOST_ITEMS, Way, shortcut_of},
};
use crate::bus;

const REGISTRAR: &str = "com.canonical.AppMenu.Registrar";
const DBUSMENU: &str = "com.canonical.dbusmenu";
const GTK_MENUS: &str = "org.gtk.Menus";
const GTK_ACTIONS: &str = "org.gtk.Actions";
const MENU_BAR: &str = "/menus/menubar";
/// How many objects of a program are looked at for its menu bar.
const MOST_OBJECTS: usize = 100;

type Properties = HashMap<String, OwnedValue>;
/// An item's number, its properties and its children.
type Layout = (i32, Properties, Vec<OwnedValue>);

fn property<T: TryFrom<OwnedValue>>(properties: &Properties, name: &str) -> Option<T> {
    properties.get(name)?.try_clone().ok()?.try_into().ok()
}

/// An underscore marks its mnemonic, and two stand for one.
fn label_of(properties: &Properties) -> String {
    let written: String = property(properties, "label").unwrap_or_default();
    Vec::from_iter(written.split("__").map(|it| it.replace('_', ""))).join("_")
}

/// GTK's menus by their group and number, and the enabled actions by their full names.
struct Model {
    menus: HashMap<(u32, u32), Vec<Properties>>,
    /// With no object if the program has several windows, of which its model does not tell ours.
    actions: HashMap<String, Option<Node>>,
}

impl Link {
    /// Only where a panel shows them, and only on X11.
    pub async fn registered_menu(&self, window: &Window) -> Result<Vec<Leaf>> {
        let Some(registrar) = bus::owner(&self.0, REGISTRAR).await else { return Ok(Vec::new()) };
        let call = Node::at(&registrar, "/com/canonical/AppMenu/Registrar")?.call(
            REGISTRAR,
            "GetMenuForWindow",
            &(window.id.0 as u32),
        );
        let (menu, mut leaves) = (self.ask_one(call).await?.get::<Node>(), Vec::new());
        let Some(menu) = menu else { return Ok(leaves) };
        let layout = self
            .ask_one(menu.call(DBUSMENU, "GetLayout", &(0, DEEPEST as i32, Vec::<String>::new())))
            .await?;
        if let Some((_, root)) = layout.get::<(u32, Layout)>() {
            gather_layout(&menu, root.2, &[], &mut leaves);
        }
        Ok(leaves)
    }

    pub async fn menu_model(&self, window: &Window) -> Result<Vec<Leaf>> {
        let names =
            self.ask_one(Node::at(bus::DAEMON, "/")?.call(bus::DAEMON, "ListNames", &())).await?;
        let names = Vec::from_iter(
            names.get::<Vec<String>>().into_iter().flatten().filter(|it| it.starts_with(':')),
        );
        let processes = self.processes_of(names.iter().map(String::as_str)).await?;
        for (name, _) in
            names.iter().zip(processes).filter(|it| it.1.is_some() && it.1 == window.process)
        {
            let objects = self.objects_of(name).await?;
            if let Some(bar) = objects.iter().find(|it| it.1.ends_with(MENU_BAR)) {
                let (mut model, mut leaves) = (self.read_model(bar, &objects).await?, Vec::new());
                model.gather((0, 0), &[], 0, &mut leaves);
                return Ok(leaves);
            }
        }
        Ok(Vec::new())
    }

    async fn objects_of(&self, owner: &str) -> Result<Vec<Node>> {
        let (mut objects, mut asked) = (vec![Node::at(owner, "/")?], 0);
        while asked < objects.len().min(MOST_OBJECTS) {
            let parent = objects[asked].clone();
            let xml = self
                .ask_one(parent.call("org.freedesktop.DBus.Introspectable", "Introspect", &()))
                .await?;
            let (xml, options) = (
                xml.get::<String>().unwrap_or_default(),
                roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() },
            );
            if let Ok(document) = roxmltree::Document::parse_with_options(&xml, options) {
                let names = document
                    .root_element()
                    .children()
                    .filter(|it| it.has_tag_name("node"))
                    .filter_map(|it| it.attribute("name"));
                objects.extend(names.flat_map(|name| {
                    Node::at(owner, &format!("{}/{name}", parent.1.trim_end_matches('/')))
                }));
            }
            asked += 1;
        }
        Ok(objects)
    }

    async fn read_model(&self, bar: &Node, objects: &[Node]) -> Result<Model> {
        let (mut model, mut groups) =
            (Model { menus: HashMap::new(), actions: HashMap::new() }, vec![0u32]);
        let mut started = 0;
        while started < groups.len().min(MOST_ITEMS) {
            let menus = self.ask_one(bar.call(GTK_MENUS, "Start", &&groups[started..])).await?;
            started = groups.len();
            for (group, number, items) in
                menus.get::<Vec<(u32, u32, Vec<Properties>)>>().into_iter().flatten()
            {
                for (linked, _) in items
                    .iter()
                    .flat_map(|it| {
                        [":section", ":submenu"].map(|link| property::<(u32, u32)>(it, link))
                    })
                    .flatten()
                {
                    groups.extend((!groups.contains(&linked)).then_some(linked));
                }
                model.menus.insert((group, number), items);
            }
        }
        self.ask_one(bar.call(GTK_MENUS, "End", &&groups[..started])).await?;
        let app = Node::at(&bar.0, bar.1.trim_end_matches(MENU_BAR))?;
        let windows = Vec::from_iter(
            objects.iter().filter(|it| it.1.starts_with(&format!("{}/window/", app.1.as_str()))),
        );
        for (prefix, object) in
            [("app", &app)].into_iter().chain(windows.iter().map(|it| ("win", *it)))
        {
            let actions = self.ask_one(object.call(GTK_ACTIONS, "DescribeAll", &())).await?;
            let actions = actions
                .get::<HashMap<String, (bool, Signature, Vec<OwnedValue>)>>()
                .into_iter()
                .flatten();
            let object = Some(object.clone()).filter(|_| prefix == "app" || windows.len() == 1);
            model.actions.extend(
                actions
                    .filter(|it| it.1.0)
                    .map(|it| (format!("{prefix}.{}", it.0), object.clone())),
            );
        }
        Ok(model)
    }
}

fn gather_layout(menu: &Node, items: Vec<OwnedValue>, path: &[String], leaves: &mut Vec<Leaf>) {
    for (number, properties, children) in
        items.into_iter().flat_map(Layout::try_from).take(MOST_IN_A_MENU)
    {
        let label = label_of(&properties);
        if label.is_empty()
            || ["enabled", "visible"].iter().any(|it| property(&properties, it) == Some(false))
        {
            continue;
        }
        if !children.is_empty() || properties.contains_key("children-display") {
            gather_layout(menu, children, &[path, &[label]].concat(), leaves);
        } else {
            let keys = property::<Vec<Vec<String>>>(&properties, "shortcut")
                .and_then(|it| shortcut_of(&it.first()?.join("+")));
            leaves.push(Leaf::new(
                path,
                label,
                keys,
                Way::Call(menu.call(DBUSMENU, "Event", &(number, "clicked", Value::from(0), 0u32))),
            ));
        }
    }
}

impl Model {
    /// Each menu is taken out, so a circle ends.
    fn gather(&mut self, menu: (u32, u32), path: &[String], depth: usize, leaves: &mut Vec<Leaf>) {
        for item in self.menus.remove(&menu).iter().flatten().take(MOST_IN_A_MENU) {
            if depth > 2 * DEEPEST || leaves.len() >= MOST_ITEMS {
                return;
            } else if let Some(section) = property(item, ":section") {
                self.gather(section, path, depth + 1, leaves);
            } else if let Some(submenu) = property(item, ":submenu") {
                self.gather(submenu, &[path, &[label_of(item)]].concat(), depth + 1, leaves);
            } else if let Some(way) = self.way_to(item) {
                leaves.push(Leaf::new(
                    path,
                    label_of(item),
                    property(item, "accel").and_then(|it: String| shortcut_of(&it)),
                    way,
                ));
            }
        }
    }

    fn way_to(&self, item: &Properties) -> Option<Way> {
        let (action, target): (String, _) = (property(item, "action")?, item.get("target"));
        let Some(object) = self.actions.get(&action)? else {
            return target.is_none().then_some(Way::OfWindow(action));
        };
        let arguments = (action.split_once('.')?.1, Vec::from_iter(target), Properties::new());
        Some(Way::Call(object.call(GTK_ACTIONS, "Activate", &arguments)))
    }
}
