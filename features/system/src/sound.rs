//! Volume and media players.

use std::rc::Rc;

use deskhand_core::{
    Error, Host, Result, Service,
    command::{Arg, ArgType, Call, Command},
    icon::Symbol,
    palette::{Notice, Tone},
    tasks::Lock,
};
use deskhand_desktop::{Playback, PlayerRequest, SoundDevice, Volume};
use serde_json::{Value, json};

use crate::{action, with_system};

const STEP: u32 = 5;
const FULL: u32 = 100;

/// Each change starts from the one before, however fast they are asked for.
#[derive(Default)]
struct Turns(Lock);

impl Service for Turns {
    fn start(_: &Host) -> Rc<Self> {
        Rc::default()
    }
}

pub fn commands() -> Vec<Command> {
    let speakers = |name, title, symbol, change: fn(Volume) -> Volume| {
        action(name, title, symbol, async move |call| change_speakers(&call.host, change).await)
            .keywords(&["sound", "audio"])
    };
    let player = |name, title, symbol, request| {
        action(name, title, symbol, async move |call| tell_player(&call.host, request).await)
            .keywords(&["music", "media"])
    };
    vec![
        speakers("volume-up", "Volume Up", Symbol::Volume2, louder),
        speakers("volume-down", "Volume Down", Symbol::Volume1, softer),
        speakers("mute", "Toggle Mute", Symbol::VolumeX, toggle_mute).also("Unmute"),
        action("volume-set", "Set Volume", Symbol::Volume2, set_volume).arg(Arg::required(
            "percent",
            "Percent",
            ArgType::Text,
        )),
        action("mic-mute", "Toggle Microphone", Symbol::MicOff, toggle_microphone)
            .keywords(&["mute", "unmute"]),
        player("play-pause", "Play or Pause", Symbol::Play, PlayerRequest::PlayPause),
        player("next-track", "Next Track", Symbol::SkipForward, PlayerRequest::Next),
        player("previous-track", "Previous Track", Symbol::SkipBack, PlayerRequest::Previous),
    ]
}

fn nearest_step(percent: u32) -> u32 {
    (percent + STEP / 2) / STEP * STEP
}

/// Over 100 the sound distorts, so it goes no further, and stays if it is there already.
fn louder(Volume { percent, .. }: Volume) -> Volume {
    Volume { percent: (nearest_step(percent) + STEP).min(FULL).max(percent), muted: false }
}

fn softer(Volume { percent, muted }: Volume) -> Volume {
    Volume { percent: nearest_step(percent).saturating_sub(STEP), muted }
}

fn toggle_mute(volume: Volume) -> Volume {
    Volume { muted: !volume.muted, ..volume }
}

async fn change(
    host: &Host,
    device: SoundDevice,
    change: impl Fn(Volume) -> Volume + Send + 'static,
) -> Result<Volume> {
    let turns = host.service::<Turns>();
    let _turn = turns.0.take().await;
    with_system(host, move |system| system.change_volume(device, &change)).await
}

async fn change_speakers(
    host: &Host,
    to: impl Fn(Volume) -> Volume + Send + 'static,
) -> Result<Volume> {
    let volume = change(host, SoundDevice::Speakers, to).await?;
    let text = if volume.muted { "Muted".into() } else { format!("Volume {}%", volume.percent) };
    host.palette().notify(Notice { tone: Tone::Volume(volume), text });
    Ok(volume)
}

async fn set_volume(Call { host, args, .. }: Call) -> Result<Volume> {
    let percent = args.text("percent").trim().trim_end_matches('%').trim_end().parse().ok();
    let unfit = || Error::wrong_call("The volume must be a whole number from 0 to 100");
    let percent = percent.filter(|it| *it <= FULL).ok_or_else(unfit)?;
    change_speakers(&host, move |before| Volume { percent, muted: before.muted && percent == 0 })
        .await
}

async fn toggle_microphone(Call { host, .. }: Call) -> Result<Volume> {
    let volume = change(&host, SoundDevice::Microphone, toggle_mute).await?;
    host.palette().notify(Notice::success(if volume.muted {
        "The microphone is muted"
    } else {
        "The microphone is on"
    }));
    Ok(volume)
}

async fn tell_player(host: &Host, request: PlayerRequest) -> Result<Value> {
    let playback = with_system(host, move |system| system.tell_player(request)).await?;
    let is_done = playback.as_ref().is_some_and(|it| it.could_obey);
    host.palette().notify(match (playback, request) {
        (None, _) => Notice::neutral("No player is running"),
        (_, PlayerRequest::PlayPause) if !is_done => {
            Notice::neutral("There is nothing to play or pause")
        }
        _ if !is_done => Notice::neutral("There is no track to go to"),
        (Some(Playback { was_playing, title, .. }), PlayerRequest::PlayPause) => {
            let title = title.map(|it| format!(" “{it}”")).unwrap_or_default();
            Notice::success(format!("{}{title}", if was_playing { "Paused" } else { "Playing" }))
        }
        (_, PlayerRequest::Next) => Notice::success("Next track"),
        (_, PlayerRequest::Previous) => Notice::success("Previous track"),
    });
    Ok(json!({ "done": is_done }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_start_from_the_nearest_five_and_stay_in_range() {
        let steps =
            |percent| [louder, softer].map(|step| step(Volume { percent, muted: false }).percent);
        assert_eq!(
            [62, 63, 0, 2, 98, 130].map(steps),
            [[65, 55], [70, 60], [5, 0], [5, 0], [100, 95], [130, 125]]
        );
    }
}
