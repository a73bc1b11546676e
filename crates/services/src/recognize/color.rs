//! Colours as CSS writes them, but for their names, which are ordinary words.

const LONGEST: usize = 64;

/// Red, green, blue and alpha.
pub fn parse(text: &str) -> Option<[u8; 4]> {
    let text = Some(text.trim()).filter(|it| it.len() <= LONGEST)?.to_ascii_lowercase();
    if let Some(hex) = text.strip_prefix('#') {
        return from_hex(hex);
    }
    let (name, inside) = text.strip_suffix(')')?.split_once('(')?;
    let ([first, second, third], alpha) = parts(inside)?;
    let channels = match name {
        "rgb" | "rgba" => [share(first, 255.0)?, share(second, 255.0)?, share(third, 255.0)?],
        "hsl" | "hsla" => from_hsl(turns(first)?, percentage(second)?, percentage(third)?),
        _ => return None,
    };
    let ([red, green, blue], alpha) = (channels, alpha.map_or(Some(1.0), |it| share(it, 1.0))?);
    Some([red, green, blue, alpha].map(|share| (share * 255.0).round() as u8))
}

fn from_hex(hex: &str) -> Option<[u8; 4]> {
    let digits: Vec<u8> =
        hex.chars().map(|it| Some(it.to_digit(16)? as u8)).collect::<Option<_>>()?;
    let channels: Vec<u8> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect(),
        _ => return None,
    };
    Some(std::array::from_fn(|at| channels.get(at).copied().unwrap_or(u8::MAX)))
}

/// `1, 2, 3, 4` or `1 2 3 / 4`.
fn parts(inside: &str) -> Option<([&str; 3], Option<&str>)> {
    let (mut parts, alpha): (Vec<_>, _) = match inside.split_once('/') {
        Some((channels, alpha)) => (channels.split_whitespace().collect(), Some(alpha.trim())),
        None if inside.contains(',') => (inside.split(',').map(str::trim).collect(), None),
        None => (inside.split_whitespace().collect(), None),
    };
    let alpha =
        alpha.or_else(|| (parts.len() == 4 && inside.contains(',')).then(|| parts.remove(3)));
    Some((parts.try_into().ok()?, alpha))
}

fn number(text: &str) -> Option<f32> {
    text.parse().ok().filter(|number: &f32| number.is_finite())
}

fn percentage(text: &str) -> Option<f32> {
    Some((number(text.strip_suffix('%')?)? / 100.0).clamp(0.0, 1.0))
}

fn share(text: &str, whole: f32) -> Option<f32> {
    percentage(text).or_else(|| Some((number(text)? / whole).clamp(0.0, 1.0)))
}

fn turns(angle: &str) -> Option<f32> {
    let units = [
        ("deg", 360.0),
        ("grad", 400.0),
        ("rad", std::f32::consts::TAU),
        ("turn", 1.0),
        ("", 360.0),
    ];
    units.into_iter().find_map(|(unit, whole)| Some(number(angle.strip_suffix(unit)?)? / whole))
}

fn from_hsl(turns: f32, saturation: f32, lightness: f32) -> [f32; 3] {
    let reach = saturation * lightness.min(1.0 - lightness);
    [0.0, 8.0, 4.0].map(|phase: f32| {
        let hour = (phase + turns * 12.0).rem_euclid(12.0);
        lightness - reach * (hour - 3.0).min(9.0 - hour).clamp(-1.0, 1.0)
    })
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn each_form_gives_the_same_colour() {
        for text in [
            "#f80",
            "#FF8800",
            "#ff8800ff",
            "rgb(255,136,0)",
            "RGBA(100% 136 0 / 1)",
            "hsl(32deg, 100%, 50%)",
        ] {
            assert_eq!(parse(text), Some([255, 136, 0, 255]), "{text}");
        }
        for text in ["#00f8", "rgba(0, 0, 255, .533)", "hsla(240 100% 50% / 53.3%)"] {
            assert_eq!(parse(text), Some([0, 0, 255, 136]), "{text}");
        }
    }

    #[test]
    fn what_only_looks_like_one_is_not() {
        for text in [
            "teal",
            "hsl(10, 50, 50)",
            "rgb(1,,2,3)",
            "rgb(1 2 3 4)",
            "rgb(1,2 3)",
            "#12345",
            "#ggg",
            "fff",
            "rgb(nan,0,0)",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
