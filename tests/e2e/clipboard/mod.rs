//! Clipboard history, between real programs.

mod browser;
mod capture;
mod ocr;
mod pasting;
mod privacy;

use std::path::{Path, PathBuf};

use deskhand_harness::{Deskhand, Session, wait_for_eq};
use serde_json::Value;

use crate::{editor::Editor, *};

pub const TEXT: &str = "text/plain;charset=utf-8";
const SECRET: &str = "x-kde-passwordManagerHint";

fn entries(deskhand: &Deskhand, query: &str) -> Vec<Value> {
    deskhand
        .run(&["run", "clipboard.list", &format!("query={query}"), "limit=100000", "--json"])
        .json()
}

/// The text of each entry or, if it has none, its kind.
pub fn listed(deskhand: &Deskhand) -> Vec<String> {
    let word = |it: &Value| {
        Some(it["text"].as_str()?)
            .filter(|it| !it.is_empty())
            .or(it["kind"].as_str())
            .map(String::from)
    };
    entries(deskhand, "").iter().filter_map(word).collect()
}

/// Returns once it is the newest entry.
#[track_caller]
pub fn copy(session: &Session, deskhand: &Deskhand, text: &str) {
    session.copy_as(if is_x11(session) { "UTF8_STRING" } else { TEXT }, text.as_bytes());
    let newest = || {
        entries(deskhand, "").into_iter().find(|it| it["pinned"] == false).unwrap_or_default()["text"].clone()
    };
    wait_for_eq(newest, text);
}

fn open_history(deskhand: &Deskhand) -> PaletteState {
    open_screen(deskhand, "clipboard.history");
    deskhand.wait_for_state(|state| state.selected.is_some())
}

/// Noise, which does not compress.
fn png(width: u32, height: u32) -> Vec<u8> {
    let (mut file, mut seed) = (Vec::new(), 1u32);
    let noise = (0..width * height * 3).map(|_| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 24) as u8
    });
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::NoCompression);
    encoder
        .write_header()
        .expect("a picture")
        .write_image_data(&noise.collect::<Vec<_>>())
        .expect("a picture");
    file
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Those of the user's files, and of the daemon's messages, that hold it in any case.
pub fn traces(session: &Session, deskhand: &Deskhand, word: &str) -> Vec<PathBuf> {
    let has =
        |bytes: &[u8]| String::from_utf8_lossy(bytes).to_lowercase().contains(&word.to_lowercase());
    let mut files =
        ["HOME", "XDG_RUNTIME_DIR", "TMPDIR"].map(|it| files_under(&session.dir(it))).concat();
    files.retain(|file| file.is_file() && std::fs::read(file).is_ok_and(|bytes| has(&bytes)));
    files.extend(has(deskhand.log().as_bytes()).then(|| "stderr".into()));
    files
}
