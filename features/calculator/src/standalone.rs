//! The calculator with no daemon, which waits for the rates that it needs.

use std::{cell::OnceCell, path::Path, rc::Rc};

use deskhand_core::config::Config;

use crate::{
    CalculatorSettings,
    conventions::Conventions,
    feeds::{Answer, Feed, Quotes, worth_of},
};

/// An error is why there are none, if they could have been fetched.
type Loaded = Result<Quotes, Option<String>>;

pub struct Standalone {
    conventions: Conventions,
    settings: Rc<CalculatorSettings>,
    feeds: Vec<(Feed, OnceCell<Loaded>)>,
}

impl Standalone {
    pub fn new(config: &Config, cache: &Path) -> Self {
        let settings = config.get::<CalculatorSettings>();
        let feeds =
            Feed::all(&settings, cache).into_iter().map(|feed| (feed, OnceCell::new())).collect();
        Self { conventions: Conventions::of_environment(), settings, feeds }
    }

    /// A mistake in the config has put its settings in doubt.
    pub fn is_in_doubt(config: &Config) -> bool {
        config.is_in_doubt::<CalculatorSettings>()
    }

    /// What Enter would copy, or the mistake. `None` if it is no calculation.
    pub fn answer(&self, query: &str) -> Option<Result<String, String>> {
        let card =
            self.conventions.evaluate(query, self.settings.decimal, &|code| self.worth_of(code))?;
        Some(card.answer.map(|answer| answer.copied))
    }

    fn worth_of(&self, code: &str) -> Result<f64, String> {
        let answers =
            self.feeds.iter().map(|(feed, loaded)| match loaded.get_or_init(|| self.load(feed)) {
                Ok(quotes) => Answer::Quoted(quotes.worth_of(code)),
                Err(cause) => Answer::Absent(cause.clone()),
            });
        worth_of(code, answers, &self.settings)
    }

    fn load(&self, feed: &Feed) -> Loaded {
        let stored = feed.stored();
        match self.settings.fetch_rates && stored.as_ref().is_none_or(Quotes::is_stale) {
            true => feed.fetch().or_else(|failure| stored.ok_or(Some(failure))),
            false => stored.ok_or(None),
        }
    }
}
