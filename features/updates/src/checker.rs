//! When to look for a release, and when to tell of one.

use std::{cell::Cell, rc::Rc, time::Duration};

use deskhand_core::{
    Error, Host, Registration, Result, Service,
    command::{Call, Caller},
    palette::{Notice, Question},
    storage::{Store, Stored, now},
    tasks::on_worker,
};
use deskhand_desktop::{Offer, Presence};
use deskhand_services::{Attendance, web::fetch_text};
use serde::{Deserialize, Serialize};

use crate::{
    UpdateSettings,
    origin::{Upgrade, upgrade_to},
    release::{Release, Version, newest_after},
};

const RUNNING: &str = env!("CARGO_PKG_VERSION");
const LONGEST_LIST: usize = 8 << 20;
/// In seconds.
const AFTER_SUCCESS: u64 = 24 * 60 * 60;
const AFTER_FAILURE: u64 = 2 * 60 * 60;
const TRIES_TO_TELL: u32 = 16;

#[derive(Clone, Copy)]
pub struct Pace {
    after_start: Duration,
    between_tries: Duration,
}

pub const USUAL_PACE: Pace =
    Pace { after_start: Duration::from_secs(30), between_tries: Duration::from_secs(120) };

#[derive(Default, Serialize, Deserialize)]
struct History {
    /// In seconds since 1970, and whether it succeeded.
    last_check: Option<(u64, bool)>,
    skipped: Option<Version>,
}

impl Stored for History {
    const NAME: &str = "updates";
    const VERSION: u32 = 1;
}

impl History {
    /// A check that seems to lie ahead means that the clock was put back, so the next is due.
    fn until_next_check(&self, now: u64) -> Duration {
        let left = self.last_check.and_then(|(at, has_succeeded)| {
            (if has_succeeded { AFTER_SUCCESS } else { AFTER_FAILURE })
                .checked_sub(now.checked_sub(at)?)
        });
        Duration::from_secs(left.unwrap_or(0))
    }
}

pub struct Checker {
    host: Host,
    history: Rc<Store<History>>,
    /// In this run.
    told_of: Cell<Option<Version>>,
}

impl Service for Checker {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new(Self { host: host.clone(), history: Store::open(host), told_of: Cell::default() })
    }
}

impl Checker {
    fn url(&self) -> Option<String> {
        Some(self.host.config.get::<UpdateSettings>().url.trim().to_owned())
            .filter(|it| !it.is_empty())
    }

    fn is_wanted(&self) -> bool {
        self.host.config.get::<UpdateSettings>().check && self.url().is_some()
    }

    /// It has no timer while checks are off. Timers stand still in a suspend, so it also looks at the
    /// clock when the palette opens.
    pub fn keep_schedule(self: &Rc<Self>, pace: Pace) -> Registration {
        let ((wake, woken), me) = (async_channel::bounded(1), self.clone());
        let wake = move || wake.try_send(()).unwrap_or_default();
        let signals = [&self.host.config.changed, &self.host.palette_shown];
        let subscriptions = signals.map(|it| it.subscribe(wake.clone()));
        let schedule = self.host.tasks.spawn(async move {
            let mut has_just_started = true;
            loop {
                let left = me.history.get().until_next_check(now());
                if !me.is_wanted() {
                    let _woken = woken.recv().await;
                } else if std::mem::take(&mut has_just_started) {
                    me.host.tasks.sleep(pace.after_start).await;
                } else if !left.is_zero() {
                    me.host.tasks.within(left, woken.recv()).await;
                } else if let Err(error) = me.check_unasked(pace).await {
                    tracing::warn!("{error}");
                }
            }
        });
        Registration::keeping((subscriptions, schedule))
    }

    async fn check(&self) -> Result<Option<Release>> {
        let url = self.url().ok_or_else(|| {
            Error::failed("No list of releases is known. Set `url` under [updates] in config.toml")
        })?;
        let running = Version::parse(RUNNING).ok_or_else(|| Error::fault("Reading the version"))?;
        let fetch = move || {
            let text = fetch_text(&url, LONGEST_LIST).map_err(|error| {
                Error::failed(format!("Cannot check for updates: {error}. Check the connection"))
            })?;
            newest_after(running, &text).ok_or_else(|| {
                Error::failed("What was fetched lists no releases. Check `url` under [updates]")
            })
        };
        let outcome = on_worker(fetch).await.flatten();
        self.history.update(|it| it.last_check = Some((now(), outcome.is_ok())));
        outcome
    }

    async fn check_unasked(&self, pace: Pace) -> Result<()> {
        let (attendance, palette) = (self.host.service::<Attendance>(), self.host.palette());
        let Some(release) = self.check().await? else { return Ok(()) };
        for _ in 0..TRIES_TO_TELL {
            let known = [self.told_of.get(), self.history.get().skipped];
            if known.contains(&Some(release.version)) || !self.is_wanted() {
                break;
            }
            if attendance.presence() == Presence::Here
                && !palette.is_visible()
                && !palette.is_asking()
            {
                return self.offer(&release).await;
            }
            self.host.tasks.sleep(pace.between_tries).await;
        }
        Ok(())
    }

