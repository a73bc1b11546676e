use std::fs;

use deskhand_core::{Result, command::Args, screen::Input, testing::TestHost};
use deskhand_services::collection::Collection;
use serde_json::{Value, json};

use super::*;

fn with_link(link: &str, more: &str) -> TestHost {
    TestHost::start(
        &[FEATURE],
        &format!("[[quicklink]] # mine\nid = 'q'\nname = 'Docs'\nlink = '{link}' # here\n{more}"),
    )
}

/// What `xdg-open` was given.
fn open(test: &TestHost, value: &str) -> Result<String> {
    let takes_one = test.host.commands.find("quicklink.q")?.args.len() == 1;
    let args = if takes_one { Args::default().with("Argument", value) } else { Args::default() };
    test.call("quicklink.q", args, false)?;
    Ok(test.desktop.applications.state().jobs.pop().unwrap().command[1].clone())
}

#[test]
fn the_shape_decides_the_kind_and_a_value_cannot_change_it() {
    for (link, expected) in [
        ("https://example.org/?q={argument}", "https://example.org/?q=a%26b%20c"),
        ("example.org/{query | uppercase}", "https://example.org/A%26B%20C"),
        ("example.org/?{argument | percent-encode}", "https://example.org/?a%26b%20c"),
        ("example.org/?{argument | raw}", "https://example.org/?a&b c"),
        ("example.org:8080", "https://example.org:8080"),
        ("localhost:3000/{cursor}", "https://localhost:3000/{cursor}"),
        ("mailto:a@example.org?subject={argument}", "mailto:a@example.org?subject=a%26b%20c"),
        ("tel:12345", "tel:12345"),
    ] {
        assert_eq!(open(&with_link(link, ""), "a&b c").as_deref(), Ok(expected));
    }
    for link in ["notes", "two words", "{argument}", "--help", "./here", ""] {
        assert!(Link::try_from(link.to_owned()).is_err(), "{link}");
    }
}

#[test]
fn a_value_in_a_path_is_not_encoded() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a&b 100%");
    fs::write(&file, "").unwrap();
    for scheme in ["", "file://"] {
        let test = with_link(&format!("{scheme}{}/{{argument}}", folder.path().display()), "");
        assert_eq!(open(&test, "a&b 100%").unwrap(), file.to_str().unwrap());
    }
}

#[test]
fn what_cannot_be_opened_is_reported_and_nothing_opens() {
    for (link, more, expected) in [
        ("example.org/{clipboard}", "", "clipboard holds no text"),
        ("~/{argument default=/proc}", "", "no such file"),
        ("/no/such/path", "", "no such file"),
        ("example.org", "open_with = 'absent.desktop'", "`absent` is not installed"),
        ("deskhand://command/quicklink.q", "", "cannot run a quicklink"),
    ] {
        let test = with_link(link, more);
        let refusal = open(&test, "").unwrap_err();
        assert!(refusal.message.contains(expected), "{refusal}");
        let state = test.desktop.applications.state();
        assert!(state.jobs.is_empty() && state.launched.is_empty());
    }
}

#[test]
fn a_rename_keeps_the_id_and_the_comments() {
    let test = with_link("example.org", "");
    let (before, form) = (test.config_text(), test.host.service::<Library>().form(Some(0)));
    let values = form.fields.iter().map(|it| (it.name.clone(), it.control.value()));
    let args = Args(values.collect()).with("name", "Manual");
    test.finish(form.submit.run(Input { host: test.host.clone(), query: String::new(), args }))
        .unwrap();
    assert_eq!(test.config_text(), before.replace("'Docs'", "\"Manual\""));
    assert_eq!(test.host.commands.get("quicklink.q").unwrap().title, "Manual");
}

#[test]
fn a_deletion_leaves_the_comments_above() {
    let record = |name| format!("[[quicklink]]\nname = '{name}'\nlink = 'a.org'\n");
    let test = TestHost::start(
        &[FEATURE],
        &format!("# My config\n{}\n# off = true\n{}", record("a"), record("b")),
    );
    for (id, left) in [("quicklink.a", record("b")), ("quicklink.b", String::new())] {
        let library = test.host.service::<Library>();
        test.finish(async move { library.delete(id).await }).unwrap();
        assert_eq!(test.config_text(), format!("# My config\n\n# off = true\n{left}"));
    }
}

fn exchange(test: &TestHost, command: &str, contents: &str) -> Result<Value> {
    let file = test.folder.path().join("links.json");
    fs::write(&file, contents).unwrap();
    test.call(command, Args::default().with("path", file.to_str().unwrap()), true)
}

#[test]
fn an_import_counts_what_it_skips_and_an_export_has_the_rest() {
    let test = with_link("example.org", "");
    let new = json!({ "name": "Say \"hi\"\n[keys]", "link": "example.org/{argument name='a'}" });
    let file = json!([{ "name": "DOCS", "link": "a.org" }, { "name": "Twin", "link": "example.org" }, new, new, { "name": "Bad", "link": "?" }, 7]);
    let report = exchange(&test, "quicklinks.import", &format!("\u{feff}{file}"));
    assert_eq!(report, Ok(json!({ "imported": 1, "duplicates": 3, "invalid": 2 })));

    exchange(&test, "quicklinks.export", "").unwrap();
    let exported: Value =
        serde_json::from_slice(&fs::read(test.folder.path().join("links.json")).unwrap()).unwrap();
    assert_eq!(
        exported,
        json!({ "version": 1, "quicklinks": [{ "name": "Docs", "link": "example.org" }, new] })
    );
}

#[test]
fn an_unreadable_config_is_never_written_over() {
    let test = with_link("example.org", "[unfinished");
    let before = test.config_text();
    assert!(exchange(&test, "quicklinks.import", r#"[{"name":"a","link":"a.org"}]"#).is_err());
    assert_eq!(test.config_text(), before);
}

#[test]
fn a_bad_record_costs_only_itself() {
    let test = with_link("not a link", "[[quicklink]]\nname = 'Good One'\nlink = 'a.org'");
    let ids = Vec::from_iter(
        test.host.service::<Library>().members().iter().map(|it| it.command.id.clone()),
    );
    assert_eq!(ids, ["quicklink.Good One"]);
}
