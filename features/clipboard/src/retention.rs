//! Deletes old entries, and asks before a shorter period takes any.

use std::{
    cell::Cell,
    rc::{Rc, Weak},
    time::Duration,
};

use deskhand_core::{Host, Registration, Result, Service, palette::Question};

use crate::{
    history::{History, seconds},
    settings::Days,
};

pub struct Retention {
    history: Rc<History>,
    me: Weak<Self>,
    /// The period that was last asked about, or found to need no question.
    settled: Cell<Option<Days>>,
    /// The one that the config had when it last changed.
    configured: Cell<Option<Days>>,
    _subscriptions: [Registration; 2],
}

impl Service for Retention {
    fn start(host: &Host) -> Rc<Self> {
        let history = host.service::<History>();
        let retention = Rc::new_cyclic(|me| Self {
            _subscriptions: [
                host.config.changed.call(me, Self::follow_config),
                // A question now would take the keyboard from the app that the user is copying in.
                history.copied.call(me, |retention| retention.apply(false)),
            ],
            history,
            me: me.clone(),
            settled: Cell::new(None),
            configured: Cell::new(None),
        });
        retention.follow_config();
        retention
    }
}

impl Retention {
    fn follow_config(&self) {
        let days =
            Some(self.history.settings().retention_days).filter(|_| !self.history.is_held_back());
        if self.configured.replace(days) != days {
            self.settled.set(None);
            self.apply(true);
        }
    }

    /// The history's first rows come before this does.
    pub fn apply_after_opening(self: Rc<Self>) {
        let host = self.history.host.clone();
        let later = async move {
            self.history.host.tasks.sleep(Duration::from_millis(100)).await;
            self.apply(self.history.host.palette().is_visible());
        };
        host.tasks.spawn(later).detach();
    }

    fn apply(&self, may_ask: bool) {
        let Some(me) = self.me.upgrade().filter(|_| !self.history.is_held_back()) else { return };
        self.history.host.perform(async move {
            let days = me.history.settings().retention_days;
            let at_stake = me
                .expire(days, false)
                .await
                .or_else(|error| if may_ask { Err(error) } else { Ok(0) })?;
            if may_ask
                && at_stake > 0
                && me.settled.replace(Some(days)) != Some(days)
                && me.is_agreed(days, at_stake).await
            {
                me.expire(days, true).await?;
            }
            Ok(())
        });
    }

    async fn expire(&self, days: Days, is_confirmed: bool) -> Result<i64> {
        let expire = move |shelf: &mut crate::store::Shelf| {
            shelf.with(|it| it.expire(days, is_confirmed, seconds()))
        };
        let expired = self.history.in_order(expire).await?;
        if expired.deleted > 0 {
            self.history.changed.notify();
        }
        self.history.compact();
        Ok(expired.at_stake)
    }

    async fn is_agreed(&self, Days(days): Days, at_stake: i64) -> bool {
        let (entries, period) = (
            if at_stake == 1 { "entry" } else { "entries" },
            if days == 1 { "day" } else { "days" },
        );
        let question = Question {
            title: format!("Delete {at_stake} old clipboard {entries}?"),
            body: format!(
                "The history is now set to keep {days} {period}, which is less than before. To keep them \
                for good, raise `retention_days` under [clipboard] in config.toml."
            ),
            answers: vec!["Keep".into(), "Delete".into()],
            default: 0,
        };
        self.history.host.palette().ask(question).await == Some(1)
            && self.configured.get() == Some(Days(days))
    }
}
