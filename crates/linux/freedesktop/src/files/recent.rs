//! `recently-used.xbel`, which GTK's and KDE's apps write.

use std::{cmp::Reverse, path::PathBuf};

use roxmltree::{Document, Node};
use url::Url;

use crate::{environment::Environment, keyfile};

const MAX_BYTES: u64 = 16 << 20;

pub fn read(environment: &Environment) -> Option<Vec<PathBuf>> {
    let file = environment.user_data_folder()?.join("recently-used.xbel");
    let mut bytes = Vec::new();
    keyfile::read_up_to(&file, MAX_BYTES, &mut bytes).ok()?;
    parse(&String::from_utf8_lossy(&bytes))
}

fn parse(xml: &str) -> Option<Vec<PathBuf>> {
    let document = Document::parse(xml).ok()?;
    // Only the app that registered such an item may show it.
    let is_private = |item: &Node| item.descendants().any(|it| it.tag_name().name() == "private");
    let mut items: Vec<_> =
        document.root_element().children().filter(|it| !is_private(it)).collect();
    // The times are in UTC, and so sort as text.
    items.sort_by_key(|it| {
        Reverse(["added", "modified", "visited"].map(|name| it.attribute(name)).into_iter().max())
    });
    let path = |item: &Node| {
        Url::parse(item.attribute("href")?)
            .ok()
            .filter(|it| it.scheme() == "file")?
            .to_file_path()
            .ok()
    };
    Some(items.iter().filter_map(path).collect())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn local_files_come_latest_first_without_the_private_ones() {
        let xml = r#"<xbel xmlns:b="http://www.freedesktop.org/standards/desktop-bookmarks">
            <bookmark href="file:///a%20b" added="2026-01-01T00:00:00Z" modified="2026-02-01T00:00:00Z"/>
            <bookmark href="file:///c&amp;d" added="2025-01-01T00:00:00Z" visited="2026-03-01T00:00:00.5Z"/>
            <bookmark href="trash:///e" added="2026-04-01T00:00:00Z"/>
            <bookmark href="file:///f"><info><metadata><b:private/></metadata></info></bookmark></xbel>"#;
        assert_eq!(super::parse(xml).unwrap(), [Path::new("/c&d"), Path::new("/a b")]);
    }
}
