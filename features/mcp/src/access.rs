//! Whether agents are let in. It is never stored, so each start is closed.

use std::{
    cell::RefCell,
    rc::Rc,
    time::{Duration, SystemTime},
};

use deskhand_core::{
    Error, Host, Registration, Result, Service,
    command::{Call, Command, Effects},
    icon::Symbol,
    palette::{Banner, Heading, Notice, Question},
    tasks::Task,
};
use deskhand_desktop::Presence;
use deskhand_services::Attendance;

const LIFE: Duration = Duration::from_secs(60 * 60);
/// For a locker that tells nobody, and to close on time after a suspend, in which timers stand still.
const LOOK_AGAIN: Duration = Duration::from_secs(30);
const WARNING: &str = "For 60 minutes an agent can read every window, change your config and run code as you. \
                       Text on your screen, such as a web page, can mislead it.";

pub struct Access {
    host: Host,
    open: RefCell<Option<Open>>,
}

struct Open {
    since: SystemTime,
    attendance: Rc<Attendance>,
    _following: Registration,
    _closing: Task,
}

impl Service for Access {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new(Self { host: host.clone(), open: RefCell::default() })
    }
}

pub fn commands() -> Vec<Command> {
    // Its effect keeps an agent from asking for more time.
    let enable = Command::new(
        "mcp.enable",
        "Open Agent Access",
        Effects::READS_PRIVATE | Effects::OPENS_SCREEN,
        enable,
    );
    let disable =
        Command::new("mcp.disable", "Close Agent Access", Effects::CHANGES, async |call| {
            call.host.service::<Access>().close();
            Ok(())
        });
    vec![
        enable.icon(Symbol::Bot).keywords(&["mcp", "ai"]).unlinkable(),
        disable.icon(Symbol::BotOff).keywords(&["mcp", "ai"]),
    ]
}

/// It asks on screen, whatever the caller has answered.
async fn enable(call: Call) -> Result<()> {
    let answers = vec!["Cancel".into(), "Open Access".into()];
    let question = Question {
        title: "Let agents use this desktop?".into(),
        body: WARNING.into(),
        answers,
        default: 0,
    };
    if call.unless_cancelled(async { Ok(call.host.palette().ask(question).await) }).await?
        != Some(1)
    {
        return Err(Error::cancelled());
    }
    call.host.palette().hide();
    call.host.service::<Access>().open_from(SystemTime::now());
    Ok(())
}

impl Open {
    /// A clock that was put back ends it too.
    fn has_expired(&self) -> bool {
        self.since.elapsed().ok().is_none_or(|age| age >= LIFE)
    }
}

impl Access {
    fn open_from(self: &Rc<Self>, since: SystemTime) {
        let (me, attendance) = (Rc::downgrade(self), self.host.service::<Attendance>());
        let _following = attendance.changed.call(&me, Self::look);
        let _closing = self.host.tasks.spawn(async move {
            while let Some(pause) =
                me.upgrade().inspect(|it| it.look()).map(|it| it.host.tasks.sleep(LOOK_AGAIN))
            {
                pause.await;
            }
        });
        self.open.replace(Some(Open { since, attendance, _following, _closing }));
        tracing::info!("agent access is open");
    }

    fn close(&self) {
        if self.open.take().is_some() {
            tracing::info!("agent access is closed");
            self.host.palette().notify(Notice::neutral("Agent access is closed"));
        }
        self.host.palette().set_banner("mcp", None);
    }

    /// On X11 the sign would lie on top of the lock screen.
    fn look(&self) {
        let heading = Heading {
            symbol: Symbol::Bot,
            keys: None,
            text: "Agent access is open".into(),
            is_alert: true,
        };
        self.host.palette().set_banner(
            "mcp",
            self.check().is_ok().then(|| Banner { headings: vec![heading], entries: Vec::new() }),
        );
    }

    pub fn check(&self) -> Result<()> {
        if self.open.borrow().as_ref().is_some_and(Open::has_expired) {
            self.close();
        }
        match &*self.open.borrow() {
            None => Err(Error::failed(
                "Agent access is closed. Ask the user to run Open Agent Access in Deskhand",
            )),
            Some(open)
                if open.attendance.presence() != Presence::Here
                    || self.host.desktop.display.remapping.finds_locker() =>
            {
                Err(Error::failed("The screen is locked. Try again when the user is back"))
            }
            Some(_) => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use deskhand_core::testing::TestHost;

    use super::*;

    #[test]
    fn it_closes_after_an_hour_and_when_the_clock_goes_back() {
        let test = TestHost::start(&[crate::FEATURE], "");
        let (access, now) = (test.host.service::<Access>(), SystemTime::now());
        for (since, is_closed) in [(now - LIFE / 2, false), (now - LIFE, true), (now + LIFE, true)]
        {
            access.open_from(since);
            assert_eq!(access.check().is_err_and(|it| it.message.contains("closed")), is_closed);
        }
    }
}
