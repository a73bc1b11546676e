//! Reading a moment: a day, a time, a place and shifts.

use std::cell::OnceCell;

use jiff::{
    Timestamp, ZonedDateTime,
    civil::{DateTime, Time},
    tz::{AmbiguousOffset, Offset, TimeZone},
};

use super::{
    cursor::Cursor,
    days::{Day, Lean, time_of_day},
    steps::Step,
};
use crate::Context;

/// A place's name has no more.
const MOST_WORDS: usize = 4;

#[derive(Clone)]
pub struct Moment {
    pub at: ZonedDateTime,
    /// Which of its parts have been spoken of, and so are worth showing.
    pub has_day: bool,
    pub has_time: bool,
    /// There is more to say of it than the query does.
    pub is_news: bool,
    /// It could be a fraction, as `4/5` could.
    pub is_doubtful: bool,
    /// How often it comes round, as `friday` does each week.
    pub period: Option<Step>,
}

pub struct Reader<'a> {
    pub context: &'a Context<'a>,
    pub now: OnceCell<ZonedDateTime>,
}

impl Moment {
    /// The first time that it comes round from `start` on.
    pub fn following(mut self, start: &Self) -> Option<Self> {
        if let Some(period) = self.period {
            let rounds = period.count(&self.at, &start.at)?.ceil();
            self.at = period.shift(&self.at, rounds)?;
        }
        Some(self)
    }

    pub fn shifted(self, step: Step, amount: f64) -> Option<Self> {
        let is_calendar = step.seconds().is_none();
        let (has_day, has_time) = (self.has_day || is_calendar, self.has_time || !is_calendar);
        Some(Self {
            at: step.shift(&self.at, amount)?,
            has_day,
            has_time,
            is_news: true,
            period: None,
            ..self
        })
    }
}

