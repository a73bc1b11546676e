//! The commands that act on one window.

mod exact;
mod table;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use deskhand_core::{
    Error, Host, Registration, Result, Service,
    command::{Arg, ArgType, Call, Command, Effects},
    icon::{Icon, Symbol},
    tasks::{Lock, Task},
};
use deskhand_desktop::{
    Client, Pose, Purpose, Rect, Size, Whereabouts, WindowId, WindowKind, WindowState, Write,
};
use deskhand_frames::{History, Move, Stage};
use deskhand_services::Placement;

use crate::{
    Outcome, WindowSettings, answer,
    desk::{Desk, Order},
};

/// On a desktop that reports no moves, a slow app has answered a new size by then.
const LATE_ANSWER: Duration = Duration::from_millis(300);

#[derive(Clone, Copy)]
pub enum Deed {
    Move(Move),
    Restore,
    ToggleFullscreen,
}

pub struct Mover {
    host: Host,
    history: RefCell<History>,
    /// Each command starts from where the last has left its window.
    turns: Lock,
    second_look: Cell<Option<Task>>,
    placement: Rc<Placement>,
    _forgetting: Registration,
}

impl Service for Mover {
    fn start(host: &Host) -> Rc<Self> {
        let placement = host.service::<Placement>();
        Rc::new_cyclic(|me| Self {
            host: host.clone(),
            history: RefCell::default(),
            turns: Lock::default(),
            second_look: Cell::default(),
            _forgetting: placement.changing_hands.call(me, |it: &Self| drop(it.history.take())),
            placement,
        })
    }
}

pub fn commands() -> Vec<Command> {
    let of_window = table::ALL
        .iter()
        .map(|&(id, title, deed, symbol)| command(format!("window.{id}"), title, deed, symbol));
    let spaces = [
        ("window.next-space", "Next Space", 1, Symbol::ChevronsRight),
        ("window.previous-space", "Previous Space", -1, Symbol::ChevronsLeft),
    ];
    let spaces = spaces.map(|(id, title, step, symbol)| {
        let handler = async move |call: Call| {
            let of_tiler =
                call.host.service::<Placement>().tiler().and_then(|it| it.step_workspace(step));
            let has_gone = of_tiler
                .map_or_else(|| call.host.desktop.display.arranging.step_workspace(step), Ok)?;
            Ok(answer(&call, has_gone.then_some(()).ok_or("There is no workspace that way")))
        };
        Command::new(id, title, Effects::CHANGES, handler)
            .icon(symbol)
            .keywords(&["workspace", "desktop"])
    });
    of_window.chain(spaces).chain(exact::commands()).collect()
}

/// With no symbol, its icon shows where the window goes.
pub fn command(id: String, title: &str, deed: Deed, symbol: Option<Symbol>) -> Command {
    let handler = async move |call: Call| {
        let window = call.args.integer("window").map(|id| WindowId(id.cast_unsigned()));
        Ok(answer(&call, call.host.service::<Mover>().run(deed, window).await?))
    };
    let icon = match (symbol, deed) {
        (None, Deed::Move(command)) => {
            let stage = Stage::new(Size { width: 1600, height: 1200 }.into(), 0.0, 1.0);
            Icon::Part(
                stage
                    .shares_of(command.aim(stage, Size::square(600).into()).frame)
                    .map(|it| it as f32),
            )
        }
        _ => symbol.unwrap_or(Symbol::AppWindow).into(),
    };
    let window = Arg::optional("window", "Window", ArgType::Integer).without_field();
    Command::new(id, title, Effects::CHANGES, handler).arg(window).icon(icon).keywords(&["window"])
}

impl Mover {
    async fn run(self: Rc<Self>, deed: Deed, named: Option<WindowId>) -> Result<Outcome> {
        let window = named.or_else(|| self.host.desktop.display.windows.focused());
        let _turn = self.turns.take().await;
        self.second_look.take();
        let mut desk =
            Desk::open_for(&self.host, Purpose::MovingOne(window.unwrap_or_default())).await?;
        self.history.borrow_mut().keep_only(|it| desk.client(it).is_some());
        let is_movable = |it: &Rc<Client>| {
            matches!(it.kind, WindowKind::Normal | WindowKind::Dialog | WindowKind::Utility)
        };
        let client = match (window.and_then(|it| desk.client(it)).filter(is_movable), named) {
            (Some(client), _) => client,
            (None, Some(named)) => {
                return Err(Error::failed(format!(
                    "There is no window {}. `window.list` gives their ids",
                    named.0
                )));
            }
            (None, None) => return Ok(Err("No window has the focus")),
        };
        match deed {
            _ if client.whereabouts == Whereabouts::Minimized => Ok(Err("The window is minimized")),
            _ if !desk.is_in_view(&client) => Ok(Err("The window is on another workspace")),
            Deed::ToggleFullscreen => self.toggle_fullscreen(&mut desk, &client).await.map(Ok),
            _ if client.is_fullscreen => Ok(Err("The window is fullscreen")),
            Deed::Restore => self.restore(&mut desk, &client).await,
            Deed::Move(command) => self.carry_out(&mut desk, &client, command).await,
        }
    }

