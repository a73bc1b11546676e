//! What follows a `|` in a token.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{Encoding, MAX_BYTES};

/// All but what RFC 3986 calls unreserved.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Trim,
    Uppercase,
    Lowercase,
    PercentEncode,
    JsonStringify,
    Raw,
}

impl Modifier {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "trim" => Self::Trim,
            "uppercase" => Self::Uppercase,
            "lowercase" => Self::Lowercase,
            "percent-encode" => Self::PercentEncode,
            "json-stringify" => Self::JsonStringify,
            "raw" => Self::Raw,
            _ => return None,
        })
    }

    pub fn apply_all(all: &[Self], value: String, encoding: Encoding) -> String {
        // In a link, whether to encode is decided once, at the end.
        let applies = |it: &&Self| encoding == Encoding::None || **it != Self::PercentEncode;
        let is_raw = all.contains(&Self::Raw) && !all.contains(&Self::PercentEncode);
        let last = (encoding == Encoding::Url && !is_raw).then_some(&Self::PercentEncode);
        // Each `json-stringify` can double it. One that is too large is refused in any case.
        let apply = |value: String, it: &Self| {
            if value.len() > MAX_BYTES { value } else { it.apply(value) }
        };
        all.iter().filter(applies).chain(last).fold(value, apply)
    }

    fn apply(self, value: String) -> String {
        match self {
            Self::Trim => value.trim().into(),
            Self::Uppercase => value.to_uppercase(),
            Self::Lowercase => value.to_lowercase(),
            Self::PercentEncode => utf8_percent_encode(&value, ENCODED).to_string(),
            Self::JsonStringify => {
                let quoted = serde_json::Value::from(value).to_string();
                quoted[1..quoted.len() - 1].into()
            }
            Self::Raw => value,
        }
    }
}