impl Reader<'_> {
    pub fn now(&self) -> &ZonedDateTime {
        self.now.get_or_init(self.context.now)
    }

    pub fn present(&self) -> Moment {
        Moment {
            at: self.now().clone(),
            has_day: false,
            has_time: true,
            is_news: false,
            is_doubtful: false,
            period: None,
        }
    }

    /// With its shifts.
    pub fn moment(&self, cursor: &mut Cursor<'_>, lean: Lean) -> Option<Moment> {
        let start = self.unshifted(cursor, lean)?;
        let mut moment = self.shifts(cursor, start, false)?;
        // As in `3 days ago at 5pm`.
        if let Some(time) = cursor.attempt(|it| it.take(&["at"]).then(|| time_of_day(it, true))?) {
            moment.at =
                on_the_clock(moment.at.date().to_datetime(time), moment.at.time_zone(), true)?;
            (moment.has_day, moment.has_time, moment.is_news) = (true, true, true);
        }
        Some(moment)
    }

    pub fn unshifted(&self, cursor: &mut Cursor<'_>, lean: Lean) -> Option<Moment> {
        cursor
            .attempt(|it| self.relative(it))
            .or_else(|| cursor.attempt(|it| self.absolute(it, lean)))
    }

    /// Unless it `ends_difference`, a time after a minus is the start of one, and no length.
    pub fn shifts(
        &self,
        cursor: &mut Cursor<'_>,
        mut moment: Moment,
        ends_difference: bool,
    ) -> Option<Moment> {
        let bare = if moment.has_time { Step::Hour } else { Step::Day };
        let shift = |it: &mut Cursor<'_>| {
            let sign =
                if it.sign("+") { 1.0 } else { (it.sign("-") || it.sign("−")).then_some(-1.0)? };
            let on_a_clock = it.attempt(|it| {
                let hours = it.integer(1..=2).filter(|_| sign > 0.0 || ends_difference)?;
                let minutes = it.attached(':').and_then(|()| it.digits(2..=2))?;
                Some(vec![((60 * hours + minutes) as f64, Step::Minute)])
            });
            let lengths = on_a_clock.or_else(|| self.lengths(it)).or_else(|| {
                let amount = it.amount(self.context.numbers)?;
                // Or it is the start of a second moment.
                let mut ahead = *it;
                let is_whole = it.is_done()
                    || it.0.starts_with(' ')
                        && (ahead.sign("+") || ahead.sign("-") || ahead.take(&["to", "in"]));
                (is_whole && !moment.is_doubtful).then(|| vec![(amount, bare)])
            });
            Some((sign, lengths?))
        };
        let all = Vec::from_iter(std::iter::from_fn(|| cursor.attempt(shift)));
        for (sign, lengths) in all {
            for (amount, step) in lengths {
                moment.is_doubtful &= step.seconds().is_some();
                moment = moment.shifted(step, sign * amount)?;
            }
        }
        Some(moment)
    }

    /// Such as `1 week 2 days`.
    fn lengths(&self, cursor: &mut Cursor<'_>) -> Option<Vec<(f64, Step)>> {
        let length = |it: &mut Cursor<'_>| {
            let amount =
                it.amount(self.context.numbers).or_else(|| it.take(&["a", "an"]).then_some(1.0))?;
            Some((amount, Step::read(it)?))
        };
        Some(Vec::from_iter(std::iter::from_fn(|| cursor.attempt(length))))
            .filter(|all| !all.is_empty())
    }

    /// `4 days ago`, `2 days from today`, `in 3 weeks`.
    fn relative(&self, cursor: &mut Cursor<'_>) -> Option<Moment> {
        let (is_ahead, lengths) = (cursor.take(&["in"]), self.lengths(cursor)?);
        let here = || Moment { has_time: false, ..self.present() };
        let (sign, start) = match if is_ahead { "later" } else { cursor.word(Some)? } {
            "later" => (1.0, here()),
            "ago" => (-1.0, here()),
            "from" if cursor.take(&["now"]) => (1.0, here()),
            "from" | "after" => (1.0, self.absolute(cursor, Lean::Nearest)?),
            "before" => (-1.0, self.absolute(cursor, Lean::Nearest)?),
            _ => return None,
        };
        lengths
            .into_iter()
            .try_fold(Moment { is_doubtful: false, ..start }, |moment, (amount, step)| {
                moment.shifted(step, sign * amount)
            })
    }

    fn absolute(&self, cursor: &mut Cursor<'_>, lean: Lean) -> Option<Moment> {
        if cursor.take(&["now", "time"]) {
            return Some(self.present());
        }
        if cursor.take(&["unix", "epoch", "timestamp"]) {
            return self.timestamp(cursor);
        }
        let (start, is_day_first) = (*cursor, self.context.is_day_first);
        let day = Day::read(cursor, is_day_first);
        let written = &start.0[..start.0.len() - cursor.0.len()];
        let weeks = cursor.attempt(|it| {
            (matches!(day, Some(Day::Weekday(_, None))) && it.take(&["in"]))
                .then(|| it.integer(1..=4))?
                .filter(|_| it.take(&["week", "weeks"]))
        });
        let is_iso = day.is_some()
            && cursor
                .attempt(|it| {
                    it.attached('t').filter(|()| it.0.starts_with(|it: char| it.is_ascii_digit()))
                })
                .is_some();
        let time = cursor.attempt(|it| {
            let follows_at = day.is_some() && it.take(&["at"]);
            time_of_day(it, follows_at)
        });
        let day = day.or_else(|| {
            time?;
            cursor.attempt(|it| {
                it.take(&["on"]);
                Day::read(it, is_day_first)
            })
        });
        if day.is_none() && time.is_none() {
            return None;
        }
        let is_doubtful = time.is_none()
            && written.contains('/')
            && written.trim().split('/').all(|part| part.len() < 4);
        // The clock is not read for a mere fraction.
        if is_doubtful && lean == Lean::Nearest && !cursor.0.contains(char::is_alphabetic) {
            return None;
        }
        let has_iso_date = written.matches('-').count() == 2;
        let offset = |it: &mut Cursor<'_>| {
            it.attached(' ');
            // Anything shorter is a shift.
            let is_whole = matches!(
                it.0.as_bytes(),
                [b'z', ..] | [_, b'0' | b'1', _, b':' | b'0'..=b'9', b'0'..=b'9', ..]
            );
            let zone = iso_offset(it).filter(|_| is_iso || has_iso_date && is_whole)?;
            (!it.0.starts_with(char::is_alphabetic) && Step::read(&mut it.clone()).is_none())
                .then_some(zone)
        };
        let zone = time.and_then(|_| cursor.attempt(offset).or_else(|| self.source_zone(cursor)));
        let now =
            zone.clone().map_or_else(|| self.now().clone(), |zone| self.now().with_time_zone(zone));
        let date = match (day, weeks) {
            (Some(Day::Weekday(weekday, _)), Some(weeks)) => {
                let ahead = 7 * weeks
                    + i64::from(
                        weekday.to_monday_zero_offset() - now.weekday().to_monday_zero_offset(),
                    );
                Step::Day.shift(&now, ahead as f64)?.date()
            }
            (Some(day), _) => day.resolve(now.date(), lean)?,
            (None, _) if lean == Lean::Ahead && time < Some(now.time()) => {
                now.date().tomorrow().ok()?
            }
            (None, _) if lean == Lean::Back && time > Some(now.time()) => {
                now.date().yesterday().ok()?
            }
            (None, _) => now.date(),
        };
        let at = on_the_clock(
            date.to_datetime(time.unwrap_or(Time::midnight())),
            now.time_zone(),
            time.is_some(),
        )?;
        let is_news = zone.is_some()
            || day.is_some()
                && (time.is_some()
                    || !written.trim().bytes().all(|it| it.is_ascii_alphabetic())
                    || weeks.is_some());
        let period = match day {
            None => Some(Step::Day),
            Some(Day::Weekday(_, None)) if weeks.is_none() => Some(Step::Week),
            Some(Day::Date { year: None, .. }) => Some(Step::Year),
            Some(_) => None,
        };
        Some(Moment {
            at,
            has_day: day.is_some(),
            has_time: time.is_some(),
            is_news,
            is_doubtful,
            period,
        })
    }

    fn timestamp(&self, cursor: &mut Cursor<'_>) -> Option<Moment> {
        let count = if cursor.sign("-") { -1 } else { 1 } * cursor.integer(1..=15)?;
        // As seconds, that would be past the year 5000.
        let is_milliseconds = cursor.take(&["ms"]) || count.abs() >= 100_000_000_000;
        let instant = if is_milliseconds {
            Timestamp::from_millisecond(count)
        } else {
            Timestamp::from_second(count)
        };
        let at = instant.ok()?.to_zoned_datetime(self.now().time_zone().clone());
        Some(Moment {
            at,
            has_day: true,
            has_time: true,
            is_news: true,
            is_doubtful: false,
            period: None,
        })
    }

    /// Right after a time; or after `in`, if a conversion follows.
    fn source_zone(&self, cursor: &mut Cursor<'_>) -> Option<TimeZone> {
        let before_conversion = |it: &mut Cursor<'_>| {
            let zone = it.take(&["in"]).then(|| self.zone(it))??;
            let mut ahead = *it;
            ahead.take(&["to", "in"]).then_some(zone)
        };
        self.zone(cursor).or_else(|| cursor.attempt(before_conversion))
    }

    /// That of the longest name that is next.
    pub fn zone(&self, cursor: &mut Cursor<'_>) -> Option<TimeZone> {
        if let Some(fixed) = cursor.attempt(|it| {
            it.take(&["utc", "gmt"])
                .then(|| {
                    it.attached(' ');
                    iso_offset(it)
                })?
                .filter(|_| Step::read(&mut it.clone()).is_none())
        }) {
            return Some(fixed);
        }
        if cursor.take(&["local", "here"]) {
            cursor.take(&["time"]);
            return Some(self.now().time_zone().clone());
        }
        let (mut ahead, mut ends) = (*cursor, Vec::new());
        ahead.take(&["the"]);
        let start = ahead.0.trim_start();
        while ends.len() < MOST_WORDS
            && ahead.word(|word| (!["to", "in", "time"].contains(&word)).then_some(())).is_some()
        {
            ends.push(ahead);
            // As in `america/new_york` and `port-au-prince`.
            ahead.0 = ahead.0.strip_prefix(['/', '_', '-', '.', '\'']).unwrap_or(ahead.0);
        }
        let (zone, end) = ends.into_iter().rev().find_map(|end| {
            Some(((self.context.zone_of)(&start[..start.len() - end.0.len()])?, end))
        })?;
        *cursor = end;
        cursor.take(&["time"]);
        Some(zone)
    }
}

