//! Desktop entries as people save them, and icon themes as they are installed.

use std::{fs, path::Path, sync::Arc};

use deskhand_desktop::Applications;

fn with_files(root: &Path, files: &[(&str, &[u8])]) -> Arc<dyn Applications> {
    for (path, content) in files {
        let path = root.join(path);
        path.parent().map(fs::create_dir_all);
        fs::write(path, content).expect("a file");
    }
    let folders = ["HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS", "FLATPAK_SYSTEM_DIR"];
    deskhand_freedesktop::Session::new(folders.map(|name| (name, root))).applications()
}

#[test]
fn an_untidy_entry_reads_as_a_clean_one() {
    for content in [
        &b"[Desktop Entry]\nType=Application\nName=My Notes\nExec=notes\nKeywords=a;b\\;c;\n"[..],
        b"\xef\xbb\xbf[Desktop Entry]\r\nType=Application\r\nName=My Notes\r\nExec=notes\r\nKeywords=a;b\\;c",
        b"#!/usr/bin/env xdg-open\n\n [Desktop Entry] \nType = Application\nName = Old\nName = My\\sNotes \n\
          Comment=caf\xe9\nnonsense\nExec = notes\nKeywords=a; b\\;c ;;\n[Other]\nName=Other",
    ] {
        let root = tempfile::tempdir().unwrap();
        let apps = with_files(root.path(), &[("applications/notes.desktop", content)]).scan();
        let app = apps.iter().find(|app| app.id == "notes").unwrap();
        assert_eq!(app.name, "My Notes");
        assert_eq!(app.keywords, ["a", "b;c", "notes"]);
    }
}

#[test]
fn an_icon_comes_from_the_theme_then_its_parents_then_hicolor_then_pixmaps() {
    let index = |parent: &str| {
        let sizes = "[16]\nSize=16\nType=Fixed\n[48]\nSize=48\nType=Fixed\n";
        format!("[Icon Theme]\nInherits={parent}\nDirectories=16,48\n{sizes}").into_bytes()
    };
    let root = tempfile::tempdir().unwrap();
    let applications = with_files(
        root.path(),
        &[
            ("icons/Child/index.theme", &index("Parent")),
            ("icons/Parent/index.theme", &index("Child")),
            ("icons/hicolor/index.theme", &index("")),
            ("icons/Child/16/a.png", b""),
            ("icons/Child/48/a.png", b""),
            ("icons/Parent/48/a.png", b""),
            ("icons/Parent/16/b.svg", b""),
            ("icons/hicolor/48/b.png", b""),
            ("icons/hicolor/48/c.png", b""),
            ("pixmaps/c.xpm", b""),
            ("pixmaps/d.xpm", b""),
        ],
    );
    let theme = applications.icon_theme(Some("Child"));
    for (name, pixels, file) in [
        ("a", 16, "icons/Child/16/a.png"),
        ("a.png", 48, "icons/Child/48/a.png"),
        ("b", 48, "icons/Parent/16/b.svg"),
        ("c", 16, "icons/hicolor/48/c.png"),
        ("d", 16, "pixmaps/d.xpm"),
    ] {
        assert_eq!(theme.find(name, pixels), Some(root.path().join(file)));
    }
    assert_eq!(theme.find("e", 16), None);
}
