//! Definitions from the dictd and StarDict files that are installed. Nothing is kept once the screen
//! has closed.

mod articles;
mod dictd;
mod layout;
mod screen;
mod shelf;
mod stardict;
#[cfg(test)]
mod tests;

use deskhand_core::{
    Error, Feature, Result,
    command::{Arg, ArgType, Call, Command, Effects},
    icon::Symbol,
    tasks::on_worker,
};
use serde_json::{Value, json};

use crate::{screen::DictionaryScreen, shelf::Shelf};

pub const FEATURE: Feature = Feature { commands, ..Feature::named("dictionary") };

const NONE_INSTALLED: &str =
    "No dictionary is installed. Install one for dictd or StarDict, such as dict-wn";

fn unknown(word: &str) -> String {
    format!("“{:.60}” is in none of your dictionaries", word.trim())
}

fn commands() -> Vec<Command> {
    vec![
        Command::new("dictionary.define", screen::TITLE, Effects::OPENS_SCREEN, async |call| {
            call.open(DictionaryScreen::new(&call.host), call.args.text("word"));
            Ok(())
        })
        .arg(Arg::optional("word", "Word", ArgType::Text).without_field())
        .icon(Symbol::BookOpen)
        .keywords(&["dictionary", "meaning"])
        .fallback(),
        Command::new("dictionary.find", "Find Definitions", Effects::empty(), find)
            .arg(Arg::required("word", "Word", ArgType::Text))
            .for_scripts(),
    ]
}

async fn find(Call { host, args, .. }: Call) -> Result<Vec<Value>> {
    let (files, word) = (host.desktop.files.clone(), args.text("word").to_owned());
    let find = move || {
        let shelf = Shelf::of(&files.data_folders());
        let entries = shelf.search(&word).into_iter().filter(|it| it.is_exact).map(|found| {
            let text = found.text()?;
            let (word, dictionary, sound) = (found.word, &found.book.title, layout::pronunciation(&text));
            Ok(json!({ "word": word, "dictionary": dictionary, "pronunciation": sound, "text": text }))
        });
        let (readable, damaged): (Vec<Result<_>>, Vec<_>) = entries.partition(Result::is_ok);
        match (&readable[..], &damaged[..]) {
            _ if shelf.is_empty() => Err(Error::failed(NONE_INSTALLED)),
            ([], []) => Err(Error::failed(unknown(&word))),
            ([], _) => damaged.into_iter().collect(),
            _ => readable.into_iter().collect(),
        }
    };
    on_worker(find).await?
}
