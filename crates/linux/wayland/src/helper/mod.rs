//! KWin and GNOME Shell offer clients too little, so a helper of ours runs inside each: a script and an
//! extension, whose sources are in `runtimes`. Both only report and obey, in the same words.

mod desk;
pub mod gnome;
pub mod install;
mod kde;
mod keys;
mod link;
mod typist;
mod windows;
mod wire;

use std::{
    os::fd::{AsFd, BorrowedFd},
    path::{Path, PathBuf},
    rc::Rc,
};

use deskhand_desktop::{Change, Error, Event, Finding, Interest, Result};
use serde::de::{DeserializeOwned, IgnoredAny};

pub use self::{desk::Desk, install::Shell, kde::free_kde, typist::Typist};
use self::{
    link::Link,
    wire::{Changed, News, Order, Report},
};
use crate::State;

pub struct Helper {
    pub shell: Shell,
    /// The compositor's socket.
    display: PathBuf,
    /// An error says why there is none.
    link: Result<Link>,
    pub relinks: u64,
    /// Tells when GNOME's socket appears.
    lookout: Option<gnome::Lookout>,
    /// With the count of changes that it has in it.
    report: Option<(u64, Rc<Report>)>,
    keys: keys::Keys,
    pub layout: usize,
    pub desk: Option<Desk>,
    pub stage: gnome::Stage,
    _bridge: Option<kde::Bridge>,
}

impl Helper {
    pub fn connect(shell: Shell, display: &Path) -> Self {
        let lookout = (shell == Shell::Gnome).then(gnome::Lookout::new).flatten();
        let (link, _bridge) = match shell {
            Shell::Gnome => (gnome::connect(display), None),
            Shell::Kde => kde::Bridge::start()
                .map_or_else(|error| (Err(error), None), |(link, it)| (Ok(link), Some(it))),
        };
        let (report, keys, layout, desk, stage) = Default::default();
        Self {
            shell,
            display: display.into(),
            link,
            relinks: 0,
            lookout,
            report,
            keys,
            layout,
            desk,
            stage,
            _bridge,
        }
    }

    /// What to sleep on.
    pub fn source(&self) -> Option<BorrowedFd<'_>> {
        self.link.as_ref().map(Link::as_fd).ok().or(self.lookout.as_ref().map(AsFd::as_fd))
    }

    pub fn has_news(&self) -> bool {
        self.link.as_ref().is_ok_and(Link::has_news)
    }

    /// On GNOME, cutting it takes the palette away.
    pub fn lifeline(&self) -> Option<BorrowedFd<'_>> {
        self.link.as_ref().ok().filter(|_| self.shell == Shell::Gnome).map(Link::as_fd)
    }

    fn link(&mut self) -> Result<&mut Link> {
        self.link.as_mut().map_err(|error| error.clone())
    }

    /// A link that has broken is noticed by the next `wait`.
    fn tell(&mut self, orders: &[Order]) {
        let _is_broken = self.link().and_then(|link| link.tell(orders));
    }

    fn ask<T: DeserializeOwned>(&mut self, orders: &[Order]) -> Result<T> {
        self.link()?.ask(orders).map(|(answer, _)| answer)
    }

    /// Returns once they have been carried out.
    fn have_done(&mut self, orders: &[Order]) -> Result<()> {
        self.ask::<IgnoredAny>(orders).map(drop)
    }

    /// It is asked for only if something has changed since the last.
    fn report(&mut self) -> Result<Rc<Report>> {
        let changes = self.link()?.changes()?;
        if let Some((_, report)) = self.report.as_ref().filter(|it| it.0 == changes) {
            return Ok(report.clone());
        }
        let (report, changes) = self.link()?.ask::<Report>(&[Order::Report])?;
        Ok(self.report.insert((changes, report.into())).1.clone())
    }

    /// For orders that may change what is reported.
    fn order(&mut self, orders: &[Order]) {
        self.report = None;
        self.tell(orders);
    }

    pub fn diagnose(&mut self) -> Vec<Finding> {
        let finding = |subject, outcome: Result<String>| match outcome {
            Ok(detail) => Finding::works(subject, detail),
            Err(error) => {
                let text = error.to_string();
                let (cause, fix) =
                    text.split_once(". ").unwrap_or((&text, "Run `deskhand setup desktop`"));
                Finding::fails(subject, cause, fix)
            }
        };
        let (display, name) = match self.shell {
            Shell::Kde => ("Wayland, on KDE", "KWin script"),
            Shell::Gnome => ("Wayland, on GNOME", "Shell extension"),
        };
        let running = self.shell.check_installation().and_then(|()| self.report().map(drop));
        let running =
            running.map(|()| format!("running, and sees {} windows", self.windows().len()));
        let typing = Typist::check(self.shell, &self.display).map(|()| "allowed".into());
        vec![
            Finding::works("Display", display),
            finding(name, running),
            finding("Pasting", typing),
            deskhand_evdev::diagnose_access(),
        ]
    }
}

impl State {
    /// Before and after each sleep, since news may come while an answer is waited for.
    pub fn hear_helper(&mut self) {
        let Some(helper) = &mut self.helper else { return };
        self.events.extend(helper.stage.served());
        if helper.link.is_err() {
            // A Shell that is busy, as at login, is waited for.
            let was_slow = helper.link.as_ref().err() == Some(&silent());
            if was_slow || helper.lookout.as_ref().is_some_and(gnome::Lookout::has_seen_something) {
                self.relink();
            }
            return;
        }
        match helper.link().and_then(Link::take_news) {
            Ok(all) => all.into_iter().for_each(|news| self.take_in(news)),
            Err(error) => {
                tracing::info!("{error}");
                helper.link = Err(error);
                self.relink();
            }
        }
    }

    /// The helper has forgotten all that it was told.
    fn relink(&mut self) {
        let Some(helper) = self.helper.as_mut().filter(|it| it.shell == Shell::Gnome) else {
            return;
        };
        (helper.link, helper.report) = (gnome::connect(&helper.display), None);
        helper.relinks += 1;
        helper.desk.iter_mut().for_each(Desk::forget_parked);
        helper.grab_again();
        self.restage();
        self.events.push(Event::HotkeysLost);
        self.desk_changed(Change::Any);
        self.key_context_changed(Interest::Context);
    }

    fn take_in(&mut self, news: News) {
        match news {
            News::Changed { what: Changed::Place } => self.desk_changed(Change::Any),
            News::Changed { what } => {
                let is_title = what == Changed::Title;
                self.windows_changed();
                self.desk_changed(if is_title { Change::Title } else { Change::Any });
                self.key_context_changed(if is_title {
                    Interest::ContextAndTitles
                } else {
                    Interest::Context
                });
            }
            News::Closed => self.events.push(Event::WindowClosed),
            News::Pressed { key, screens } => {
                self.events.extend(self.helper.as_mut().and_then(|it| it.pressed(&key, screens)))
            }
            News::Layout { index } => {
                self.helper.iter_mut().for_each(|it| it.layout = index);
                self.key_context_changed(Interest::Context);
            }
            news => drop(self.hear_stage(news)),
        }
    }
}

fn silent() -> Error {
    unanswered("it is silent")
}

fn unanswered(cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!("The desktop's helper does not answer: {cause}. Run `deskhand doctor`"))
}
