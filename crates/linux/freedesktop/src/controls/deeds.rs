//! Working a control.

use std::collections::BTreeMap;

use atspi_common::State;
use deskhand_desktop::{ControlDeed, Error, Grab, Particulars, Result};

use super::{
    link::{ACCESSIBLE, ACTION, COMPONENT, Call, Link, Node},
    reader::Toolkit,
};

/// What toolkits call a press, the likeliest first.
const PRESSES: [&str; 12] = [
    "click",
    "press",
    "toggle",
    "activate",
    "jump",
    "check",
    "uncheck",
    "select",
    "open",
    "showmenu",
    "link.open",
    "dodefault",
];
const MOST_ACTIONS: i32 = 500;

impl Link {
    /// Their names, which unlike their descriptions are not translated.
    async fn actions(&self, node: &Node) -> Result<Vec<String>> {
        let count = self
            .ask_one(node.property(ACTION, "NActions"))
            .await?
            .property()
            .unwrap_or(0)
            .min(MOST_ACTIONS);
        let names = self.ask_all((0..count).map(|nth| node.call(ACTION, "GetName", &nth))).await?;
        Ok(names.iter().map(|it| it.get().unwrap_or_default()).collect())
    }

    pub async fn particulars(&self, node: &Node) -> Result<Particulars> {
        let (role, states) = self.role_and_states(node).await?;
        let calls = [
            node.property(ACCESSIBLE, "Name"),
            node.property(ACCESSIBLE, "Description"),
            node.ask("GetAttributes"),
        ];
        let [name, description, own] = self.ask(calls).await?;
        let states = Vec::from_iter(
            atspi_common::StateSet::from_bits(states.bits())
                .into_iter()
                .flatten()
                .map(|it: State| it.to_string()),
        );
        let standard = [
            ("Role", role.name().into()),
            ("Name", name.property().unwrap_or_default()),
            ("Description", description.property().unwrap_or_default()),
            ("States", states.join(" ")),
        ];
        let own = own.get::<BTreeMap<String, String>>().unwrap_or_default();
        Ok(Particulars {
            attributes: standard
                .into_iter()
                .map(|(name, value)| (name.into(), value))
                .chain(own)
                .collect(),
            actions: self.actions(node).await?,
            parent: self.parent(node).await?.map(|it| it.id()),
        })
    }

    pub async fn grab_focus(&self, node: &Node) -> Result<Grab> {
        let (_, states) = self.role_and_states(node).await?;
        if self.ask_one(node.call(COMPONENT, "GrabFocus", &())).await?.get() != Some(true) {
            return Ok(Grab::Refused);
        }
        // GTK 3 does it at once. After an item of a closed menu was pressed, it calls nothing focused.
        let can_have_it = [State::Focusable, State::Sensitive, State::Showing]
            .into_iter()
            .all(|it| states.has(it));
        Ok(if can_have_it && self.toolkit_of(node).await? == Toolkit::Gtk3 {
            Grab::Done
        } else {
            Grab::Asked
        })
    }

    pub async fn work(&self, node: &Node, deed: ControlDeed<'_>) -> Result<bool> {
        self.role_and_states(node).await?;
        let call = match deed {
            ControlDeed::SetText(text) => {
                node.call("org.a11y.atspi.EditableText", "SetTextContents", &text)
            }
            ControlDeed::Action(name) => self.action(node, &[name]).await?,
            ControlDeed::Press => match self.action(node, &PRESSES).await? {
                None => self.selecting(node).await?,
                action => action,
            },
        };
        match self.ask_one(call).await {
            // Qt answers only once the dialog that this has opened is closed, and goes on answering the rest.
            Err(Error::Unresponsive) => self.ask_one(node.ask("GetRole")).await.map(|_| true),
            answer => Ok(answer?.get() == Some(true)),
        }
    }

    async fn action(&self, node: &Node, names: &[&str]) -> Result<Call> {
        let own = self.actions(node).await?;
        let nth =
            names.iter().find_map(|name| own.iter().position(|it| it.eq_ignore_ascii_case(name)));
        Ok(nth.and_then(|nth| node.call(ACTION, "DoAction", &(nth as i32))))
    }

    async fn selecting(&self, node: &Node) -> Result<Call> {
        let (parent, nth) = (
            self.parent(node).await?,
            self.ask_one(node.ask("GetIndexInParent")).await?.get::<i32>(),
        );
        Ok(parent
            .zip(nth)
            .and_then(|(parent, nth)| parent.call("org.a11y.atspi.Selection", "SelectChild", &nth)))
    }
}
