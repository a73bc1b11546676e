//! Places and parks windows by asking the window manager, which stays in charge of them.

mod barrier;
mod clients;
mod curtain;
mod displays;
mod parking;
mod writes;

use std::{
    rc::Rc,
    time::{Duration, Instant},
};

use deskhand_desktop::{
    Arranging, Backdrop, Change, Client, Error, Event, Manner, Monitor, Point, Purpose, Result,
    Survey, Whereabouts, WindowId, Write,
};
use x11rb::{
    connection::Connection as _,
    protocol::{
        Event as XEvent,
        randr::{ConnectionExt as _, NotifyMask},
        xinput::{self, ConnectionExt as _, XIEventMask},
        xproto::{AtomEnum, ConnectionExt as _, CreateWindowAux, EventMask, KeyButMask, Window},
    },
    wrapper::ConnectionExt as _,
};

use self::{barrier::Barrier, clients::Tracked, curtain::Curtain, displays::Strut, parking::Lot};
use crate::{
    X11,
    server::{Server, XResult, failed},
};

/// The window manager has the pointer during a drag, so its end can only be asked for.
const DRAG_PACE: Duration = Duration::from_millis(20);

pub struct Desk {
    /// Unless it is to park, it has no sink, and its lot only tells where home is.
    purpose: Purpose,
    curtain: Option<Curtain>,
    /// The windows that are not tracked, and their struts.
    glanced: Option<(Vec<Rc<Client>>, Vec<Strut>)>,
    lot: Lot,
    barrier: Barrier,
    /// Has the keyboard while no window should.
    sink: Window,
    /// The oldest first.
    tracked: Vec<Tracked>,
    /// To be parked when the barrier returns.
    leavers: Vec<WindowId>,
    /// The new window that the barrier was last sent for.
    awaited: Option<Window>,
    /// `None` from a change until the next survey.
    monitors: Option<Vec<Monitor>>,
    summoned: Option<WindowId>,
    has_new_keymap: bool,
    last: Survey,
}

impl Arranging for X11 {
    /// A window manager may start after us, so this does not depend on one running now.
    fn can_arrange(&self) -> bool {
        true
    }

    fn display_name(&self) -> String {
        format!(
            "x11-{}",
            self.display.rsplit(':').next().and_then(|it| it.split('.').next()).unwrap_or_default()
        )
    }

