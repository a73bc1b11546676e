//! The child's whole life. The content decides a picture's format, not the name.

use std::{
    ffi::OsStr,
    io::{self, Cursor, Read, Write},
    os::unix::{ffi::OsStrExt, process::CommandExt},
    process::Command,
};

use deskhand_desktop::Size;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgba, Rgba32FImage, imageops};
use resvg::{tiny_skia, usvg};
use rustix::process::{Resource, Rlimit, Signal, set_parent_process_death_signal, setrlimit};

use super::Task;

const MAX_MEMORY_BYTES: u64 = 1 << 30;

type Answer = Option<(Size, Vec<u8>)>;

pub fn serve_as_rasteriser() -> io::Result<()> {
    let limit = Some(MAX_MEMORY_BYTES);
    // Either fails only where a stricter limit is in force already.
    let _ = setrlimit(Resource::As, Rlimit { current: limit, maximum: limit });
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    image_extras::register();
    let (mut input, mut out, mut head) = (io::stdin().lock(), io::stdout().lock(), [0u32; 4]);
    while input.read_exact(bytemuck::bytes_of_mut(&mut head)).is_ok() {
        let [task, width, height, length] = head;
        let mut subject = vec![0; length as usize];
        input.read_exact(&mut subject)?;
        let (file, room) =
            (|| std::fs::read(OsStr::from_bytes(&subject)).ok(), Size { width, height });
        let answer = match [Task::Icon, Task::Fit, Task::Grey, Task::Png].get(task as usize) {
            Some(Task::Icon) => file().and_then(|bytes| icon(&bytes, room)),
            Some(Task::Fit) => first_page(OsStr::from_bytes(&subject), room)
                .or_else(file)
                .and_then(|bytes| fit(&bytes, room)),
            Some(Task::Grey) => file().and_then(|bytes| grey(&bytes, width)),
            _ => png(&subject),
        };
        let (size, bytes) = answer.unwrap_or_default();
        out.write_all(bytemuck::bytes_of(&[size.width, size.height, bytes.len() as u32]))?;
        out.write_all(&bytes)?;
        out.flush()?;
    }
    Ok(())
}

fn icon(bytes: &[u8], room: Size) -> Answer {
    let raster = decode(bytes).map(|picture| {
        let size = within(picture.width(), picture.height(), room);
        let mut square = Rgba32FImage::new(room.width, room.height);
        let (x, y) = ((room.width - size.width) / 2, (room.height - size.height) / 2);
        imageops::replace(&mut square, &scaled(picture, size), x.into(), y.into());
        to_bytes(&square)
    });
    // As comes of an SVG that is all text. The app's initial is better than a gap.
    let rgba = raster
        .or_else(|| draw_vector(bytes, room))
        .filter(|it| it.iter().any(|byte| *byte != 0))?;
    Some((room, rgba))
}

/// The first page of a PDF, as a PNG.
fn first_page(file: &OsStr, room: Size) -> Option<Vec<u8>> {
    let mut start = [0; 5];
    std::fs::File::open(file)
        .and_then(|mut it| it.read_exact(&mut start))
        .ok()
        .filter(|()| &start == b"%PDF-")?;
    let mut poppler = Command::new("pdftoppm");
    poppler
        .args(["-png", "-singlefile", "-scale-to", &room.width.max(room.height).to_string()])
        .arg(file);
    let end_with_us = || Ok(set_parent_process_death_signal(Some(Signal::KILL))?);
    // SAFETY: that is one system call, which is safe between fork and exec.
    unsafe { poppler.pre_exec(end_with_us) };
    Some(poppler.output().ok()?.stdout)
}

fn fit(bytes: &[u8], room: Size) -> Answer {
    let Some(picture) = decode(bytes) else { return Some((room, draw_vector(bytes, room)?)) };
    let (width, height) = (picture.width(), picture.height());
    let size = within(
        width,
        height,
        Size { width: room.width.min(width), height: room.height.min(height) },
    );
    Some((size, to_bytes(&scaled(picture, size))))
}

fn grey(bytes: &[u8], widest: u32) -> Answer {
    let mut picture = decode(bytes)?;
    if picture.width() > widest {
        picture = picture.thumbnail(widest, u32::MAX);
    }
    let picture = picture.into_luma_alpha8();
    let on_white = picture.pixels().map(|image::LumaA([grey, alpha])| {
        255 - (u16::from(255 - grey) * u16::from(*alpha) / 255) as u8
    });
    Some((Size { width: picture.width(), height: picture.height() }, on_white.collect()))
}

