//! Puts a layout's windows in place, and starts the apps that have none.

use std::{collections::HashSet, rc::Rc, time::Instant};

use deskhand_core::{
    Error, Host, Registration, Result, command::Call, palette::Notice, paths::from_home,
};
use deskhand_desktop::{Client, Survey, Whereabouts, WindowId};
use deskhand_frames::{Aim, nearest_pairs};
use deskhand_services::opener;
use serde_json::{Value, json};

use super::{Entry, Layouts, SavedLayout};
use crate::{
    answer,
    apps::{Apps, LAUNCH_PATIENCE},
    desk::{Desk, Order, Sight, raising},
    named::Named,
};

/// An entry whose display is there.
struct Wish<'a> {
    entry: &'a Entry,
    /// Of its app.
    key: String,
    display: usize,
    aim: Aim,
    window: Option<WindowId>,
    /// Until when its new window is waited for.
    deadline: Option<Instant>,
}

struct Run<'a> {
    host: &'a Host,
    desk: Desk,
    apps: Apps,
    wishes: Vec<Wish<'a>>,
    /// Each goes on from its app's name.
    skipped: Vec<(&'a Entry, String)>,
}

pub async fn run(call: &Call, layout: &SavedLayout) -> Result<Value> {
    let (host, layouts, id) = (&call.host, call.host.service::<Layouts>(), layout.id());
    if layouts.running.borrow().contains(&id) {
        return Ok(answer(call, Err("The layout is still waiting for its apps")));
    }
    layouts.running.borrow_mut().push(id.clone());
    let _running =
        Registration::on_drop(move || layouts.running.borrow_mut().retain(|it| *it != id));
    let apps = Apps::load(host).await;
    let mut run =
        Run { host, desk: Desk::open(host).await?, apps, wishes: Vec::new(), skipped: Vec::new() };
    layout.apps.iter().for_each(|entry| run.plan(entry, layout.uses_gap));
    run.claim_open_windows();
    run.place(None).await?;
    run.start_the_rest().await?;

    let skipped = Vec::from_iter(
        run.skipped
            .iter()
            .map(|(entry, reason)| format!("{} {reason}", run.apps.title(&entry.app))),
    );
    if !skipped.is_empty() {
        let news = format!("{}: {}", layout.name(), skipped.join("; "));
        if run.wishes.is_empty() {
            return Err(Error::failed(news));
        }
        host.palette().notify(Notice::failure(news));
    }
    Ok(json!({ "placed": run.wishes.len(), "skipped": skipped }))
}

/// A link stays as it is.
fn address(written: &str) -> Result<Option<String>> {
    let is_link =
        |it: &str| it.split_once(':').is_some_and(|(scheme, _)| !scheme.contains(['/', ' ']));
    match written.trim() {
        "" => Ok(None),
        link if is_link(link) && !link.starts_with('-') => Ok(Some(link.into())),
        path => Ok(Some(opener::address(&from_home(path)?))),
    }
}

impl<'a> Run<'a> {
    fn plan(&mut self, entry: &'a Entry, uses_gap: bool) {
        let (key, open) = (self.apps.key(&entry.app), entry.open.trim());
        let Some(display) = entry.display_in(&self.desk) else {
            let title = entry.display.as_ref().map_or("", |it| it.title());
            return self
                .skipped
                .push((entry, format!("belongs on {title}, which is not connected")));
        };
        if !open.is_empty()
            && self.wishes.iter().any(|it| it.key == key && it.entry.open.trim() == open)
        {
            return self.skipped.push((entry, format!("is there twice with {open}")));
        }
        let aim = entry.aim(self.desk.stages[display], uses_gap);
        self.wishes.push(Wish { entry, key, display, aim, window: None, deadline: None });
    }

    /// Those in view come first, and those on other workspaces last.
    fn claim_open_windows(&mut self) {
        let (all, targets) = (
            self.desk.candidates(&self.desk.survey),
            Vec::from_iter(self.wishes.iter().map(|it| it.aim.frame)),
        );
        let rank = |it: &Client| {
            u8::from(!self.desk.is_in_view(it))
                * (1 + u8::from(it.whereabouts == Whereabouts::Elsewhere))
        };
        for wanted in 0..3 {
            let windows = Vec::from_iter(all.iter().filter(|it| rank(it) == wanted));
            let pairs = nearest_pairs(
                &targets,
                &Vec::from_iter(windows.iter().map(|it| it.frame)),
                |wish, window| {
                    let Wish { entry, key, window: claimed, .. } = &self.wishes[wish];
                    claimed.is_none()
                        && entry.open.trim().is_empty()
                        && self.apps.has_key(windows[window], key)
                },
            );
            for (wish, at) in self.wishes.iter_mut().zip(pairs) {
                wish.window = wish.window.or(at.map(|at| windows[at].id));
            }
        }
    }

