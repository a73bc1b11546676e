//! What a link leads to, which its shape decides before any value is put in.

use std::{path::PathBuf, rc::Rc};

use deskhand_core::{Error, Result, link, paths::from_home};
use deskhand_template::{Encoding, Template};
use serde::Deserialize;
use url::Url;

use crate::RECORDS;

/// Stands for a token while the shape is looked at.
const BLANK: &str = "\u{1}";

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Link {
    pub written: Rc<str>,
    pub template: Rc<Template>,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Path,
    FileUrl,
    Web,
    BareHost,
    OtherScheme,
}

pub enum Destination {
    Path(PathBuf),
    Url(String),
}

impl TryFrom<String> for Link {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let template =
            Template::of_link(written.trim()).map_err(|_| "the link is too long; shorten it")?;
        let shape = Shape::of(&template.outline(BLANK)).ok_or_else(|| {
            format!("`{written:.60}` is not a link; write an address such as https://example.org, or a path from / or ~/")
        })?;
        Ok(Self { written: written.trim().into(), template: template.into(), shape })
    }
}

impl Shape {
    fn of(outline: &str) -> Option<Self> {
        if outline == "~" || outline.starts_with("~/") || outline.starts_with('/') {
            return Some(Self::Path);
        }
        let authority = outline.split(['/', '?', '#']).next()?;
        let (name, port) = authority.rsplit_once(':').unwrap_or((authority, ""));
        let is_number = |text: &str| text.parse::<u16>().is_ok() && !text.starts_with('+');
        let is_host = url::Host::parse(&name.replace(BLANK, "x")).is_ok()
            && match name.trim_matches('.').contains(['.', ':']) || name == "localhost" {
                true => name == authority || port == BLANK || is_number(port),
                false => is_number(port) && !["tel", "sms", "callto"].contains(&name),
            };
        let is_scheme = |name: &&str| {
            name.starts_with(|it: char| it.is_ascii_alphabetic())
                && name.chars().all(|it| it.is_ascii_alphanumeric() || "+-.".contains(it))
        };
        if is_host {
            return Some(Self::BareHost);
        }
        Some(
            match outline
                .split_once(':')
                .map(|it| it.0)
                .filter(is_scheme)?
                .to_ascii_lowercase()
                .as_str()
            {
                "file" => Self::FileUrl,
                "http" | "https" => Self::Web,
                _ => Self::OtherScheme,
            },
        )
    }

    /// The values in a `file:` URL are decoded again with the rest of it.
    pub fn encoding(self) -> Encoding {
        if self == Self::Path { Encoding::Path } else { Encoding::Url }
    }

    pub fn destination(self, expanded: String) -> Result<Destination> {
        let unfit = || {
            Error::failed("That does not make an address. Check the link and what was filled in")
        };
        Ok(match self {
            Self::Path => Destination::Path(from_home(&expanded)?),
            Self::FileUrl => Destination::Path(
                Url::parse(&expanded)
                    .ok()
                    .and_then(|it| it.to_file_path().ok())
                    .ok_or_else(unfit)?,
            ),
            Self::BareHost => return Self::Web.destination(format!("https://{expanded}")),
            Self::Web if Url::parse(&expanded).is_err() => return Err(unfit()),
            _ if link::command_of(&expanded).is_some_and(|id| id.starts_with(RECORDS.prefix)) => {
                return Err(Error::failed("A quicklink cannot run a quicklink"));
            }
            Self::Web | Self::OtherScheme => Destination::Url(expanded),
        })
    }
}
