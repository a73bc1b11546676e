//! Fetches what a template needs, and expands it.

use std::collections::HashMap;

use deskhand_core::{
    Error, Host, Result,
    command::{Arg, ArgType, Args, Caller},
};
use deskhand_desktop::Board;
use deskhand_template::{Encoding, Expansion, MAX_BYTES, Template, TooLarge, Values};

use crate::{Delivery, Target};

/// The clipboard history's command that gives the text of an earlier copy.
pub const EARLIER_COPY: &str = "clipboard.earlier";

pub fn too_large(_: TooLarge) -> Error {
    Error::failed("It would come to over 64 MB or 100,000 tokens. Make it shorter")
}

/// Those of the command that expands it.
pub fn args_of(template: &Template) -> Vec<Arg> {
    let args = template.arguments().into_iter().map(|it| Arg {
        required: it.default.is_none(),
        default: it.default,
        options: it.options,
        ..Arg::required(&it.name, &it.name, ArgType::Text)
    });
    args.collect()
}

/// Everything is read once. Reading the selection hides the palette; with no `target` it is empty.
pub async fn expand(
    host: &Host,
    template: &Template,
    args: &Args,
    encoding: Encoding,
    target: Option<Target>,
) -> Result<Expansion> {
    let mut clipboard = HashMap::new();
    for ago in template.clipboard_offsets() {
        clipboard.insert(ago, copied(host, ago).await?);
    }
    // A snippet can wrap nothing, but a link to nothing is a request that nobody meant.
    let is_lacking = |text: &String| text.trim().is_empty() && encoding != Encoding::None;
    if clipboard.values().any(is_lacking) {
        return Err(Error::failed("The clipboard holds no text. Copy some and try again"));
    }
    let mut selection = String::new();
    if let Some(target) = target.filter(|_| template.needs_selection()) {
        selection = host.service::<Delivery>().selection(target).await?;
        if is_lacking(&selection) {
            return Err(Error::failed("Nothing is selected. Select some text and try again"));
        }
    }
    let values = Values {
        now: jiff::ZonedDateTime::now(),
        locale: &locale_for("LC_TIME"),
        clipboard,
        selection,
        arguments: args.0.keys().map(|name| (name.clone(), args.text(name).into())).collect(),
        new_uuid: &|| uuid::Uuid::new_v4().to_string(),
    };
    template.expand(&values, encoding).map_err(too_large)
}

async fn copied(host: &Host, ago: usize) -> Result<String> {
    if ago > 0 {
        let text = host.run(EARLIER_COPY, Args::default().with("offset", ago), Caller::Key).await?;
        return Ok(text.as_str().unwrap_or_default().into());
    }
    let clipboard = &host.desktop.display.clipboard;
    let offered = clipboard.offered(Board::Clipboard).await?;
    if offered.is_secret() {
        return Err(Error::failed("The clipboard holds a password. Copy something else"));
    }
    Ok(clipboard.text(&offered, MAX_BYTES).await?)
}

/// Such as `de_DE`, for a category such as `LC_TIME`.
pub fn locale_for(category: &str) -> String {
    let set =
        ["LC_ALL", category, "LANG"].into_iter().flat_map(std::env::var).find(|it| !it.is_empty());
    set.unwrap_or_default().split(['.', '@']).next().unwrap_or_default().replace("POSIX", "C")
}
