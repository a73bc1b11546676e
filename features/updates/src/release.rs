//! Versions, and which release of a list is worth telling of.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Version([u32; 3], Stage);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Stage {
    Beta(u32),
    Final,
}

#[derive(Debug)]
pub struct Release {
    pub version: Version,
    /// Their beginning, as plain lines.
    pub notes: String,
}

impl Version {
    /// `1.2.3` or `1.2.3-beta.4`.
    pub fn parse(text: &str) -> Option<Self> {
        let number = |it: &str| it.parse().ok().filter(|number: &u32| number.to_string() == it);
        let (numbers, stage) = match text.split_once("-beta.") {
            Some((numbers, beta)) => (numbers, Stage::Beta(number(beta)?)),
            None => (text, Stage::Final),
        };
        let numbers: Option<Vec<u32>> = numbers.split('.').map(number).collect();
        Some(Self(numbers?.try_into().ok()?, stage))
    }

    fn is_beta(self) -> bool {
        self.1 != Stage::Final
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self([major, minor, patch], stage) = self;
        write!(out, "{major}.{minor}.{patch}")?;
        if let Stage::Beta(nth) = stage { write!(out, "-beta.{nth}") } else { Ok(()) }
    }
}

/// Only one who runs a beta hears of betas. `None` if the text is no list of releases.
pub fn newest_after(running: Version, text: &str) -> Option<Option<Release>> {
    let listed = match serde_json::from_str(text).ok()? {
        Value::Array(all) => all,
        latest if latest["tag_name"].is_string() => vec![latest],
        _ => return None,
    };
    let offers = listed.iter().filter_map(|it| {
        let version = Version::parse(it["tag_name"].as_str()?.strip_prefix('v')?)?;
        let is_sound = it["draft"] != true && (it["prerelease"] == true) == version.is_beta();
        (is_sound && version > running && (running.is_beta() || !version.is_beta()))
            .then(|| (version, it["body"].as_str().unwrap_or_default()))
    });
    let newest = offers.max_by_key(|it| it.0);
    Some(newest.map(|(version, notes)| Release { version, notes: beginning(notes) }))
}

fn beginning(notes: &str) -> String {
    let mut lines =
        notes.lines().map(|it| it.trim_start_matches('#').trim()).filter(|it| !it.is_empty());
    let shown = lines.by_ref().take(MOST_LINES).map(|line| {
        let mut kept = line.chars().filter(|it| !it.is_control());
        String::from_iter(kept.by_ref().take(LONGEST_LINE)) + kept.next().map_or("", |_| "…")
    });
    let mut shown = Vec::from_iter(shown);
    shown.extend(lines.next().map(|_| "…".into()));
    shown.join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn offered(running: &str, list: &Value) -> Option<String> {
        let release = newest_after(Version::parse(running).unwrap(), &list.to_string()).unwrap();
        release.map(|it| it.version.to_string())
    }

    #[test]
    fn the_newest_sound_release_of_its_channel_is_offered() {
        let beta = |tag| json!({ "tag_name": tag, "prerelease": true });
        let odd =
            ["9.0.0", "v9.0", "v9.0.0.1", "v09.0.0", "v+9.0.0", "v9.0.0-rc.1", "v9.0.0-beta.1"];
        let mut list = Vec::from_iter(odd.map(|tag| json!({ "tag_name": tag })));
        list.extend([json!({ "tag_name": "v8.0.0", "draft": true }), beta("v8.0.0"), json!(7)]);
        list.extend(["v1.9.0", "v1.10.0", "v1.2.0"].map(|tag| json!({ "tag_name": tag })));
        list.extend([beta("v2.0.0-beta.10"), beta("v2.0.0-beta.9")]);
        let list = Value::from(list);
        assert_eq!(offered("1.2.0", &list).as_deref(), Some("1.10.0"));
        assert_eq!(offered("1.10.0", &list), None);
        assert_eq!(offered("2.0.0-beta.9", &list).as_deref(), Some("2.0.0-beta.10"));
        assert_eq!(
            offered("2.0.0-beta.10", &json!({ "tag_name": "v2.0.0" })).as_deref(),
            Some("2.0.0")
        );
    }

    #[test]
    fn what_is_no_list_is_refused_and_long_notes_are_cut() {
        let running = Version::parse(env!("CARGO_PKG_VERSION")).unwrap();
        for text in ["", "<html>", r#"{"message": "API rate limit exceeded"}"#] {
            assert!(newest_after(running, text).is_none(), "{text}");
        }
        let notes =
            beginning(&format!("## New\r\n\r\n{}", format!("{}\n", "é".repeat(500)).repeat(99)));
        assert!(
            notes.starts_with("New\né") && notes.ends_with("é…\n…") && notes.lines().count() == 13
        );
    }
}
