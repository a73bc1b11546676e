//! Other programs' controls, through AT-SPI.

mod deeds;
mod exported_menus;
mod finding;
mod link;
mod menus;
mod reader;
mod text;

use std::time::Duration;

use atspi_common::{Role, State};
use deskhand_desktop::{
    Control, ControlDeed, ControlId, ControlText, ControlTree, Controls, Detail, Element, Error,
    Grab, MenuItem, Particulars, Reach, Result, Watch, Window,
};
use futures_lite::{StreamExt, future::block_on};
use zbus::{Connection, zvariant::Value};

use self::{
    link::{Link, Node},
    reader::Reader,
};
use crate::{
    Session,
    bus::{self, Bus, Object},
};

const LAUNCHER: &str = "org.a11y.Bus";
const LAUNCHER_PATH: &str = "/org/a11y/bus";
const REGISTRY: &str = "org.a11y.atspi.Registry";

impl Controls for Session {
    fn focused(&self, window: &Window, wanted: Detail, patience: Duration) -> Option<Control> {
        let link = self.link().ok()?;
        let describe = async {
            let node = link.focus_in(window).await.ok()??;
            let (role, states) = link.role_and_states(&node).await.ok()?;
            let is_password = role == Role::PasswordText;
            let selection = match wanted {
                Detail::KindAndSelection if !is_password => {
                    link.selection(&node).await.ok().flatten()
                }
                _ => None,
            };
            Some(Control { is_password, is_editable: states.has(State::Editable), selection })
        };
        bus::wait(patience, describe)?
    }

    fn asks_for_password(&self, terminal: &Window) -> bool {
        terminal.process.is_some_and(crate::terminals::hides_a_line)
    }

    fn tree(&self) -> Result<&dyn ControlTree> {
        Ok(self)
    }
}

impl ControlTree for Session {
    fn of_window(&self, window: &Window, is_focused: bool) -> Result<ControlId> {
        Ok(block_on(self.link()?.frame_of(window, is_focused))?.id())
    }

    fn focused_in(&self, window: &Window) -> Result<Option<ControlId>> {
        Ok(block_on(self.link()?.focus_in(window))?.map(|it| it.id()))
    }

    fn read(&self, root: &ControlId, reach: Reach) -> Result<Element> {
        let (link, root) = (self.link()?, Node::of(root)?);
        block_on(async { Reader::new(&link, &root, reach).await?.read(&root, reach).await })
    }

    fn lineage(&self, control: &ControlId) -> Result<Vec<Element>> {
        block_on(self.link()?.lineage(Node::of(control)?))
    }

    fn text(&self, control: &ControlId) -> Result<Option<ControlText>> {
        block_on(self.link()?.text(&Node::of(control)?))
    }

    fn particulars(&self, control: &ControlId) -> Result<Particulars> {
        block_on(self.link()?.particulars(&Node::of(control)?))
    }

    fn work(&self, control: &ControlId, deed: ControlDeed<'_>) -> Result<bool> {
        block_on(self.link()?.work(&Node::of(control)?, deed))
    }

    fn grab_focus(&self, control: &ControlId) -> Result<Grab> {
        block_on(self.link()?.grab_focus(&Node::of(control)?))
    }

    fn menu(&self, window: &Window, is_focused: bool) -> Result<Vec<MenuItem>> {
        Ok(self.leaves(window, is_focused)?.into_iter().map(|it| it.item).collect())
    }

    fn choose(&self, window: &Window, item: &MenuItem) -> Result<()> {
        self.choose_leaf(window, item)
    }

    fn set_access(&self, is_on: bool) -> Result<bool> {
        let bus = &self.bus.connection().ok_or_else(no_bus)?;
        let status =
            Object { bus, owner: LAUNCHER, path: LAUNCHER_PATH, interface: "org.a11y.Status" };
        let set = async {
            let was_on = bool::try_from(status.property("IsEnabled").await?)?;
            let change = (status.interface, "IsEnabled", Value::from(is_on));
            Object { interface: bus::PROPERTIES, ..status }.call::<()>("Set", &change).await?;
            zbus::Result::Ok(was_on)
        };
        block_on(set).map_err(|_| no_bus())
    }

    fn watch_focus(&self, moved: Box<dyn Fn() + Send + Sync>) -> Watch {
        let session = self.clone();
        crate::task::start("controls", async move || {
            let Some(bus) = &session.bus.join().await else { return };
            bus::with_each_owner(bus, LAUNCHER, async |_| {
                session.follow_focus(&moved).await.unwrap_or_default()
            })
            .await;
        })
    }
}

fn no_bus() -> Error {
    Error::Unsupported(
        "There is no accessibility bus. Install at-spi2-core, and start the app again".into(),
    )
}

impl Session {
    /// It is never started for our sake, since no program would be on it.
    fn accessibility_bus(&self) -> Option<&Bus> {
        if let Some(bus) = self.accessibility.get() {
            return Some(bus);
        }
        let address =
            self.environment.text("AT_SPI_BUS_ADDRESS").map(String::from).or_else(|| {
                let bus = &self.bus.connection_to(LAUNCHER)?;
                let launcher =
                    Object { bus, owner: LAUNCHER, path: LAUNCHER_PATH, interface: LAUNCHER };
                bus::wait(bus::BUS_TIMEOUT, launcher.call("GetAddress", &()))?.ok()
            })?;
        Some(self.accessibility.get_or_init(|| Bus::at(address)))
    }

    fn link(&self) -> Result<Link> {
        self.accessibility_bus().and_then(Bus::connection).map(Link).ok_or_else(no_bus)
    }

    /// Programs tell of it for as long as the connection lasts, so it has one of its own.
    async fn follow_focus(&self, moved: &(dyn Fn() + Send + Sync)) -> Option<()> {
        let bus: &Connection = &self.accessibility_bus()?.connect().await?;
        let events =
            bus::signals(bus, "org.a11y.atspi.Event.Object", "StateChanged", Some("focused"))
                .await
                .ok()?;
        let registry =
            Object { bus, owner: REGISTRY, path: "/org/a11y/atspi/registry", interface: REGISTRY };
        registry
            .call::<()>(
                "RegisterEvent",
                &("object:state-changed:focused", Vec::<String>::new(), ""),
            )
            .await
            .ok()?;
        moved();
        events.for_each(|_| moved()).await;
        None
    }
}
