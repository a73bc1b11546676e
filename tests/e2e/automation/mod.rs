//! Working real apps through AT-SPI, judged by what they save, print or submit.

mod from_python;

use deskhand_harness::{
    Button, Desktop, Process, Session, on_both_desktops, wait_for, wait_for_eq, wait_until,
};
use serde_json::{Value, json};

use crate::{desks::*, editor::Editor, *};

/// Of `3.0`, `4.0` or `qt`. Returns once it describes itself.
pub fn open_form(session: &Session, deskhand: &Deskhand, toolkit: &str) -> Process {
    session.accessibility_bus();
    let mut python = session.command("/usr/bin/python3");
    python
        .args(["-c", include_str!("form.py"), toolkit])
        .env("GSK_RENDERER", "cairo")
        .env_remove("NO_AT_BRIDGE");
    let form = session.spawn("form", &mut python);
    wait_until("the form", || titled(session, "Order").focused);
    wait_until("its controls", || {
        deskhand.run(&["run", "ui.find", "name=Send", "--json"]).stdout.contains("\"rect\":[")
    });
    form
}

fn middle(control: &Value) -> (i32, i32) {
    let [x, y, width, height] =
        [0, 1, 2, 3].map(|at| control["rect"][at].as_i64().expect("a rect") as i32);
    (x + width / 2, y + height / 2)
}

/// Reading a menu has a second in all, which a loaded machine may exceed.
fn menu(deskhand: &Deskhand) -> Value {
    wait_for("the menu", || {
        serde_json::from_str(&deskhand.run(&["run", "menu.list", "--json"]).stdout).ok()
    })
}

fn works_a_form(session: &Session, toolkit: &str) {
    let deskhand = started(session, "");
    crate::clipboard::copy(session, &deskhand, "mine");
    let form = open_form(session, &deskhand, toolkit);
    assert_eq!(
        deskhand.run(&["run", "ui.fill", "name=Customer", "text=Zoë 日本"]).success(),
        "paste\n"
    );
    assert_eq!(command(&deskhand, "ui.fill name=Secret text=hunter1 methods=keys"), "keys");
    command(&deskhand, "ui.fill name=Secret text=hunter2");
    command(&deskhand, "ui.fill name=Customer text=! clear=false");
    assert_eq!([0, 1].map(|_| command(&deskhand, "ui.check name=Gift")), [true, false]);
    command(&deskhand, "ui.press role=AXButton name=send");
    wait_for_eq(|| form.stdout(), "Zoë 日本! hunter2 True\n");
    assert_eq!(
        (session.clipboard(), crate::clipboard::listed(&deskhand)),
        ("mine".into(), vec!["mine".into()])
    );

    let outline = deskhand.run(&["run", "ui.tree", "outline=true"]).success();
    assert!(
        outline.contains("\"Customer\" = \"Zoë 日本!\"") && !outline.contains("hunter2"),
        "{outline}"
    );
    assert_eq!(command(&deskhand, "ui.text role=PasswordText")["text"], Value::Null);
    for (call, refusal) in [
        (&["ui.press", "name=Closed"][..], "is disabled"),
        (&["ui.press", "role=Button"], "that match"),
        (&["ui.fill", "name=Customer"], "needs a value"),
        (&["ui.press", "name=Nothing"], "No control matches"),
        (&["ui.fill", "name=Send", "role=Button", "text=x"], "takes no text"),
    ] {
        let said = deskhand.run(&[&["run"], call].concat()).stderr;
        assert!(said.contains(refusal), "{call:?}: {said}");
    }

    // A real click where it is said to be.
    let send = command(&deskhand, "ui.find role=Button name=Send")[0].clone();
    let (x, y) = middle(&send);
    let under = command(&deskhand, &format!("ui.at x={x} y={y}"));
    assert_eq!(under["name"], "Send");
    session.click(Button::Left, (send["rect"][0].as_i64().expect("a rect") as i32 + 4, y + 8));
    wait_for_eq(|| form.stdout().lines().count(), 2);

    assert_eq!(menu(&deskhand), json!([{ "path": ["File", "Export"], "shortcut": null }]));
    command(&deskhand, "menu.choose path=file>export");
    wait_until("the item", || form.stdout().ends_with("True\nexport\n"));
}

on_both_desktops!(a_form_in_gtk_3_is_filled_and_sent, |session| works_a_form(session, "3.0"));
on_both_desktops!(a_form_in_gtk_4_is_filled_and_sent, |session| works_a_form(session, "4.0"));

#[test]
fn full_a_form_in_qt_is_filled_and_sent() {
    works_a_form(&Session::x11(), "qt");
}