    fn begin(&self, purpose: Purpose) -> Result<()> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        let supported = server.ask(server.root, atoms._NET_SUPPORTED).map_err(failed)?.numbers();
        if self.window_manager().is_none() || !supported.contains(&atoms._NET_MOVERESIZE_WINDOW) {
            let cause = "No window manager here lets Deskhand place windows";
            return Err(Error::Unsupported(format!("{cause}. Start one such as Openbox or xfwm4")));
        }
        let parks = purpose > Purpose::Moving;
        self.desk.replace(Some(Desk::new(server, purpose).map_err(failed)?));
        if parks { self.listen_to_root().map_err(failed) } else { Ok(()) }
    }

    fn has_leftovers(&self) -> bool {
        Lot::left_behind(&self.server).is_ok_and(|lot| lot.is_some())
    }

    fn reports_moves(&self) -> bool {
        true
    }

    fn survey(&self) -> Result<Survey> {
        let Some(desk) = &mut *self.desk.borrow_mut() else { return Ok(Survey::default()) };
        if !desk.barrier.is_waiting() {
            desk.look(&self.server).map_err(failed)?;
        }
        Ok(Survey {
            focused: self.recent.borrow().active.map(|window| WindowId(window.into())),
            summoned: desk.summoned.take(),
            is_busy: desk.barrier.is_waiting(),
            looks_locked: self.looks_locked(),
            again_in: desk.last.is_held.then_some(DRAG_PACE),
            ..desk.last.clone()
        })
    }

    fn settle(&self) {
        let Some(desk) = &mut *self.desk.borrow_mut() else { return };
        // With no earlier survey to stand in, the next puts nothing off.
        (desk.last, desk.monitors) = (Survey::default(), None);
        desk.leavers.clear();
        desk.tracked.iter_mut().for_each(|tracked| tracked.is_stale = true);
        let _reported_by_the_survey = desk.barrier.wait(&self.server);
        desk.curtain = None;
    }

    fn write(&self, writes: &[Write]) {
        let Some(desk) = &mut *self.desk.borrow_mut() else { return };
        // A compositor shows whole frames anyway, and spatial mode wants its first pixels at once.
        let is_scene_change = desk.purpose == Purpose::Parking && writes.len() > 2;
        if is_scene_change && self.monitor().is_ok_and(|it| it.backdrop == Backdrop::Opaque) {
            desk.curtain = desk.curtain.take().or_else(|| Curtain::draw(&self.server).ok());
        }
        // The next `wait` reports a lost display.
        let _ = desk.write(&self.server, writes);
    }

    fn end(&self, manners: &[(WindowId, Manner)]) {
        let Some(desk) = self.desk.take() else { return };
        let last_used = self.recent.borrow().order.first().copied();
        let ended =
            desk.end(&self.server, manners, last_used, self.titled()).and_then(|had_parked| {
                if had_parked {
                    self.listen_to_root()?;
                    self.server.connection.sync()?;
                }
                Ok(())
            });
        if let Err(error) = ended {
            tracing::debug!("cannot give the windows back: {error}");
        }
    }

    fn step_workspace(&self, step: isize) -> Result<bool> {
        parking::step_desktop(&self.server, step).map_err(failed)
    }

    fn pointer(&self) -> Option<Point> {
        pointer(&self.server).ok().filter(|(_, is_down)| !is_down).map(|(point, _)| point)
    }

    fn follow_pointer(&self, follows: bool) {
        let mask = vec![if follows { XIEventMask::RAW_MOTION } else { XIEventMask::default() }];
        let masks = [xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask }];
        let _no_xinput = self.server.connection.xinput_xi_select_events(self.server.root, &masks);
    }
}

/// With whether a button is down.
fn pointer(server: &Server) -> XResult<(Point, bool)> {
    let pointer = server.connection.query_pointer(server.root)?.reply()?;
    let buttons = KeyButMask::BUTTON1 | KeyButMask::BUTTON2 | KeyButMask::BUTTON3;
    Ok((
        Point { x: pointer.root_x.into(), y: pointer.root_y.into() },
        pointer.mask.intersects(buttons),
    ))
}

impl Desk {
    fn new(server: &Server, purpose: Purpose) -> XResult<Self> {
        let (mut barrier, mut sink) = (Barrier::new(server)?, x11rb::NONE);
        let lot = if purpose > Purpose::Moving {
            sink = server.create_invisible(&CreateWindowAux::new().override_redirect(1))?;
            server.connection.map_window(sink)?;
            let changes = NotifyMask::SCREEN_CHANGE | NotifyMask::CRTC_CHANGE;
            let _no_randr = server.connection.randr_select_input(server.root, changes);
            Lot::left_behind(server)?.map_or_else(|| Lot::make(server, &mut barrier, None), Ok)?
        } else {
            let home = server.ask(server.root, server.atoms._NET_CURRENT_DESKTOP)?.number();
            Lot { desktop: None, home: home.unwrap_or(0) }
        };
        Ok(Self {
            purpose,
            curtain: None,
            glanced: None,
            lot,
            barrier,
            sink,
            tracked: Vec::new(),
            leavers: Vec::new(),
            awaited: None,
            monitors: None,
            summoned: None,
            has_new_keymap: false,
            last: Survey::default(),
        })
    }

    fn parks(&self) -> bool {
        self.purpose > Purpose::Moving
    }

