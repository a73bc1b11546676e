//! Brings the pack in line with the theme's files. It blocks, so it lives on workers.

use std::sync::Arc;

use deskhand_desktop::{Applications, IconTheme};

use super::pack::{Pack, digest};
use crate::Rasteriser;

pub struct Loader {
    applications: Arc<dyn Applications>,
    theme_name: Option<String>,
    pub pixels: u32,
    /// Read at first use.
    theme: Option<Box<dyn IconTheme>>,
    rasteriser: Rasteriser,
}

impl Loader {
    pub fn new(
        applications: Arc<dyn Applications>,
        theme_name: Option<String>,
        pixels: u32,
        rasteriser: Rasteriser,
    ) -> Self {
        Self { applications, theme_name, pixels, theme: None, rasteriser }
    }

    /// What its pack is called.
    pub fn name(&self) -> String {
        format!("{:016x}-{}", digest(&self.theme_name), self.pixels)
    }

    /// Whether the icon had to be drawn. Afterwards the pack has an answer for it.
    pub fn update(&mut self, pack: &Pack, name: &str) -> bool {
        let read_theme = || self.applications.icon_theme(self.theme_name.as_deref());
        let file = self.theme.get_or_insert_with(read_theme).find(name, self.pixels);
        let metadata = file.as_ref().and_then(|file| file.metadata().ok());
        let stamp = digest(&(&file, metadata.map(|it| (it.len(), it.modified().ok()))));
        if pack.stamp(name) == Some(stamp) {
            return false;
        }
        let drawn = file.map(|file| {
            let drawn = self.rasteriser.icon(&file, self.pixels);
            drawn.inspect_err(|error| tracing::warn!("cannot draw {}: {error}", file.display()))
        });
        match drawn.transpose() {
            Ok(bitmap) => pack.write(name, stamp, bitmap.flatten().as_ref()),
            // The fault may not be the file's, so the next look at it tries again.
            Err(_) => pack.write(name, 0, None),
        }
        true
    }
}
