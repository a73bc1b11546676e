//! What has changed between two states, for subscribers and for `deskhand events`.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use async_channel::Sender;
use deskhand_core::{Error, Result, command::Call};
use serde_json::{Value, json};

use super::state;
use crate::Mode;

/// A subscriber that has this many bytes still to read is dropped, since it could skip none.
const BACKLOG: usize = 1 << 20;

#[derive(Default)]
pub struct Publisher {
    /// `None` while nobody listens.
    last: RefCell<Option<Value>>,
    subscribers: RefCell<Vec<Subscriber>>,
}

struct Subscriber {
    /// Each event comes with its length.
    events: Sender<(Value, usize)>,
    behind: Rc<Cell<usize>>,
}

impl Drop for Subscriber {
    fn drop(&mut self) {
        self.events.close();
    }
}

pub async fn subscribe(call: Call) -> Result<()> {
    let ((events, queue), behind) = (async_channel::unbounded(), Rc::new(Cell::new(0)));
    // The mode itself is not kept, so that it can be switched off.
    let snapshot = {
        let mode = Mode::ready(&call.host).await?;
        mode.publisher.publish(&mode);
        mode.publisher
            .subscribers
            .borrow_mut()
            .push(Subscriber { events: events.clone(), behind: behind.clone() });
        mode.publisher.last.borrow_mut().get_or_insert_with(|| state::of(&mode)).clone()
    };
    let stream = async {
        call.stream(line("shell", snapshot)).await?;
        while let Ok((event, length)) = queue.recv().await {
            call.stream(event).await?;
            behind.update(|behind| behind - length);
        }
        Ok(())
    };
    let dropped = async {
        events.closed().await;
        if behind.get() <= BACKLOG {
            // The mode has been switched off, and the last events are still worth reading.
            std::future::pending::<()>().await;
        }
        Err(Error::failed("Events came faster than they were read"))
    };
    call.unless_cancelled(futures_lite::future::or(dropped, stream)).await
}

fn line(event: &str, data: Value) -> Value {
    json!({ "v": 1, "event": event, "data": data })
}

impl Publisher {
    pub fn publish(&self, mode: &Mode) {
        let mut subscribers = self.subscribers.borrow_mut();
        subscribers.retain(|subscriber| !subscriber.events.is_closed());
        let now =
            (!subscribers.is_empty() || mode.host.events.are_heard()).then(|| state::of(mode));
        let (before, mut last) = (self.last.take(), self.last.borrow_mut());
        let Some((before, now)) = before.zip(now.map(|now| last.insert(now))) else { return };
        for (event, data) in differences(&before, now) {
            mode.host.events.emit(&format!("spatial.{event}"), data.clone());
            let line = line(event, data);
            let length = line.to_string().len();
            subscribers.retain(|Subscriber { events, behind }| {
                behind.update(|behind| behind + length);
                events.try_send((line.clone(), length)).is_ok() && behind.get() <= BACKLOG
            });
        }
    }
}

fn list<'a>(of: &'a Value, name: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    of[name].as_array().into_iter().flatten()
}

/// Each with its display.
fn windows(state: &Value) -> Vec<(&Value, &Value)> {
    list(state, "screens")
        .flat_map(|screen| list(screen, "windows").map(|it| (&screen["display"], it)))
        .collect()
}

fn without_windows(screen: &Value) -> Vec<Value> {
    let mut workspaces: Vec<_> = list(screen, "workspaces").cloned().collect();
    workspaces
        .iter_mut()
        .filter_map(Value::as_object_mut)
        .for_each(|it| drop(it.shift_remove("windows")));
    workspaces
}

/// Workspaces come first and the focus last, so that a bar already knows what the focus is on.
fn differences(before: &Value, now: &Value) -> Vec<(&'static str, Value)> {
    let mut events = Vec::new();
    for screen in list(now, "screens") {
        let (display, active) = (&screen["display"], &screen["activeWorkspaceId"]);
        let earlier =
            list(before, "screens").find(|it| it["display"] == *display).unwrap_or(&Value::Null);
        if let Some(row) = list(screen, "workspaces")
            .find(|it| it["id"] == *active && earlier["activeWorkspaceId"] != *active)
        {
            let (name, symbol, previous) =
                (&row["name"], &row["symbol"], &earlier["activeWorkspaceId"]);
            events.push(("workspace-activated", json!({ "display": display, "workspace": active, "name": name, "symbol": symbol, "previous": previous })));
        }
        if without_windows(earlier) != without_windows(screen) {
            events.push((
                "workspaces-changed",
                json!({ "display": display, "workspaces": without_windows(screen) }),
            ));
        }
    }
    let (mut gone, all) = (windows(before), windows(now));
    for (display, window) in &all {
        let (reference, to) = (&window["window"], &window["workspaceId"]);
        let Some((from_display, was)) =
            gone.iter().position(|(_, it)| it["id"] == window["id"]).map(|at| gone.remove(at))
        else {
            events.push(("window-adopted", json!({ "display": display, "window": window })));
            continue;
        };
        if was["workspaceId"] != *to || from_display != *display {
            events.push(("window-moved", json!({ "window": reference, "from": was["workspaceId"], "to": to, "fromDisplay": from_display, "display": display })));
        }
        if was["title"] != window["title"] {
            events.push((
                "window-title-changed",
                json!({ "window": reference, "title": window["title"] }),
            ));
        }
    }
    events.extend(
        gone.iter()
            .map(|(_, it)| ("window-closed", json!({ "window": it["window"], "pid": it["pid"] }))),
    );
    if before["focus"] != now["focus"] {
        let mut focus = json!({ "display": now["focus"]["screen"] });
        for (_, window) in all.iter().filter(|(_, window)| window["isFocused"] == true) {
            ["window", "workspaceId", "title", "appName", "bundleID"]
                .iter()
                .for_each(|name| focus[name] = window[name].clone());
        }
        events.push(("focus-changed", focus));
    }
    events
}