    fn look(&mut self, server: &Server) -> XResult<()> {
        let (root, atoms) = (server.root, &server.atoms);
        let listed = server.ask(root, atoms._NET_CLIENT_LIST)?;
        let current = server.ask(root, atoms._NET_CURRENT_DESKTOP)?;
        let showing_desktop = server.ask(root, atoms._NET_SHOWING_DESKTOP)?;
        let count = server.ask(root, atoms._NET_NUMBER_OF_DESKTOPS)?.number();
        // All windows are hidden for the time being, which says nothing about any of them.
        if showing_desktop.number() == Some(1) && !self.last.monitors.is_empty() {
            self.last.monitors.iter_mut().for_each(|monitor| monitor.is_away = true);
            self.last.is_held = false;
            return Ok(());
        }
        let (mut listed, current) = (listed.numbers(), current.number().unwrap_or(self.lot.home));
        if let Purpose::MovingOne(WindowId(only)) = self.purpose {
            let others = Vec::from_iter(listed.extract_if(.., |it| u64::from(*it) != only));
            if self.glanced.is_none() {
                self.glanced = Some(clients::glance(server, others.into_iter())?);
            }
        }
        if count.is_some_and(|count| self.lot.desktop.is_some_and(|lot| lot >= count)) {
            return self.remake_lot(server);
        }
        if Some(current) == self.lot.desktop {
            server.ask_manager(root, atoms._NET_CURRENT_DESKTOP, [self.lot.home, 0, 0, 0, 0])?;
            return self.barrier.send(server);
        }
        // xfwm4 lists a window before it says how thick its frame is.
        let newest = listed.iter().rfind(|id| self.tracked.iter().all(|it| it.window != **id));
        let is_news = std::mem::replace(&mut self.awaited, newest.copied()) != self.awaited;
        if is_news && newest.is_some() && !self.last.monitors.is_empty() {
            return self.barrier.send(server);
        }
        let changes = clients::refresh(server, &mut self.tracked, &listed, self.lot)?;
        if changes.are_struts_new {
            self.monitors = None;
        }
        // xfwm4 says that it shows the desktop only after it has minimized everything.
        if changes.has_hidden && !self.last.monitors.is_empty() {
            return self.barrier.send(server);
        }
        for tracked in self.tracked.iter_mut().filter(|tracked| tracked.needs_placing) {
            writes::place(server, tracked)?;
            self.barrier.send(server)?;
        }
        let (others, struts) = self.glanced.clone().unwrap_or_default();
        let monitors = match self.monitors.take() {
            Some(monitors) => monitors,
            None => displays::read(
                server,
                self.tracked.iter().flat_map(|it| &it.struts).chain(&struts),
            )?,
        };
        let is_away = current != self.lot.home;
        let drag = (changes.has_moved || self.last.is_held).then(|| pointer(server)).transpose()?;
        self.last = Survey {
            monitors: monitors
                .iter()
                .cloned()
                .map(|monitor| Monitor { is_away, ..monitor })
                .collect(),
            clients: self
                .tracked
                .iter()
                .map(|tracked| tracked.client.clone())
                .chain(others)
                .collect(),
            workspaces_in_view: Vec::from_iter(is_away.then(|| current.to_string())),
            is_held: drag.is_some_and(|(_, is_down)| is_down),
            pointer: drag.map(|(point, _)| point),
            ..Survey::default()
        };
        self.monitors = Some(monitors);
        Ok(())
    }

    /// The user has removed desktops, and ours with them.
    fn remake_lot(&mut self, server: &Server) -> XResult<()> {
        self.lot = Lot::make(server, &mut self.barrier, Some(self.lot.home))?;
        for tracked in self.tracked.iter_mut().filter(|tracked| tracked.is_sent_away) {
            self.lot.bring_home(server, tracked.window)?;
            self.lot.park(server, tracked.window)?;
        }
        self.barrier.send(server)
    }

