//! What `scripts/package` builds, installed away from the checkout.

use std::{path::Path, process::Command};

use crate::*;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/package");

#[track_caller]
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("text")
}

fn opens_the_palette_and_launches(session: &Session, prefix: &Path, app: &str) {
    for entry in ["deskhand-links", "deskhand-palette"] {
        let file = prefix.join(format!("share/applications/{entry}.desktop"));
        assert_eq!(run(Command::new("desktop-file-validate").arg(file)), "");
    }
    let entries = prefix.join("share/applications");
    assert!(!entries.join("deskhand.desktop").exists(), "that one is `deskhand setup`'s");
    run(Command::new("update-desktop-database").arg(&entries));
    for (file, part) in [
        ("share/applications/mimeinfo.cache", "x-scheme-handler/deskhand=deskhand-links.desktop"),
        ("share/icons/hicolor/scalable/apps/deskhand.svg", "<svg"),
        ("lib/systemd/user/deskhand.service", "ExecStart=deskhand daemon"),
    ] {
        assert!(
            std::fs::read_to_string(prefix.join(file)).is_ok_and(|it| it.contains(part)),
            "{file}"
        );
    }
    std::fs::remove_file(entries.join("mimeinfo.cache")).expect("the cache");
    let manual = run(Command::new("man").arg("-M").arg(prefix.join("share/man")).arg("deskhand"));
    assert!(manual.contains("dmenu"));
    let completions = prefix.join("share/bash-completion/completions/deskhand");
    assert!(
        run(Command::new("bash").args(["-c", ". $0; complete -p"]).arg(completions))
            .contains("deskhand")
    );

    let installed = session.install_app(app, app);
    let deskhand = session.deskhand(prefix.join("bin/deskhand"), FOLDER);
    deskhand.write_config(&config(""));
    deskhand.start();
    deskhand.run(&["commands"]).success();
    search(session, &deskhand, app);
    session.press("Enter");
    installed.wait_for_launch();
    deskhand.quit();
}

#[test]
fn full_the_package_and_the_tarball_each_install_a_program_that_works() {
    let (session, folder) = (&Session::x11(), tempfile::tempdir().unwrap());
    let built = run(Command::new(SCRIPT).args(["--binary", BINARY, "--into"]).arg(folder.path()));
    let (package, tarball) = built.trim().split_once('\n').unwrap();

    let root = folder.path().join("root");
    std::fs::create_dir_all(root.join("var/lib/dpkg")).unwrap();
    let dpkg = |arguments: &[&str]| {
        let mut dpkg = Command::new("dpkg");
        dpkg.env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin").arg("--root").arg(&root);
        run(dpkg.args(["--force-not-root", "--force-depends", "--log=/dev/null"]).args(arguments))
    };
    dpkg(&["--install", package]);
    assert!(dpkg(&["--status", "deskhand"]).contains("libc6 (>= "));
    opens_the_palette_and_launches(session, &root.join("usr"), "packaged");
    dpkg(&["--remove", "deskhand"]);
    assert!(!root.join("usr").exists());

    run(Command::new("tar").arg("-C").arg(folder.path()).args([
        "--strip-components=1",
        "-xf",
        tarball,
    ]));
    opens_the_palette_and_launches(session, folder.path(), "unpacked");
}
