//! A room drawn at full size behind the palette, with cards that glide from one plan to the next.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
    time::{Duration, Instant},
};

use deskhand_core::{Host, Registration, Result, preview::Outline, tasks::Task};
use deskhand_desktop::{Anchor, Event, Point, Role, SurfaceEvent};
use deskhand_frames::Stage;
use deskhand_ui::{Easel, Element, Form, Ground, Panel, Size, Style, outlines};

use crate::desk::Sight;

const GLIDE: Duration = Duration::from_millis(320);
const FRAME: Duration = Duration::from_millis(16);

pub struct Cards {
    host: Host,
    easel: Rc<Easel>,
    panel: RefCell<Panel<()>>,
    /// Alive while a screen that shows cards is.
    viewers: RefCell<Weak<()>>,
    glide: RefCell<Option<Glide>>,
    /// The easel's, at the last frame. `None` if another frame is due.
    edition: Cell<Option<u64>>,
    next_frame: Cell<Option<Task>>,
    _subscriptions: [Registration; 2],
}

struct Glide {
    stage: Stage,
    from: Vec<[f32; 4]>,
    to: Vec<Outline>,
    /// `None` once it has ended.
    since: Option<Instant>,
}

/// The cards go with the last of these.
pub struct Showing {
    cards: Rc<Cards>,
    _viewer: Rc<()>,
}

impl Glide {
    fn now(&self) -> Vec<Outline> {
        let left = self
            .since
            .map_or(0.0, |since| 1.0 - since.elapsed().div_duration_f32(GLIDE).min(1.0))
            .powi(3);
        let each = self.to.iter().enumerate().map(|(at, card)| {
            // A new card comes out of the last that was there.
            let from = self.from.get(at).or(self.from.last()).unwrap_or(&card.shares);
            Outline {
                shares: [0, 1, 2, 3]
                    .map(|it| card.shares[it] + left * (from[it] - card.shares[it])),
                ..card.clone()
            }
        });
        each.collect()
    }
}

impl Showing {
    /// The first is in front. With none, nothing covers the desktop.
    pub fn show(&self, sight: &Sight, to: Vec<Outline>) {
        let (cards, shares) =
            (&self.cards, |all: &[Outline]| Vec::from_iter(all.iter().map(|it| it.shares)));
        let (from, since) = match cards.glide.take().filter(|_| !cards.host.look().is_still) {
            Some(earlier) if shares(&earlier.to) == shares(&to) => (earlier.from, earlier.since),
            Some(earlier) => (shares(&earlier.now()), Some(Instant::now())),
            None => (Vec::new(), None),
        };
        cards.glide.replace(
            Some(Glide { stage: sight.stages[sight.here], from, to, since })
                .filter(|it| !it.to.is_empty()),
        );
        // The palette may be in the middle of a frame, and draws first.
        cards.draw_in(Duration::ZERO);
    }
}

impl Cards {
    pub fn new(host: &Host) -> Result<Rc<Self>> {
        let easel = host.service::<Easel>();
        let panel = easel.panel(Role::Scenery)?;
        Ok(Rc::new_cyclic(|me: &Weak<Self>| {
            let weak = me.clone();
            let hear = move |event: &Event| weak.upgrade().iter().for_each(|it| it.hear(event));
            let weak = me.clone();
            let rest = move || weak.upgrade().iter().for_each(Self::rest);
            let (viewers, glide, edition, next_frame) = Default::default();
            let _subscriptions =
                [host.desktop_events.subscribe(hear), host.resting.subscribe(rest)];
            Self {
                host: host.clone(),
                easel,
                panel: panel.into(),
                viewers,
                glide,
                edition,
                next_frame,
                _subscriptions,
            }
        }))
    }

    pub fn showing(self: Rc<Self>) -> Showing {
        let _viewer = self.viewers.borrow().upgrade().unwrap_or_default();
        self.viewers.replace(Rc::downgrade(&_viewer));
        Showing { cards: self, _viewer }
    }

    fn hear(&self, event: &Event) {
        if let Event::Surface(id, SurfaceEvent::Configured(geometry)) = event
            && *id == self.panel.borrow().id
        {
            self.panel.borrow_mut().configure(*geometry);
            self.edition.take();
        }
    }

    fn draw_in(self: &Rc<Self>, pause: Duration) {
        let (me, pause) = (Rc::downgrade(self), self.host.tasks.sleep(pause));
        self.next_frame.set(Some(self.host.tasks.spawn(async move {
            pause.await;
            me.upgrade().inspect(|me| me.edition.set(None));
        })));
    }

    fn rest(self: &Rc<Self>) {
        let (mut glide, mut panel) = (self.glide.borrow_mut(), self.panel.borrow_mut());
        glide.take_if(|_| {
            self.viewers.borrow().strong_count() == 0 || !self.host.palette().is_visible()
        });
        let Some(glide) = &mut *glide else { return panel.put_away() };
        if self.edition.replace(Some(self.easel.edition())) == Some(self.easel.edition()) {
            return;
        }
        glide.since.take_if(|since| since.elapsed() >= GLIDE);
        let (area, scale, icons) = (glide.stage.area, glide.stage.scale as f32, self.easel.icons());
        let style = Style {
            theme: self.easel.theme(),
            icons: icons.as_deref(),
            scale: panel.monitor_scale,
        };
        let form = Form {
            size: Size::new(area.width as f32 / scale, area.height as f32 / scale),
            radius: 0.0,
            shadow: 0.0,
            ground: Ground::Plain(Some(style.theme.floor())),
            anchor: Anchor::At(Point { x: area.x, y: area.y }),
            zoom: 1.0,
        };
        let drawn = panel
            .show(form)
            .and_then(|()| panel.draw(style.theme, |room| view(glide.now(), room, style)));
        if let Err(error) = drawn {
            tracing::warn!("cannot draw a room: {error}");
        }
        if glide.since.is_some() {
            self.draw_in(FRAME);
        }
    }
}

fn view(mut cards: Vec<Outline>, room: Size, style: Style) -> Element<()> {
    cards.reverse();
    outlines(&cards, room, style).into()
}
