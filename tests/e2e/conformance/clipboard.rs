//! Capturing copies, and getting text into other programs.

use super::*;
use crate::{
    clipboard::{copy, listed, traces},
    editor::Editor,
};

const MIXED: &str = "Grüße ^ 日本語 👍🏽";

on_every_desktop!(a_copy_is_kept_and_pasted_into_a_terminal_and_an_editor, |session| {
    let deskhand = started(session, "");
    let terminal = session.open_window("xterm", "Shell");
    copy(session, &deskhand, MIXED);
    copy(session, &deskhand, "later");
    let paste = || {
        open_screen(&deskhand, "clipboard.history");
        session.type_text("Gr");
        deskhand.wait_for_state(|state| state.rows.len() == 1 && state.selected.is_some());
        session.press("Enter");
    };
    wait_until("the terminal", || terminal.is_focused());
    paste();
    wait_for_eq(|| terminal.text(), MIXED);
    let editor = Editor::open(session, "");
    paste();
    editor.gets(MIXED);
    assert_eq!(session.clipboard(), MIXED);
    assert_eq!(listed(&deskhand), [MIXED, "later"]);
});

on_every_desktop!(a_password_is_not_kept_even_once_its_manager_has_gone, |session| {
    let deskhand = started(session, "");
    copy(session, &deskhand, "before");
    drop(copy_in_app(session, "x-kde-passwordManagerHint"));
    wait_until("its window to go", || session.windows().iter().all(|it| it.title != "Vault"));
    copy(session, &deskhand, "after");
    assert_eq!(listed(&deskhand), ["after", "before"]);
    assert_eq!(traces(session, &deskhand, "hunter2"), Vec::<std::path::PathBuf>::new());
});

on_every_desktop!(a_plain_copy_outlives_its_app_and_a_snippet, |session| {
    let deskhand = crate::deskhand(session);
    session.write(deskhand.dir("XDG_CONFIG_HOME").join("snippets/sign.md"), MIXED);
    let deskhand = started(session, "[commands.'snippet.sign']\nkey = 'Ctrl-Alt-G'");
    let app = copy_in_app(session, "text/html");
    wait_for_eq(|| listed(&deskhand), ["hunter2"]);
    drop(app);
    let editor = Editor::open(session, "");
    wait_for_eq(|| session.clipboard(), "hunter2");
    session.press("Ctrl-Alt-G");
    editor.gets(MIXED);
    wait_for_eq(|| session.clipboard(), "hunter2");
    assert_eq!(listed(&deskhand), ["hunter2"]);
});

/// The copy has a form of `extra_type` beside its text.
fn copy_in_app(session: &Session, extra_type: &str) -> deskhand_harness::Process {
    let app = session.install_program("manager", &format!("#!/usr/bin/python3\n{COPIER}"));
    let app =
        session.spawn("manager", session.command(app).arg(extra_type).env("GSK_RENDERER", "cairo"));
    wait_until("its window", || titled(session, "Vault").focused);
    session.press("C");
    wait_until("the copy", || app.stdout().contains("copied"));
    wait_for_eq(|| session.clipboard(), "hunter2");
    app
}

/// Copies when a key is pressed in its window.
const COPIER: &str = "import gi, os, sys
gi.require_versions({'Gdk': '4.0', 'Gtk': '4.0'})
from gi.repository import Gdk, GLib, Gtk
window, keys = Gtk.Window(title='Vault'), Gtk.EventControllerKey()
def copy(*_):
    text = b'hunter' + b'2'
    forms = {'text/plain;charset=utf-8': text, sys.argv[1]: b'secret'}
    if 'DISPLAY' in os.environ:
        forms['UTF8_STRING'] = text
    forms = [Gdk.ContentProvider.new_for_bytes(name, GLib.Bytes(it)) for name, it in forms.items()]
    window.get_clipboard().set_content(Gdk.ContentProvider.new_union(forms))
    print('copied', flush=True)
keys.connect('key-pressed', copy)
window.add_controller(keys)
window.present()
GLib.MainLoop().run()";

on_every_desktop!(a_snippet_is_typed_by_its_key_and_the_clipboard_stays, |session| {
    let snippet = "[commands.'snippet.sign']\nkey = 'Ctrl-Alt-G'";
    let deskhand = crate::deskhand(session);
    session.write(deskhand.dir("XDG_CONFIG_HOME").join("snippets/sign.md"), MIXED);
    let deskhand = started(session, snippet);
    copy(session, &deskhand, "mine");
    let editor = Editor::open(session, "");
    session.press("Ctrl-Alt-G");
    editor.gets(MIXED);
    wait_for_eq(|| session.clipboard(), "mine");
    assert_eq!(listed(&deskhand), ["mine"]);
});

on_every_desktop!(
    the_selection_is_read_and_the_clipboard_is_as_it_was,
    crate::quicklinks::reads_the_editors_selection
);

#[test]
fn full_on_gnome_the_paste_chord_survives_ibus() {
    deskhand_harness::require("ibus-daemon");
    let session = &Session::builder(Desktop::Gnome).env("HARNESS_IBUS", "1").start();
    let (deskhand, terminal) = (started(session, ""), session.open_window("foot", "Shell"));
    wait_until("IBus", || session.evaluate("return Main.inputMethod._context !== null") == true);
    copy(session, &deskhand, MIXED);
    open_screen(&deskhand, "clipboard.history");
    session.type_text("Gr");
    deskhand.wait_for_state(|state| state.query == "Gr" && state.selected.is_some());
    session.press("Enter");
    wait_for_eq(|| terminal.text(), MIXED);
}
