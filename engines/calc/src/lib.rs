//! Answers what is typed into a search field, and stays silent on an ordinary search.
//!
//! A query is first read as one about `time`, and otherwise as an `expression`. If it is neither, its
//! `phrases` are reworded until it is.

mod expression;
mod number;
mod phrases;
mod quantity;
mod time;
mod units;

use jiff::{ZonedDateTime, tz::TimeZone};

pub use crate::{number::NumberFormat, time::Places, units::currency_of_country};

/// In characters. It also bounds how deep brackets go, and so the stack.
const LONGEST_QUERY: usize = 256;

const MOST_REWORDINGS: usize = 4;

/// All that an answer depends on. The functions are called only for a query that needs them.
pub struct Context<'a> {
    pub numbers: NumberFormat,
    /// `4/5` is in May.
    pub is_day_first: bool,
    pub has_24_hours: bool,
    /// The code of the user's own.
    pub currency: &'a str,
    /// In the user's zone.
    pub now: &'a dyn Fn() -> ZonedDateTime,
    /// The zone of a place in lower case. See [`Places`].
    pub zone_of: &'a dyn Fn(&str) -> Option<TimeZone>,
    /// What one of the currency with this code is worth, in any one base; or why that is not known.
    pub worth_of: &'a dyn Fn(&str) -> Result<f64, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    /// The query, tidied.
    pub input: String,
    /// What it was taken for, such as the name of its unit.
    pub input_badge: &'static str,
    /// An error is a sure mistake, and says what it is.
    pub answer: Result<Answer, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub shown: String,
    /// With no grouping and no remark.
    pub copied: String,
    pub badge: &'static str,
}

impl Answer {
    const RESULT: &str = "Result";

    fn plain(text: String, badge: &'static str) -> Self {
        Self { copied: text.clone(), shown: text, badge }
    }
}

/// `None` for anything but a whole calculation.
pub fn evaluate(query: &str, context: &Context<'_>) -> Option<Card> {
    let query = query.trim();
    if !may_be_calculation(query) {
        return None;
    }
    read(query, context).or_else(|| {
        let rewordings =
            std::iter::successors(phrases::reworded(query), |it| phrases::reworded(it));
        rewordings
            .take(MOST_REWORDINGS)
            .take_while(|it| !is_too_long(it))
            .find_map(|it| read(&it, context))
    })
}

/// Tells most searches at a glance, so that no [`Context`] need be made for them.
pub fn may_be_calculation(query: &str) -> bool {
    !query.trim().bytes().all(|it| it.is_ascii_alphabetic()) && !is_too_long(query)
}

fn is_too_long(query: &str) -> bool {
    query.len() > LONGEST_QUERY && query.chars().nth(LONGEST_QUERY).is_some()
}

fn read(query: &str, context: &Context<'_>) -> Option<Card> {
    match time::evaluate(query, context) {
        None if !time::has_date(query) => expression::evaluate(query, context),
        card => card,
    }
}
