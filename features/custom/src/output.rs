//! A command's output as it comes. Leaving the screen leaves the command running.

use std::{cell::RefCell, rc::Rc, time::Duration};

use deskhand_core::{
    Registration,
    chords::ctrl,
    command::Caller,
    icon::Symbol,
    preview::{Body, Preview},
    screen::{Action, Input, Layout, Screen, Traits},
};
use deskhand_desktop::{Key, Offer};

use crate::run::Run;

const BETWEEN_FRAMES: Duration = Duration::from_millis(30);
const CLOCK_TICK: Duration = Duration::from_secs(1);

pub struct OutputScreen {
    run: Rc<Run>,
    /// The status is taken along with the text, so that "Done" never stands beside an unfinished one.
    drawn: Rc<RefCell<Preview>>,
    _following: Registration,
}

impl OutputScreen {
    pub fn of(run: Rc<Run>) -> Self {
        let drawn = Rc::new(RefCell::new(preview_of(&run)));
        let (tell, changes) = async_channel::bounded(1);
        let listening = run.changed.subscribe(move || tell.try_send(()).unwrap_or_default());
        let (own, shown) = (run.clone(), drawn.clone());
        let following = run.host.tasks.spawn(async move {
            loop {
                let has_ended = own.ended.get().is_some();
                shown.replace(preview_of(&own));
                own.host.palette().redraw();
                if has_ended {
                    return;
                }
                own.host.tasks.sleep(BETWEEN_FRAMES).await;
                own.host.tasks.within(CLOCK_TICK, changes.recv()).await;
            }
        });
        Self { run, drawn, _following: Registration::keeping((listening, following)) }
    }
}

impl Screen for OutputScreen {
    fn traits(&self) -> Traits {
        let (title, icon) = (self.run.title.clone(), Some(Symbol::Terminal.into()));
        Traits { title, icon, layout: Layout::Detail, ..Traits::default() }
    }

    fn actions(&self, _index: Option<usize>) -> Vec<Action> {
        let run = self.run.clone();
        let copy = Action::new("Copy Output", async move |Input { host, .. }| {
            host.copy(Offer::text(&run.shown.borrow().text()))
        });
        let run = self.run.clone();
        let next = match self.run.ended.get() {
            None => Action::new("Stop", async move |_| {
                run.stop();
                Ok(())
            })
            .icon(Symbol::CircleStop)
            .chord(ctrl(Key::Char('c'))),
            Some(_) => Action::new("Run Again", async move |Input { host, .. }| {
                host.palette().back();
                host.run(&run.again.0, run.again.1.clone(), Caller::Palette).await.map(drop)
            })
            .icon(Symbol::RotateCw)
            .chord(ctrl(Key::Char('r'))),
        };
        vec![copy.icon(Symbol::Copy), next]
    }

    fn preview(&self, _index: Option<usize>) -> Option<Preview> {
        Some(self.drawn.borrow().clone())
    }
}

fn preview_of(run: &Run) -> Preview {
    let time = match run.ended.get() {
        Some((_, time)) => format!("{:.1} s", time.as_secs_f32()),
        None => format!("{} s", run.started.elapsed().as_secs()),
    };
    Preview {
        body: Body::Text(run.shown.borrow().passage()),
        facts: vec![("Status", run.status()), ("Time", time)],
    }
}
