//! Calls to other programs, many at a time: a tree takes thousands, and one after another they would take
//! several times as long.

use std::time::Duration;

use atspi_common::{Role, State};
use deskhand_desktop::{ControlId, Error, Result};
use foldhash::HashMap;
use futures_lite::StreamExt;
use serde::{Serialize, de::DeserializeOwned};
use zbus::{
    Connection, Message, MessageStream,
    message::Type,
    zvariant::{self, DynamicType, OwnedObjectPath, OwnedValue},
};

use crate::bus;

pub const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub const ACTION: &str = "org.a11y.atspi.Action";
pub const COMPONENT: &str = "org.a11y.atspi.Component";
pub const TEXT: &str = "org.a11y.atspi.Text";
pub const VALUE: &str = "org.a11y.atspi.Value";

const ROOT: &str = "/org/a11y/atspi/accessible/root";
const LONGEST_SILENCE: Duration = Duration::from_secs(1);
/// As many answers as the connection queues.
const MOST_OPEN_CALLS: usize = 64;

/// An object: its program's name on the bus, and its path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Deserialize, zvariant::Type)]
pub struct Node(pub String, pub OwnedObjectPath);

/// `None` for a name that no object can have.
pub type Call = Option<Message>;

/// `None` if it was refused.
pub struct Answer(Option<Message>);

#[derive(Clone, Copy, Default)]
pub struct StateSet(u64);

pub struct Link(pub Connection);

impl Node {
    pub fn at(owner: &str, path: &str) -> Result<Self> {
        Ok(Self(owner.into(), path.try_into().map_err(|_| Error::ControlGone)?))
    }

    pub fn root_of(owner: &str) -> Self {
        Self(owner.into(), zvariant::ObjectPath::from_static_str_unchecked(ROOT).into())
    }

    pub fn of(id: &ControlId) -> Result<Self> {
        let (owner, path) = id.0.split_at(id.0.find('/').ok_or(Error::ControlGone)?);
        Self::at(owner, path)
    }

    pub fn id(&self) -> ControlId {
        ControlId(format!("{}{}", self.0, self.1.as_str()))
    }

    /// Neither a program as a whole, nor what stands for none.
    pub fn is_control(&self) -> bool {
        self.1.as_str() != ROOT && !self.1.ends_with("/null")
    }

    pub fn call(
        &self,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Call {
        let call = Message::method_call(&self.1, method).ok()?.destination(&*self.0).ok()?;
        call.interface(interface).ok()?.build(arguments).ok()
    }

    pub fn ask(&self, method: &str) -> Call {
        self.call(ACCESSIBLE, method, &())
    }

    pub fn property(&self, interface: &str, name: &str) -> Call {
        self.call(bus::PROPERTIES, "Get", &(interface, name))
    }
}

impl Answer {
    pub fn get<T: DeserializeOwned + zvariant::Type>(&self) -> Option<T> {
        self.0.as_ref()?.body().deserialize().ok()
    }

    pub fn property<T: TryFrom<OwnedValue>>(&self) -> Option<T> {
        self.get::<OwnedValue>()?.try_into().ok()
    }

    pub fn node(&self) -> Option<Node> {
        self.property::<(String, OwnedObjectPath)>().map(|(owner, path)| Node(owner, path))
    }

    pub fn role(&self) -> Option<Role> {
        self.get().map(role_of)
    }

    pub fn states(&self) -> Option<StateSet> {
        self.get().map(|words: Vec<u32>| StateSet::of(&words))
    }

    pub fn was_given(&self) -> bool {
        self.0.is_some()
    }
}

pub fn role_of(number: u32) -> Role {
    Role::try_from(number).unwrap_or(Role::Unknown)
}

impl StateSet {
    pub fn of(words: &[u32]) -> Self {
        Self(
            words.iter().zip([0, 32]).fold(0, |all, (word, shift)| all | u64::from(*word) << shift),
        )
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    pub fn with(self, state: State) -> Self {
        Self(self.0 | state as u64)
    }

    pub fn has(self, state: State) -> bool {
        self.0 & state as u64 != 0
    }
}

impl Link {
    /// The answers, in the order of the calls.
    pub async fn ask_all(&self, calls: impl IntoIterator<Item = Call>) -> Result<Vec<Answer>> {
        let (mut calls, mut incoming) = (calls.into_iter(), MessageStream::from(&self.0));
        let (mut answers, mut open) = (Vec::new(), HashMap::default());
        loop {
            while open.len() < MOST_OPEN_CALLS
                && let Some(call) = calls.next()
            {
                if let Some(call) = call {
                    open.insert(call.primary_header().serial_num(), answers.len());
                    self.0.send(&call).await.map_err(|_| Error::ControlGone)?;
                }
                answers.push(Answer(None));
            }
            if open.is_empty() {
                return Ok(answers);
            }
            let next_of_ours = async {
                while let Some(Ok(message)) = incoming.next().await {
                    if let Some(at) =
                        message.header().reply_serial().and_then(|it| open.remove(&it))
                    {
                        return Ok((at, message));
                    }
                }
                Err(Error::ControlGone)
            };
            let (at, message) =
                bus::within(LONGEST_SILENCE, next_of_ours).await.ok_or(Error::Unresponsive)??;
            answers[at].0 = (message.message_type() == Type::MethodReturn).then_some(message);
        }
    }

    pub async fn ask<const N: usize>(&self, calls: [Call; N]) -> Result<[Answer; N]> {
        self.ask_all(calls).await?.try_into().map_err(|_| Error::ControlGone)
    }

    pub async fn ask_one(&self, call: Call) -> Result<Answer> {
        self.ask([call]).await.map(|[answer]| answer)
    }

    /// It fails for a control that is gone.
    pub async fn role_and_states(&self, node: &Node) -> Result<(Role, StateSet)> {
        let [role, states] = self.ask([node.ask("GetRole"), node.ask("GetState")]).await?;
        role.role()
            .zip(states.states())
            .filter(|it| !it.1.has(State::Defunct))
            .ok_or(Error::ControlGone)
    }

    /// Of each name on this bus.
    pub async fn processes_of(
        &self,
        names: impl Iterator<Item = &str>,
    ) -> Result<Vec<Option<u32>>> {
        let daemon = Node::at(bus::DAEMON, "/")?;
        let answers = self
            .ask_all(
                names.map(|name| daemon.call(bus::DAEMON, "GetConnectionUnixProcessID", &name)),
            )
            .await?;
        Ok(answers.iter().map(Answer::get).collect())
    }
}
