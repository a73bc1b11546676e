//! Creating and editing a quicklink in the palette.

use deskhand_core::{
    Host,
    config::{unless_default, unless_on},
    form::{Field, Form},
};
use deskhand_services::{AppIndex, collection::Collection};
use serde_json::json;

use crate::{Quicklink, RECORDS, destination::Link, library::Library};

pub fn of(host: &Host, earlier: Option<Quicklink>) -> Form {
    let text = |field: fn(&Quicklink) -> &str| earlier.as_ref().map_or("", field);
    let is_on = |field: fn(&Quicklink) -> bool| earlier.as_ref().is_none_or(field);
    let mut apps: Vec<_> = host
        .service::<AppIndex>()
        .all()
        .iter()
        .map(|it| (it.id.clone(), it.name.clone()))
        .collect();
    apps.sort_by_cached_key(|(_, name)| name.to_lowercase());
    apps.insert(0, (String::new(), "Default App".into()));
    let check_link = |link: &str| {
        let refused = Link::try_from(link.to_owned()).is_err();
        refused.then(|| "Write an address such as example.org, or a path from / or ~/".into())
    };
    let fields = vec![
        Field::line("name", "Name", text(|it| &it.name)).required(),
        Field::line("link", "Link", text(|it| &it.link.written))
            .hint("https://example.org/search?q={argument}")
            .required()
            .checked(check_link),
        Field::choice("open_with", "Open With", apps, text(|it| &it.open_with)),
        Field::line("icon", "Icon", text(|it| &it.icon))
            .hint("A name in the icon theme, or a file"),
        Field::switch("show_in_root", "", is_on(|it| it.show_in_root))
            .hint("Show in the main search"),
        Field::switch("enabled", "", is_on(|it| it.enabled)).hint("Enabled"),
    ];
    let title = if earlier.is_some() { "Edit Quicklink" } else { "Create Quicklink" };
    let submit = RECORDS.saving("Save Quicklink", earlier.map(|it| it.id().into()), |values| {
        json!({
            "name": unless_default(values, "name"),
            "link": unless_default(values, "link"),
            "open_with": unless_default(values, "open_with"),
            "icon": unless_default(values, "icon"),
            "show_in_root": unless_on(values, "show_in_root"),
            "enabled": unless_on(values, "enabled"),
        })
    });
    Form {
        title: title.into(),
        icon: Some(Library::SYMBOL.into()),
        fields,
        submit,
        keeps_draft: true,
    }
}
