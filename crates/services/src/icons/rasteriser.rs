//! Decodes icon files in a child process, so that one which is huge, endless or malformed costs
//! only itself, and the decoders' memory goes back to the system.
//!
//! The child reads paths, each ended by NUL. It answers each with a byte that says whether it could
//! be drawn, and then the pixels if so.

use std::{
    ffi::OsStr,
    io::{self, BufRead, Read, Write},
    os::{
        fd::OwnedFd,
        unix::{ffi::OsStrExt, net::UnixStream},
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::Duration,
};

use deskhand_core::icon::Bitmap;
use image::{ImageReader, Rgba32FImage, imageops};
use resvg::{tiny_skia, usvg};
use rustix::process::{Resource, Rlimit, setrlimit};

/// The binary calls [`serve_as_rasteriser`] when it gets this argument and a size.
pub const RASTERISER_ARGUMENT: &str = "rasterise-icons";

const PATIENCE: Duration = Duration::from_secs(5);
const MAX_MEMORY_BYTES: u64 = 1 << 30;

pub struct Rasteriser {
    program: PathBuf,
    side: u32,
    running: Option<Running>,
}

struct Running {
    child: Child,
    stream: UnixStream,
}

impl Rasteriser {
    pub fn new(program: PathBuf, side: u32) -> Self {
        Self { program, side, running: None }
    }

    /// `None` if the file is no picture. After an error the next call starts another child.
    pub fn draw(&mut self, file: &Path) -> io::Result<Option<Bitmap>> {
        let mut running = self.running.take().map_or_else(|| self.start(), Ok)?;
        running.stream.write_all(&[file.as_os_str().as_bytes(), b"\0"].concat())?;
        let mut is_picture = [0];
        running.stream.read_exact(&mut is_picture)?;
        let mut pixels = vec![0u32; usize::from(is_picture == [1]) * self.side.pow(2) as usize];
        running.stream.read_exact(bytemuck::cast_slice_mut(&mut pixels))?;
        self.running = Some(running);
        let symbolic = file.file_stem().is_some_and(|it| it.as_bytes().ends_with(b"-symbolic"));
        Ok((is_picture == [1]).then(|| Bitmap { side: self.side, pixels: pixels.into(), symbolic }))
    }

    fn start(&self) -> io::Result<Running> {
        let (stream, theirs) = UnixStream::pair()?;
        stream.set_read_timeout(Some(PATIENCE))?;
        let child = Command::new(&self.program)
            .args([RASTERISER_ARGUMENT, &self.side.to_string()])
            .stdin(OwnedFd::from(theirs.try_clone()?))
            .stdout(OwnedFd::from(theirs))
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Running { child, stream })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The child's whole life.
pub fn serve_as_rasteriser(side: u32) -> io::Result<()> {
    let limit = Some(MAX_MEMORY_BYTES);
    // Either fails only where a stricter limit is in force already.
    let _ = setrlimit(Resource::As, Rlimit { current: limit, maximum: limit });
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    image_extras::register();
    let mut out = io::stdout().lock();
    for path in io::stdin().lock().split(0) {
        let pixels = draw(Path::new(OsStr::from_bytes(&path?)), side);
        out.write_all(&[pixels.is_some().into()])?;
        out.write_all(bytemuck::cast_slice(&pixels.unwrap_or_default()))?;
        out.flush()?;
    }
    Ok(())
}

/// Fits the picture into the middle of a square. The content decides its format, not the name.
fn draw(file: &Path, side: u32) -> Option<Vec<u32>> {
    let bytes = std::fs::read(file).ok()?;
    let rgba = draw_raster(&bytes, side).or_else(|| draw_vector(&bytes, side))?;
    // As comes of an SVG that is all text. The app's initial is better than a gap.
    rgba.iter().any(|byte| *byte != 0).then_some(())?;
    Some(rgba.as_chunks().0.iter().map(|&[r, g, b, a]| u32::from_be_bytes([a, r, g, b])).collect())
}

fn draw_vector(bytes: &[u8], side: u32) -> Option<Vec<u8>> {
    let tree = usvg::Tree::from_data(bytes, &Default::default(), &Default::default()).ok()?;
    let (width, height, room) = (tree.size().width(), tree.size().height(), side as f32);
    let scale = room / width.max(height);
    let transform = tiny_skia::Transform::from_scale(scale, scale)
        .post_translate((room - width * scale) / 2.0, (room - height * scale) / 2.0);
    let mut pixmap = tiny_skia::Pixmap::new(side, side)?;
    resvg::render(&tree, transform, &mut pixmap.as_mut());
    Some(pixmap.take())
}

fn draw_raster(bytes: &[u8], side: u32) -> Option<Vec<u8>> {
    let reader = ImageReader::new(io::Cursor::new(bytes)).with_guessed_format().ok()?;
    let mut picture = reader.decode().ok()?.into_rgba32f();
    // Premultiplied before it is scaled, or the colour of transparent pixels would fringe it.
    for image::Rgba([colour @ .., alpha]) in picture.pixels_mut() {
        colour.iter_mut().for_each(|channel| *channel *= *alpha);
    }
    let longest = picture.width().max(picture.height()).max(1);
    let fit =
        |length: u32| (u64::from(length) * u64::from(side) / u64::from(longest)).max(1) as u32;
    let (width, height) = (fit(picture.width()), fit(picture.height()));
    let scaled = imageops::resize(&picture, width, height, imageops::FilterType::CatmullRom);
    let mut square = Rgba32FImage::new(side, side);
    imageops::replace(
        &mut square,
        &scaled,
        ((side - width) / 2).into(),
        ((side - height) / 2).into(),
    );
    let bytes = square.pixels().flat_map(|image::Rgba(channels)| {
        channels.map(|channel| (channel.min(channels[3]) * 255.0).round() as u8)
    });
    Some(bytes.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(content: &[u8]) -> Option<Vec<u32>> {
        image_extras::register();
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(content).unwrap();
        draw(file.path(), 4)
    }

    #[test]
    fn each_format_is_fitted_into_the_middle_of_the_square() {
        let svg = br#"<svg xmlns="http://www.w3.org/2000/svg" width="20" height="10">
            <rect width="20" height="10" fill="red"/></svg>"#;
        let xpm = b"/* XPM */\nstatic char *x[] = {\n\"2 1 1 1\",\n\"r c #ff0000\",\n\"rr\"};\n";
        let mut png = io::Cursor::new(Vec::new());
        let wide = image::RgbaImage::from_pixel(64, 32, image::Rgba([255, 0, 0, 255]));
        wide.write_to(&mut png, image::ImageFormat::Png).unwrap();

        let band = [[0; 4], [0xffff_0000; 4], [0xffff_0000; 4], [0; 4]].concat();
        for content in [&svg[..], xpm, png.get_ref()] {
            assert_eq!(drawn(content), Some(band.clone()));
        }
    }

    #[test]
    fn what_is_no_picture_is_refused() {
        let blank = br#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>"#;
        for content in [&b""[..], blank, b"<svg", b"\x89PNG\r\n\x1a\n cut short"] {
            assert_eq!(drawn(content), None);
        }
    }
}
