//! The units that time is shifted and counted in.

use jiff::{
    SignedDuration, Span, ZonedDateTime,
    civil::{Date, Weekday},
};

use super::cursor::Cursor;
use crate::number::exact_integer;

const MOST_WORKDAYS: i64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Second,
    Minute,
    Hour,
    Workday,
    Day,
    Week,
    Month,
    Year,
}

fn is_workday(date: Date) -> bool {
    !matches!(date.weekday(), Weekday::Saturday | Weekday::Sunday)
}

impl Step {
    pub fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        let is_two_words = cursor.attempt(|it| {
            (it.take(&["business", "work", "working"]) && it.take(&["days", "day"])).then_some(())
        });
        is_two_words.and(Some(Self::Workday)).or_else(|| {
            cursor.word(|word| {
                Some(match word.strip_suffix('s').filter(|it| it.len() > 1).unwrap_or(word) {
                    "s" | "sec" | "second" => Self::Second,
                    "m" | "min" | "minute" => Self::Minute,
                    "h" | "hr" | "hour" => Self::Hour,
                    "weekday" | "workday" | "businessday" => Self::Workday,
                    "d" | "day" => Self::Day,
                    "w" | "wk" | "week" => Self::Week,
                    "mo" | "month" => Self::Month,
                    "y" | "yr" | "year" => Self::Year,
                    _ => return None,
                })
            })
        })
    }

    /// In the plural.
    pub fn name(self) -> &'static str {
        ["seconds", "minutes", "hours", "weekdays", "days", "weeks", "months", "years"]
            [self as usize]
    }

    /// Those of the calendar have none: a day keeps the wall clock.
    pub fn seconds(self) -> Option<f64> {
        [1.0, 60.0, 3600.0].get(self as usize).copied()
    }

    pub fn shift(self, from: &ZonedDateTime, amount: f64) -> Option<ZonedDateTime> {
        if let Some(seconds) = self.seconds() {
            return from
                .checked_add(SignedDuration::try_from_secs_f64(amount * seconds).ok()?)
                .ok();
        }
        let (count, span) = (exact_integer(amount)?, Span::new());
        let span = match self {
            Self::Workday if count.abs() > MOST_WORKDAYS => return None,
            Self::Workday => {
                let mut days = from
                    .date()
                    .series(span.days(count.signum()))
                    .skip(1)
                    .filter(|it| is_workday(*it));
                let last = usize::try_from(count.abs() - 1)
                    .map_or(Some(from.date()), |nth| days.nth(nth))?;
                from.date().until(last)
            }
            Self::Week => span.try_weeks(count),
            Self::Month => span.try_months(count),
            Self::Year => span.try_years(count),
            _ => span.try_days(count),
        };
        from.checked_add(span.ok()?).ok()
    }

    /// How many lie between them. Weekdays count the last day and not the first.
    pub fn count(self, from: &ZonedDateTime, to: &ZonedDateTime) -> Option<f64> {
        if let Some(seconds) = self.seconds() {
            return Some(from.duration_until(to).as_secs_f64() / seconds);
        }
        let (start, end) =
            (from.datetime(), to.with_time_zone(from.time_zone().clone()).datetime());
        let days = start.duration_until(end).as_secs_f64() / 86_400.0;
        match self {
            Self::Workday => {
                let (first, last) = (start.date().min(end.date()), start.date().max(end.date()));
                let all = first.series(Span::new().days(1)).skip(1).take_while(|it| *it <= last);
                (days.abs() < 2.0 * MOST_WORKDAYS as f64)
                    .then(|| (all.filter(|it| is_workday(*it)).count() as f64).copysign(days))
            }
            Self::Week => Some(days / 7.0),
            Self::Month => start.until(end).ok()?.total((jiff::Unit::Month, start)).ok(),
            Self::Year => start.until(end).ok()?.total((jiff::Unit::Year, start)).ok(),
            _ => Some(days),
        }
    }
}
