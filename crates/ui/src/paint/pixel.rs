//! Arithmetic on `0xAARRGGBB` with premultiplied alpha.

use iced_core::Color;

pub const OPAQUE: u32 = 255;

pub fn from_rgba([red, green, blue, alpha]: [u8; 4]) -> u32 {
    scaled(u32::from_be_bytes([u8::MAX, red, green, blue]), alpha.into())
}

pub fn from_color(color: Color) -> u32 {
    from_rgba(color.into_rgba8())
}

/// `opacity` is from 0 to [`OPAQUE`].
#[inline]
pub fn scaled(pixel: u32, opacity: u32) -> u32 {
    const LANES: u32 = 0x00ff_00ff;
    // Two channels at a time, each divided by 255 with rounding.
    let scale = |pair: u32| {
        let product = (pair & LANES) * opacity + 0x0080_0080;
        ((product + ((product >> 8) & LANES)) >> 8) & LANES
    };
    scale(pixel) | scale(pixel >> 8) << 8
}

/// `share` is cut to the range from 0 to 1.
#[inline]
pub fn opacity(share: f32) -> u32 {
    (share.clamp(0.0, 1.0) * 255.0 + 0.5) as u32
}

#[inline]
pub fn over(above: u32, below: u32) -> u32 {
    // A picture from outside may claim more colour than its alpha allows.
    above.wrapping_add(scaled(below, OPAQUE - (above >> 24)))
}

pub fn cover(span: &mut [u32], color: u32) {
    match color >> 24 {
        0 => {}
        OPAQUE => span.fill(color),
        _ => span.iter_mut().for_each(|below| *below = over(color, *below)),
    }
}
