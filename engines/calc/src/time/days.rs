//! Reading a day, and a time of day.

use jiff::{
    Span,
    civil::{Date, Time, Weekday},
};

use super::cursor::Cursor;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// Which is meant, of the many days that "apr 5" or "9am" can be on.
#[derive(Clone, Copy, PartialEq)]
pub enum Lean {
    Nearest,
    Ahead,
    Back,
}

/// As it is written. The clock is not read before there is a use for it.
#[derive(Clone, Copy)]
pub enum Day {
    /// So many days or months from today.
    Relative(Span),
    /// With a direction if it has `next` or `last` before it.
    Weekday(Weekday, Option<i32>),
    EndOfMonth,
    EndOfYear,
    Date {
        year: Option<i64>,
        month: i64,
        day: i64,
    },
}

/// The first three letters will do.
fn position_in(names: &[&str], word: &str) -> Option<usize> {
    let starts_so =
        |name: &&str| name.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    names.iter().position(starts_so).filter(|_| word.len() >= 3)
}

pub fn month(cursor: &mut Cursor<'_>) -> Option<i64> {
    let month = cursor.word(|word| position_in(&MONTHS, word))?;
    cursor.attached('.');
    Some(month as i64 + 1)
}

fn weekday(cursor: &mut Cursor<'_>) -> Option<Weekday> {
    cursor.word(|word| Weekday::from_monday_zero_offset(position_in(&WEEKDAYS, word)? as i8).ok())
}

fn year(cursor: &mut Cursor<'_>) -> Option<i64> {
    cursor
        .digits(4..=4)
        .or_else(|| cursor.digits(2..=2).map(|short| short + if short <= 68 { 2000 } else { 1900 }))
}

impl Day {
    pub fn read(cursor: &mut Cursor<'_>, is_day_first: bool) -> Option<Self> {
        match cursor.0.trim_start().starts_with(|it: char| it.is_ascii_digit()) {
            true => cursor.attempt(|it| Self::starting_with_number(it, is_day_first)),
            false => cursor.attempt(|it| Self::starting_with_word(it, is_day_first)),
        }
    }

    fn starting_with_word(cursor: &mut Cursor<'_>, is_day_first: bool) -> Option<Self> {
        if let Some(month) = month(cursor) {
            let day = cursor.integer(1..=2)?;
            cursor.take(&["st", "nd", "rd", "th"]);
            return Some(Self::with_any_year(cursor, month, day));
        }
        if let Some(weekday) = weekday(cursor) {
            // As in `Monday, January 4`.
            let date = cursor.attempt(|it| {
                it.sign(",");
                Self::read(it, is_day_first).filter(|it| matches!(it, Self::Date { .. }))
            });
            return date.or(Some(Self::Weekday(weekday, None)));
        }
        let direction = match cursor.word(Some)? {
            "today" => return Some(Self::Relative(Span::new())),
            "tomorrow" => return Some(Self::Relative(Span::new().days(1))),
            "yesterday" => return Some(Self::Relative(Span::new().days(-1))),
            "christmas" | "xmas" => return Some(Self::with_any_year(cursor, 12, 25)),
            "new" if cursor.take(&["year", "years"]) => {
                return Some(Self::with_any_year(cursor, 1, 1));
            }
            "day" if cursor.take(&["after"]) && cursor.take(&["tomorrow"]) => {
                return Some(Self::Relative(Span::new().days(2)));
            }
            "end" if cursor.take(&["of"]) => {
                cursor.take(&["the", "this"]);
                let end_of_year = cursor.take(&["year"]).then_some(Self::EndOfYear);
                return end_of_year.or_else(|| cursor.take(&["month"]).then_some(Self::EndOfMonth));
            }
            "this" => return Some(Self::Weekday(weekday(cursor)?, None)),
            "next" => 1,
            "last" => -1,
            _ => return None,
        };
        weekday(cursor).map(|it| Self::Weekday(it, Some(direction))).or_else(|| {
            cursor.word(|word| match word {
                "week" => Some(Self::Relative(Span::new().weeks(direction))),
                "month" => Some(Self::Relative(Span::new().months(direction))),
                "year" => Some(Self::Relative(Span::new().years(direction))),
                _ => None,
            })
        })
    }