    /// Places all, or just one. They come to the front, and last the frontmost, or else the one that is in use.
    async fn place(&mut self, newcomer: Option<WindowId>) -> Result<()> {
        let is_due = |window| newcomer.is_none_or(|it| it == window);
        let (layouts, desk) = (self.host.service::<Layouts>(), &mut self.desk);
        let mut claimed =
            Vec::from_iter(self.wishes.iter().filter_map(|it| Some((it.window?, it))));
        claimed
            .sort_by_key(|(window, it)| (it.entry.frontmost, desk.survey.focused == Some(*window)));
        let mut orders = Vec::from_iter(claimed.iter().map(|&(window, it)| Order {
            window,
            display: it.display,
            aim: it.aim,
        }));
        orders.retain(|order| {
            let client =
                desk.client(order.window).filter(|it| desk.is_in_view(it) && it.pose().is_plain());
            let is_tile = desk.placement.tiler().is_some_and(|it| it.tiles(order.window));
            is_due(order.window)
                && (is_tile
                    || client
                        .is_none_or(|it| !layouts.placed.borrow().contains(&(*order, it.frame))))
        });
        let raised = claimed.iter().filter(|(window, it)| is_due(*window) || it.entry.frontmost);
        desk.request(
            [desk.writes(&orders), raising(&Vec::from_iter(raised.map(|it| it.0)))].concat(),
        )
        .await?;
        if newcomer.is_some() {
            desk.insist(&orders).await?;
        }
        desk.align(&orders).await?;

        let mut placed = layouts.placed.borrow_mut();
        placed.retain(|(old, _)| {
            desk.client(old.window).is_some() && orders.iter().all(|it| it.window != old.window)
        });
        placed.extend(
            orders.iter().filter_map(|order| Some((*order, desk.client(order.window)?.frame))),
        );
        Ok(())
    }

    /// Apps start side by side. The windows of one come in turn, or they could not be told apart.
    async fn start_the_rest(&mut self) -> Result<()> {
        let mut known = HashSet::from_iter(self.desk.survey.clients.iter().map(|it| it.id));
        loop {
            while let Some(at) = self.next_to_start() {
                let entry = self.wishes[at].entry;
                let started = match address(&entry.open) {
                    Ok(open) => self.apps.launch(self.host, &entry.app, open).await,
                    Err(error) => Err(format!("did not start: {error}")),
                };
                match started {
                    Ok(()) => self.wishes[at].deadline = Some(Instant::now() + LAUNCH_PATIENCE),
                    Err(reason) => self.skipped.push((self.wishes.remove(at).entry, reason)),
                }
            }
            let Some(deadline) = self.wishes.iter().filter_map(|it| it.deadline).min() else {
                return Ok(());
            };
            let (wishes, apps) = (&self.wishes, &self.apps);
            let has_arrived = |sight: &Sight, survey: &Survey| {
                arrival(wishes, apps, &known, &sight.candidates(survey)).is_some()
            };
            self.desk
                .until(deadline.saturating_duration_since(Instant::now()), has_arrived)
                .await?;
            match arrival(wishes, apps, &known, &self.desk.candidates(&self.desk.survey)) {
                Some((at, window)) => {
                    (self.wishes[at].window, self.wishes[at].deadline) = (Some(window), None);
                    known.insert(window);
                    self.place(Some(window)).await?;
                }
                None => {
                    // An app that shows nothing would keep each of its other entries waiting as long.
                    let late = Vec::from_iter(
                        self.wishes
                            .iter()
                            .filter(|it| it.deadline == Some(deadline))
                            .map(|it| it.key.clone()),
                    );
                    let late = self
                        .wishes
                        .extract_if(.., |it| it.window.is_none() && late.contains(&it.key));
                    self.skipped.extend(late.map(|it| (it.entry, "showed no new window".into())));
                }
            }
        }
    }

    fn next_to_start(&self) -> Option<usize> {
        let is_starting =
            |key: &str| self.wishes.iter().any(|it| it.key == key && it.deadline.is_some());
        self.wishes.iter().position(|it| it.window.is_none() && !is_starting(&it.key))
    }
}

/// A wish that waits, and the new window for it.
fn arrival(
    wishes: &[Wish],
    apps: &Apps,
    known: &HashSet<WindowId>,
    open: &[Rc<Client>],
) -> Option<(usize, WindowId)> {
    open.iter().filter(|it| !known.contains(&it.id)).find_map(|client| {
        Some((
            wishes.iter().position(|it| it.deadline.is_some() && apps.has_key(client, &it.key))?,
            client.id,
        ))
    })
}
