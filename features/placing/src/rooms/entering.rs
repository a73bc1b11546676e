//! Entering a room: launching, tiling and parking, and then seeing to the windows that did not obey.

use std::time::{Duration, Instant};

use deskhand_core::{Error, Host, Registration, Result, palette::Notice};
use deskhand_desktop::{Client, Purpose, Size, Survey, Whereabouts, Write};
use deskhand_frames::{Aim, Side};
use deskhand_services::RoomOrder;
use serde_json::{Value, json};

use super::{Room, Rooms, Scene, cast::Cast, record::Seen};
use crate::{
    apps::{Apps, LAUNCH_PATIENCE},
    desk::{Desk, Order, may_park, raising, refused},
    named::Named,
};

/// Apps that start within this time are placed with the rest, in one change.
const QUICK_LAUNCH: Duration = Duration::from_millis(1500);
/// Before a window that has gone somewhere else is placed once more.
const BOUNCE: Duration = Duration::from_millis(250);
/// Between two refusals of a size, which make it the app's minimum.
const SECOND_REFUSAL: Duration = Duration::from_millis(150);
const MOST_NEW_PLANS: usize = 2;
/// Owners may go round in a circle.
const MOST_NESTED_DIALOGS: usize = 16;
/// How far from its place a window may be.
const NEAR: u32 = 16;

struct Visit {
    scene: Scene,
    desk: Desk,
    room: Room,
    cast: Cast,
    /// Of the members that have a window.
    orders: Vec<Order>,
    fits: bool,
    /// The count of requests after our last.
    requests: u64,
    turn: (u64, Registration),
}

fn open_count(cast: &Cast) -> usize {
    cast.iter().flatten().count()
}

pub async fn enter(host: &Host, room: Room) -> Result<Value> {
    let rooms = host.service::<Rooms>();
    let (turn, apps, mut desk) =
        (rooms.take_turn().await, Apps::load(host).await, Desk::open(host).await?);
    // The last room is on another workspace, and this one is wanted here.
    if desk.monitors.iter().any(|it| it.is_away) && rooms.parking.take().is_some() {
        rooms.current.take();
        desk = Desk::open(host).await?;
    }
    let scene = Scene { rooms, apps, sight: desk.sight.clone() };
    let cast = scene.cast(&room, &desk.survey);
    let mut visit =
        Visit { scene, desk, room, cast, orders: Vec::new(), fits: true, requests: 0, turn };

    let (start, (expected, failures)) = (Instant::now(), visit.launch().await);
    visit.wait_for(expected, QUICK_LAUNCH).await?;
    visit.arrange().await?;
    while open_count(&visit.cast) < expected
        && visit
            .wait_for(open_count(&visit.cast) + 1, LAUNCH_PATIENCE.saturating_sub(start.elapsed()))
            .await?
    {
        visit.arrange().await?;
    }

    let answer = visit.report(&failures)?;
    if visit.scene.rooms.parking.borrow().is_some() {
        // It fails only once the screen is locked, which the user need not be told.
        host.tasks.spawn(async move { _ = visit.see_to_strays().await }).detach();
    }
    Ok(answer)
}

impl Visit {
    fn is_overtaken(&self) -> bool {
        self.scene.rooms.asked.get() != self.turn.0
    }

    /// Gives how many members should have a window soon, and for each why it will not.
    async fn launch(&self) -> (usize, Vec<Option<String>>) {
        let mut failures = Vec::new();
        for (member, window) in self.room.windows.iter().zip(&self.cast) {
            failures.push(match window {
                Some(_) => None,
                None => {
                    self.scene.apps.launch(&self.scene.rooms.host, &member.app, None).await.err()
                }
            });
        }
        (failures.iter().filter(|it| it.is_none()).count(), failures)
    }