fn png(bytes: &[u8]) -> Answer {
    const VECTOR_SIDE: u32 = 1024;
    let mut png = Cursor::new(Vec::new());
    match decode(bytes) {
        Some(picture) => picture.write_to(&mut png, ImageFormat::Png).ok()?,
        None => {
            let mut rgba = draw_vector(bytes, Size::square(VECTOR_SIDE))?;
            for [colour @ .., alpha] in rgba.as_chunks_mut::<4>().0 {
                *colour = colour.map(|it| (u16::from(it) * 255 / u16::from(*alpha).max(1)) as u8);
            }
            let picture = image::RgbaImage::from_raw(VECTOR_SIDE, VECTOR_SIDE, rgba)?;
            picture.write_to(&mut png, ImageFormat::Png).ok()?;
        }
    }
    Some((Size::default(), png.into_inner()))
}

fn decode(bytes: &[u8]) -> Option<DynamicImage> {
    let mut decoder =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?.into_decoder().ok()?;
    (decoder.total_bytes() < MAX_MEMORY_BYTES / 2).then_some(())?;
    let orientation = decoder.orientation().ok()?;
    let mut picture = DynamicImage::from_decoder(decoder).ok()?;
    picture.apply_orientation(orientation);
    Some(picture).filter(|it| it.width() > 0 && it.height() > 0)
}

/// The largest size of that shape that fits.
fn within(width: u32, height: u32, room: Size) -> Size {
    let scale =
        (f64::from(room.width) / f64::from(width)).min(f64::from(room.height) / f64::from(height));
    let fit = |length: u32| ((f64::from(length) * scale + 1e-6) as u32).max(1);
    Size { width: fit(width), height: fit(height) }
}

fn scaled(mut picture: DynamicImage, Size { width, height }: Size) -> Rgba32FImage {
    // The good filter is slow, and takes sixteen bytes for each pixel.
    if u64::from(picture.width()) * u64::from(picture.height()) > 1 << 20
        && picture.width() > 2 * width
    {
        picture = picture.thumbnail_exact(2 * width, 2 * height);
    }
    let mut picture = picture.into_rgba32f();
    // Premultiplied before it is scaled, or the colour of transparent pixels would fringe it.
    for Rgba([colour @ .., alpha]) in picture.pixels_mut() {
        colour.iter_mut().for_each(|channel| *channel *= *alpha);
    }
    imageops::resize(&picture, width, height, imageops::FilterType::CatmullRom)
}

fn to_bytes(picture: &Rgba32FImage) -> Vec<u8> {
    let byte = |channel: f32, alpha: f32| (channel.min(alpha) * 255.0).round() as u8;
    picture.pixels().flat_map(|Rgba(channels)| channels.map(|it| byte(it, channels[3]))).collect()
}

fn draw_vector(bytes: &[u8], room: Size) -> Option<Vec<u8>> {
    let tree = usvg::Tree::from_data(bytes, &Default::default(), &Default::default()).ok()?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = (room.width as f32 / width).min(room.height as f32 / height);
    let transform = tiny_skia::Transform::from_scale(scale, scale).post_translate(
        (room.width as f32 - width * scale) / 2.0,
        (room.height as f32 - height * scale) / 2.0,
    );
    let mut pixmap = tiny_skia::Pixmap::new(room.width, room.height)?;
    resvg::render(&tree, transform, &mut pixmap.as_mut());
    Some(pixmap.take())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(content: &[u8]) -> Option<Vec<u8>> {
        image_extras::register();
        icon(content, Size::square(4)).map(|(_, rgba)| rgba)
    }

    #[test]
    fn each_format_is_fitted_into_the_middle_of_the_square() {
        let svg = br#"<svg xmlns="http://www.w3.org/2000/svg" width="20" height="10">
            <rect width="20" height="10" fill="red"/></svg>"#;
        let xpm = b"/* XPM */\nstatic char *x[] = {\n\"2 1 1 1\",\n\"r c #ff0000\",\n\"rr\"};\n";
        let mut png = Cursor::new(Vec::new());
        let wide = image::RgbaImage::from_pixel(64, 32, Rgba([255, 0, 0, 255]));
        wide.write_to(&mut png, ImageFormat::Png).unwrap();
        let band = [vec![0; 16], [255, 0, 0, 255].repeat(8), vec![0; 16]].concat();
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
