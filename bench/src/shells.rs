//! The palette on KWin and GNOME Shell beside sway. No probe can watch those two, and without a GPU
//! their own drawing would swamp ours. So this times until the daemon logs that it has handed a frame over.

use std::{
    thread,
    time::{Duration, Instant},
};

use deskhand_harness::{Deskhand, Desktop, Session, wait_for};
use jiff::Timestamp;

use crate::{
    Options, corpus,
    launcher::{idle_wake_ups, wait_for_calm},
    summary, table,
};

const HOTKEY: &str = "Ctrl-Alt-P";
/// For the compositor to finish drawing.
const REST: Duration = Duration::from_millis(250);

/// The modifiers go down beforehand, as under a hand.
fn time_to_frame(session: &Session, deskhand: &Deskhand, chord: &str) -> Duration {
    let (held, key) = chord.rsplit_once('-').map_or((None, chord), |(held, key)| (Some(held), key));
    held.iter().for_each(|held| session.key_down(held));
    thread::sleep(REST);
    let sent = Timestamp::now();
    session.press(key);
    thread::sleep(REST);
    held.iter().for_each(|held| session.key_up(held));
    let shown =
        |line: &str| line.strip_suffix("frame shown")?.split(' ').next()?.parse::<Timestamp>().ok();
    wait_for("a frame", || deskhand.log().lines().filter_map(shown).find(|it| *it > sent))
        .duration_since(sent)
        .unsigned_abs()
}

pub fn compare(options: &Options) {
    table(
        "2000 apps, until the frame is handed over",
        &["Hotkey", "Keystroke", "A key to a plain window", "Wake-ups at rest"],
    );
    for desktop in [Desktop::Sway, Desktop::Kwin, Desktop::Gnome] {
        let session = Session::start(desktop);
        session.set_look("Papirus", true);
        let names = corpus::install_apps(&session, 2_000);
        let deskhand =
            session.configured_deskhand(&options.binary, &format!("palette.hotkey = '{HOTKEY}'"));
        deskhand.set_up();
        deskhand.start_with_env(&[("DESKHAND_LOG", "trace")]);
        let window = session.open_recorder("plain", "Plain");
        let pid = deskhand.status().and_then(|it| it["pid"].as_u64()).expect("a daemon") as u32;
        wait_for_calm(pid);

        let (mut openings, mut keystrokes, mut deliveries) = (Vec::new(), Vec::new(), Vec::new());
        for name in corpus::spread(&names, options.rounds) {
            openings.push(time_to_frame(&session, &deskhand, HOTKEY));
            let letters = corpus::query(name);
            keystrokes.extend(
                letters.chars().map(|it| time_to_frame(&session, &deskhand, &it.to_string())),
            );
            session.press(HOTKEY);
            thread::sleep(REST);
            window.take();
            let sent = Instant::now();
            session.press("Z");
            deliveries.extend(window.next_event(REST).map(|(_, at)| at - sent));
        }
        let [openings, keystrokes, deliveries] = [openings, keystrokes, deliveries].map(summary);
        println!(
            "| {desktop:?} | {openings} | {keystrokes} | {deliveries} | {} |",
            idle_wake_ups(pid)
        );
    }
}
