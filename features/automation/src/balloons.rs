//! A script's short messages, where the user is typing.

use std::{cell::RefCell, collections::HashMap, rc::Rc, time::Duration};

use deskhand_core::{
    Host, Result, Service,
    command::{Arg, ArgType, Args, Call, Command, Effects},
    tasks::Task,
};
use deskhand_desktop::{Anchor, Monitor, Point, Purpose, Reach, Rect, Role};
use deskhand_services::WindowQuery;
use deskhand_ui::{
    Form, Ground, Size,
    theme::{Theme, text_size},
    widgets::{Label, column},
};

use crate::{
    commands::seconds,
    signs::Sign,
    site::{Site, survey},
};

const WIDEST: f32 = 480.0;
const MOST_LINES: usize = 20;
const MOST_BALLOONS: usize = 16;
const LONGEST_LIFE: Duration = Duration::from_secs(3600);
const TIME_TO_FIND_CARET: Duration = Duration::from_millis(300);

/// By their names.
#[derive(Default)]
pub struct Balloons(RefCell<HashMap<String, Task>>);

impl Service for Balloons {
    fn start(_: &Host) -> Rc<Self> {
        Rc::default()
    }
}

pub fn command() -> Command {
    let texts =
        ["name", "text", "timeout", "anchor"].map(|name| Arg::optional(name, name, ArgType::Text));
    let point = ["x", "y"].map(|name| Arg::optional(name, name, ArgType::Integer));
    texts
        .into_iter()
        .chain(point)
        .fold(
            Command::new("ui.balloon", "Show a Balloon", Effects::OPENS_SCREEN, pop),
            Command::arg,
        )
        .for_scripts()
}

/// With no text it closes the one of that name, and with no name either, all.
async fn pop(Call { host, args, .. }: Call) -> Result<()> {
    let (balloons, name, text) =
        (host.service::<Balloons>(), args.text("name"), args.text("text").to_owned());
    balloons.0.borrow_mut().retain(|own, task| {
        own != name && !task.is_finished() && !(name.is_empty() && text.is_empty())
    });
    if text.is_empty() || balloons.0.borrow().len() >= MOST_BALLOONS {
        return Ok(());
    }
    let life = seconds(&args, "timeout")?.unwrap_or(LONGEST_LIFE);
    let point = host.tasks.within(TIME_TO_FIND_CARET, place(&host, &args)).await.flatten();
    let monitors = survey(&host, Purpose::Moving).await.unwrap_or_default().monitors;
    let view = move |theme: Theme| {
        column()
            .padding([8, 12])
            .push(Label::wrapped(&text, text_size::SMALL, theme.text(), MOST_LINES))
            .into()
    };
    let (events, listening) = host.desktop_events.listen();
    let mut sign = Sign::show(&host, Role::Notice, view, |measure| {
        let size = measure(WIDEST).expand(Size::new(4.0, 0.0));
        let anchor = point
            .and_then(|point| on_screen(point, size, &monitors))
            .map_or(Anchor::Bottom(100.0), Anchor::At);
        Form { size, radius: 10.0, shadow: 12.0, ground: Ground::Card, anchor, zoom: 1.0 }
    })?;
    let shown = host.clone();
    let stay = async move {
        let draw = async {
            while let Ok(event) = events.recv().await {
                sign.hear(&event);
            }
        };
        shown.tasks.within(life, draw).await;
        drop(listening);
    };
    balloons.0.borrow_mut().insert(name.into(), host.tasks.spawn(stay));
    Ok(())
}

fn on_screen(Point { x, y }: Point, size: Size, monitors: &[Monitor]) -> Option<Point> {
    let monitor = monitors.iter().find(|it| it.frame.contains(x, y))?;
    let [width, height] = [size.width, size.height].map(|it| (it * monitor.scale) as u32);
    let frame = Rect { x, y, width, height }.kept_in(monitor.work_area);
    Some(Point { x: frame.x, y: frame.y })
}

/// Under the caret, or else in the focused control, or else at the top of the window.
async fn place(host: &Host, args: &Args) -> Option<Point> {
    if let (Some(x), Some(y)) = (args.integer("x"), args.integer("y")) {
        return Some(Point { x: x.try_into().ok()?, y: y.try_into().ok()? });
    }
    let window = WindowQuery::of(&Args::default())
        .ok()?
        .first(host)
        .ok()
        .filter(|_| args.text("anchor") != "corner")?;
    let under_caret = async {
        let site =
            Site::of(host, window.clone()).ok().filter(|_| args.text("anchor") != "window")?;
        let control = site.control(site.focused_control().await.ok()??);
        let caret = control.ask(|tree, id| tree.text(id)).await.ok()?.and_then(|it| it.caret);
        let own = control
            .read(Reach::ONE)
            .await
            .ok()?
            .rect
            .map(|it| Rect { height: it.height.min(32), ..it });
        let rect = site.mapping().await?.apply(caret.or(own)?);
        Some(Point { x: rect.x, y: rect.bottom() + 6 })
    };
    if let Some(point) = under_caret.await {
        return Some(point);
    }
    let frame = survey(host, Purpose::MovingOne(window.id))
        .await?
        .clients
        .iter()
        .find(|it| it.id == window.id)?
        .frame;
    Some(Point { x: frame.x + 12, y: frame.y + 12 })
}
