//! What the engine has to know of this machine: how its locale writes things, and its time zones.

use std::{cell::OnceCell, fs, path::PathBuf};

use deskhand_calc_engine::{Card, Context, NumberFormat, Places, currency_of_country, evaluate};
use deskhand_services::templates::locale_for;
use icu_calendar::Gregorian;
use icu_datetime::{
    FixedCalendarDateTimeFormatter,
    fieldsets::{
        YMD,
        enums::{CompositeDateTimeFieldSet, DateAndTimeFieldSet},
    },
    input::{Date, DateTime, Time},
};
use icu_decimal::DecimalFormatter;
use icu_locale_core::{Locale, locale};
use jiff::{ZonedDateTime, tz::TimeZone};

use crate::Decimal;

pub struct Conventions {
    pub numbers: NumberFormat,
    pub is_day_first: bool,
    pub has_24_hours: bool,
    pub currency: &'static str,
    places: OnceCell<Places>,
}

impl Conventions {
    pub fn of_environment() -> Self {
        Self::of(
            ["LC_NUMERIC", "LC_TIME", "LC_MONETARY"].map(locale_for).each_ref().map(String::as_str),
        )
    }

    /// ICU has no way to ask for these, so they are read off samples that it writes.
    pub fn of(locales: [&str; 3]) -> Self {
        let [numeric, time, monetary] = locales.map(|name| {
            format!("{}-u-nu-latn", name.replace('_', "-")).parse().unwrap_or(locale!("en-US"))
        });
        let moment = sample_moment(&time).unwrap_or_default();
        Self {
            numbers: number_format(&numeric).unwrap_or_default(),
            is_day_first: moment.find("25") < moment.find("11"),
            has_24_hours: moment.contains("17"),
            currency: monetary
                .id
                .region
                .and_then(|it| currency_of_country(it.as_str()))
                .unwrap_or("USD"),
            places: OnceCell::new(),
        }
    }

    pub fn evaluate(
        &self,
        query: &str,
        decimal: Decimal,
        worth_of: &dyn Fn(&str) -> Result<f64, String>,
    ) -> Option<Card> {
        let numbers = match (decimal, self.numbers.decimal) {
            (Decimal::Point, ',') => NumberFormat::default(),
            (Decimal::Comma, '.') => NumberFormat { decimal: ',', group: '.', group_size: 3 },
            _ => self.numbers,
        };
        let Self { is_day_first, has_24_hours, currency, .. } = *self;
        let zone_of =
            &|name: &str| TimeZone::get(self.places.get_or_init(read_places).zone_of(name)?).ok();
        evaluate(
            query,
            &Context {
                numbers,
                is_day_first,
                has_24_hours,
                currency,
                now: &ZonedDateTime::now,
                zone_of,
                worth_of,
            },
        )
    }
}

fn number_format(locale: &Locale) -> Option<NumberFormat> {
    let formatter = DecimalFormatter::try_new(locale.into(), Default::default()).ok()?;
    let sample = formatter.format(&"123456789.5".parse().ok()?).to_string();
    let mut separators = sample.chars().filter(|it| !it.is_ascii_digit());
    let decimal = separators.next_back()?;
    let group = separators.next().unwrap_or(if decimal == ',' { '.' } else { ',' });
    Some(NumberFormat {
        decimal,
        group,
        group_size: sample.split(group).nth(1).map_or(3, str::len),
    })
}

fn sample_moment(locale: &Locale) -> Option<String> {
    let fields =
        CompositeDateTimeFieldSet::DateTime(DateAndTimeFieldSet::YMDT(YMD::short().with_time_hm()));
    let formatter =
        FixedCalendarDateTimeFormatter::<Gregorian, _>::try_new(locale.into(), fields).ok()?;
    let moment = DateTime {
        date: Date::try_new_gregorian(2033, 11, 25).ok()?,
        time: Time::try_new(17, 0, 0, 0).ok()?,
    };
    Some(formatter.format(&moment).to_string())
}

/// The system's rules are newer than any that could be built in. They are read when a place is named.
fn read_places() -> Places {
    let folder = std::env::var_os("TZDIR").map_or("/usr/share/zoneinfo".into(), PathBuf::from);
    let read = |name| fs::read_to_string(folder.join(name)).unwrap_or_default();
    Places::new(&read("zone.tab"), &read("iso3166.tab"))
}
