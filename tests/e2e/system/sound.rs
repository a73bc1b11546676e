//! Real sound servers with no hardware, and mpv.

use deskhand_harness::{Process, run, wait_for_eq, wait_until};
use serde_json::json;

use super::*;

fn pactl(session: &Session, line: &str) -> String {
    session.run("pactl", &Vec::from_iter(line.split(' ')))
}

/// Each channel's.
fn levels(session: &Session) -> Vec<String> {
    pactl(session, "get-sink-volume out")
        .split(' ')
        .filter(|it| it.ends_with('%'))
        .map(String::from)
        .collect()
}

fn follows_the_keys(session: &Session, microphone: &str) {
    let deskhand = started(session, "[commands.'system.volume-up']\nkey = 'F7'");
    session.write(".config/pulse/client.conf", "autospawn = no");
    wait_until("the sound server", || run(session.command("pactl").arg("info")).code == Some(0));
    pactl(session, "load-module module-null-sink sink_name=out");
    pactl(session, microphone);
    wait_until("the devices", || {
        let chosen = [
            ["set-default-sink", "out"],
            ["set-default-source", "mic"],
            ["get-default-sink", ""],
            ["get-default-source", ""],
        ];
        let said = chosen.map(|words| {
            run(session.command("pactl").args(words.iter().filter(|it| !it.is_empty()))).stdout
        });
        said.concat() == "out\nmic\n"
    });
    pactl(session, "set-sink-volume out 62% 31%");
    wait_for_eq(|| levels(session), ["62%", "31%"]);
    assert_eq!(act(&deskhand, "volume-down"), json!({ "percent": 55, "muted": false }));
    wait_for_eq(|| levels(session), ["55%", "27%"]);
    (0..5).for_each(|_| session.press("F7"));
    wait_for_eq(|| levels(session), ["80%", "40%"]);
    wait_for_notice(&deskhand, "Volume 80%");

    act(&deskhand, "mute");
    act(&deskhand, "mic-mute");
    wait_for_eq(
        || [pactl(session, "get-sink-mute out"), pactl(session, "get-source-mute mic")],
        ["Mute: yes\n"; 2],
    );
    session.burst_after(HOTKEY, "set volume\t30%\n");
    wait_for_eq(
        || (levels(session).remove(0), pactl(session, "get-sink-mute out")),
        ("30%".to_owned(), "Mute: no\n".to_owned()),
    );
    assert_eq!(deskhand.run(&["run", "system.volume-set", "percent=300"]).code, Some(2));
}

#[test]
fn pulseaudio() {
    let session = &Session::x11();
    let flags = ["-n", "--exit-idle-time=-1", "--load=module-native-protocol-unix"];
    let _server = session.spawn("pulseaudio", session.command("pulseaudio").args(flags));
    follows_the_keys(session, "load-module module-null-source source_name=mic");
}

#[test]
fn pipewire() {
    let session = &Session::sway();
    // Only the policy, which looks for no hardware.
    session.write(
        ".config/wireplumber/policy.lua.d/05-metadata.lua",
        "load_module('metadata') load_module('default-nodes')",
    );
    let servers =
        [("pipewire", &[][..]), ("wireplumber", &["-c", "policy.conf"]), ("pipewire-pulse", &[])];
    let _servers = servers.map(|(name, flags)| {
        let server =
            session.spawn(name, session.command(name).args(flags).env_remove("XDG_DATA_DIRS"));
        wait_until("PipeWire", || session.dir("XDG_RUNTIME_DIR").join("pipewire-0").exists());
        server
    });
    follows_the_keys(
        session,
        "load-module module-null-sink sink_name=mic media.class=Audio/Source/Virtual",
    );
}

#[test]
fn the_player_that_is_playing_is_paused_and_then_resumed() {
    let session = &Session::x11();
    let deskhand = started(session, "");
    let ask = |player: &str, property| {
        let get = [
            "call",
            "-e",
            "-d",
            player,
            "-o",
            "/org/mpris/MediaPlayer2",
            "-m",
            "org.freedesktop.DBus.Properties.Get",
        ];
        run(session.command("gdbus").args(get).args(["org.mpris.MediaPlayer2.Player", property]))
            .stdout
    };
    let wait_for = |player: &str, property, part: &str| {
        wait_until(part, || ask(player, property).contains(part))
    };
    let mpv = |flag: &str| -> Process {
        let tracks = [440, 880].map(|hertz| format!("av://lavfi:sine=frequency={hertz}"));
        session.spawn(
            "mpv",
            session.command("mpv").args(["--ao=null", "--vo=null", flag]).args(tracks),
        )
    };
    let (first, _playing) = ("org.mpris.MediaPlayer2.mpv", mpv("--no-pause"));
    wait_for(first, "Metadata", "frequency=440");
    let paused = mpv("--pause");
    let second = &format!("{first}.instance{}", paused.pid());
    wait_for(second, "PlaybackStatus", "Paused");

    for status in ["Paused", "Playing"] {
        act(&deskhand, "play-pause");
        wait_for(first, "PlaybackStatus", status);
        wait_for_notice(&deskhand, status);
    }
    for (action, track) in [("next-track", "frequency=880"), ("previous-track", "frequency=440")] {
        act(&deskhand, action);
        wait_for(first, "Metadata", track);
    }
    assert!(ask(second, "PlaybackStatus").contains("Paused"));
}