    fn pose_of(&self, client: &Client) -> Pose {
        let is_tiled =
            client.is_tiled || self.placement.tiler().is_some_and(|it| it.tiles(client.id));
        Pose { is_tiled, ..client.pose() }
    }

    fn observe(&self, desk: &Desk, window: WindowId) -> Option<Rect> {
        let frame = desk.client(window)?.frame;
        self.history.borrow_mut().observe(window, frame);
        Some(frame)
    }

    async fn carry_out(
        self: &Rc<Self>,
        desk: &mut Desk,
        client: &Client,
        command: Move,
    ) -> Result<Outcome> {
        let changes_display = matches!(command, Move::Display(_));
        if changes_display && desk.stages.len() == 1 {
            return Ok(Err("There is only one display"));
        }
        let (window, pose, from) = (client.id, self.pose_of(client), desk.display_of(client.frame));
        let cycle = self.host.config.get::<WindowSettings>().cycle;
        let planned =
            self.history.borrow_mut().plan(window, pose, command, cycle, &desk.stages, from);
        let Some((display, aim)) = planned else { return Ok(Ok(())) };
        let (order, focus) = (
            Order { window, display, aim },
            keeping_focus(desk, window).filter(|_| display != from),
        );
        if changes_display && pose.is_tiled {
            desk.request([desk.show(window, display, None)].into_iter().chain(focus).collect())
                .await?;
            self.observe(desk, window);
            return Ok(Ok(()));
        }
        let was_aligned = desk.place(&[order], focus).await?;
        let may_answer_late = !was_aligned && !desk.reports_moves;
        if let Some(frame) = self
            .observe(desk, window)
            .filter(|it| may_answer_late && it.size() != pose.frame.size())
        {
            self.look_again(order, frame.size());
        }
        Ok(Ok(()))
    }

    fn look_again(self: &Rc<Self>, order: Order, size: Size) {
        let (me, pause, requests) =
            (Rc::downgrade(self), self.host.tasks.sleep(LATE_ANSWER), self.placement.requests());
        let look = async move {
            pause.await;
            let me = me.upgrade().filter(|me| me.placement.requests() == requests)?;
            let mut desk = Desk::open(&me.host).await.ok()?;
            // Sway resizes a window about its corner or its centre. The user may have done anything else.
            let frame = desk.client(order.window).filter(|it| it.pose().is_plain())?.frame;
            let is_answer = frame.size() != size
                && !desk.survey.is_held
                && frame.holds(order.aim.frame.centre());
            (is_answer && order.display < desk.monitors.len()).then_some(())?;
            desk.align(&[order]).await.ok()?;
            me.observe(&desk, order.window)
        };
        self.second_look.set(Some(self.host.tasks.spawn(async { _ = look.await })));
    }

    async fn restore(&self, desk: &mut Desk, client: &Client) -> Result<Outcome> {
        let from = desk.display_of(client.frame);
        let origin = self.history.borrow_mut().restore(client.id, &desk.stages, desk.stages[from]);
        let Some(origin) = origin else { return Ok(Err("No command has moved this window")) };
        let display = desk.display_of(origin.frame);
        let mut writes = origin.writes(client, &desk.monitors[display]);
        writes.extend(keeping_focus(desk, client.id).filter(|_| display != from));
        desk.request(writes).await.map(Ok)
    }

    async fn toggle_fullscreen(&self, desk: &mut Desk, client: &Client) -> Result<()> {
        self.history.borrow_mut().end_cycle(client.id);
        desk.request(vec![Write::SetState(
            client.id,
            WindowState::Fullscreen,
            !client.is_fullscreen,
        )])
        .await
    }
}

/// On sway the focus would stay on the display that the window leaves.
fn keeping_focus(desk: &Desk, window: WindowId) -> Option<Write> {
    (desk.survey.focused == Some(window)).then_some(Write::Focus(window))
}
