//! Exchange rates from their two sources, and the copy of each on disk. Every call blocks.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use deskhand_core::storage::{now, read_text, write_atomically};
use deskhand_services::web::fetch_text;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::CalculatorSettings;

const FRESH_FOR: u64 = 24 * 60 * 60;
const MAX_BYTES: usize = 1 << 20;

#[derive(Clone, PartialEq)]
pub struct Feed {
    pub url: String,
    file: PathBuf,
    has_coins: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Quotes {
    url: String,
    /// In seconds since 1970.
    fetched: u64,
    /// How many of each a euro buys.
    rates: BTreeMap<String, f64>,
}

impl Quotes {
    /// In euros.
    pub fn worth_of(&self, code: &str) -> Option<f64> {
        self.rates
            .get(code)
            .filter(|rate| rate.is_normal() && **rate > 0.0)
            .map(|rate| rate.recip())
    }

    pub fn is_stale(&self) -> bool {
        now().checked_sub(self.fetched).is_none_or(|age| age >= FRESH_FOR)
    }
}

/// What is known of a feed, as to one currency.
pub enum Answer {
    Quoted(Option<f64>),
    Loading,
    /// With the cause, if it could have been fetched.
    Absent(Option<String>),
}

/// In euros, or why that is not known. A feed is asked only for what those before it do not have.
pub fn worth_of(
    code: &str,
    answers: impl Iterator<Item = Answer>,
    settings: &CalculatorSettings,
) -> Result<f64, String> {
    if code == "EUR" {
        return Ok(1.0);
    }
    let mut failure = None;
    for answer in answers {
        match answer {
            Answer::Quoted(Some(worth)) => return Ok(worth),
            Answer::Quoted(None) => {}
            Answer::Loading => return Err("Getting the exchange rates…".into()),
            Answer::Absent(cause) => failure = failure.or(cause),
        }
    }
    Err(match failure {
        Some(failure) => format!("No rate for {code}: {failure}"),
        None if settings.fetch_rates => format!("No rate is published for {code}"),
        None => format!("No rate for {code}: fetch_rates is off"),
    })
}

impl Feed {
    pub fn all(settings: &CalculatorSettings, cache: &Path) -> Vec<Self> {
        let both = [
            (&settings.rates_url, "rates-1.json", false),
            (&settings.coins_url, "coins-1.json", true),
        ];
        let feeds = both.map(|(url, name, has_coins)| Self {
            url: url.trim().into(),
            file: cache.join(name),
            has_coins,
        });
        feeds.into_iter().filter(|feed| !feed.url.is_empty()).collect()
    }

    pub fn stored(&self) -> Option<Quotes> {
        serde_json::from_str(&read_text(&self.file, MAX_BYTES).ok()?)
            .ok()
            .filter(|it: &Quotes| it.url == self.url)
    }

    pub fn fetch(&self) -> Result<Quotes, String> {
        let text = fetch_text(&self.url, MAX_BYTES);
        let text = text.inspect_err(|error| tracing::warn!("cannot fetch exchange rates: {error}"));
        let text = text.map_err(|_| "the rates could not be fetched. Check the connection")?;
        let rates = if self.has_coins { of_coinbase(&text) } else { of_central_bank(&text) };
        let rates = rates
            .filter(|all| !all.is_empty())
            .ok_or("what was fetched holds no rates. Check the URL")?;
        let quotes = Quotes { url: self.url.clone(), fetched: now(), rates };
        let saved = serde_json::to_vec(&quotes)
            .map_err(Into::into)
            .and_then(|it| write_atomically(&self.file, &it));
        saved.unwrap_or_else(|error| tracing::warn!("cannot keep the exchange rates: {error}"));
        Ok(quotes)
    }
}

/// A file of several days has the newest first.
fn of_central_bank(text: &str) -> Option<BTreeMap<String, f64>> {
    let document = roxmltree::Document::parse(text).ok()?;
    let day = document.descendants().find(|it| it.has_attribute("time"))?;
    Some(
        day.children()
            .filter_map(|it| {
                Some((it.attribute("currency")?.into(), it.attribute("rate")?.parse().ok()?))
            })
            .collect(),
    )
}

/// They may be against any currency, if the euro is among them.
fn of_coinbase(text: &str) -> Option<BTreeMap<String, f64>> {
    let document: Value = serde_json::from_str(text).ok()?;
    let number = |rate: &Value| rate.as_str()?.parse::<f64>().ok().filter(|it| it.is_normal());
    let rates = document["data"]["rates"].as_object()?;
    let euro = if document["data"]["currency"] == "EUR" { 1.0 } else { number(rates.get("EUR")?)? };
    Some(
        rates
            .iter()
            .filter_map(|(code, rate)| Some((code.clone(), number(rate)? / euro)))
            .collect(),
    )
}