    /// Says whether it could park. The key engine goes on following the title of `titled`.
    fn end(
        mut self,
        server: &Server,
        manners: &[(WindowId, Manner)],
        last_used: Option<Window>,
        titled: Option<Window>,
    ) -> XResult<bool> {
        let parks = self.parks();
        if parks {
            self.give_back(server, manners, last_used)?;
        }
        for Tracked { window, .. } in self.tracked {
            server.listen(
                window,
                if Some(window) == titled {
                    EventMask::PROPERTY_CHANGE
                } else {
                    EventMask::NO_EVENT
                },
            )?;
        }
        server.connection.destroy_window(self.barrier.window)?;
        server.connection.flush()?;
        Ok(parks)
    }

    fn give_back(
        &mut self,
        server: &Server,
        manners: &[(WindowId, Manner)],
        last_used: Option<Window>,
    ) -> XResult<()> {
        let (connection, atoms) = (&server.connection, &server.atoms);
        self.barrier.wait(server)?;
        self.tracked.iter_mut().for_each(|tracked| tracked.is_stale = true);
        let listed = server.ask(server.root, atoms._NET_CLIENT_LIST)?.numbers();
        clients::refresh(server, &mut self.tracked, &listed, self.lot)?;
        for tracked in &mut self.tracked {
            writes::lift(server, tracked, false)?;
            // Removing the desktop would drop its windows on the last one, which is not home.
            if tracked.is_sent_away {
                self.lot.unpark(server, tracked.window)?;
            }
            let manner = manners.iter().find(|(id, _)| *id == tracked.client.id).map(|(_, it)| it);
            if let Some(owner) =
                manner.and_then(|it| it.attached_to).filter(|_| !tracked.client.is_attached)
            {
                server.set_numbers(
                    tracked.window,
                    AtomEnum::WM_TRANSIENT_FOR.into(),
                    AtomEnum::WINDOW,
                    &[owner.0 as u32],
                )?;
            }
            if let Some(desktop) = manner.and_then(|it| it.workspace.as_ref()?.parse().ok()) {
                parking::send(server, tracked.window, desktop)?;
            }
        }
        self.lot.remove(server, self.tracked.iter().map(|it| it.window))?;
        let has_keyboard = connection.get_input_focus()?.reply()?.focus == self.sink;
        let is_usable = |it: &&Tracked| {
            Some(it.window) == last_used && it.client.whereabouts != Whereabouts::Minimized
        };
        if let Some(tracked) = self.tracked.iter().find(is_usable).filter(|_| has_keyboard) {
            writes::activate(server, tracked.window)?;
        }
        self.barrier.wait(server)?;
        connection.destroy_window(self.sink)?;
        Ok(())
    }

    fn mark_stale(&mut self, window: Window) -> Option<Change> {
        let tracked =
            self.tracked.iter_mut().find(|it| it.window == window || it.parent == window)?;
        tracked.is_stale = true;
        Some(Change::Any)
    }

