//! The calculator: a card at the top of the search, a history of answers, and `deskhand calc`.

mod card;
mod conventions;
mod feeds;
mod history;
mod rates;
mod standalone;
#[cfg(test)]
mod tests;

use deskhand_core::{
    Feature,
    config::{Declaration, Settings},
};
use schemars::JsonSchema;
use serde::Deserialize;

pub use crate::standalone::Standalone;

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<CalculatorSettings>()],
    enabled: |config| config.get::<CalculatorSettings>().enabled,
    commands: history::commands,
    start: |scope| scope.provide(std::rc::Rc::new(card::Cards(scope.service()))),
    ..Feature::named("calculator")
};

/// The calculator.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct CalculatorSettings {
    /// Whether the search answers calculations.
    enabled: bool,
    /// What comes before a number's fraction: a `point`, a `comma`, or what the `locale` has.
    decimal: Decimal,
    /// Whether exchange rates are fetched, once a currency has been typed.
    fetch_rates: bool,
    /// Where rates come from, in the format of the European Central Bank.
    rates_url: String,
    /// Where those of coins and of other currencies do, in Coinbase's format; `""` for nowhere.
    coins_url: String,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Decimal {
    Locale,
    Point,
    Comma,
}

impl Default for CalculatorSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            decimal: Decimal::Locale,
            fetch_rates: true,
            rates_url: "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml".into(),
            coins_url: "https://api.coinbase.com/v2/exchange-rates?currency=EUR".into(),
        }
    }
}

impl Settings for CalculatorSettings {
    const TABLE: &str = "calculator";
}
