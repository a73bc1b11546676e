//! The engine alone, for each event.

use std::{
    hint::black_box,
    sync::Arc,
    time::{Duration, Instant},
};

use deskhand_desktop::{DeviceId, KeyCode, Layout, Motion, Output, TextRoute};
use deskhand_key_engine::*;

use crate::{corpus, table};

const EVENTS: usize = 2_000_000;

const WORKLOADS: [(&str, &str); 4] = [
    ("Unbound typing", "+LShift +T -LShift -T +H +E -H -E +Space -Space +Q -Q +U +I -U -I"),
    ("Bound keys", "+CapsLock +A -A +B -B +C -C -CapsLock +F1 -F1 +LCtrl +F1 -F1 -LCtrl"),
    ("Tap-holds, a layer and a chord", "+F2 -F2 +F2 +A -A -F2 +F3 +F4 -F3 -F4 +F3 -F3"),
    ("Lone taps", "+CapsLock -CapsLock"),
];

/// Over 10,000 different ones, on the keys that the workloads press. Each names `User0`.
pub fn triggers() -> impl Iterator<Item = String> {
    const MODIFIERS: [&str; 7] = ["Ctrl", "Shift", "Alt", "Win", "User1", "User2", "User3"];
    let keys = || ('A'..='Z').chain('0'..='9');
    let sides = ["User0", "LUser0", "LUser0-LCtrl"].into_iter();
    sides.flat_map(|user| (0..128).map(move |mix| (user, mix))).flat_map(move |(user, mix)| {
        let named = MODIFIERS.iter().enumerate().filter(|(bit, _)| mix & 1 << bit != 0);
        let modifiers: String = named.map(|(_, name)| format!("{name}-")).collect();
        keys().map(move |key| format!("{user}-{modifiers}{key}"))
    })
}

struct Nowhere;

impl Sink for Nowhere {
    fn send(&mut self, output: Output) {
        black_box(output);
    }

    fn has_room(&self) -> bool {
        true
    }

    fn start_text(&mut self, _: &Arc<str>, _: bool) -> TextRoute {
        TextRoute::None
    }

    fn request(&mut self, _: Arc<Request>, _: u32) {}

    fn tell(&mut self, _: News) {}
}

fn rules(count: usize) -> Rules {
    let key = |name: &str| name.parse().expect("a key");
    let tap = |name| Box::from([Step::Tap(Held::NONE, key(name))]);
    let bind = |keys: &str, action| Binding {
        trigger: Trigger::parse_all(keys, Held::NONE).expect("keys").remove(0),
        action,
    };
    let (timeout, idle, decide) =
        (Duration::from_millis(200), Duration::ZERO, Decide::OtherPressAndRelease);
    let mut bindings = vec![
        bind("F1", Action::Steps(tap("Left"))),
        bind("Ctrl-F1", Action::Steps(tap("Home"))),
        bind("O-CapsLock", Action::Steps(tap("Escape"))),
        bind("F3+F4", Action::Steps(tap("Escape"))),
        bind(
            "F2",
            Action::TapHold(
                TapHold { tap: tap("F2"), hold: Holdable::Layer(0), timeout, idle, decide }.into(),
            ),
        ),
    ];
    bindings.extend(triggers().take(count - 6).map(|keys| bind(&keys, Action::Steps(tap("Down")))));
    let layer = Table {
        scope: Scope::Layer(0),
        bindings: vec![bind("A", Action::Steps(tap("Up")))],
        ..Table::default()
    };
    Rules {
        modifiers: vec![(
            key("CapsLock"),
            Pattern::parse("User0", Held::NONE).expect("a modifier").keys(),
        )],
        tables: vec![Table { bindings, ..Table::default() }, layer],
        layers: vec!["layer".into()],
        timing: Timing { chord: Duration::from_millis(50), ..Timing::default() },
        ..Rules::default()
    }
}

pub fn time_engine() {
    table("The engine alone, in ns for each event", &["10 bindings", "10,000 bindings"]);
    for (name, script) in WORKLOADS {
        let events = Vec::from_iter(script.split(' ').map(|word| {
            let motion = if word.starts_with('+') { Motion::Press } else { Motion::Release };
            (Places::default().code(word[1..].parse().expect("a key")), motion)
        }));
        let [few, many] = [10, 10_000].map(|count| time(Engine::new(rules(count).into()), &events));
        println!("| {name} | {few} | {many} |");
    }
}

pub fn time_keywords() {
    let (text, layout) = (corpus::copies(2000).concat().to_lowercase(), Layout::default());
    let keys = text.chars().filter_map(|it| layout.key_for(it));
    let events =
        Vec::from_iter(keys.flat_map(|(code, _)| [(code, Motion::Press), (code, Motion::Release)]));
    // They end as the text's own words do, so that most keys lead some way into the tree.
    let words = text.split(|it: char| !it.is_ascii_lowercase()).filter(|it| it.len() > 2);
    let words = Vec::from_iter(std::collections::BTreeSet::from_iter(words));
    table(
        "The engine alone, in ns for each key pressed and released",
        &["No keywords", "10", "1,000"],
    );
    let times = [0, 10, 1000].map(|count| {
        let keywords =
            Vec::from_iter(corpus::spread(&words, count).map(|word| format!("=;{word}")));
        let mut engine = Engine::new(rules(10).into());
        engine.set_keywords(
            (count > 0).then(|| Keywords::new(keywords.iter().map(String::as_str)).into()),
        );
        (2 * time(engine, &events)).to_string()
    });
    println!("| Typing prose and code | {} |", times.join(" | "));
}

/// In nanoseconds for each event: the median of five runs.
fn time(mut engine: Engine, events: &[(KeyCode, Motion)]) -> u128 {
    let (mut now, count) = (Time::ZERO, EVENTS.next_multiple_of(events.len()));
    let mut runs = [(); 5].map(|()| {
        let start = Instant::now();
        for (code, motion) in events.iter().cycle().take(count) {
            now += Duration::from_millis(20);
            engine.key(now, DeviceId(1), black_box(*code), *motion);
            engine.run(now, &mut Nowhere);
            black_box(engine.deadline());
        }
        start.elapsed().as_nanos() / count as u128
    });
    runs.sort_unstable();
    runs[2]
}
