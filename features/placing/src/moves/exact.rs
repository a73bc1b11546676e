//! Frames in numbers, for scripts.

use deskhand_core::{
    Error, Result,
    command::{Arg, ArgType, Call, Command, Effects},
};
use deskhand_desktop::{Client, Direction, Rect, WindowState, Write};
use deskhand_frames::{Aim, Push};
use deskhand_services::WindowQuery;
use serde_json::{Value, json};

use super::Mover;
use crate::desk::{Desk, Order, is_main};

const DIRECTIONS: [Direction; 4] =
    [Direction::Left, Direction::Right, Direction::Up, Direction::Down];
/// No display reaches further.
const FURTHEST: i64 = 32_000;

pub fn commands() -> Vec<Command> {
    use ArgType::{Boolean, Integer, Text};
    let with = |command: Command, args: &[(&str, ArgType)]| {
        let own = args.iter().map(|(name, kind)| Arg::optional(name, name, *kind));
        WindowQuery::args().chain(own).fold(command, Command::arg).for_scripts()
    };
    vec![
        Command::new("window.frames", "List Frames", Effects::READS_PRIVATE, frames).for_scripts(),
        with(
            Command::new("window.set-frame", "Set Frame", Effects::CHANGES, set_frame),
            &[("x", Integer), ("y", Integer), ("width", Integer), ("height", Integer)],
        ),
        with(
            Command::new("window.set-state", "Set State", Effects::CHANGES, set_state),
            &[("state", Text)],
        ),
        with(
            Command::new("window.snap", "Snap", Effects::CHANGES, snap),
            &[("position", Text), ("ratio", Text)],
        ),
        with(
            Command::new("window.push", "Push", Effects::CHANGES, push),
            &[
                ("direction", Text),
                ("distance", Integer),
                ("window_edge", Boolean),
                ("screen_edge", Boolean),
            ],
        ),
    ]
}

fn numbers(Rect { x, y, width, height }: Rect) -> Value {
    json!([x, y, width, height])
}

async fn frames(call: Call) -> Result<Value> {
    let desk = Desk::open(&call.host).await?;
    let mut monitors = desk.monitors.clone();
    monitors.sort_by_key(|it| !it.is_primary);
    let windows = desk.survey.clients.iter().map(|it| {
        json!({ "id": it.id, "frame": numbers(it.frame), "in_view": desk.is_in_view(it) && is_main(it), "maximized": it.is_maximized, "fullscreen": it.is_fullscreen })
    });
    let screens = monitors
        .iter()
        .map(|it| json!({ "frame": numbers(it.frame), "work_area": numbers(it.work_area) }));
    Ok(json!({ "windows": Vec::from_iter(windows), "screens": Vec::from_iter(screens) }))
}

async fn with_window(
    call: &Call,
    act: impl AsyncFnOnce(&mut Desk, &Client) -> Result<()>,
) -> Result<()> {
    let (window, mover) =
        (WindowQuery::of(&call.args)?.first(&call.host)?.id, call.host.service::<Mover>());
    let _turn = mover.turns.take().await;
    let mut desk = Desk::open(&call.host).await?;
    let client = desk.client(window).ok_or(deskhand_desktop::Error::WindowGone)?;
    act(&mut desk, &client).await
}

async fn place(call: &Call, frame: impl FnOnce(&Desk, &Client) -> Result<Rect>) -> Result<()> {
    with_window(call, async |desk, client| {
        let frame = frame(desk, client)?;
        if desk.monitors.iter().all(|it| it.frame.intersection(frame).is_none()) {
            return Err(Error::failed("The window would be on no display. Give it a frame on one"));
        }
        let order =
            Order { window: client.id, display: desk.display_of(frame), aim: Aim::exactly(frame) };
        desk.request(desk.writes(&[order])).await
    })
    .await
}

async fn set_frame(call: Call) -> Result<()> {
    let given =
        |name, least: i64, own: i64| call.args.integer(name).unwrap_or(own).clamp(least, FURTHEST);
    place(&call, |_, Client { frame, .. }| {
        let (x, y) = (
            given("x", -FURTHEST, frame.x.into()) as i32,
            given("y", -FURTHEST, frame.y.into()) as i32,
        );
        Ok(Rect {
            x,
            y,
            width: given("width", 1, frame.width.into()) as u32,
            height: given("height", 1, frame.height.into()) as u32,
        })
    })
    .await
}

async fn set_state(call: Call) -> Result<()> {
    with_window(&call, async |desk, client| {
        let set = |state, is_on| Write::SetState(client.id, state, is_on);
        let writes = match call.args.text("state") {
            "maximized" => vec![set(WindowState::Maximized, true)],
            "fullscreen" => vec![set(WindowState::Fullscreen, true)],
            "normal" if !desk.is_in_view(client) => {
                vec![desk.show(client.id, desk.display_of(client.frame), None)]
            }
            "normal" => {
                vec![set(WindowState::Fullscreen, false), set(WindowState::Maximized, false)]
            }
            _ => {
                return Err(Error::wrong_call(
                    "`state` must be `maximized`, `fullscreen` or `normal`",
                ));
            }
        };
        desk.request(writes).await
    })
    .await
}

async fn snap(call: Call) -> Result<()> {
    let ratio = Some(call.args.text("ratio"))
        .filter(|it| !it.is_empty())
        .map_or(Some(0.5), |it| it.parse().ok());
    let ratio: f64 = ratio
        .filter(|it| (0.1..=1.0).contains(it))
        .ok_or_else(|| Error::wrong_call("`ratio` must be from 0.1 to 1"))?;
    let shares = match call.args.text("position") {
        "left" => [0.0, 0.0, ratio, 1.0],
        "right" => [1.0 - ratio, 0.0, ratio, 1.0],
        "top" => [0.0, 0.0, 1.0, ratio],
        "bottom" => [0.0, 1.0 - ratio, 1.0, ratio],
        "full" => [0.0, 0.0, 1.0, 1.0],
        _ => {
            return Err(Error::wrong_call(
                "`position` must be `left`, `right`, `top`, `bottom` or `full`",
            ));
        }
    };
    place(&call, |desk, client| {
        Ok(desk.stages[desk.display_of(client.frame)].without_gap().frame_of(shares))
    })
    .await
}

async fn push(call: Call) -> Result<()> {
    let direction = DIRECTIONS.into_iter().find(|it| it.name() == call.args.text("direction"));
    let push = Push {
        direction: direction.ok_or_else(|| {
            Error::wrong_call("`direction` must be `left`, `right`, `up` or `down`")
        })?,
        distance: call.args.integer("distance").unwrap_or(10).clamp(0, FURTHEST) as u32,
        stops_at_screens: call.args.boolean("screen_edge") != Some(false),
    };
    let stops_at_windows = call.args.boolean("window_edge") == Some(true);
    place(&call, |desk, client| {
        let others = desk.survey.clients.iter().filter(|it| {
            stops_at_windows && it.id != client.id && is_main(it) && desk.is_in_view(it)
        });
        let screens = Vec::from_iter(desk.stages.iter().map(|it| it.area));
        Ok(push.apply(client.frame, &screens, &Vec::from_iter(others.map(|it| it.frame))))
    })
    .await
}
