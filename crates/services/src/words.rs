//! Amounts, times and paths as people read them.

use std::path::Path;

use jiff::{Timestamp, tz::TimeZone};

pub fn size(bytes: u64) -> String {
    const UNITS: [&str; 4] = ["KB", "MB", "GB", "TB"];
    let power = (bytes.checked_ilog(1024).unwrap_or(0) as usize).min(UNITS.len());
    match power.checked_sub(1) {
        None => count(bytes as usize, "byte"),
        Some(at) => format!("{:.1} {}", bytes as f64 / 1024f64.powi(power as i32), UNITS[at])
            .replace(".0 ", " "),
    }
}

/// For a noun whose plural ends in s.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn moment(time: Timestamp, zone: &TimeZone) -> String {
    time.to_zoned_datetime(zone.clone()).strftime("%-d %b %Y, %H:%M").to_string()
}

/// With `~` for the home folder.
pub fn place(path: &Path) -> String {
    let in_home = std::env::home_dir().and_then(|home| path.strip_prefix(home).ok());
    match in_home.map(Path::to_string_lossy) {
        Some(rest) if rest.is_empty() => "~".into(),
        Some(rest) => format!("~/{rest}"),
        None => path.to_string_lossy().into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn sizes_take_the_largest_unit_that_fits() {
        let sizes = [0, 1, 1023, 1024, 3 << 19, 5 << 30, 1 << 50].map(super::size);
        assert_eq!(sizes, ["0 bytes", "1 byte", "1023 bytes", "1 KB", "1.5 MB", "5 GB", "1024 TB"]);
    }
}
