//! Window commands and rooms beside what users script by hand: sxhkd with wmctrl, or sway's own bindings.

use std::time::Instant;

use deskhand_harness::{Desktop, Process, Session, require, wait_for_eq};

use crate::{Options, launcher::wait_for_calm, probe::Probe, summary, table};

const FEW: usize = 4;
const MANY: usize = 50;
const MEMBERS: usize = 6;

/// Each key does what the one at its place in `COMMANDS` does.
const OWN_KEYS: [&str; 4] = ["F1", "F2", "F3", "F4"];
const SHELL_KEYS: [&str; 4] = ["F5", "F6", "F7", "F8"];
const PEER_KEYS: [&str; 4] = ["F9", "F10", "F11", "F12"];
const COMMANDS: [&str; 4] = ["window.left-half", "window.right-half", "room.six", "room.leave"];

fn config() -> String {
    let keys =
        OWN_KEYS.iter().zip(COMMANDS).map(|(key, id)| format!("commands.'{id}'.key = '{key}'\n"));
    let members = (0..MEMBERS).map(|nth| format!("{{ app = 'term', title = 't{nth}' }},"));
    format!(
        "{}[[windows.rooms]]\nname = 'Six'\nlayout = 'grid'\nwindows = [{}]",
        String::from_iter(keys),
        String::from_iter(members)
    )
}

fn terminal(session: &Session, nth: usize) -> Process {
    let (title, place) = (format!("t{nth}"), format!("60x20+{}+{}", 17 * nth, 9 * nth));
    let (program, options) = match session.desktop() {
        Desktop::Sway => {
            ("foot", vec!["--app-id=term", "--window-size-pixels=400x300", "--title", &title, "--"])
        }
        _ => ("xterm", vec!["-class", "term", "-T", &title, "-geometry", &place, "-e"]),
    };
    session.spawn(
        program,
        session.command(program).args(options).args(["sh", "-c", "seq 100; exec cat"]),
    )
}

/// The peer's way to do each of `COMMANDS`, for the windows that are open now.
fn peer_commands(session: &Session) -> [String; 4] {
    let is_sway = session.desktop() == Desktop::Sway;
    let place = |window: Option<u64>, [x, y, width, height]: [i64; 4]| match (is_sway, window) {
        (true, _) => {
            let criteria = window.map(|id| format!("[con_id={id}] ")).unwrap_or_default();
            format!("{criteria}resize set {width} {height}, move absolute position {x} {y};")
        }
        (false, None) => format!("wmctrl -r :ACTIVE: -e 0,{x},{y},{width},{height};"),
        (false, Some(id)) => format!("wmctrl -ir {id} -e 0,{x},{y},{width},{height};"),
    };
    let send = |id: u64, to: u32| match is_sway {
        true => format!("[con_id={id}] move workspace {};", to + 1),
        false => format!("wmctrl -ir {id} -t {to};"),
    };
    let (mut enter, mut leave) = (String::new(), String::new());
    for window in session.windows() {
        let (id, frame, nth) =
            (window.id, window.frame, window.title[1..].parse::<i64>().expect("one of ours"));
        if nth < MEMBERS as i64 {
            enter += &place(Some(id), [nth % 3 * 426, nth / 3 * 400, 424, 374]);
            leave += &place(
                Some(id),
                [
                    frame.x.into(),
                    frame.y.into(),
                    window.rect.width.into(),
                    window.rect.height.into(),
                ],
            );
        } else {
            enter += &send(id, 1);
            leave += &send(id, 0);
        }
    }
    [place(None, [0, 0, 638, 774]), place(None, [640, 0, 638, 774]), enter, leave]
}

/// Gives the program that holds the keys, if the desktop does not.
fn bind(session: &Session, program: &str) -> Option<Process> {
    let of_shell = SHELL_KEYS.into_iter().zip(COMMANDS.map(|id| format!("{program} run {id}")));
    let of_peer = PEER_KEYS.into_iter().zip(peer_commands(session));
    if session.desktop() == Desktop::Sway {
        for (key, command) in of_shell.map(|(key, it)| (key, format!("exec {it}"))).chain(of_peer) {
            session.run("swaymsg", &[&format!("bindsym {key} \"{command}\"")]);
        }
        return None;
    }
    // sxhkd's lines are short, and it would read braces and semicolons itself.
    let binding = |(key, command): (&str, String)| match command.len() {
        ..200 => format!("{key}\n  {}\n", command.trim_end_matches(';')),
        _ => format!("{key}\n  . {}\n", session.write(format!("{key}.sh"), command).display()),
    };
    let file = session.write("sxhkdrc", String::from_iter(of_shell.chain(of_peer).map(binding)));
    Some(session.spawn(
        "sxhkd",
        session.command(require("sxhkd")).env("SXHKD_SHELL", "/bin/sh").arg("-c").arg(file),
    ))
}

pub fn compare(options: &Options, desktop: Desktop) {
    let session = Session::start(desktop);
    let deskhand = session.configured_deskhand(&options.binary, &config());
    deskhand.start();
    let pid = deskhand.status().and_then(|it| it["pid"].as_u64()).expect("a daemon") as u32;
    let peer = match desktop {
        Desktop::Sway => {
            session.run("swaymsg", &["for_window [app_id=term] floating enable"]);
            "sway’s own bindings"
        }
        _ => "sxhkd with wmctrl",
    };
    let contenders = [
        (peer, PEER_KEYS),
        ("**Deskhand**, by its key", OWN_KEYS),
        ("**Deskhand**, by `deskhand run`", SHELL_KEYS),
    ];
    let (probe, mut terminals) = (Probe::new(&session), Vec::new());
    for (count, title, pair) in
        [(FEW, "A half", 0), (MANY, "A half", 0), (MANY, "Entering a room of 6", 2)]
    {
        terminals.extend((terminals.len()..count).map(|nth| terminal(&session, nth)));
        wait_for_eq(|| session.windows().len(), count);
        let _keys = bind(&session, &deskhand.program());
        probe.press("Shift_L");
        probe.settle(Instant::now());
        wait_for_calm(pid);
        let mut times = contenders.map(|_| (Vec::new(), Vec::new()));
        for _ in 0..options.rounds {
            for ((_, keys), (there, back)) in contenders.iter().zip(&mut times) {
                there.extend(probe.press(keys[pair]));
                back.extend(probe.press(keys[pair + 1]));
            }
        }
        let columns = match pair {
            0 => &["Key to moved window", "Key to settled pixels"][..],
            _ => &["Key to settled pixels", "From first to last change", "Leaving"],
        };
        table(&format!("{title} among {count} terminals on {desktop:?}"), columns);
        for ((name, _), (there, back)) in contenders.iter().zip(times) {
            let both = || there.iter().chain(&back);
            let cells = match pair {
                0 => vec![summary(both().map(|it| it.moved)), summary(both().map(|it| it.settled))],
                _ => vec![
                    summary(there.iter().map(|it| it.settled)),
                    summary(there.iter().map(|it| it.settled - it.first)),
                    summary(back.iter().map(|it| it.settled)),
                ],
            };
            println!("| {name} | {} |", cells.join(" | "));
        }
    }
}
