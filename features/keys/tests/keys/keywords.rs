//! Keywords on the engine's stream, and the turn at which their text goes in.

use std::{sync::Arc, time::Duration};

use deskhand_desktop::{DeviceId, Layout, Level, Motion, Output, TextRoute};
use deskhand_key_engine::{Engine, Keywords, Mode, News, Occasion, Places, Request, Sink, Step};

use crate::load;

const KEYWORDS: [&str; 3] = ["bye", "abye", "xx"];

#[derive(Default)]
struct App {
    /// The letters that it got, and each keyword's name in brackets as it was found.
    got: String,
    turn: Option<u32>,
    was_overtaken: bool,
}

impl Sink for App {
    fn send(&mut self, output: Output) {
        if let Output::Key(code, Motion::Press) = output {
            self.got.extend(
                Layout::default()
                    .character_at(code, Level::Plain)
                    .filter(char::is_ascii_alphabetic),
            );
        }
    }

    fn has_room(&self) -> bool {
        true
    }

    fn start_text(&mut self, _: &Arc<str>, _: bool) -> TextRoute {
        TextRoute::KeysFirst
    }

    fn request(&mut self, _: Arc<Request>, _: u32) {}

    fn tell(&mut self, news: News) {
        match news {
            News::Turn(turn, Occasion::Keyword(found)) => {
                self.turn = Some(turn);
                self.got += &format!("[{}]", KEYWORDS[found.keyword]);
            }
            News::Overtaken(_) => self.was_overtaken = true,
            _ => {}
        }
    }
}

struct Typing {
    engine: Engine,
    app: App,
    now: Duration,
}

impl Typing {
    fn new() -> Self {
        let (keymap, _) =
            load("keys.replace = { Q = 'B' }\n[[keys.table]]\nbind = { F1 = { text = 'bye' } }");
        let mut engine = Engine::new(keymap.rules);
        engine.set_keywords(Some(Arc::new(Keywords::new(KEYWORDS))));
        Self { engine, app: App::default(), now: Duration::ZERO }
    }

    /// Keys to tap, `+` and `-` to hold and release one, `click`, and pauses in milliseconds.
    fn play(&mut self, script: &str) {
        for word in script.split_whitespace() {
            let motions: &[Motion] = match (word.parse(), &word[..1]) {
                (Ok(pause), _) => {
                    self.pass(Duration::from_millis(pause));
                    &[]
                }
                _ if word == "click" => {
                    self.engine.pointer_used(self.now);
                    &[]
                }
                (_, "+") => &[Motion::Press],
                (_, "-") => &[Motion::Release],
                _ => &[Motion::Press, Motion::Release],
            };
            for motion in motions {
                let code = Places::default()
                    .code(word.trim_start_matches(['+', '-']).parse().expect("a key"));
                self.engine.key(self.now, DeviceId(1), code, *motion);
                self.pass(Duration::from_millis(5));
            }
        }
    }

    fn pass(&mut self, time: Duration) {
        let end = self.now + time;
        self.engine.run(self.now, &mut self.app);
        while let Some(due) = self.engine.deadline().filter(|due| *due <= end) {
            self.engine.run(due, &mut self.app);
        }
        self.now = end;
    }

    fn insert(&mut self, text: &str) {
        self.engine.insert(&[Step::Text(text.into())], self.app.turn, 0);
        self.play("2000");
    }
}

#[test]
fn the_longest_keyword_that_the_app_has_got_is_found() {
    for (script, expected) in [
        ("B Y E", "bye[bye]"),
        ("A Q Y E", "abye[abye]"),
        ("+LShift B Y -LShift E", "bye[bye]"),
        ("B Y Z Backspace E", "byze[bye]"),
        ("X X X 600 X", "xx[xx]xx[xx]"),
        ("B Y 14000 E", "bye[bye]"),
        ("B Y 15100 E", "bye"),
        ("B Y click E", "bye"),
        ("B Y Left E", "bye"),
        ("B Y Enter E", "bye"),
        ("B +LCtrl Y -LCtrl E", "bye"),
        ("F1", "bye"),
    ] {
        let mut typing = Typing::new();
        typing.play(&format!("{script} 2000"));
        assert_eq!(typing.app.got, expected, "{script}");
    }
}

#[test]
fn nothing_is_matched_while_the_screen_is_locked_nor_kept_from_before() {
    let mut typing = Typing::new();
    typing.play("B Y");
    typing.engine.set_mode(Mode::Locked);
    typing.play("E B Y E B Y");
    typing.engine.set_mode(Mode::Active);
    typing.play("E");
    assert_eq!(typing.app.got, "byebyebye");
}

#[test]
fn typing_waits_a_moment_behind_a_keywords_text() {
    let mut typing = Typing::new();
    typing.play("B Y E O K");
    typing.insert("xx");
    assert_eq!((&*typing.app.got, typing.app.was_overtaken), ("bye[bye]xxok", false));
}

#[test]
fn a_text_that_comes_after_the_user_has_gone_on_is_not_typed() {
    for (after, expected) in [("O 600", "bye[bye]o"), ("click", "bye[bye]")] {
        let mut typing = Typing::new();
        typing.play(&format!("B Y E {after}"));
        typing.insert("late");
        assert_eq!((&*typing.app.got, typing.app.was_overtaken), (expected, true));
    }
}