    /// Says whether so many members have a window now.
    async fn wait_for(&mut self, count: usize, limit: Duration) -> Result<bool> {
        let (scene, room, turn) = (&self.scene, &self.room, self.turn.0);
        if open_count(&self.cast) < count {
            let is_over = |survey: &Survey| {
                scene.rooms.asked.get() != turn || open_count(&scene.cast(room, survey)) >= count
            };
            self.desk.until(limit, |_, survey| is_over(survey)).await?;
            self.cast = scene.cast(room, &self.desk.survey);
        }
        Ok(open_count(&self.cast) >= count && !self.is_overtaken())
    }

    async fn arrange(&mut self) -> Result<()> {
        let (scene, room, display) = (&self.scene, &self.room, self.desk.here);
        let Rooms { placement, parking, current, memory, abandoned, .. } = &*scene.rooms;
        let go_on = || (abandoned.get() < self.turn.0).then_some(()).ok_or_else(Error::cancelled);
        go_on()?;
        if open_count(&self.cast) == 0 {
            return Ok(());
        }
        // Later on, the user may have fetched or opened a window, and be at work in it.
        let is_first = self.orders.is_empty();
        let troupe = scene.troupe(room, &self.cast, display, false);
        let plan = troupe.room().plan(scene.layout_of(room));
        let aim = |frame| Aim { frame, sides: [Side::Middle; 2], bounds: troupe.stage.canvas() };
        let members = self.cast.iter().flatten().zip(plan.frames);
        self.orders =
            members.map(|(it, frame)| Order { window: it.id, display, aim: aim(frame) }).collect();
        self.fits = plan.fits;

        let mut writes = self.desk.writes(&self.orders);
        if let Some(tiler) = placement.tiler() {
            let (monitor, members) = (
                &self.desk.monitors[display].id,
                Vec::from_iter(self.orders.iter().map(|it| (it.window, it.aim.frame))),
            );
            tiler.enter_room(RoomOrder {
                name: room.name(),
                monitor,
                members: &members,
                is_free: plan.is_free,
            })?;
            writes.retain(|it| !matches!(it, Write::Show { window, .. } if tiler.tiles(*window)));
        } else {
            if parking.borrow().is_none() {
                parking.replace(Some(placement.hold(Purpose::Parking)?));
                self.desk.refresh().await?;
            }
            let is_member = |window| self.orders.iter().any(|order| order.window == window);
            let is_inside = |it: &Client| {
                let owners = std::iter::successors(Some(it.id), |it| self.desk.client(*it)?.owner);
                owners.take(MOST_NESTED_DIALOGS).any(is_member)
            };
            let all = || self.desk.survey.clients.iter();
            let leavers = Vec::from_iter(
                all()
                    .filter(|it| {
                        is_first
                            && it.whereabouts == Whereabouts::Shown
                            && may_park(it)
                            && !is_inside(it)
                    })
                    .map(|it| it.id),
            );
            let dialogs = all().filter(|it| {
                it.whereabouts == Whereabouts::Parked && it.owner.is_some() && is_inside(it)
            });
            writes.extend(dialogs.map(|it| self.desk.show(it.id, display, None)));
            // They cover the others before those go.
            if is_first || self.desk.survey.focused.is_none_or(is_member) {
                writes
                    .extend(raising(&Vec::from_iter(self.orders.iter().rev().map(|it| it.window))));
            }
            writes.extend(leavers.iter().copied().map(Write::Park));
            placement.borrow(
                &self.desk.survey,
                &Vec::from_iter(self.orders.iter().map(|it| it.window).chain(leavers)),
            );
            placement.recorded().await;
            go_on()?;
            // With no way back on record, nothing may move.
            if let Some(failure) = placement.failure() {
                if current.borrow().is_none() {
                    parking.take();
                }
                return Err(Error::failed(failure));
            }
        }
        current.replace(Some(room.id()));
        self.desk.request(writes).await?;
        let is_new = |order: &Order| scene.sight.client(order.window).is_none();
        self.desk.insist(&Vec::from_iter(self.orders.iter().copied().filter(is_new))).await?;
        self.requests = placement.requests();
        let latest = memory
            .get()
            .0
            .iter()
            .filter(|(id, _)| **id != room.id())
            .map(|(_, it)| it.entered)
            .max();
        scene.keep(room, |kept| {
            kept.entered = latest.unwrap_or(0).saturating_add(1);
            kept.windows = Seen::all(room, &self.cast);
        });
        Ok(())
    }

