//! A query about dates, times and zones: which kind it is, and how its answer is put.

mod cursor;
mod days;
mod moments;
mod places;
mod steps;

use jiff::civil::Date;

pub use self::places::Places;
use self::{
    cursor::Cursor,
    days::{Lean, MONTHS, WEEKDAYS},
    moments::{Moment, Reader},
    steps::Step,
};
use crate::{Answer, Card, Context, NumberFormat};

pub fn evaluate(query: &str, context: &Context<'_>) -> Option<Card> {
    let (text, reader) = (query.to_lowercase(), Reader { context, now: Default::default() });
    let whole = Cursor(text.trim_end_matches(['?', '=', '+', '-']));
    let kinds = [Reader::about_a_moment, Reader::counting, Reader::about_a_place];
    let answer = kinds.into_iter().find_map(|kind| {
        let mut cursor = whole;
        kind(&reader, &mut cursor).filter(|_| cursor.is_done())
    })?;
    Some(Card {
        input: Vec::from_iter(query.split_whitespace()).join(" "),
        input_badge: "Date and Time",
        answer: Ok(answer),
    })
}

fn wanted_step(cursor: &mut Cursor<'_>) -> Option<Step> {
    cursor.attempt(|it| it.take(&["to", "in"]).then(|| Step::read(it))?)
}

/// Such a query is no subtraction or division, even if there is no such day.
pub fn has_date(query: &str) -> bool {
    let is_date = |word: &str| {
        let sign = if word.contains('-') { '-' } else { '/' };
        let Some([a, b, c]) =
            word.split(sign).collect::<arrayvec::ArrayVec<_, 11>>().as_array().copied()
        else {
            return false;
        };
        let is_year = |it: &str| it.parse().is_ok_and(|year| (1900..2200).contains(&year));
        let is_short = |it: &str| (1..=2).contains(&it.len());
        is_short(b)
            && (is_year(a) && is_short(c)
                || is_short(a) && is_year(c)
                || sign == '-' && [a, b, c].map(str::len) == [4, 2, 2])
    };
    query
        .split(|it: char| !it.is_ascii_digit() && it != '-' && it != '/')
        .any(|word| (8..=10).contains(&word.len()) && is_date(word))
}

pub fn timespan(seconds: f64, numbers: NumberFormat) -> Option<Answer> {
    let mut left = Some((seconds.abs() * 1000.0).round()).filter(|it| *it < 1e15)?;
    let parts = [("wk", 604_800e3), ("day", 86_400e3), ("hr", 3_600e3), ("min", 60e3), ("s", 1e3)]
        .map(|(symbol, size)| {
            let count = if symbol == "s" { left / size } else { (left / size).floor() };
            left %= size;
            (count > 0.0).then(|| format!("{} {symbol}", numbers.write(count)[1]))
        });
    let text = match Vec::from_iter(parts.into_iter().flatten()).join(" ") {
        nothing if nothing.is_empty() => "0 s".into(),
        text if seconds < 0.0 => format!("-{text}"),
        text => text,
    };
    Some(Answer::plain(text, "Timespan"))
}

