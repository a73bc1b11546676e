use deskhand_core::{ErrorKind, Result, builtin::OPEN_LINK, command::Caller, hotkeys::Hotkeys};
use serde_json::{Value, json};

use crate::*;

fn follow(test: &TestHost, link: &str, answer: Option<usize>) -> Result<()> {
    test.palette.answers.borrow_mut().extend(answer);
    test.call(OPEN_LINK, Args::default().with("url", link), false).map(drop)
}

#[test]
fn arguments_get_their_declared_types_or_the_call_is_wrong() {
    let test = start("");
    let echo = |args| test.call("sample.echo", args, false);
    assert_eq!(echo(text("a").with("times", " 3")), Ok(json!({ "text": "a", "times": 3 })));
    for args in [Args::default(), text("a").with("times", "many"), text("a").with("other", 1)] {
        assert_eq!(echo(args).unwrap_err().kind, ErrorKind::WrongCall);
    }
}

#[test]
fn a_key_opens_the_fields_of_a_command_that_needs_them() {
    let test = start("");
    assert_eq!(test.run("sample.echo", Args::default(), Caller::Key), Ok(Value::Null));
    let opening = test.palette.opened.take().remove(0);
    assert!(opening.in_fields);
    assert_eq!(opening.screen.row(0).fields[0].name, "text");
}

#[test]
fn destroying_asks_unless_the_caller_said_yes() {
    let test = start("");
    let refused = test.run("sample.wipe", Args::default(), Caller::Key);
    assert_eq!(refused.unwrap_err().kind, ErrorKind::Cancelled);
    assert_eq!(test.call("sample.wipe", Args::default(), true), Ok(json!("wiped")));
    assert_eq!(test.palette.questions.borrow().len(), 1);
}

#[test]
fn a_panic_costs_one_command() {
    let test = start("");
    assert!(
        test.call("sample.crash", Args::default(), false).unwrap_err().message.contains("fault")
    );
    assert_eq!(test.call("sample.show", Args::default(), false), Ok(json!("shown")));
}

#[test]
fn a_link_opens_a_screen_unasked_but_asks_before_it_types() {
    let test = start("");
    assert_eq!(follow(&test, "deskhand://command/sample.show", None), Ok(()));
    assert!(test.palette.questions.borrow().is_empty());
    assert_eq!(follow(&test, "deskhand://search?fallbackText=1%2B2", Some(1)), Ok(()));
    assert_eq!(*test.palette.query.borrow(), "1+2");
}

#[test]
fn a_grant_covers_only_that_input_however_it_is_spelled() {
    let test = start("");
    let echo = "deskhand://command/sample.echo";
    assert_eq!(follow(&test, &format!("{echo}?fallbackText=a"), Some(2)), Ok(()));
    let test = test.restart(&[SAMPLE]);
    for same in [r#"arguments=["a"]"#, r#"arguments={"text":"a"}"#] {
        assert_eq!(follow(&test, &format!("{echo}?{same}"), None), Ok(()));
    }
    let other = format!("{echo}?fallbackText={}", "b".repeat(500));
    assert_eq!(follow(&test, &other, None).unwrap_err().kind, ErrorKind::Cancelled);
    assert!(test.palette.questions.take()[0].body.ends_with(&format!("\"{}…", "b".repeat(153))));
}

#[test]
fn a_bad_link_is_refused_with_a_notice() {
    let test = start("");
    let huge = format!("command/sample.echo?fallbackText={}", "a".repeat(65 * 1024));
    for (link, reason) in [
        ("command/sample.echo?arguments={", "not JSON"),
        ("command/sample.echo?arguments=[[1]]", "nested"),
        ("command/sample.echo?arguments=[1,2,3]", "more arguments"),
        ("command/sample.nope", "no command"),
        ("command/palette.state", "cannot run"),
        ("elsewhere", "use deskhand://"),
        (&huge, "64 KB"),
    ] {
        assert!(follow(&test, &format!("deskhand://{link}"), None).is_err());
        assert!(test.palette.last_notice().contains(reason), "{}", test.palette.last_notice());
    }
    assert!(test.palette.questions.borrow().is_empty());
}

#[test]
fn of_two_commands_with_one_key_the_later_wins_with_a_warning() {
    let test = start("[commands.'sample.wipe']\nkey = 'F7'\n[commands.'sample.show']\nkey = 'f7'");
    let hotkeys = test.host.service::<Hotkeys>();
    assert_eq!(
        [hotkeys.key_of("sample.wipe"), hotkeys.key_of("sample.show")],
        [None, "F7".parse().ok().map(deskhand_core::config::Hotkey::Chord)]
    );
    assert!(test.palette.last_notice().contains("`sample.wipe` and `sample.show` both have F7"));
}

#[test]
fn a_feature_that_is_switched_off_loses_its_commands_and_keys() {
    let key = "[commands.'sample.show']\nkey = 'F7'\n";
    let test = start(key);
    let _hotkeys = test.host.service::<Hotkeys>();
    assert_eq!(test.desktop.bound.borrow().len(), 2);
    test.write_config(&format!("{key}[sample]\noff = true"));
    test.wait_until("the feature to stop", || test.host.commands.get("sample.show").is_none());
    assert_eq!(*test.desktop.bound.borrow(), ["Alt-Space".parse().unwrap()]);
}
