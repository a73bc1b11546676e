use deskhand_desktop::Client;
use deskhand_spatial_engine::{Rules, Verdict};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    verdict: Verdict,
    window: Client,
}

#[test]
fn each_window_of_a_real_app_gets_its_verdict() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus")).unwrap();
    let files = folder.map(|entry| entry.unwrap().path());
    let mut count = 0;
    for file in files.filter(|file| file.extension().is_some_and(|it| it == "json")) {
        let cases: Vec<Case> = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        for Case { verdict, window } in cases {
            assert_eq!(Rules::default().verdict(&window), verdict, "{file:?}: {window:#?}");
            count += 1;
        }
    }
    assert!(count > 30, "only {count} cases");
}
