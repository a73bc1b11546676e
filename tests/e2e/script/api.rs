//! Choosers, the clipboard, windows and balloons, from Python.

use deskhand_harness::Rect;

use super::*;

const NOTE: &str =
    "def note(*values): open('notes', 'a').write(' '.join(map(str, values)) + '\\n')\n";

#[test]
fn a_chooser_takes_typing_at_once_streams_and_has_pages() {
    let session = &Session::x11();
    let body = "class Fruit(CandidateSource):
    name, background = 'Fruit', True
    def candidates(self):
        while not os.path.exists('go'): time.sleep(0.01)
        yield from (Candidate(it, icon='🍎') for it in ('pear', 'plum', 'apple'))
    def preview(self, candidate): return CandidatePreview(text=candidate.display.upper())
    def remove(self, candidate): return True
    def on_chosen(self, candidate, flags): note(candidate.display, flags)
class Old(ChooserAction):
    def list_items(self): return [('', 'one', 1), ('', 'two', 2)]
    def on_chosen(self, item, flags): note(item[2], flags)
tools = ClipboardToolsSource([('', 'Upper', str.upper), ('', 'Plume', lambda it: None)])
kt['F1'] = ShowCandidates([ChooserPage('Eat', [Fruit()]), ChooserPage('Change', [tools, KeyBindingsSource()])])
kt['F2'] = Old()
keymap.define_keytable(app='xterm')['F4'] = Old()
kt['F3'] = lambda: note('F3')";
    let (deskhand, window) =
        (running(session, &script(&[NOTE, body].concat())), session.open_window("xterm", "Shell"));
    session.play("F1 P L");
    deskhand.wait_for_state(|state| state.query == "pl" && state.rows.is_empty());
    session.write("go", "");
    deskhand.wait_for_state(|state| {
        state.titles().first() == Some(&"plum")
            && state.preview.as_deref().is_some_and(|it| it.contains("PLUM"))
    });
    keep_picture(session, "chooser");
    session.play("Right");
    deskhand
        .wait_for_state(|state| state.query == "pl" && state.titles().first() == Some(&"Plume"));
    session.play("Left +LShift Delete -LShift");
    deskhand.wait_for_state(|state| state.titles() == ["apple"]);
    session.play("+LAlt Return -LAlt");
    file_gets(session, "notes", "apple 1\n");

    session.play("F1 F2");
    deskhand.wait_for_state(|state| state.titles() == ["one", "two"]);
    session.play("F2");
    deskhand.wait_for_state(|state| !state.visible);
    wait_until("the terminal", || window.is_focused());
    for is_open in [true, false] {
        command(&deskhand, "keys.status");
        session.play("F4");
        deskhand.wait_for_state(|state| state.visible == is_open && state.has_keyboard == is_open);
    }
    session.play("F2 T W Return");
    file_gets(session, "notes", "apple 1\n2 0\n");
    session.play("F1 Right F 3 Return");
    file_gets(session, "notes", "apple 1\n2 0\nF3\n");
    crate::clipboard::copy(session, &deskhand, "quiet");
    session.play("F1 Right U P P Return");
    wait_for_eq(|| window.text(), "QUIET");
}

#[test]
fn the_clipboard_and_its_history_are_deskhands() {
    let session = &Session::x11();
    let body = "def work():
    history = keymap.clipboard_history
    note(keymap.clipboard.get_text())
    with keymap.ui.preserve_clipboard(): keymap.clipboard.set_text('lent')
    history.add_item('two\\nlines')
    history.max_items = 1
    note(history.items(), history.get_current())
    history.remove_item('two\\nlines')
    keymap.pop_balloon('done', 'It is done', near=(300, 200, 10, 10))
kt['F1'] = work
kt['F2'] = keymap.close_balloon";
    let deskhand = running(session, &script(&[NOTE, body].concat()));
    crate::clipboard::copy(session, &deskhand, "mine");
    session.play("F1");
    file_gets(session, "notes", "mine\n[('two\\nlines', 'two lines')] mine\n");
    wait_until("the balloon", || session.screenshot().pixel(305, 225) != [0; 3]);
    let listed = crate::clipboard::listed(&deskhand);
    assert!(
        listed.contains(&"mine".into()) && !listed.contains(&"two\nlines".into()),
        "{listed:?}"
    );
    session.play("F2");
    wait_for_eq(|| session.screenshot().pixel(305, 225), [0; 3]);
}

#[test]
fn windows_are_listed_placed_and_walked_through() {
    let session = &Session::x11();
    let app = session.install_app("notes", "Notes");
    let body = "def work():
    window = keymap.find_window(app='Pad.exe', title='o*')
    note(window.set_frame(100, 120, 400, 300), window.get_frame(), keymap.screen_work_frames(), keymap.focus.window_title)
    note(window.minimize(), keymap.get_active_window().title, keymap.find_window(title='none'))
kt['F1'] = work
kt['F2'] = ActivateApplication('pad')
kt['F3'] = MoveWindow(direction='right', distance=9999)
kt['F4'] = ActivateApplication('notes', launch='Notes.app')
kt['F5'] = lambda: (keymap.get_active_window().maximize(), note(keymap.get_active_window().is_maximized()))";
    let _deskhand = running(session, &script(&[NOTE, body].concat()));
    let _windows = [("pad", "one"), ("pad", "two"), ("other", "three")]
        .map(|(app, title)| session.open_recorder(app, title));
    session.play("F1");
    let notes = "True (100, 120, 400, 300) [(0, 0, 1280, 800)] three\nTrue three None\n";
    file_gets(session, "notes", notes);
    for title in ["two", "one"] {
        session.play("F2");
        wait_until(title, || titled(session, title).focused);
    }
    wait_for_eq(|| titled(session, "one").frame, Rect { x: 100, y: 120, width: 400, height: 300 });
    // Openbox may still be flying that one in.
    let other = titled(session, "two").frame;
    session.play("F2");
    wait_until("the other", || titled(session, "two").focused);
    session.play("F3");
    wait_for_eq(|| titled(session, "two").frame, Rect { x: 1280 - other.width as i32, ..other });
    session.play("F4 F5");
    app.wait_for_launch();
    file_gets(session, "notes", &format!("{notes}True\n"));
}

#[test]
fn keyhacs_own_config_is_linked_after_asking() {
    let session = &Session::x11();
    session.write(".keyhac/extensions/word.py", "KEY = 'A'");
    session.write(
        ".keyhac/config.py",
        format!("\u{feff}{}", script("import word\nkt['F1'] = word.KEY").replace('\n', "\r\n")),
    );
    let (deskhand, window) = (started(session, ""), session.open_recorder("editor", "Editor"));
    let refused = deskhand.spawn(&["run", "import.keyhac"], "");
    deskhand.wait_for_state(|state| state.dialog.is_some() && state.has_keyboard);
    session.press("Esc");
    assert_eq!(refused.wait().code, Some(1));
    assert!(!deskhand.dir("XDG_CONFIG_HOME").join("config.py").exists());
    deskhand.run(&["run", "import.keyhac", "--yes"]).success();
    wait_until("the grab", || session.is_keyboard_grabbed() && window.is_focused());
    command(&deskhand, "keys.status");
    session.play("F1");
    wait_until("its key", || window.events().ends_with("+A -A"));
}
