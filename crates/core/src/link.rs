//! `deskhand://` links.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;
use url::Url;

use crate::{
    Error, Host, Result,
    builtin::SEARCH,
    command::{Args, Caller, Command},
};

const MAX_PARAMETER_BYTES: usize = 64 * 1024;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// The link that runs a command.
pub fn to_command(id: &str) -> String {
    format!("deskhand://command/{}", utf8_percent_encode(id, ESCAPED))
}

/// The id of the command that a link would run.
pub fn command_of(link: &str) -> Option<String> {
    Link::parse(link).ok().map(|link| link.command)
}

struct Link {
    command: String,
    fallback_text: Option<String>,
    arguments: Value,
}

fn refusal(reason: impl std::fmt::Display) -> Error {
    Error::failed(format!("Link refused: {reason}"))
}

impl Link {
    fn parse(text: &str) -> Result<Self> {
        let url = Url::parse(text).map_err(refusal)?;
        let host = url.host_str().unwrap_or_default().to_ascii_lowercase();
        let path = percent_decode_str(url.path().trim_matches('/')).decode_utf8_lossy();
        let command = match (url.scheme(), host.as_str(), path.as_ref()) {
            ("deskhand", "search", "") => SEARCH,
            ("deskhand", "command", id) if !id.is_empty() => id,
            ("raycast", ..) => return Err(refusal("Raycast extensions are not supported")),
            _ => return Err(refusal("use deskhand://command/ID or deskhand://search")),
        };
        let mut link =
            Self { command: command.into(), fallback_text: None, arguments: Value::Null };
        for (name, value) in url.query_pairs() {
            if value.len() > MAX_PARAMETER_BYTES {
                return Err(refusal("a parameter is over 64 KB"));
            }
            match name.as_ref() {
                "fallbackText" => link.fallback_text = Some(value.into()),
                "arguments" => {
                    let not_json = |_| refusal("`arguments` is not JSON");
                    link.arguments = serde_json::from_str(&value).map_err(not_json)?;
                }
                _ => {}
            }
        }
        Ok(link)
    }

    fn args_for(self, command: &Command) -> Result<Args> {
        let names = || command.args.iter().map(|arg| arg.name.clone());
        let mut args = match self.arguments {
            Value::Null => Args::default(),
            Value::Object(by_name) => Args(by_name),
            Value::Array(by_order) if by_order.len() <= command.args.len() => {
                Args(names().zip(by_order).collect())
            }
            Value::Array(_) => return Err(refusal("it has more arguments than the command")),
            _ => return Err(refusal("`arguments` must be an object or an array")),
        };
        if args.0.values().any(|value| value.is_array() || value.is_object()) {
            return Err(refusal("`arguments` has a nested value"));
        }
        if let (Some(text), Some(first)) = (self.fallback_text, names().next()) {
            args.0.entry(first).or_insert(text.into());
        }
        Ok(args)
    }
}

/// Follows a link from outside. Whoever clicked it sees no exit code, so a refusal is shown too.
pub(crate) async fn follow(host: &Host, url: &str) -> Result<Value> {
    if host.palette().is_asking() {
        return Err(Error::failed("The link was dropped, because a question is on screen"));
    }
    let run = async {
        let link = Link::parse(url)?;
        let command = host.command(&link.command).await.map_err(refusal)?;
        host.run(&command.id, link.args_for(&command)?, Caller::Link).await
    };
    run.await.inspect_err(|error| host.report(error))
}
