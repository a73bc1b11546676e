use super::*;

on_three_desktops!(
    a_layout_places_what_is_open_starts_the_rest_and_names_what_it_cannot,
    |session| {
        ["a", "doc"].into_iter().for_each(|id| install_terminal(session, id));
        let deskhand = started(
        session,
        "[[windows.layouts]]
        name = 'My Desk'
        apps = [
          { app = 'app-a', width = 0.5, height = 0.5, position = 'top-left', frontmost = true },
          { app = 'APP-A', width = 0.5, height = 0.5, position = 'bottom-left' },
          { app = 'app-doc', width = 0.5, height = 0.5, position = 'top-right', open = 'note:one' },
          { app = 'app-doc', width = 0.5, height = 0.5, position = 'bottom-right', open = 'note:two' },
          { app = 'app-doc', open = 'note:two' },
          { app = 'app-a', display = { id = 'DP-9', name = 'Dell' } },
          { app = 'nothing' },
        ]",
    );
        let _windows = [session.open_window("app-doc", "old"), session.open_window("app-a", "low")];
        let (old, _) = (put(session, "old", (700, 100)), put(session, "low", (30, 390)));
        let skipped = [
            "DOC is there twice with note:two",
            "A belongs on Dell, which is not connected",
            "nothing is not installed",
        ];
        let expected = json!({ "placed": 4, "skipped": skipped });
        assert_eq!(command(&deskhand, "window-layout.my-desk"), expected);
        for (title, x, y) in
            [("a", 0, 0), ("low", 0, 400), ("note:one", 640, 0), ("note:two", 640, 400)]
        {
            lies_in(session, title, rect(x, y, 640, 400));
        }
        sees(session, "a* low note:one note:two old");
        assert_eq!(frame(session, "old"), old);
        wait_for_notice(&deskhand, "Dell");
    }
);

on_three_desktops!(a_captured_layout_gives_every_frame_back_on_both_displays, 2, |session| {
    let second = shrink_second_monitor(session);
    let deskhand = started(session, "[windows]\ngap = 12");
    let _terminals = ["a", "b"].map(|it| session.open_window("term", it));
    let _window = gtk_window(session, "c", "window.set_titlebar(Gtk.HeaderBar(title='c'))");
    for (title, corner) in [("a", (33, 57)), ("b", (701, 303)), ("c", (1501, 211))] {
        put(session, title, corner);
    }
    let captured = frames(session);
    open_screen(&deskhand, "window-layout.capture");
    session.press("Ctrl-Enter");
    wait_for_notice(&deskhand, "needs a name");
    assert!(!config_text(&deskhand).contains("layouts"));
    session.type_text("Work");
    session.press("Ctrl-Enter");
    wait_for_notice(&deskhand, "Saved");
    assert!(config_text(&deskhand).contains(second), "{}", config_text(&deskhand));
    command(&deskhand, "palette.hide");

    for (title, id) in [("a", "top-left-quarter"), ("b", "right-half"), ("c", "previous-display")] {
        command(&deskhand, &format!("window.{id} window={}", titled(session, title).id));
    }
    assert!(frames(session).iter().zip(&captured).all(|(now, before)| now != before));
    for _ in 0..2 {
        assert_eq!(command(&deskhand, "window-layout.work"), json!({ "placed": 3, "skipped": [] }));
        wait_for_eq(|| frames(session), captured.clone());
    }
});

deskhand_harness::on_both_desktops!(the_editor_previews_each_key_and_keeps_a_draft, |session| {
    install_terminal(session, "a");
    let deskhand = started(session, "");
    let shows = |text: &str| {
        deskhand
            .wait_for_state(|state| state.preview.as_ref().is_some_and(|it| it.starts_with(text)))
    };
    let type_width = |text: &str| {
        session.press("Ctrl-A");
        session.type_text(text);
    };
    let _window = session.open_window("app-a", "a");
    open_screen(&deskhand, "window-layout.create");
    session.type_text("Side\n");
    shows("A 640 × 800");
    session.type_text("\t\t\t");
    for (typed, size) in [("250", "A 1280 × 800"), ("wide", "A 640 × 800"), ("25%", "A 320 × 800")]
    {
        type_width(typed);
        shows(size);
    }
    session.press("Enter");
    deskhand.wait_for_state(|state| {
        state.titles() == ["A", "Add App", "Save"] && state.selected.as_deref() == Some("0")
    });
    command(&deskhand, "palette.hide");

    assert_eq!(open_screen(&deskhand, "window-layout.create").query, "Side");
    session.press("Ctrl-Enter");
    wait_for_notice(&deskhand, "Saved");
    session.type_text("side");
    deskhand.wait_for_state(|state| state.selected.as_deref() == Some("window-layout.side"));
    session.press("Enter");
    lies_in(session, "a", rect(0, 0, 320, 800));
    assert_eq!(open_screen(&deskhand, "window-layout.create").titles(), ["Add App", "Save"]);
});
