//! Packs the readings of kana and Han characters into two flat tables.
//!
//! The crates that know them hold some 200,000 pointers, which the loader would have to fix up at
//! every start of the program. Flat tables cost nothing until a page of them is read.

use std::{env, fs, io, path::PathBuf};

use ib_romaji::HepburnRomanizer;
use pinyin::ToPinyinMulti;

fn main() -> io::Result<()> {
    let japanese = HepburnRomanizer::builder().kana(true).kanji(true).build();
    let (mut text, mut bounds) = (String::new(), vec![0]);
    for character in '\u{3041}'..='\u{9FFF}' {
        let romaji = japanese.romanize_vec(character.to_string().as_str());
        let pinyin = character.to_pinyin_multi().into_iter().flatten().map(|it| it.plain());
        // Pinyin is also typed by its initials, and ü as u or v.
        let pinyin = pinyin.flat_map(|it| {
            [it.replace('ü', "u"), it.replace('ü', "v"), it.chars().take(1).collect()]
        });
        let mut readings: Vec<_> =
            romaji.iter().map(|(_, it)| it.to_string()).chain(pinyin).collect();
        readings.retain(|reading| reading.bytes().all(|byte| byte.is_ascii_lowercase()));
        readings.sort_unstable();
        readings.dedup();
        text += &readings.join(" ");
        bounds.push(text.len() as u32);
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("readings.txt"), text)?;
    fs::write(out.join("bounds"), Vec::from_iter(bounds.into_iter().flat_map(u32::to_le_bytes)))?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
