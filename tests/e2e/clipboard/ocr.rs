//! Text in pictures, through the real Tesseract and Poppler.

use deskhand_harness::require;

use super::*;

/// A height, and either lines of text or a grey picture.
type Page<'a> = (u32, &'a [String], Option<&'a [u8]>);

fn pdf(pages: &[Page<'_>]) -> Vec<u8> {
    let stream = |entries: &str, data: &[u8]| {
        [format!("<<{entries}/Length {}>>stream\n", data.len()).as_bytes(), data, b"\nendstream"]
            .concat()
    };
    let kids = String::from_iter((0..pages.len()).map(|page| format!("{} 0 R ", 4 + 3 * page)));
    let mut objects: Vec<Vec<u8>> = vec![
        b"<</Type/Catalog/Pages 2 0 R>>".into(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}>>", pages.len()).into(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".into(),
    ];
    for (height, lines, picture) in pages {
        let (contents, image) = (objects.len() + 2, objects.len() + 3);
        let resources = format!("<</Font<</F 3 0 R>>/XObject<</I {image} 0 R>>>>");
        objects.push(format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 700 {height}]/Contents {contents} 0 R/Resources{resources}>>").into());
        let text = String::from_iter(lines.iter().map(|line| format!("({line})' ")));
        let drawn = picture
            .map_or(format!("BT/F 28 Tf 47 TL 40 {} Td{text}ET", height - 20), |_| {
                format!("700 0 0 {height} 0 0 cm/I Do")
            });
        objects.push(stream("", drawn.as_bytes()));
        let entries = format!(
            "/Subtype/Image/Width 700/Height {height}/ColorSpace/DeviceGray/BitsPerComponent 8"
        );
        objects.push(stream(&entries, picture.unwrap_or_default()));
    }
    let numbered = (1..).zip(objects).map(|(number, body)| {
        [format!("{number} 0 obj\n").into(), body, b"\nendobj\n".into()].concat()
    });
    [
        b"%PDF-1.4\n".into(),
        numbered.collect::<Vec<_>>().concat(),
        b"trailer<</Root 1 0 R>>\n%%EOF\n".into(),
    ]
    .concat()
}

/// With `-png`, or `-gray` for a PGM.
fn drawn(session: &Session, lines: &[String], format: &str) -> Vec<u8> {
    session.write("page.pdf", pdf(&[(80 + 47 * lines.len() as u32, lines, None)]));
    session.run("pdftoppm", &["-r", "72", "-singlefile", format, "page.pdf", "page"]);
    std::fs::read(session.dir("HOME").join(if format == "-png" { "page.png" } else { "page.pgm" }))
        .expect("the picture")
}

fn copy_text_of(session: &Session, deskhand: &Deskhand, picture: &[u8]) {
    let before = listed(deskhand).len();
    session.copy_as("image/png", picture);
    wait_for_eq(|| listed(deskhand).len(), before + 1);
    open_history(deskhand);
    session.press("Ctrl-Shift-T");
}

#[test]
fn each_line_of_a_tall_picture_is_copied_once_and_in_order() {
    let (session, _) = (&Session::x11(), require("tesseract"));
    let (deskhand, lines) = (
        started(session, ""),
        Vec::from_iter((100..190).map(|nth| format!("The number is {nth}"))),
    );
    copy_text_of(session, &deskhand, &drawn(session, &lines, "-png"));
    wait_for_eq(|| listed(&deskhand)[0].clone(), lines.join("\n"));
    assert_eq!(session.clipboard(), lines.join("\n"));

    copy_text_of(session, &deskhand, &drawn(session, &[], "-png"));
    wait_for_notice(&deskhand, "No text");
}

#[test]
fn a_newer_copy_is_left_alone_and_a_missing_program_is_named() {
    let session = &Session::x11();
    let wait_for_go = format!(
        "#!/bin/sh\n: > ~/began\nuntil [ -e ~/go ]; do sleep .05; done\nexec {} \"$@\"",
        require("tesseract").display()
    );
    session.install_program("tesseract", &wait_for_go);
    let deskhand = started(session, "");
    copy_text_of(session, &deskhand, &drawn(session, &["Slowly read".into()], "-png"));
    deskhand_harness::wait_until("the program", || session.dir("HOME").join("began").exists());
    copy(session, &deskhand, "newer");
    session.write("go", "");
    wait_for_notice(&deskhand, "left alone");
    assert_eq!(session.clipboard(), "newer");

    deskhand.quit();
    deskhand.start_with_env(&[("PATH", "/nowhere")]);
    copy_text_of(session, &deskhand, &png(9, 9));
    wait_for_notice(&deskhand, "`tesseract`");
}

#[test]
fn once_it_is_switched_on_old_pictures_and_pdfs_are_found_by_their_text() {
    let session = &Session::x11();
    let tesseract =
        format!("#!/bin/sh\necho >> ~/runs\nexec {} \"$@\"", require("tesseract").display());
    session.install_program("tesseract", &tesseract);
    let deskhand = started(session, "");
    copy(session, &deskhand, "a typed walrus");
    let scan = drawn(session, &["Scanned walrus".into()], "-gray");
    let document = pdf(&[
        (127, &["Embedded penguin".into()], None),
        (127, &[], Some(&scan[scan.len() - 700 * 127..])),
    ]);
    session.copy_as(
        "text/uri-list",
        format!("file://{}", session.write("scan.pdf", document).display()).as_bytes(),
    );
    wait_for_eq(|| listed(&deskhand).len(), 2);
    session.copy_as("image/png", &drawn(session, &["Pictured walrus".into()], "-png"));
    wait_for_eq(|| listed(&deskhand).len(), 3);
    let kinds =
        |query| Vec::from_iter(entries(&deskhand, query).into_iter().map(|it| it["kind"].clone()));
    let runs = || std::fs::read(session.dir("HOME").join("runs")).unwrap_or_default().len();
    assert_eq!((kinds("walrus").len(), runs()), (1, 0));

    deskhand.write_config(&config("[clipboard]\nocr_search = true"));
    wait_for_eq(|| kinds("walrus"), ["text", "image", "file"]);
    assert_eq!((kinds("penguin"), runs()), (vec!["file".into()], 2));

    deskhand.run(&["run", "clipboard.clear", "--yes"]).success();
    assert_eq!(traces(session, &deskhand, "scanned walrus"), [] as [PathBuf; 0]);
}
