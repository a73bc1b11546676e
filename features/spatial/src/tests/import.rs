use deskhand_core::{command::Args, config::LiveConfig};
use serde_json::json;

use super::*;
use crate::SpatialSettings;

const THEIRS: &str = r##"
keybinding-preset = "fn"
gap = 12
panel-color = "#102030"
panel-opacity = 0.8
dock-attention = false
launch-at-login = true
tab-style = "sideways"

[category-colors]
web = "#ff8800"

[app-categories]
"com.apple.Safari" = "web"

[telemetry]
endpoint = "https://collector.example/secret"

[[workspace]]
name = "Post"
symbol = "envelope.fill"

[[float]]
bundle-id = "Notes"
title-regex = "^Quick"

[[ignore]]
bundle-id = "com.apple.finder"

[[layout]]
id = "wide"
zones = [{ x = 0.0, y = 0.0, w = 0.7, h = 1.0 }]

[keybindings]
"fn-shift-g" = "toggle-float"
"cmd-ctrl-1" = "set-layout-wide"
"fn-x" = "fly"

[keybinding-overrides]
close-window = "fn-shift-q"
"##;

fn import(it: &Bench, text: &str) -> Result<Value> {
    let file = it.test.folder.path().join("theirs.toml");
    std::fs::write(&file, text).unwrap();
    it.test.call("import.spacialshell", Args::default().with("path", file.to_str().unwrap()), false)
}

#[test]
fn settings_rules_and_keys_come_over_and_the_rest_is_listed() {
    let it = Bench::start("# mine\nworkspace_wrap = true");
    let report = import(&it, THEIRS).unwrap();
    assert_eq!(
        report["skipped"],
        json!(["launch-at-login", "tab-style", "telemetry", "keybindings.fn-x"])
    );
    assert_eq!(report["not_installed"], json!(["com.apple.Safari", "com.apple.finder"]));

    let (settings, keymap) = (it.test.host.config.get::<SpatialSettings>(), it.mode().keymap());
    assert_eq!((settings.gap, settings.attention, settings.workspace_wrap), (12, false, true));
    assert_eq!((settings.panel_opacity, settings.category_colors.len()), (Some(0.8), 1));
    assert_eq!(settings.workspace[0].symbol.as_ref().unwrap().0, "mail");
    let ids = ["Super-G", "Super-Shift-G", "Super-Ctrl-1", "Super-Q", "Super-Shift-Q"]
        .map(|it| keymap.on(it.parse().unwrap()).map(|it| it.id.as_str()));
    assert_eq!(
        ids,
        [Some("tab.float"), Some("tab.float"), Some("layout.set"), None, Some("tab.close")]
    );
    it.open("Notes", "Quick note");
    assert!(it.tab("Quick note").is_floating);

    let text = it.test.config_text();
    assert_eq!(it.test.host.service::<LiveConfig>().problems(), []);
    assert!(text.contains("# mine"));
    assert!(
        ![text.clone(), report.to_string(), it.test.palette.last_notice()]
            .concat()
            .contains("secret")
    );
    import(&it, THEIRS).unwrap();
    assert_eq!(it.test.config_text(), text);
}

#[test]
fn a_file_that_is_broken_or_missing_changes_nothing() {
    let it = Bench::start("");
    let before = it.test.config_text();
    assert!(
        import(&it, "gap = 4\nlayout-bar = [").unwrap_err().to_string().contains("theirs.toml:2")
    );
    assert!(
        it.try_run("import.spacialshell path=/nowhere/config.toml")
            .unwrap_err()
            .to_string()
            .contains("no file")
    );
    assert_eq!(it.test.config_text(), before);
}