/// `Z`, `+2` or `-05:30`, with no space before it.
fn iso_offset(cursor: &mut Cursor<'_>) -> Option<TimeZone> {
    if cursor.attached('z').is_some() {
        return Some(TimeZone::UTC);
    }
    let sign = cursor.attached('+').and(Some(1)).or_else(|| cursor.attached('-').and(Some(-1)))?;
    let (hours, minutes) = match cursor.digits(4..=4) {
        Some(both) => (both / 100, both % 100),
        None => (
            cursor.digits(1..=2)?,
            cursor.attempt(|it| it.attached(':').and_then(|()| it.digits(2..=2))).unwrap_or(0),
        ),
    };
    Some(
        Offset::from_seconds((sign * (3600 * hours + 60 * minutes)) as i32)
            .ok()
            .filter(|_| minutes < 60)?
            .to_time_zone(),
    )
}

/// A time that the clock skips is none, but a day starts even if its midnight is skipped.
fn on_the_clock(civil: DateTime, zone: &TimeZone, is_exact: bool) -> Option<ZonedDateTime> {
    let candidates = zone.to_ambiguous_zoned_datetime(civil);
    let is_skipped = matches!(candidates.offset(), AmbiguousOffset::Gap { .. });
    candidates.compatible().ok().filter(|_| !(is_skipped && is_exact))
}
