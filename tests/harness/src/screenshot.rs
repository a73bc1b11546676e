//! Pictures of the screen.

use std::{
    fs::File,
    io::{BufReader, BufWriter},
    path::Path,
};

use crate::{OrFail, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    pub fn center(self) -> (i32, i32) {
        (self.x + self.width as i32 / 2, self.y + self.height as i32 / 2)
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Screenshot {
    pub width: u32,
    pub height: u32,
    /// Red, green and blue, row by row.
    pub pixels: Vec<[u8; 3]>,
}

impl Screenshot {
    #[track_caller]
    pub fn pixel(&self, x: i32, y: i32) -> [u8; 3] {
        let inside = (0..self.width as i32).contains(&x) && (0..self.height as i32).contains(&y);
        assert!(inside, "({x}, {y}) is off the {}x{} screen", self.width, self.height);
        self.pixels[y as usize * self.width as usize + x as usize]
    }

    /// The smallest rectangle around all that differs from an earlier picture.
    #[track_caller]
    pub fn changed_since(&self, earlier: &Self) -> Option<Rect> {
        assert_eq!((self.width, self.height), (earlier.width, earlier.height));
        let (left, top, right, bottom) = (0u32..)
            .zip(self.pixels.iter().zip(&earlier.pixels))
            .filter(|(_, (now, before))| now != before)
            .map(|(index, _)| (index % self.width, index / self.width))
            .map(|(x, y)| (x, y, x, y))
            .reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.max(b.2), a.3.max(b.3)))?;
        Some(Rect {
            x: left as i32,
            y: top as i32,
            width: right - left + 1,
            height: bottom - top + 1,
        })
    }

    #[track_caller]
    pub fn save(&self, path: impl AsRef<Path>) {
        self.write_png(path.as_ref()).or_fail("save a screenshot");
    }

    pub(crate) fn read_png(path: &Path) -> Result<Self> {
        let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().ok_or("the picture is too large")?];
        let info = reader.next_frame(&mut bytes)?;
        let pixels =
            bytes.chunks(info.color_type.samples()).map(|it| [it[0], it[1], it[2]]).collect();
        Ok(Self { width: info.width, height: info.height, pixels })
    }

    pub(crate) fn write_png(&self, path: &Path) -> Result<()> {
        let mut encoder =
            png::Encoder::new(BufWriter::new(File::create(path)?), self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}
