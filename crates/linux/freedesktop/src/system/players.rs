//! Media players, through MPRIS.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use deskhand_desktop::{Playback, PlayerRequest};
use futures_util::future::join_all;
use zbus::Connection;

use super::{Properties, is_set, value};
use crate::bus::{Object, PROPERTIES};

const PREFIX: &str = "org.mpris.MediaPlayer2.";
const PATH: &str = "/org/mpris/MediaPlayer2";
const PLAYER: &str = "org.mpris.MediaPlayer2.Player";

/// One that hangs keeps the others waiting no longer.
const PATIENCE: Duration = Duration::from_millis(700);

/// `last` is the name of the one that was told before.
pub async fn tell(
    bus: &Connection,
    last: &Mutex<String>,
    request: PlayerRequest,
) -> Result<Option<Playback>, String> {
    let names: Vec<String> = Object::daemon(bus)
        .call("ListNames", &())
        .await
        .map_err(|it| format!("The session bus failed: {it}"))?;
    let player = |owner| Object { bus, owner, path: PATH, interface: PLAYER };
    let described = names.iter().filter(|name| name.starts_with(PREFIX)).map(|name| async move {
        let properties = Object { interface: PROPERTIES, ..player(name) };
        Some((name, properties.call_within::<Properties>(PATIENCE, "GetAll", &PLAYER).await.ok()?))
    });
    let status_is = |properties: &Properties, status| {
        value::<String>(properties, "PlaybackStatus").as_deref() == Some(status)
    };
    let players = join_all(described).await.into_iter().flatten();
    let chosen = {
        let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
        let chosen = players.max_by_key(|(name, it)| {
            (
                status_is(it, "Playing"),
                is_set(it, "CanPlay"),
                **name == *last,
                status_is(it, "Paused"),
            )
        });
        chosen.inspect(|(name, _)| last.clone_from(name))
    };
    let Some((name, properties)) = chosen else { return Ok(None) };
    let was_playing = status_is(&properties, "Playing");
    let (method, ability) = match request {
        PlayerRequest::PlayPause => ("PlayPause", if was_playing { "CanPause" } else { "CanPlay" }),
        PlayerRequest::Next => ("Next", "CanGoNext"),
        PlayerRequest::Previous => ("Previous", "CanGoPrevious"),
    };
    let could_obey = is_set(&properties, ability);
    if could_obey {
        let failed = |error| format!("The player {} failed: {error}", &name[PREFIX.len()..]);
        player(name).call::<()>(method, &()).await.map_err(failed)?;
    }
    let title =
        value::<Properties>(&properties, "Metadata").and_then(|it| value(&it, "xesam:title"));
    Ok(Some(Playback {
        was_playing,
        title: title.filter(|it: &String| !it.is_empty()),
        could_obey,
    }))
}