impl Reader<'_> {
    fn about_a_moment(&self, cursor: &mut Cursor<'_>) -> Option<Answer> {
        let asked = cursor.attempt(|it| {
            ["what", "time", "is", "it"].iter().all(|word| it.take(&[word])).then(|| self.present())
        });
        let moment =
            asked.or_else(|| self.moment(cursor, Lean::Nearest)).filter(|it| !it.is_doubtful)?;
        if cursor.sign("-") || cursor.sign("−") {
            let mut earlier = self.unshifted(cursor, Lean::Nearest).filter(|it| !it.is_doubtful)?;
            if [earlier.period, moment.period] == [Some(Step::Year); 2] {
                earlier.at =
                    Step::Year.shift(&earlier.at, (moment.at.year() - earlier.at.year()).into())?;
            }
            let later = self.shifts(cursor, moment, true)?;
            return self.between(&earlier, &later, wanted_step(cursor));
        }
        if !cursor.take(&["to", "in", "at"]) && !cursor.sign("->") {
            let here =
                Moment { at: moment.at.with_time_zone(self.now().time_zone().clone()), ..moment };
            return here.is_news.then(|| self.put(&here, self.now().date()));
        }
        if let Some(answer) = cursor.attempt(|it| self.in_other_form(it, &moment)) {
            return Some(answer);
        }
        let Some(zone) = self.zone(cursor) else {
            // `9am to 5pm`
            let later = self.moment(cursor, Lean::Nearest)?.following(&moment)?;
            return self.between(&moment, &later, wanted_step(cursor));
        };
        // A day is the same day anywhere.
        moment.has_time.then_some(())?;
        let there = Moment { at: moment.at.with_time_zone(zone), ..moment };
        Some(self.put(&self.shifts(cursor, there, false)?, moment.at.date()))
    }

    fn in_other_form(
        &self,
        cursor: &mut Cursor<'_>,
        moment @ Moment { at, .. }: &Moment,
    ) -> Option<Answer> {
        let (text, badge) = match cursor.word(Some)? {
            "unix" | "epoch" | "timestamp" if cursor.take(&["ms"]) => {
                (at.timestamp().as_millisecond().to_string(), "Unix Time")
            }
            "unix" | "epoch" | "timestamp" => (at.timestamp().as_second().to_string(), "Unix Time"),
            "iso" if moment.has_time => {
                (at.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string(), "ISO 8601")
            }
            "iso" => (at.date().to_string(), "ISO 8601"),
            "week" => (at.date().iso_week_date().week().to_string(), "ISO Week"),
            "weekday" => (self.put(moment, at.date()).badge.into(), "Weekday"),
            "date" if cursor.take(&["in"]) => {
                let at = at.with_time_zone(self.zone(cursor)?);
                return Some(
                    self.put(&Moment { at, has_time: false, ..*moment }, self.now().date()),
                );
            }
            _ => return None,
        };
        Some(Answer::plain(text, badge))
    }

    /// `days till apr 1`, `hrs since 9am`, `weeks between A and B`.
    fn counting(&self, cursor: &mut Cursor<'_>) -> Option<Answer> {
        cursor.attempt(|it| (it.take(&["how"]) && it.take(&["many"])).then_some(()));
        let step = if cursor.take(&["time"]) { None } else { Some(Step::read(cursor)?) };
        let present =
            |other: &Moment| match other.has_time || step.is_none_or(|it| it.seconds().is_some()) {
                true => Some(self.present()),
                false => Some(Moment { at: self.now().start_of_day().ok()?, ..self.present() }),
            };
        let (from, to) = match cursor.word(Some)? {
            "till" | "til" | "until" | "to" => {
                self.moment(cursor, Lean::Ahead).and_then(|to| Some((present(&to)?, to)))?
            }
            "in" if step == Some(Step::Day) => {
                let (month, year) = (days::month(cursor)?, cursor.integer(4..=4));
                let first =
                    Date::new(year.map_or(self.now().year(), |it| it as i16), month as i8, 1)
                        .ok()?;
                return Some(Answer::plain(
                    format!("{} days", first.days_in_month()),
                    Answer::RESULT,
                ));
            }
            "since" => self
                .moment(cursor, Lean::Back)
                .and_then(|from| Some((from.clone(), present(&from)?)))?,
            "between" | "from" => {
                let from = self
                    .moment(cursor, Lean::Nearest)
                    .filter(|_| cursor.take(&["and", "to", "until"]))?;
                let to = self.moment(cursor, Lean::Nearest)?.following(&from)?;
                (from, to)
            }
            _ => return None,
        };
        self.between(&from, &to, step)
    }

    /// `diff seoul`, `diff london to seoul`, `time seoul`, `seoul time`.
    fn about_a_place(&self, cursor: &mut Cursor<'_>) -> Option<Answer> {
        let wants_difference = cursor.take(&["diff"]);
        if !wants_difference && !cursor.take(&["time"]) && !cursor.0.ends_with(" time") {
            return None;
        }
        let mut at = self.zone(cursor).map(|zone| self.now().with_time_zone(zone))?;
        let mut from = self.now().offset();
        if wants_difference && cursor.take(&["to"]) {
            (from, at) = (at.offset(), at.with_time_zone(self.zone(cursor)?));
        }
        let minutes = (at.offset().seconds() - from.seconds()) / 60;
        let mut answer = self
            .put(&self.shifts(cursor, Moment { at, ..self.present() }, false)?, self.now().date());
        if wants_difference {
            let (sign, hours, rest) =
                (if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60);
            let rest = if rest == 0 { String::new() } else { format!(" {rest}m") };
            answer.shown = format!("{} ({sign}{hours}h{rest})", answer.copied);
        }
        Some(answer)
    }

    fn between(&self, from: &Moment, to: &Moment, step: Option<Step>) -> Option<Answer> {
        let Some(step) = step.or((!from.has_time && !to.has_time).then_some(Step::Day)) else {
            return timespan(Step::Second.count(&from.at, &to.at)?.round(), self.context.numbers);
        };
        let count = (step.count(&from.at, &to.at)? * 100.0).round() / 100.0;
        let name = if count.abs() == 1.0 { step.name().trim_end_matches('s') } else { step.name() };
        let [shown, copied] =
            self.context.numbers.write(count).map(|count| format!("{count} {name}"));
        Some(Answer { shown, copied, badge: "Difference" })
    }

    /// A time with no day says so if it is not on `today`.
    fn put(&self, Moment { at, has_day, has_time, .. }: &Moment, today: Date) -> Answer {
        let year =
            if at.year() == self.now().year() { String::new() } else { format!(", {}", at.year()) };
        let day = || format!("{} {}{year}", at.day(), MONTHS[at.month() as usize - 1]);
        let time = || match self.context.has_24_hours {
            true => format!("{:02}:{:02}", at.hour(), at.minute()),
            false => format!(
                "{}:{:02} {}",
                (at.hour() + 11) % 12 + 1,
                at.minute(),
                if at.hour() < 12 { "AM" } else { "PM" }
            ),
        };
        let (copied, remark) =
            match (has_day, has_time, today.duration_until(at.date()).as_hours() / 24) {
                (_, false, _) => (day(), ""),
                (false, _, 0) => (time(), ""),
                (false, _, 1) => (time(), " (tomorrow)"),
                (false, _, -1) => (time(), " (yesterday)"),
                _ => (format!("{} at {}", day(), time()), ""),
            };
        Answer {
            shown: copied.clone() + remark,
            copied,
            badge: WEEKDAYS[at.weekday().to_monday_zero_offset() as usize],
        }
    }
}
