//! Inter is built in, so the first frame waits for no disk. The system's fonts fill its gaps, and
//! are only looked for once a gap shows.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use cosmic_text::{
    FontSystem,
    fontdb::{Database, FaceInfo, Source, Stretch, Style, Weight},
};

pub const FAMILY: &str = "Inter";

/// The height of its capitals, as a share of the text size.
pub const CAP_HEIGHT: f32 = 0.727;

const MONOSPACED: [&str; 4] =
    ["DejaVu Sans Mono", "Noto Sans Mono", "Liberation Mono", "Ubuntu Mono"];

/// The faces that text may use. It can be made on any thread.
#[derive(Clone)]
pub struct Catalogue {
    faces: Database,
    pub emoji_family: Option<String>,
    pub monospaced_family: Option<String>,
}

impl Catalogue {
    pub fn built_in() -> Self {
        let mut faces = Database::new();
        faces.load_font_source(Source::Binary(Arc::new(ttf_inter::REGULAR)));
        Self { faces, emoji_family: None, monospaced_family: None }
    }

    /// Reads every font folder, so it belongs on a worker. A broken file is passed over.
    pub fn with_system_fonts() -> Self {
        let mut installed = Database::new();
        installed.load_system_fonts();
        let oddness = |face: &FaceInfo| {
            let weight = face.weight.0.abs_diff(Weight::NORMAL.0);
            (face.style != Style::Normal, face.stretch != Stretch::Normal, weight)
        };
        let mut plainest: BTreeMap<&str, &FaceInfo> = BTreeMap::new();
        for face in installed.faces() {
            let Some((family, _)) = face.families.first() else { continue };
            let best = plainest.entry(family).or_insert(face);
            if oddness(face) < oddness(best) {
                *best = face;
            }
        }
        plainest.remove(FAMILY);

        let mut catalogue = Self::built_in();
        let emoji = plainest.keys().filter(|family| family.to_lowercase().contains("emoji"));
        catalogue.emoji_family =
            emoji.max_by_key(|family| family.contains("Color")).map(|family| (*family).into());
        let even =
            plainest.iter().filter(|(family, face)| face.monospaced && !family.contains("Emoji"));
        let rank =
            |family: &&&str| MONOSPACED.iter().position(|it| it == *family).unwrap_or(usize::MAX);
        catalogue.monospaced_family = even.map(|it| it.0).min_by_key(rank).map(|it| (*it).into());
        for face in plainest.into_values() {
            // The shaper opens every face of another weight, to see if that can be varied.
            catalogue.faces.push_face_info(FaceInfo { weight: Weight::NORMAL, ..face.clone() });
        }
        catalogue
    }

    /// With no other font to fall back on, and that one's file.
    pub fn for_emoji(self) -> (Self, Option<PathBuf>) {
        let is_it =
            |face: &&FaceInfo| face.families.first().map(|it| &it.0) == self.emoji_family.as_ref();
        let (mut alone, face) = (Self::built_in(), self.faces.faces().find(is_it));
        face.into_iter().for_each(|face| _ = alone.faces.push_face_info(face.clone()));
        let file = face.and_then(|face| match &face.source {
            Source::File(path) | Source::SharedFile(path, _) => Some(path.clone()),
            Source::Binary(_) => None,
        });
        (Self { emoji_family: self.emoji_family.clone(), ..alone }, file)
    }

    /// It maps a font's file when it first needs it, and keeps that until it is dropped.
    pub fn open(&self) -> FontSystem {
        FontSystem::new_with_locale_and_db(han_locale(), self.faces.clone())
    }
}

/// The user's locale, spelled as the shaper expects when it picks the style of Han characters.
fn han_locale() -> String {
    let locale = sys_locale::get_locale().unwrap_or_default();
    match locale.split_once('-') {
        Some((language, _)) if language != "zh" => language.into(),
        _ => locale,
    }
}
