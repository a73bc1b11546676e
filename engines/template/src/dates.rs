//! Dates and times, in a locale's own style or by a pattern of Unicode's LDML. Names come from CLDR.

use icu_calendar::Gregorian;
use icu_datetime::{
    FixedCalendarDateTimeFormatter,
    fieldsets::{
        E, T, YMD,
        enums::{
            CompositeDateTimeFieldSet as Fields, DateAndTimeFieldSet, DateFieldSet, TimeFieldSet,
        },
    },
    input::{self, DateTime},
    pattern::{DateTimePattern, FixedCalendarDateTimeNames},
};
use icu_locale_core::{Locale, locale};
use jiff::{Span, ZonedDateTime};
use writeable::TryWriteable;

use crate::token::Attributes;

const PATTERN_LETTERS: &str = "GyYuQqMLwdDFEecabBhHkKmsSzZXx";

#[derive(Clone, Debug, PartialEq)]
pub struct Date {
    style: Style,
    /// Each an amount and its unit, added in this order.
    offsets: Vec<(i64, char)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Style {
    /// `None` for the user's locale.
    Usual(Fields, Option<Locale>),
    Pattern(Vec<Piece>),
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Literal(char),
    /// A letter, and how often it is written.
    Field(char, usize),
}

impl Date {
    pub fn named(name: &str, attributes: &mut Attributes) -> Option<Self> {
        let fields = match name {
            "date" => Fields::Date(DateFieldSet::YMD(YMD::medium())),
            "time" => Fields::Time(TimeFieldSet::T(T::hm())),
            "datetime" => Fields::DateTime(DateAndTimeFieldSet::YMDT(YMD::medium().with_time_hm())),
            "day" => Fields::Date(DateFieldSet::E(E::long())),
            _ => return None,
        };
        let style = match (attributes.take("format"), attributes.take("locale")) {
            (Some(_), Some(_)) => return None,
            (Some(pattern), None) => Style::Pattern(pieces(&pattern)?),
            (None, Some(locale)) => Style::Usual(fields, Some(locale_named(&locale)?)),
            (None, None) => Style::Usual(fields, None),
        };
        let offsets = attributes.take("offset").unwrap_or_default();
        let offsets = offsets.split_whitespace().map(|offset| {
            let (amount, unit) =
                (offset.strip_suffix(|_| true)?.parse().ok()?, offset.chars().last()?);
            span(amount, unit).map(|_| (amount, unit))
        });
        Some(Self { style, offsets: offsets.collect::<Option<_>>()? })
    }

