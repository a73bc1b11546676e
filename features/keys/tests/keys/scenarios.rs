//! Each file in `scenarios/` is a config whose comments hold tests: after `#>` the input of
//! `deskhand keys simulate --times`, and after `#<` all that it must print. Each starts afresh. A
//! file that is named like one of the project's examples continues that example.

use std::{fs, path::Path};

use crate::{load, simulate};

fn folder(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn each_scenario_gives_its_output() {
    let (mut failures, mut count) = (Vec::new(), 0);
    for file in fs::read_dir(folder("tests/keys/scenarios")).unwrap().map(Result::unwrap) {
        let (text, name) = (fs::read_to_string(file.path()).unwrap(), file.file_name());
        let example = fs::read_to_string(folder("../../examples").join(&name));
        let (keymap, problems) = load(&(example.unwrap_or_default() + &text));
        assert_eq!(problems, [""; 0], "in {name:?}");
        let mut lines = text.lines().zip(1..);
        while let Some((input, line)) =
            lines.find_map(|(it, at)| Some((it.strip_prefix("#>")?, at)))
        {
            let expected = lines.next().and_then(|(it, _)| it.strip_prefix("#<"));
            let expected =
                expected.unwrap_or_else(|| panic!("{name:?}:{line} has no output")).trim();
            let output = simulate(&keymap, input);
            if output != expected {
                failures.push(format!(
                    "{name:?}:{line}:{input}\n  wanted {expected}\n     got {output}"
                ));
            }
            count += 1;
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    assert!(count > 100);
}

#[test]
fn each_example_has_a_scenario() {
    for example in fs::read_dir(folder("../../examples"))
        .unwrap()
        .map(Result::unwrap)
        .filter(|it| it.path().is_file())
    {
        assert!(folder("tests/keys/scenarios").join(example.file_name()).exists(), "{example:?}");
    }
}
