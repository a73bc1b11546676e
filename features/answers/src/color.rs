//! A colour's card, which copies it in each notation.

use deskhand_core::{
    chords::{alt, shift},
    icon::{Icon, Symbol},
    provider::Offered,
    screen::{Action, Card, Row},
};
use deskhand_desktop::Key;
use deskhand_services::recognize::color::parse;

pub fn card(query: &str) -> Option<Offered> {
    let color = parse(query)?;
    let mut notations =
        [("Hex", hex(color)), ("RGB", rgb(color)), ("HSL", hsl(color)), ("OKLCH", oklch(color))];
    // Enter gives another notation than the one that was typed.
    notations.swap(0, usize::from(query.starts_with('#')));
    let (badge, title) = notations[0].clone();
    let card = Card { input: query.into(), input_badge: "Color", badge: Some(badge) };
    let chords = [None, None, Some(shift(Key::Enter)), Some(alt(Key::Enter))];
    let copy = |((name, text), chord)| {
        let mut copy = Action::copy(format!("Copy {name}"), text);
        copy.chord = chord;
        copy.icon(Symbol::Copy)
    };
    Some(Offered {
        kind: "color",
        row: Row {
            id: "color.answer".into(),
            title,
            icon: Some(Icon::Color(color)),
            card: Some(card),
            ..Row::default()
        },
        actions: notations.into_iter().zip(chords).map(copy).collect(),
    })
}

fn rounded(number: f64, decimals: i32) -> f64 {
    // Adding zero takes the sign from a negative one.
    (number * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

fn shares([red, green, blue, _]: [u8; 4]) -> [f64; 3] {
    [red, green, blue].map(|it| f64::from(it) / 255.0)
}

/// With as few decimals as give the same byte back. `None` if it is opaque.
fn opacity([.., alpha]: [u8; 4]) -> Option<f64> {
    let [short, long] = [2, 3].map(|decimals| rounded(f64::from(alpha) / 255.0, decimals));
    (alpha < 255).then_some(if (short * 255.0).round() as u8 == alpha { short } else { long })
}

fn hex(color: [u8; 4]) -> String {
    let channels = &color[..if opacity(color).is_some() { 4 } else { 3 }];
    channels.iter().fold("#".into(), |text, channel| format!("{text}{channel:02x}"))
}

fn with_commas(name: &str, channels: String, color: [u8; 4]) -> String {
    opacity(color).map_or(format!("{name}({channels})"), |it| format!("{name}a({channels}, {it})"))
}

fn rgb(color @ [red, green, blue, _]: [u8; 4]) -> String {
    with_commas("rgb", format!("{red}, {green}, {blue}"), color)
}

fn hsl(color: [u8; 4]) -> String {
    let [red, green, blue] = shares(color);
    let (high, low) = (red.max(green).max(blue), red.min(green).min(blue));
    let (range, lightness) = (high - low, (high + low) / 2.0);
    let sixths = match high {
        _ if range == 0.0 => 0.0,
        _ if high == red => ((green - blue) / range).rem_euclid(6.0),
        _ if high == green => (blue - red) / range + 2.0,
        _ => (red - green) / range + 4.0,
    };
    let saturation = if range == 0.0 { 0.0 } else { range / (1.0 - (2.0 * lightness - 1.0).abs()) };
    let [hue, saturation, lightness] =
        [sixths * 60.0, saturation * 100.0, lightness * 100.0].map(|it| rounded(it, 1));
    with_commas("hsl", format!("{hue}, {saturation}%, {lightness}%"), color)
}

/// The matrices are those of Björn Ottosson's definition of Oklab.
fn oklch(color: [u8; 4]) -> String {
    const TO_CONES: [[f64; 3]; 3] = [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ];
    const TO_LAB: [[f64; 3]; 3] = [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ];
    let times =
        |matrix: [[f64; 3]; 3], [x, y, z]: [f64; 3]| matrix.map(|[a, b, c]| a * x + b * y + c * z);
    let linear =
        |it: f64| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
    let [lightness, a, b] =
        times(TO_LAB, times(TO_CONES, shares(color).map(linear)).map(f64::cbrt));
    let chroma = rounded(a.hypot(b), 4);
    let hue =
        if chroma == 0.0 { 0.0 } else { rounded(b.atan2(a).to_degrees().rem_euclid(360.0), 2) };
    let opacity = opacity(color).map(|it| format!(" / {it}")).unwrap_or_default();
    format!("oklch({}% {chroma} {hue}{opacity})", rounded(lightness * 100.0, 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notations_are_those_of_css() {
        let written = |color| [hex, rgb, hsl, oklch].map(|write| write(color));
        assert_eq!(
            written([255, 0, 0, 255]),
            ["#ff0000", "rgb(255, 0, 0)", "hsl(0, 100%, 50%)", "oklch(62.8% 0.2577 29.23)"]
        );
        assert_eq!(
            written([255, 255, 255, 128]),
            [
                "#ffffff80",
                "rgba(255, 255, 255, 0.5)",
                "hsla(0, 0%, 100%, 0.5)",
                "oklch(100% 0 0 / 0.5)"
            ]
        );
    }

    #[test]
    fn what_is_copied_reads_back_as_the_same_colour() {
        for color in (0..u32::MAX).step_by(499_979).map(u32::to_be_bytes) {
            for text in [hex(color), rgb(color), hsl(color)] {
                assert_eq!(parse(&text), Some(color), "{text}");
            }
        }
    }
}
