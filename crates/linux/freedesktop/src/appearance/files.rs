//! The settings files of GTK, KDE and Xfce.

use std::path::{Path, PathBuf};

use deskhand_desktop::Look;

use crate::{
    environment::Environment,
    keyfile::{self, KeyFile},
};

type Reader = fn(&[u8]) -> Look;

/// The files that count on this desktop, the most important first. Those of another desktop are
/// leftovers, and one that is missing would have the busy config folder watched for nothing.
fn sources(environment: &Environment) -> Vec<(PathBuf, Reader)> {
    let mut names: Vec<(&str, Reader)> = Vec::new();
    if environment.is_desktop("KDE") {
        names.extend([("kdeglobals", kde as Reader), ("kdedefaults/kdeglobals", kde)]);
    }
    if environment.is_desktop("XFCE") {
        names.push(("xfce4/xfconf/xfce-perchannel-xml/xsettings.xml", xfce));
    }
    names.extend([("gtk-3.0/settings.ini", gtk as Reader), ("gtk-4.0/settings.ini", gtk)]);
    let in_folder = |folder: &Path| -> Vec<_> {
        names.iter().map(|(name, reader)| (folder.join(name), *reader)).collect()
    };
    environment.config_folders().iter().flat_map(|folder| in_folder(folder)).collect()
}

pub fn paths(environment: &Environment) -> Vec<PathBuf> {
    sources(environment).into_iter().map(|(path, _)| path).collect()
}

pub fn read(environment: &Environment) -> Look {
    let sources = sources(environment).into_iter();
    let looks = sources.filter_map(|(path, reader)| Some(reader(&keyfile::read(&path).ok()?)));
    looks.fold(Look::default(), |first, next| Look {
        dark: first.dark.or(next.dark),
        icon_theme: first.icon_theme.or(next.icon_theme),
        is_still: first.is_still || next.is_still,
    })
}

fn is_dark_theme(name: String) -> bool {
    name.to_lowercase().contains("dark")
}

fn gtk(bytes: &[u8]) -> Look {
    let file = KeyFile::parse(bytes, &[]);
    let Some(settings) = file.group("Settings") else { return Look::default() };
    // The files of GTK 2 had quotes, and people carry them over.
    let text = |key| settings.get(key).text().map(|text| text.trim_matches('"').to_owned());
    let prefers_dark = settings.get("gtk-application-prefer-dark-theme");
    let prefers_dark = prefers_dark.text().map(|_| prefers_dark.is_true());
    Look {
        dark: prefers_dark.max(text("gtk-theme-name").map(is_dark_theme)),
        icon_theme: text("gtk-icon-theme-name"),
        is_still: text("gtk-enable-animations")
            .is_some_and(|it| ["0", "false"].contains(&&*it.to_lowercase())),
    }
}

fn kde(bytes: &[u8]) -> Look {
    let file = KeyFile::parse(bytes, &[]);
    let text = |group, key| file.group(group)?.get(key).text();
    let background = text("Colors:Window", "BackgroundNormal").and_then(|color| {
        let channels = color.split(',').take(3).map(|it| it.trim().parse::<u8>().map(u32::from));
        channels.sum::<Result<u32, _>>().ok()
    });
    let by_name = text("General", "ColorScheme").map(is_dark_theme);
    Look {
        dark: background.map(|sum| sum < 3 * 128).or(by_name),
        icon_theme: text("Icons", "Theme"),
        is_still: text("KDE", "AnimationDurationFactor").is_some_and(|it| it.parse() == Ok(0.0)),
    }
}

/// Only xfconf writes this file, always with one property a line.
fn xfce(bytes: &[u8]) -> Look {
    let xml = String::from_utf8_lossy(bytes);
    let property = |name: &str| {
        let line = xml.lines().find(|line| line.contains(&format!("name=\"{name}\"")))?;
        Some(line.split_once("value=\"")?.1.split_once('"')?.0.to_owned())
    };
    Look {
        dark: property("ThemeName").map(is_dark_theme),
        icon_theme: property("IconThemeName"),
        is_still: property("EnableAnimations").is_some_and(|it| it == "false"),
    }
}
