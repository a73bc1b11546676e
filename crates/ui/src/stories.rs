//! For tests that draw each state of an interface.

use deskhand_desktop::{Rect, Size};

pub use crate::paint::pixel::over;
use crate::paint::{Picture, Shape, pixel};

const WALLPAPERS: [u32; 2] = [0xff3b_4468, 0xffc9_d3e8];

/// Panics if text is cut off, leaves `panel` or overlaps.
pub fn check_text(picture: &Picture, panel: Rect) {
    assert_eq!(cut_text(picture, panel), [""; 0], "text is cut off");
}

/// The texts that are cut off. Panics if one leaves `panel` or overlaps.
pub fn cut_text(picture: &Picture, panel: Rect) -> Vec<&str> {
    let mut cut = Vec::new();
    let mut in_view: Vec<(&str, Rect)> = Vec::new();
    for mark in &picture.marks {
        let Some(bounds) = mark.bounds() else { continue };
        let name = match &mark.shape {
            // A menu or a dialog hides what it lies on.
            Shape::Plate(plate) if plate.fill >> 24 == pixel::OPAQUE && bounds.width > 100 => {
                in_view.retain(|(_, under)| under.intersection(bounds).is_none());
                continue;
            }
            Shape::Text { text, x, y, .. } => {
                let whole = Rect { x: text.0.inked.x + x, y: text.0.inked.y + y, ..text.0.inked };
                // Only a field scrolls sideways, and only a list fades at its ends.
                let is_cut_wide = whole.width != bounds.width && text.0.clusters.is_empty();
                let is_cut_tall = whole.height != bounds.height && mark.clip.fade == 0;
                cut.extend((is_cut_wide || is_cut_tall).then_some(&*text.0.text));
                &text.0.text
            }
            Shape::Image { .. } => "an icon",
            _ => continue,
        };
        assert_eq!(bounds.intersection(panel), Some(bounds), "{name:?} leaves the panel");
        let under = in_view.iter().find(|(_, other)| other.intersection(bounds).is_some());
        assert_eq!(under, None, "{name:?} overlaps");
        in_view.push((name, bounds));
    }
    assert!(!in_view.is_empty());
    cut
}

/// A PNG of a dark and a light picture, each on its wallpaper.
pub fn side_by_side(pictures: [(Size, Vec<u32>); 2]) -> Vec<u8> {
    let Size { width, height } = pictures[0].0;
    let mut rgb = Vec::new();
    for y in 0..height as usize {
        for ((_, pixels), wallpaper) in pictures.iter().zip(WALLPAPERS) {
            for dot in &pixels[y * width as usize..][..width as usize] {
                rgb.extend(&pixel::over(*dot, wallpaper).to_be_bytes()[1..]);
            }
        }
    }
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 2 * width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().and_then(|mut it| it.write_image_data(&rgb)).expect("a picture");
    png
}
