//! The rates as the palette uses them: it answers from memory, and loads in the background.

use std::{
    cell::RefCell,
    collections::HashMap,
    rc::Rc,
    time::{Duration, Instant},
};

use deskhand_core::{Host, Result, tasks::on_worker};

use crate::{
    CalculatorSettings,
    feeds::{Answer, Feed, Quotes, worth_of},
};

const TRY_AGAIN: Duration = Duration::from_secs(30 * 60);

/// By the feed's URL. There is no timer: a feed is looked at only when a query needs it.
#[derive(Default)]
pub struct Rates(RefCell<HashMap<String, Known>>);

#[derive(Default)]
struct Known {
    quotes: Option<Quotes>,
    is_loading: bool,
    /// When it was last loaded, and whether it could have been fetched then.
    tried: Option<(Instant, bool)>,
    failure: Option<String>,
}

impl Rates {
    pub fn worth_of(self: &Rc<Self>, host: &Host, code: &str) -> Result<f64, String> {
        let (settings, mut all) = (host.config.get::<CalculatorSettings>(), self.0.borrow_mut());
        let answer = |feed: Feed| {
            let known = all.entry(feed.url.clone()).or_default();
            let may_try = known.tried.is_none_or(|(at, could_fetch)| {
                at.elapsed() > TRY_AGAIN || settings.fetch_rates && !could_fetch
            });
            if may_try && !known.is_loading && known.quotes.as_ref().is_none_or(Quotes::is_stale) {
                (known.is_loading, known.tried) =
                    (true, Some((Instant::now(), settings.fetch_rates)));
                host.perform(self.clone().load(host.clone(), feed, settings.fetch_rates));
            }
            match &known.quotes {
                Some(quotes) => Answer::Quoted(quotes.worth_of(code)),
                None if known.is_loading => Answer::Loading,
                None => Answer::Absent(known.failure.clone()),
            }
        };
        worth_of(code, Feed::all(&settings, &host.paths.cache).into_iter().map(answer), &settings)
    }

    async fn load(self: Rc<Self>, host: Host, feed: Feed, may_fetch: bool) -> Result<()> {
        let (url, own) = (feed.url.clone(), feed.clone());
        let learn = |quotes: Option<Quotes>, failure, is_loading| {
            if let Some(known) = self.0.borrow_mut().get_mut(&url) {
                (known.quotes, known.failure, known.is_loading) =
                    (quotes.or(known.quotes.take()), failure, is_loading);
            }
            host.palette().refresh();
        };
        let stored = on_worker(move || own.stored()).await.unwrap_or_default();
        let fetches = may_fetch && stored.as_ref().is_none_or(Quotes::is_stale);
        learn(stored, None, fetches);
        if fetches {
            match on_worker(move || feed.fetch()).await.unwrap_or_else(|error| Err(error.message)) {
                Ok(quotes) => learn(Some(quotes), None, false),
                Err(failure) => learn(None, Some(failure), false),
            }
        }
        Ok(())
    }
}