    fn report(&self, failures: &[Option<String>]) -> Result<Value> {
        let absent = (0..self.cast.len()).filter(|at| self.cast[*at].is_none());
        let missing = Vec::from_iter(absent.map(|at| {
            format!(
                "{} {}",
                self.scene.apps.title(&self.room.windows[at].app),
                failures[at].as_deref().unwrap_or("showed no window")
            )
        }));
        let cramped = (!self.fits).then_some("its windows do not all fit this display");
        let news = Vec::from_iter(missing.iter().map(String::as_str).chain(cramped)).join("; ");
        match (self.orders.len(), self.room.name()) {
            (0, name) if news.is_empty() => {
                return Err(Error::failed(format!(
                    "{name} has no windows. Add some with Edit Room"
                )));
            }
            (0, name) => return Err(Error::failed(format!("{name}: {news}"))),
            _ if news.is_empty() || self.is_overtaken() => {}
            (_, name) => {
                self.scene.rooms.host.palette().notify(Notice::failure(format!("{name}: {news}")))
            }
        }
        Ok(json!({ "placed": self.orders.len(), "missing": missing, "fits": self.fits }))
    }

    /// Those that are out of place after a pause, each with its size where that is too large. None, once
    /// the user has gone on to something else.
    async fn strays_after(&mut self, pause: Duration) -> Result<Vec<(Order, Size)>> {
        let (rooms, turn) = (&self.scene.rooms, self.turn.0);
        self.desk.until(pause, |_, _| rooms.asked.get() != turn).await?;
        let is_undisturbed = !self.is_overtaken()
            && self.desk.placement.requests() == self.requests
            && !self.desk.survey.is_held;
        let strays = self.orders.iter().filter(|_| is_undisturbed).filter_map(|order| {
            let client = self
                .desk
                .client(order.window)
                .filter(|it| it.whereabouts == Whereabouts::Shown && !it.is_fullscreen)?;
            let (is, asked) = (client.frame, self.desk.frame_for(*order));
            let refused = refused(is.size(), asked.size());
            (refused != Size::default()
                || is.x.abs_diff(asked.x).max(is.y.abs_diff(asked.y)) > NEAR)
                .then_some((*order, refused))
        });
        Ok(strays.collect())
    }

    async fn see_to_strays(&mut self) -> Result<()> {
        for new_plans in 0..=MOST_NEW_PLANS {
            let first = self.strays_after(BOUNCE).await?;
            if first.is_empty() {
                break;
            }
            // Where a second refusal would go unseen, the first one counts twice if it stands.
            let again =
                first.iter().filter(|it| self.desk.reports_moves || it.1 == Size::default());
            self.desk.request(self.desk.writes(&Vec::from_iter(again.map(|it| it.0)))).await?;
            self.requests = self.desk.placement.requests();
            let mut refusals = self.strays_after(SECOND_REFUSAL).await?;
            refusals.retain(|it| it.1 != Size::default() && first.contains(it));
            if refusals.is_empty() || new_plans == MOST_NEW_PLANS {
                break;
            }
            for (order, size) in refusals {
                let app =
                    self.desk.client(order.window).map(|it| self.scene.apps.of(&it).to_lowercase());
                let mut learned = self.scene.rooms.least_sizes.borrow_mut();
                let least = learned.entry(app.unwrap_or_default()).or_default();
                *least = least.max(size);
            }
            let did_fit = self.fits;
            self.arrange().await?;
            if did_fit && !self.fits {
                self.report(&vec![None; self.cast.len()])?;
            }
        }
        Ok(())
    }
}