    /// A program gets the newer version, if there is one, and nothing is shown.
    pub async fn check_now(&self, call: &Call) -> Result<Option<String>> {
        let release = self.check().await?;
        match &release {
            _ if matches!(call.caller, Caller::Client(_)) => {}
            Some(release) => self.offer(release).await?,
            None => self
                .host
                .palette()
                .notify(Notice::success(format!("Deskhand {RUNNING} is the newest"))),
        }
        Ok(release.map(|it| it.version.to_string()))
    }

    async fn offer(&self, &Release { version, ref notes }: &Release) -> Result<()> {
        self.told_of.set(Some(version));
        let Upgrade { advice, command } = on_worker(move || upgrade_to(version)).await?;
        let answers =
            ["Close", "Skip Version"].into_iter().chain(command.as_ref().map(|_| "Copy Command"));
        let question = Question {
            title: format!("Deskhand {version} is out"),
            body: format!("{notes}\n\n{advice}\n{}", command.as_deref().unwrap_or_default())
                .trim()
                .into(),
            answers: answers.map(String::from).collect(),
            // It may come while the user types, so Enter changes nothing.
            default: 0,
        };
        match (self.host.palette().ask(question).await, command) {
            (Some(1), _) => self.history.update(|it| it.skipped = Some(version)),
            (Some(2), Some(command)) => self.host.copy(Offer::text(&command))?,
            _ => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use deskhand_core::{
        command::Args,
        testing::{TestHost, WebServer},
    };

    use super::*;

    const AT_ONCE: Pace =
        Pace { after_start: Duration::ZERO, between_tries: Duration::from_millis(500) };
    const LIST: &str = r#"[{"tag_name": "v99.0.0", "body": "Faster"}]"#;

    fn start(server: &WebServer, check: bool) -> TestHost {
        let config = format!("[updates]\ncheck = {check}\nurl = '{}/releases'", server.url);
        TestHost::start(&[crate::FEATURE], &config)
    }

    #[test]
    fn checks_come_daily_and_sooner_after_a_failure() {
        let hours = |last_check| {
            History { last_check, skipped: None }.until_next_check(100 * 3600).as_secs() / 3600
        };
        let checks = [(99, true), (99, false), (70, true), (101, true)];
        assert_eq!(
            checks.map(|(hour, is_well)| hours(Some((hour * 3600, is_well)))),
            [23, 1, 0, 0]
        );
        assert_eq!(hours(None), 0);
    }

    #[test]
    fn nothing_is_fetched_and_no_timer_runs_until_the_user_opts_in() {
        let server = WebServer::start(|_| LIST);
        let test = start(&server, false);
        let _schedule = test.host.service::<Checker>().keep_schedule(AT_ONCE);
        test.host.palette_shown.notify();
        test.wait_until("rest", || test.host.tasks.until_next_timer().is_none());
        assert!(server.asked().is_empty());

        test.palette.visible.set(true);
        test.write_config(&test.config_text().replace("false", "true"));
        test.wait_until("the check", || {
            test.host.service::<Checker>().history.get().last_check.is_some()
        });
        assert!(test.palette.questions.borrow().is_empty());
        test.palette.visible.set(false);
        test.wait_until("the offer", || !test.palette.questions.borrow().is_empty());
        assert!(test.palette.questions.borrow()[0].body.starts_with("Faster\n\n"));
        assert_eq!(server.asked(), ["/releases"]);
    }

    #[test]
    fn a_skipped_version_is_offered_only_to_one_who_asks_also_after_a_restart() {
        let server = WebServer::start(|_| LIST);
        let test = start(&server, true);
        let unasked = |test: &TestHost| {
            let checker = test.host.service::<Checker>();
            test.finish(async move { checker.check_unasked(AT_ONCE).await }).unwrap();
            test.palette.questions.borrow().len()
        };
        assert_eq!([unasked(&test), unasked(&test)], [1, 1]);
        test.palette.answers.borrow_mut().push_back(1);
        test.run("updates.check-now", Args::default(), Caller::Palette).unwrap();

        let test = test.restart(&[crate::FEATURE]);
        assert!(
            test.host.service::<Checker>().history.get().until_next_check(now()).as_secs()
                > AFTER_FAILURE
        );
        assert_eq!(unasked(&test), 0);
        test.run("updates.check-now", Args::default(), Caller::Palette).unwrap();
        assert_eq!(test.palette.questions.borrow()[0].title, "Deskhand 99.0.0 is out");
        assert_eq!(test.call("updates.check-now", Args::default(), false).unwrap(), "99.0.0");
    }

    #[test]
    fn a_page_that_is_no_list_is_a_failure() {
        let server = WebServer::start(|_| "<html>Log in to this network</html>");
        let test = start(&server, false);
        let refusal = test.call("updates.check-now", Args::default(), false).unwrap_err();
        assert!(refusal.message.contains("lists no releases"));
        assert!(
            test.host.service::<Checker>().history.get().until_next_check(now()).as_secs()
                <= AFTER_FAILURE
        );
    }
}
