//! Packs the emoji and their words as text, since the crates' own tables are mostly pointers, which
//! would take memory from the start.

use std::{collections::BTreeSet, env, error::Error, fmt::Write, fs, path::PathBuf};

use emojis::SkinTone::{Dark, Light, Medium, MediumDark, MediumLight};

/// Its name and then its keywords, with `|` between them.
fn words(glyph: &str, language: &str) -> String {
    let lookup = emoji::lookup_by_glyph::lookup;
    let known = lookup(glyph).into_iter().chain(lookup(&glyph.replace('\u{fe0f}', "")));
    let all = known.flat_map(|it| it.annotations).find(|it| it.lang == language);
    all.map(|it| [&[it.tts.unwrap_or_default()], it.keywords].concat().join("|"))
        .unwrap_or_default()
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut table = String::new();
    for emoji in emojis::iter() {
        let group = emojis::Group::iter().position(|it| it == emoji.group()).unwrap_or(0);
        let tones =
            [Light, MediumLight, Medium, MediumDark, Dark].map(|it| emoji.with_skin_tone(it));
        let tones =
            Vec::from_iter(tones.into_iter().flatten().map(emojis::Emoji::as_str)).join(" ");
        let (codes, keywords) =
            (Vec::from_iter(emoji.shortcodes()).join("|"), words(emoji.as_str(), "en"));
        writeln!(table, "{emoji}\t{group}\t{}\t{tones}\t{codes}\t{keywords}", emoji.name())?;
    }
    fs::write(out.join("emoji.tsv"), table)?;

    let annotations = emoji::lookup_by_glyph::iter_emoji().flat_map(|it| it.annotations);
    let languages: BTreeSet<_> = annotations.map(|it| it.lang).filter(|it| *it != "en").collect();
    let mut list = String::from("&[");
    for language in languages {
        let lines: String = emojis::iter().map(|it| words(it.as_str(), language) + "\n").collect();
        let file = out.join(language);
        fs::write(&file, miniz_oxide::deflate::compress_to_vec(lines.as_bytes(), 9))?;
        write!(list, "({language:?}, include_bytes!({file:?})),")?;
    }
    Ok(fs::write(out.join("languages.rs"), list + "]")?)
}
