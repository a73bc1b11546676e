//! Creating and editing a snippet in the palette. Nothing is written before it is saved.

use std::rc::Rc;

use deskhand_core::{
    form::{Field, Form},
    palette::Notice,
    screen::{Action, Input},
};
use deskhand_services::collection::Collection;

use crate::{
    SnippetSettings,
    file::{Snippet, keyword_fault},
    folder::{self, Stored},
    library::Library,
};

const TOKENS: &str = "Thanks, {argument name=\"Who\"}!\n\nAlso {clipboard}, {selection}, {date}, {time}, {uuid} and {cursor}";

pub fn of(library: Rc<Library>, earlier: Option<Stored>) -> Form {
    let blank = Snippet { is_enabled: true, ..Snippet::default() };
    let (shown, name) = earlier.as_ref().map_or((&blank, ""), |it| (&it.snippet, it.name()));
    let (shelf, own_id) = (library.shelf(), earlier.as_ref().map(|it| it.id.clone()));
    let own_keyword = shown.keyword.clone();
    let check_keyword = move |keyword: &str| {
        let mut others =
            shelf.snippets.iter().map(|it| &it.stored).filter(|it| Some(&it.id) != own_id.as_ref());
        let twin = others.find(|it| {
            it.snippet.is_enabled
                && it.snippet.keyword.to_lowercase() == keyword.trim().to_lowercase()
        });
        keyword_fault(keyword).or(twin
            .filter(|_| keyword != own_keyword)
            .map(|twin| format!("“{}” has this keyword", twin.name())))
    };
    let fields = vec![
        Field::line("name", "Name", name).required(),
        Field::lines("text", "Text", &shown.body).hint(TOKENS).required(),
        Field::line("keyword", "Keyword", &shown.keyword)
            .hint("Such as ;bye. Typing it anywhere inserts the text")
            .checked(check_keyword),
        Field::switch("show_confirmation", "", shown.shows_confirmation)
            .hint("Say when it has been inserted"),
        Field::switch("enabled", "", shown.is_enabled).hint("Enabled"),
    ];
    let title = if earlier.is_some() { "Edit Snippet" } else { "Create Snippet" };
    let save = Action::new("Save Snippet", async move |Input { host, args, .. }| {
        let before = earlier.as_ref().map(|it| it.snippet.clone()).unwrap_or_default();
        let typed = args.text("keyword");
        let snippet = Snippet {
            name: args.text("name").trim().into(),
            keyword: if typed == before.keyword { typed } else { typed.trim() }.into(),
            is_enabled: args.boolean("enabled") == Some(true),
            shows_confirmation: args.boolean("show_confirmation") == Some(true),
            body: args.text("text").into(),
            ..before
        };
        let said = match snippet.keyword.is_empty() || host.config.get::<SnippetSettings>().expand {
            true => "Saved",
            false => "Saved. For keywords to work, set expand = true under [snippets]",
        };
        let (earlier, root) = (earlier.clone(), library.folder());
        let write = move || {
            earlier
                .map_or_else(|| folder::create(&root, &snippet), |it| folder::save(&it, &snippet))
        };
        library.edit(write).await?;
        host.palette().back();
        host.palette().notify(Notice::success(said));
        Ok(())
    });
    Form {
        title: title.into(),
        icon: Some(Library::SYMBOL.into()),
        fields,
        submit: save,
        keeps_draft: true,
    }
}