#[test]
fn full_a_menu_that_qt_exports_to_a_panel_is_found() {
    let session = &Session::x11();
    let registrar = session.spawn(
        "registrar",
        session.command("/usr/bin/python3").args(["-c", include_str!("registrar.py")]),
    );
    session.run("gdbus", &["wait", "--session", "com.canonical.AppMenu.Registrar"]);
    let deskhand = started(session, "");
    let form = session.spawn(
        "form",
        session.command("/usr/bin/python3").args(["-c", include_str!("form.py"), "qt"]),
    );
    wait_until("its menu", || {
        registrar.stdout().contains("registered") && titled(session, "Order").focused
    });
    assert_eq!(menu(&deskhand), json!([{ "path": ["File", "Export"], "shortcut": null }]));
    command(&deskhand, "menu.choose path=File>Export");
    wait_for_eq(|| form.stdout(), "export\n");
}

on_desktops!(a_typed_hint_presses_its_control_and_no_letter_reaches_the_app, 1, [openbox: Openbox, sway: Sway, kwin: Kwin, gnome: Gnome], |session| {
    let deskhand = started(session, "");
    let form = open_form(session, &deskhand, "3.0");
    let show = |name: &str| {
        let hints = command(&deskhand, "ui.hints");
        let hints = hints.as_array().expect("a list");
        assert!(hints.iter().all(|it| it["name"] != "Closed"));
        let hint = hints.iter().find(|it| it["name"] == name).expect("its hint").clone();
        let corner = [0, 1].map(|at| hint["rect"][at].as_i64().expect("a rect") as i32 - 3);
        wait_for_eq(|| session.screenshot().pixel(corner[0] + 1, corner[1] + 1), [0xff, 0xd6, 0x4a]);
        deskhand.wait_for_state(|state| state.has_keyboard);
        hint["label"].as_str().expect("letters").to_owned()
    };
    show("Send");
    session.press("Esc");
    deskhand.wait_for_state(|state| !state.has_keyboard);
    session.type_text(&show("Customer"));
    wait_until("the field", || deskhand.run(&["run", "ui.focused"]).stdout.contains("Customer"));
    session.press("Ctrl-A");
    session.type_text("new");
    session.type_text(&show("Gift"));
    wait_for_eq(|| command(&deskhand, "ui.find role=CheckBox")[0]["value"].clone(), 1);
    let label = show("Send");
    keep_picture(session, "hints");
    session.type_text(&label);
    wait_for_eq(|| form.stdout(), "new  True\n");
});

on_both_desktops!(a_menu_item_is_searched_for_and_acts_on_its_window, |session| {
    session.accessibility_bus();
    let deskhand = started(session, "");
    let editor = Editor::holding(session, "loud", "");
    let items = menu(&deskhand).to_string();
    assert!(
        items.contains(r#"{"path":["File","Save As..."],"shortcut":"Ctrl-Shift-S"}"#)
            && !items.contains("\"Undo\""),
        "{items}"
    );
    session.press("Ctrl-A");
    wait_until("the item", || menu(&deskhand).to_string().contains("To Uppercase"));
    open_screen(&deskhand, "menu.search");
    session.type_text("to upp");
    deskhand.wait_for_state(|state| state.titles().first() == Some(&"To Uppercase"));
    keep_picture(session, "menus");
    session.press("Enter");
    editor.gets("LOUD");
});

#[test]
fn a_frozen_gone_silent_or_ignored_app_ends_one_call_by_name() {
    let session = &Session::x11();
    let deskhand = started(session, "[ui]\nignored_apps = ['vault']");
    let said = |call: &str| {
        deskhand.run(&Vec::from_iter(["run"].into_iter().chain(call.split(' ')))).stderr
    };
    assert!(said("menu.search").contains("No window has the focus"));
    let _plain = session.open_recorder("plain", "Plain");
    assert!(said("ui.tree").contains("no accessibility bus"));
    let form = open_form(session, &deskhand, "3.0");
    let (_editor, _vault) =
        (Editor::holding(session, "fine", ""), session.open_recorder("vault", "Vault"));
    assert!(said("menu.search").contains("does not read vault"));
    assert!(said("ui.tree app=plain").contains("does not describe its controls"));
    let handle = command(&deskhand, "ui.find title=Order name=Send")[0]["element"]
        .as_str()
        .unwrap()
        .to_owned();
    let cut = command(&deskhand, "ui.tree app=mousepad max_nodes=5").to_string();
    assert_eq!((cut.matches("\"role\"").count(), cut.contains("\"truncated\":true")), (5, true));

    signal(session, "STOP", form.pid());
    assert!(said("ui.tree title=Order").contains("does not answer"));
    assert_eq!(command(&deskhand, "ui.text app=mousepad role=TextArea value=fine")["text"], "fine");
    drop(form);
    wait_until("its window to go", || {
        said(&format!("ui.press element={handle}")).contains("has closed")
    });
    assert!(
        said("ui.press element=1@x").contains("has closed")
            && said("ui.tree max_nodes=9999999").contains("must be")
    );
}