    fn starting_with_number(cursor: &mut Cursor<'_>, is_day_first: bool) -> Option<Self> {
        if let Some(year) = cursor.integer(4..=4) {
            let sign = cursor.0.chars().next().filter(|it| matches!(it, '-' | '/'))?;
            let is_iso = matches!(cursor.0.as_bytes(), [b'-', _, _, b'-', _, b'0'..=b'9', ..]);
            let [month, day] =
                [(); 2].map(|()| cursor.attached(sign).and_then(|()| cursor.digits(1..=2)));
            // `1000/10/10` is a sum.
            let year = Some(year).filter(|it| is_iso || (1900..2200).contains(it))?;
            return Some(Self::Date { year: Some(year), month: month?, day: day? });
        }
        let first = cursor.integer(1..=2)?;
        if cursor.attached('/').is_some() {
            let second = cursor.digits(1..=2)?;
            let (day, month) = if is_day_first { (first, second) } else { (second, first) };
            return Some(Self::Date {
                year: cursor.attempt(|it| it.attached('/').and_then(|()| year(it))),
                month,
                day,
            });
        }
        if cursor.attached('.').is_some()
            && let Some(month) = cursor.digits(1..=2)
        {
            return Some(Self::Date {
                year: Some(cursor.attached('.').and_then(|()| year(cursor))?),
                month,
                day: first,
            });
        }
        cursor.take(&["st", "nd", "rd", "th"]);
        cursor.take(&["of"]);
        let month = month(cursor)?;
        Some(Self::with_any_year(cursor, month, first))
    }

    fn with_any_year(cursor: &mut Cursor<'_>, month: i64, day: i64) -> Self {
        let year = cursor.attempt(|it| {
            it.sign(",");
            it.integer(4..=4)
        });
        Self::Date { year, month, day }
    }

    pub fn resolve(self, today: Date, lean: Lean) -> Option<Date> {
        match self {
            Self::Relative(span) => today.checked_add(span).ok(),
            Self::EndOfMonth => Some(today.last_of_month()),
            Self::EndOfYear => Some(today.last_of_year()),
            Self::Weekday(weekday, None) if weekday == today.weekday() && lean == Lean::Nearest => {
                Some(today)
            }
            Self::Weekday(weekday, direction) => today
                .nth_weekday(direction.unwrap_or(if lean == Lean::Back { -1 } else { 1 }), weekday)
                .ok(),
            Self::Date { year, month, day } => {
                let in_year =
                    |year: i64| Date::new(year.try_into().ok()?, month as i8, day as i8).ok();
                // The 29th of February may be years away, but only one that is waited or looked back for.
                let reach = if lean == Lean::Nearest { 1 } else { 8 };
                let near = (-reach..=reach).filter_map(|by| in_year(i64::from(today.year()) + by));
                let fitting = near.filter(|it| {
                    if lean == Lean::Ahead {
                        *it >= today
                    } else {
                        lean == Lean::Nearest || *it <= today
                    }
                });
                year.map_or_else(
                    || fitting.min_by_key(|it| it.duration_until(today).abs()),
                    in_year,
                )
            }
        }
    }
}

/// A bare hour is one only after `at`.
pub fn time_of_day(cursor: &mut Cursor<'_>, may_be_bare: bool) -> Option<Time> {
    cursor.attempt(|it| {
        if let Some(hour) = it.word(|word| ["midnight", "noon"].iter().position(|it| *it == word)) {
            return Time::new(12 * hour as i8, 0, 0, 0).ok();
        }
        let mut hour = it.integer(1..=2)?;
        let [minute, second] =
            [(); 2].map(|()| it.attempt(|it| it.attached(':').and_then(|()| it.digits(2..=2))));
        let nanoseconds =
            second.and_then(|_| it.fraction('.')).map_or(0, |it| (it * 1e9).round() as i32);
        match it.word(|word| ["am", "pm"].iter().position(|it| *it == word)) {
            Some(half) if (1..=12).contains(&hour) => hour = hour % 12 + 12 * half as i64,
            None if minute.is_some() || may_be_bare => {}
            _ => return None,
        }
        Time::new(hour as i8, minute.unwrap_or(0) as i8, second.unwrap_or(0) as i8, nanoseconds)
            .ok()
    })
}
