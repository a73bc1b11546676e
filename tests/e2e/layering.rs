//! Imports run one way.

use std::{path::Path, process::Command};

use serde_json::Value;

/// Each folder, and the folders whose crates it may use. The first that fits counts.
const LAYERS: &[(&str, &[&str])] = &[
    ("crates/deskhand", &["crates/", "features/"]),
    ("features/", &["crates/services", "crates/ui", "crates/core", "crates/desktop", "engines/"]),
    ("crates/services", &["crates/core", "crates/desktop", "engines/"]),
    ("crates/ui", &["crates/core", "crates/desktop", "engines/"]),
    ("crates/core", &["crates/desktop", "engines/"]),
    ("crates/linux", &["crates/linux", "crates/desktop"]),
    ("crates/desktop", &[]),
    ("engines/", &["crates/desktop"]),
    ("tests/harness", &[]),
    ("bench", &["tests/harness", "engines/", "crates/desktop", "features/clipboard"]),
];

#[test]
fn no_crate_uses_one_above_or_beside_it() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--no-deps", "--offline"]);
    let metadata: Value = deskhand_harness::run(&mut cargo).json();
    let folder = |path: &Value| {
        let root = metadata["workspace_root"].as_str().unwrap();
        Some(Path::new(path.as_str()?).strip_prefix(root).unwrap().to_str().unwrap().to_owned())
    };
    let mut imports = 0;
    for package in metadata["packages"].as_array().unwrap() {
        let user = folder(&package["manifest_path"]).unwrap();
        let layer = LAYERS.iter().find(|(layer, _)| user.starts_with(layer));
        let (_, allowed) = layer.unwrap_or_else(|| panic!("{user} is in no layer"));
        let dependencies = package["dependencies"].as_array().unwrap().iter();
        for used in
            dependencies.filter(|it| it["kind"] != "dev").filter_map(|it| folder(&it["path"]))
        {
            assert!(allowed.iter().any(|it| used.starts_with(it)), "{user} must not use {used}");
            imports += 1;
        }
    }
    assert!(imports > 0);
}