    /// `None` if the offsets lead off the calendar.
    pub fn write(&self, now: &ZonedDateTime, locale: &str) -> Option<String> {
        let add = |time: ZonedDateTime, (amount, unit): &(i64, char)| {
            time.checked_add(span(*amount, *unit)?).ok()
        };
        let time = self.offsets.iter().try_fold(now.clone(), add)?;
        let own = locale_named(locale).unwrap_or(locale!("en"));
        let text: String = match &self.style {
            Style::Usual(fields, locale) => {
                let locale = locale.as_ref().unwrap_or(&own).into();
                let formatter = FixedCalendarDateTimeFormatter::try_new(locale, *fields).ok()?;
                formatter.format(&for_icu(&time)?).to_string()
            }
            Style::Pattern(pieces) => {
                let written = pieces.iter().map(|piece| match *piece {
                    Piece::Literal(character) => Some(character.to_string()),
                    Piece::Field(letter, count) => field(letter, count, &time, &own),
                });
                written.collect::<Option<_>>()?
            }
        };
        // CLDR's narrow space before "PM" is on no keyboard, and trips up forms.
        Some(text.replace('\u{202f}', " "))
    }
}

fn locale_named(name: &str) -> Option<Locale> {
    name.replace('_', "-").parse().ok()
}

fn span(amount: i64, unit: char) -> Option<Span> {
    let span = Span::new();
    match unit {
        'm' => span.try_minutes(amount),
        'h' => span.try_hours(amount),
        'd' => span.try_days(amount),
        'M' => span.try_months(amount),
        'y' => span.try_years(amount),
        _ => return None,
    }
    .ok()
}

fn pieces(pattern: &str) -> Option<Vec<Piece>> {
    let (mut pieces, mut is_quoted, mut characters) =
        (Vec::new(), false, pattern.chars().peekable());
    while let Some(character) = characters.next() {
        match character {
            '\'' if characters.next_if_eq(&'\'').is_some() => pieces.push(Piece::Literal('\'')),
            '\'' => is_quoted = !is_quoted,
            _ if is_quoted || !character.is_ascii_alphabetic() => {
                pieces.push(Piece::Literal(character))
            }
            _ if PATTERN_LETTERS.contains(character) => {
                let more = std::iter::from_fn(|| characters.next_if_eq(&character)).count();
                pieces.push(Piece::Field(character, 1 + more));
            }
            _ => return None,
        }
    }
    (!is_quoted && !pieces.is_empty()).then_some(pieces)
}

/// ICU4X has no weeks, quarters or zones without a database of its own, so it gives only the names.
fn field(letter: char, count: usize, time: &ZonedDateTime, locale: &Locale) -> Option<String> {
    let (week, hour) = (time.date().iso_week_date(), i32::from(time.hour()));
    let number: i32 = match (letter, count) {
        ('y', 2) => (time.year() % 100).into(),
        ('Y', 2) => (week.year() % 100).into(),
        ('y' | 'u', _) => time.year().into(),
        ('Y', _) => week.year().into(),
        ('Q' | 'q', 3..) => return Some(format!("Q{}", (time.month() + 2) / 3)),
        ('Q' | 'q', _) => ((time.month() + 2) / 3).into(),
        ('M' | 'L', ..=2) => time.month().into(),
        ('w', _) => week.week().into(),
        ('d', _) => time.day().into(),
        ('D', _) => time.day_of_year().into(),
        ('F', _) => ((time.day() + 6) / 7).into(),
        ('e' | 'c', ..=2) => time.weekday().to_monday_one_offset().into(),
        ('h', _) => (hour + 11) % 12 + 1,
        ('H', _) => hour,
        ('k', _) => (hour + 23) % 24 + 1,
        ('K', _) => hour % 12,
        ('m', _) => time.minute().into(),
        ('s', _) => time.second().into(),
        ('S', _) => {
            return Some(format!("{:0<count$.count$}", format!("{:09}", time.subsec_nanosecond())));
        }
        ('z', _) => return Some(time.strftime("%Z").to_string()),
        ('X', _) | ('Z', 5) if time.offset().is_zero() => return Some("Z".into()),
        ('X' | 'x', 1) if time.offset().seconds() % 3600 == 0 => {
            return Some(format!("{:+03}", time.offset().seconds() / 3600));
        }
        ('Z', 4) => return Some(time.strftime("GMT%:z").to_string()),
        ('X' | 'x', 3 | 5) | ('Z', 5) => return Some(time.strftime("%:z").to_string()),
        ('X' | 'x' | 'Z', _) => return Some(time.strftime("%z").to_string()),
        _ => return name(&letter.to_string().replace(['b', 'B'], "a").repeat(count), time, locale),
    };
    Some(format!("{number:0count$}"))
}

fn name(pattern: &str, time: &ZonedDateTime, locale: &Locale) -> Option<String> {
    let mut names = FixedCalendarDateTimeNames::<Gregorian>::try_new(locale.into()).ok()?;
    let (pattern, time): (DateTimePattern, _) = (pattern.parse().ok()?, for_icu(time)?);
    let formatter = names.include_for_pattern(&pattern).ok()?;
    Some(formatter.format(&time).try_write_to_string().ok()?.into())
}

fn for_icu(time: &ZonedDateTime) -> Option<DateTime<Gregorian>> {
    let [month, day, hour, minute] =
        [time.month(), time.day(), time.hour(), time.minute()].map(i8::cast_unsigned);
    Some(DateTime {
        date: input::Date::try_new_gregorian(time.year().into(), month, day).ok()?,
        time: input::Time::try_new(hour, minute, 0, 0).ok()?,
    })
}