    fn follow(&mut self, server: &Server, event: &XEvent) -> XResult<Option<Change>> {
        let atoms = &server.atoms;
        Ok(match event {
            XEvent::ConfigureNotify(it) if it.window == self.barrier.window => {
                if self.park_leavers(server)? {
                    self.barrier.send(server)?;
                }
                let is_over = self.barrier.returned(server, it.x)?;
                self.curtain.take_if(|_| is_over);
                is_over.then_some(Change::Any)
            }
            XEvent::ConfigureNotify(it) => self.mark_stale(it.window),
            XEvent::ReparentNotify(it) => self.mark_stale(it.window),
            XEvent::DestroyNotify(it) => self.mark_stale(it.window),
            XEvent::PropertyNotify(it) if it.window == server.root => {
                if it.atom == atoms._NET_SUPPORTING_WM_CHECK {
                    // The last window manager may have taken our question with it.
                    self.barrier.send(server)?;
                }
                let is_about_displays =
                    [atoms._NET_WORKAREA, AtomEnum::RESOURCE_MANAGER.into()].contains(&it.atom);
                self.monitors.take_if(|_| is_about_displays);
                let others = [
                    atoms._NET_ACTIVE_WINDOW,
                    atoms._NET_CLIENT_LIST,
                    atoms._NET_CURRENT_DESKTOP,
                    atoms._NET_NUMBER_OF_DESKTOPS,
                    atoms._NET_SHOWING_DESKTOP,
                ];
                (is_about_displays || others.contains(&it.atom)).then_some(Change::Any)
            }
            XEvent::PropertyNotify(it) if clients::properties(atoms).contains(&it.atom) => {
                let is_title = [atoms._NET_WM_NAME, AtomEnum::WM_NAME.into()].contains(&it.atom);
                self.mark_stale(it.window)
                    .map(|change| if is_title { Change::Title } else { change })
            }
            // Openbox would only mark the window as urgent, and xfwm4 pull it over alone.
            XEvent::ClientMessage(it)
                if it.type_ == atoms._NET_ACTIVE_WINDOW && !writes::is_ours(server, it) =>
            {
                self.summon(it.window).then_some(Change::Any)
            }
            XEvent::RandrScreenChangeNotify(_) | XEvent::RandrNotify(_) => {
                self.monitors = None;
                Some(Change::Any)
            }
            _ => None,
        })
    }

    /// False if the window is not parked.
    fn summon(&mut self, window: Window) -> bool {
        let is_parked = self.tracked.iter().any(|it| it.window == window && it.is_sent_away);
        self.summoned = is_parked.then_some(WindowId(window.into())).or(self.summoned);
        is_parked
    }
}

impl X11 {
    /// Sees each event after the module that it is for.
    pub fn follow_desk(&self, event: &XEvent) -> XResult<()> {
        if let XEvent::XinputRawMotion(_) = event {
            self.emit_once(Event::PointerStirred);
        }
        let Some(desk) = &mut *self.desk.borrow_mut() else { return Ok(()) };
        // The window manager grabs its keys again under a new keymap, and ours must be the newer.
        if let XEvent::XkbNewKeyboardNotify(_) | XEvent::XkbMapNotify(_) = event {
            desk.barrier.send(&self.server)?;
            desk.has_new_keymap = true;
        }
        // Reading each step of our own writes would only slow the window manager down.
        if let Some(change) =
            desk.follow(&self.server, event)?.filter(|_| !desk.barrier.is_waiting())
        {
            self.emit_once(Event::DeskChanged(change));
            if std::mem::take(&mut desk.has_new_keymap) {
                self.claims.borrow().renew(&self.server)?;
            }
        }
        Ok(())
    }

    pub fn curtain_deadline(&self) -> Option<Instant> {
        Some(self.desk.borrow().as_ref()?.curtain.as_ref()?.deadline)
    }

    pub fn expire_curtain(&self) {
        self.desk
            .borrow_mut()
            .iter_mut()
            .for_each(|desk| drop(desk.curtain.take_if(|it| it.deadline <= Instant::now())));
    }

    pub fn is_arranging(&self) -> bool {
        self.desk.borrow().as_ref().is_some_and(Desk::parks)
    }

    pub fn is_tracked(&self, window: Window) -> bool {
        self.desk
            .borrow()
            .as_ref()
            .is_some_and(|desk| desk.tracked.iter().any(|it| it.window == window))
    }

    /// The desktop that a parked window would come back to.
    pub fn home_of(&self, desktop: u32) -> u32 {
        let lot = self.desk.borrow().as_ref().map(|desk| desk.lot);
        lot.filter(|lot| lot.desktop == Some(desktop)).map_or(desktop, |lot| lot.home)
    }

    /// Leaves a parked window to whoever has parked it. False for any other.
    pub fn summon(&self, window: Window) -> bool {
        let is_parked = self.desk.borrow_mut().as_mut().is_some_and(|desk| desk.summon(window));
        if is_parked {
            self.emit_once(Event::DeskChanged(Change::Any));
        }
        is_parked
    }
}
