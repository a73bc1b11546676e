//! From the name of a city, a country, an airport or a zone to the name of its zone in tzdata.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// A zone on each line, and after it what tzdata does not call it.
const OTHER_NAMES: &str = include_str!("places.txt");

pub struct Places(FxHashMap<Box<str>, Box<str>>);

/// Its letters alone, in lower case and without accents.
fn key(name: &str) -> Box<str> {
    name.nfd().filter(char::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase()).collect()
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

impl Places {
    /// From the texts of tzdata's `zone.tab` and `iso3166.tab`.
    pub fn new(zones: &str, countries: &str) -> Self {
        let (mut all, mut first_zones) = (FxHashMap::default(), FxHashMap::default());
        for row in rows(zones) {
            let [country, _, zone, ..] = row[..] else { continue };
            first_zones.entry(country).or_insert(zone);
            all.extend(
                [zone, zone.rsplit('/').next().unwrap_or(zone)]
                    .map(|name| (key(name), zone.into())),
            );
        }
        for row in rows(countries) {
            let [code, name] = row[..] else { continue };
            all.extend(
                first_zones.get(code).map(|zone| (key(&name.replace('&', "and")), (*zone).into())),
            );
        }
        for (zone, names) in OTHER_NAMES.lines().filter_map(|line| line.split_once(": ")) {
            all.extend(names.split(", ").map(|name| (key(name), zone.into())));
        }
        Self(all)
    }

    pub fn zone_of(&self, name: &str) -> Option<&str> {
        self.0.get(&key(name)).map(|zone| &**zone)
    }
}
