//! Writes down how a room's windows lie now.

use deskhand_core::{Error, Result, command::Call, palette::Notice};
use deskhand_frames::rooms::Layout;
use serde_json::{Value, json};

use super::{
    Room, Scene,
    record::{Cell, Frame},
    switcher::title_of,
};
use crate::{answer, named::Named};

pub async fn run(call: Call) -> Result<Value> {
    let scene = Scene::of(&call.host).await?;
    let named = Some(call.args.text("id").to_owned()).filter(|it| !it.is_empty());
    let Some(id) = named.or_else(|| scene.rooms.current()) else {
        return Ok(answer(&call, Err("You are in no room")));
    };
    let (mut room, sight) = (Room::find(&call.host, &id)?, &scene.sight);
    let mut cast = scene.cast(&room, &sight.survey);
    cast.iter_mut().for_each(|window| drop(window.take_if(|it| !sight.is_in_view(it))));
    let frames = Vec::from_iter(cast.iter().flatten().map(|it| it.frame));
    let none_in_view =
        || Error::failed(format!("No window of {} is in view. Enter it first", room.name()));
    let display = sight.display_of(*frames.first().ok_or_else(none_in_view)?);

    let troupe = scene.troupe(&room, &cast, display, false);
    let (layout, places) = match frames.iter().all(|it| sight.display_of(*it) == display) {
        true => troupe.room().read(&frames),
        false => (Layout::Auto, Vec::new()),
    };
    // The places of the other stored layout stay, to be stepped back to.
    for (at, place) in troupe.present.iter().zip(places) {
        let member = &mut room.windows[*at];
        (member.cell, member.frame) = (
            place.cell.map(Cell::of).or(member.cell),
            place.shares.map(Frame::of).or(member.frame),
        );
    }
    Room::RECORDS
        .change(&call.host, &room.id(), json!({ "layout": layout, "windows": room.windows }))
        .await?;
    scene.keep(&room, |kept| _ = kept.layouts.remove(&*sight.monitors[display].id));
    call.host.palette().notify(Notice::success(format!(
        "{} has the {} layout now",
        room.name(),
        title_of(layout)
    )));
    Ok(json!({ "layout": layout }))
}
