//! Rooms, each as `room.<id>`.

mod cards;
mod cast;
mod entering;
mod guests;
mod picker;
mod record;
mod remember;
mod switcher;

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::HashMap,
    rc::Rc,
};

use deskhand_core::{
    Error, Host, Registration, Result, Scope, Service,
    command::{Arg, ArgType, Call, Command, Effects, Kind},
    icon::Symbol,
    storage::Store,
    tasks::Lock,
};
use deskhand_desktop::Size;
use deskhand_services::Placement;

pub use self::record::Room;
use self::{cards::Cards, picker::Picker, record::Memory, switcher::Switcher};
use crate::{
    Outcome, answer,
    apps::Apps,
    desk::{Desk, Sight},
    named::{self, Named},
    of_feature,
};

pub const LEAVE: &str = "room.leave";
const CREATE: &str = "room.create";
const EDIT: &str = "room.edit";
const SYMBOL: Symbol = Symbol::DoorOpen;
const KIND: &Kind = &Kind {
    id: "room",
    label: "Room",
    verb: "Enter Room",
    section: "Rooms",
    section_order: 71,
    ..*crate::KIND
};

struct Rooms {
    host: Host,
    placement: Rc<Placement>,
    memory: Rc<Store<Memory>>,
    /// The id of the one that the user is in.
    current: RefCell<Option<String>>,
    /// Dropping it puts every window back. A tiler does its own parking.
    parking: RefCell<Option<Registration>>,
    /// By app: what its windows have refused to go below.
    least_sizes: RefCell<HashMap<String, Size>>,
    turns: Lock,
    /// How many have asked for a turn. One who is not the last stops waiting for windows.
    asked: Cell<u64>,
    /// The turns up to this one must move nothing more.
    abandoned: Cell<u64>,
    cards: OnceCell<Rc<Cards>>,
    _subscriptions: [Registration; 2],
}

impl Service for Rooms {
    fn start(host: &Host) -> Rc<Self> {
        let placement = host.service::<Placement>();
        Rc::new_cyclic(|me| Self {
            host: host.clone(),
            memory: Store::open(host),
            current: RefCell::default(),
            parking: RefCell::default(),
            least_sizes: RefCell::default(),
            turns: Lock::default(),
            asked: Cell::default(),
            abandoned: Cell::default(),
            cards: OnceCell::new(),
            _subscriptions: [
                placement.changing_hands.call(me, Self::abandon),
                placement.changed.call(me, Self::follow_desk),
            ],
            placement,
        })
    }
}

impl Rooms {
    /// Leaves at once, whatever is going on.
    fn abandon(&self) {
        self.asked.update(|count| count + 1);
        self.abandoned.set(self.asked.get());
        self.current.take();
        self.parking.take();
    }

    /// With a tiler, it is the one that the workspace is named for, even after a restart.
    fn current(&self) -> Option<String> {
        let name = self.placement.tiler().and_then(|tiler| tiler.workspace_name());
        let named =
            name.and_then(|name| Room::usable(&self.host).into_iter().find(|it| it.name() == name));
        named.map(|room| room.id()).or_else(|| self.current.borrow().clone())
    }

    fn follow_desk(&self) {
        let survey = self.parking.borrow().as_ref().and_then(|_| self.placement.survey());
        survey.inspect(|survey| guests::admit(&self.placement, survey));
    }

    /// With its number.
    async fn take_turn(&self) -> (u64, Registration) {
        let number = self.asked.get() + 1;
        self.asked.set(number);
        self.placement.changed.notify();
        (number, self.turns.take().await)
    }

    async fn leave(&self) -> Outcome {
        let _turn = self.take_turn().await;
        self.leave_now()
    }

    fn leave_now(&self) -> Outcome {
        let was_in_one = self.current().is_some();
        self.parking.take();
        self.current.take();
        was_in_one.then_some(()).ok_or("You are in no room")?;
        self.placement.tiler().inspect(|tiler| tiler.leave_room());
        Ok(())
    }

    /// It is made when a screen first needs it.
    fn cards(&self) -> Result<Rc<Cards>> {
        let cards = self.cards.get().cloned().map_or_else(|| Cards::new(&self.host), Ok)?;
        Ok(self.cards.get_or_init(|| cards).clone())
    }
}

/// What is needed to say anything about a room.
#[derive(Clone)]
struct Scene {
    rooms: Rc<Rooms>,
    apps: Apps,
    sight: Sight,
}

impl Scene {
    async fn of(host: &Host) -> Result<Self> {
        Ok(Self {
            rooms: host.service(),
            apps: Apps::load(host).await,
            sight: Desk::open(host).await?.sight,
        })
    }
}

pub fn start(scope: &Scope) {
    // A command that still waits for an app would keep the service, and the windows parked.
    let rooms = scope.service::<Rooms>();
    scope.keep(Registration::on_drop(move || {
        // At the end of the program, a tiler keeps the workspace that is in use.
        if !(crate::FEATURE.enabled)(&rooms.host.config) {
            let _was_in_none = rooms.leave_now();
        }
        rooms.abandon();
    }));
    named::offer(scope, EDIT, |room: Room| {
        let (id, title) = (room.command_id(), room.name().to_owned());
        let command = Command::new(id, title, Effects::CHANGES, async move |call| {
            entering::enter(&call.host, room.clone()).await
        });
        of_feature(command.icon(SYMBOL).keywords(&["room"]), KIND)
    });
}

pub fn commands() -> Vec<Command> {
    let switch = Command::new("room.switch", "Switch Room", Effects::OPENS_SCREEN, async |call| {
        call.open(Switcher::new(Scene::of(&call.host).await?)?, call.args.text("query"));
        Ok(())
    });
    let create = Command::new(CREATE, "Create Room", Effects::OPENS_SCREEN, async |call: Call| {
        let name = call.args.text("name").trim();
        Room::objection_to(&call.host, name, None).map(Error::failed).map_or(Ok(()), Err)?;
        call.open(Picker::new(Scene::of(&call.host).await?, Room::named(name), None)?, "");
        Ok(())
    });
    let edit = Command::new(EDIT, "Edit Room", Effects::OPENS_SCREEN, async |call: Call| {
        let room = Room::find(&call.host, call.args.text("id"))?;
        call.open(Picker::new(Scene::of(&call.host).await?, room.clone(), Some(room.id()))?, "");
        Ok(())
    });
    let leave = Command::new(LEAVE, "Leave Room", Effects::CHANGES, async |call: Call| {
        Ok(answer(&call, call.host.service::<Rooms>().leave().await))
    });
    let remember =
        Command::new("room.remember", "Remember Room Arrangement", Effects::CHANGES, remember::run);
    vec![
        switch
            .arg(Arg::optional("query", "Query", ArgType::Text).without_field())
            .icon(SYMBOL)
            .also("Rooms"),
        create.arg(Arg::required("name", "Name", ArgType::Text)).icon(SYMBOL).keywords(&["new"]),
        edit.arg(Arg::required("id", "Room", ArgType::Text)).unlisted(),
        leave.icon(Symbol::DoorClosed),
        remember
            .arg(Arg::optional("id", "Room", ArgType::Text).without_field())
            .icon(Symbol::Save)
            .keywords(&["save"]),
    ]
}
