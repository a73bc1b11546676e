//! Each state of the interface, drawn dark and light, and checked for text that is out of place.
//!
//! `INSTA_UPDATE=always scripts/test stories` takes new pictures. Look at them before you commit.

use deskhand_core::{
    icon::Symbol,
    palette::{Banner, Heading, Notice, Tone},
    screen::Card,
};
use deskhand_desktop::{Backdrop, Size, Volume};

use super::*;
use crate::{
    paint::{Mark, Shape},
    stories::{check_text, side_by_side},
};

const LONG: &str = "A name that goes on well past the point at which anyone would still be reading it, \
    and then for some time more";

macro_rules! stories {
    ($($name:ident: $config:literal, $play:expr;)*) => {$(
        #[test]
        fn $name() {
            let sheet = side_by_side(["dark", "light"].map(|theme| {
                told(&format!("theme = '{theme}'\n{}", $config), 1.0, $play)
            }));
            insta::with_settings!({ prepend_module_to_snapshot => false }, {
                insta::assert_binary_snapshot!(concat!(stringify!($name), ".png"), sheet);
            });
            told(concat!("interface_size = 'large'\n", $config), 1.25, $play);
        }
    )*};
}

stories! {
    root: "", |_| {};
    results_with_hover: "", |it| {
        it.keys("'al");
        it.point_at(Target::Row(2));
    };
    scrolled_over_blur: "", |it| {
        it.test.desktop.backdrop.set(Backdrop::Blurred);
        it.ui.toggle();
        it.ui.toggle();
        it.keys("Ctrl-End");
    };
    no_results: "", |it| it.keys("'zzz Shift-Left");
    compact: "compact = true", |_| {};
    slots: "", |it| it.ui.change(|model| model.shows_slots = true);
    arguments: "", |it| it.keys("'trans Tab 'hello");
    preedit: "", |it| it.send(SurfaceEvent::Preedit { text: "nihon".into(), caret: 5 });
    action_menu: "", |it| it.keys("Ctrl-K Down");
    filter_menu: "", |it| {
        let filters = ["All Types", "Text", "Images"].map(String::from).into();
        let (title, placeholder) = ("History".into(), "Search history…".into());
        it.open(Entrance::Push, Traits { title, placeholder, filters, ..Traits::default() });
        it.keys("Ctrl-F");
    };
    password: "", |it| {
        it.open(Entrance::Root, Traits { title: "Passphrase".into(), secret: true, ..Traits::default() });
        it.keys("'hunter2");
    };
    long_text: "", |it| {
        let (alias, detail) = (Some(LONG.into()), Some(LONG.into()));
        let key = "Ctrl-Alt-Shift-Super-PageDown".parse().ok();
        it.rows.replace(vec![
            Row { alias, key, ..row(LONG, LONG) },
            Row { detail, ..row("Short", LONG) },
            row(&"W".repeat(5000), "line\nbreak"),
        ]);
        it.open(Entrance::Push, Traits { title: LONG.into(), placeholder: LONG.into(), ..Traits::default() });
    };
    split: "", |it| {
        it.rows.borrow_mut()[0] = Row { subtitle: Some(format!("{LONG}\n\n\t{}\n", "W".repeat(90)).repeat(5)), ..row(LONG, "") };
        it.rows.borrow_mut().iter_mut().for_each(|row| row.detail = None);
        it.open_as(Layout::Split);
    };
    cards: "", |it| {
        let card = |input: &str, answer, badge| Row { card: Some(Card { input: input.into(), input_badge: "Kilometers", badge }), ..row(answer, "") };
        let cards = [card("10 km to mi", "6.213711922 mi", Some("Miles")), card("4 km to kg", "Cannot convert a length to a mass", None), card(LONG, LONG, Some("Result"))];
        it.rows.borrow_mut().splice(..0, cards);
        it.ui.refresh();
    };
    grid: "", |it| {
        it.open_as(Layout::Grid(8));
        it.keys("Down Right");
    };
    form: "", |it| {
        it.open_form();
        it.keys("'Greeting Tab 'Dear Enter 'all");
    };
    form_with_a_fault: "", |it| {
        it.open_form();
        it.keys("Ctrl-Enter");
    };
    dialog: "", |it| drop(it.ask("A link from another app asks for this.\ntext: \"good morning\""));
    dialog_alone: "", |it| {
        it.ui.hide();
        it.ask(&LONG.repeat(2));
    };
    banner: "", |it| {
        let heading = |symbol, keys: Option<&str>, text: &str| Heading { symbol, keys: keys.map(String::from), text: text.into(), is_alert: keys.is_none() };
        let entries = [("Ctrl-S", "Ctrl-S"), ("B", "Switch Windows"), ("Ctrl-Shift-Return", LONG), ("J+K", "Escape"), ("O-RShift", "more keys"), ("Double-Win", "Toggle Palette"), ("KEY_VOLUMEUP", "run pamixer -i 5")];
        it.ui.hide();
        it.ui.set_banner("keys", Some(Banner {
            headings: vec![heading(Symbol::Keyboard, Some("Ctrl-X R"), "and then"), heading(Symbol::CircleDot, None, "Recording keys")],
            entries: entries.iter().cycle().take(23).map(|(keys, text)| ((*keys).into(), (*text).into())).collect(),
        }));
    };
    notice: "", |it| {
        it.ui.hide();
        it.ui.notify(Notice::success("Copied"));
    };
    volume: "", |it| {
        it.ui.hide();
        let tone = Tone::Volume(Volume { percent: 65, muted: false });
        it.ui.notify(Notice { tone, text: "Volume 65%".into() });
    };
    long_notice: "", |it| {
        it.ui.hide();
        it.ui.notify(Notice::failure(LONG));
    };
}

/// Not a snapshot, since the machine's own fonts draw these.
#[test]
fn other_scripts_are_drawn_and_stay_in_their_rows() {
    let titles = ["ファイル検索", "محرر النصوص", "पाठ संपादक", "Café ☕\u{fe0f} 🎉", "파일"];
    told("", 1.0, |it| {
        it.rows.replace(titles.map(|title| row(title, title)).into());
        it.ui.refresh();
        it.settle();
        it.await_fonts();
        let panel = it.ui.panel.borrow();
        for title in titles {
            let is_drawn = |mark: &Mark| matches!(&mark.shape, Shape::Text { text, .. } if *text.0.text == *title && text.0.glyphs.len() >= 2);
            assert!(
                panel.picture.marks.iter().any(is_drawn),
                "{title}: are the Noto fonts installed?"
            );
        }
    });
}

/// Nor is this, since its font is the machine's.
#[test]
fn the_end_of_an_output_is_in_view() {
    told("", 1.0, |it| {
        let lines = String::from_iter((1..60).map(|nth| format!("step {nth}\n")));
        it.rows.borrow_mut()[0].subtitle = Some(format!("{lines}error: {LONG}"));
        it.open_as(Layout::Detail);
        it.await_fonts();
        let panel = it.ui.panel.borrow();
        // Of the output's lines, only the last is this long.
        let is_last = |mark: &Mark| matches!(&mark.shape, Shape::Text { text, .. } if text.0.clusters.len() > 60);
        assert!(panel.picture.marks.iter().any(is_last));
    });
}

/// Plays a story, checks its text, and gives what the desktop was sent.
fn told(config: &str, scale: f32, play: impl Fn(&Bench)) -> (Size, Vec<u32>) {
    let bench = Bench::hidden(config);
    bench.test.desktop.scale.set(scale);
    bench.ui.toggle();
    bench.settle();
    play(&bench);
    bench.settle();
    let surfaces = bench.test.desktop.surfaces.borrow();
    let (panel, pill) = (bench.ui.panel.borrow(), bench.ui.pill.borrow());
    let banner = bench.ui.banner.borrow();
    let (surface, shown) = match (panel.is_shown(), &banner.shown) {
        (true, _) => (&surfaces[0], &panel.picture),
        (false, None) => (&surfaces[1], &pill.panel.picture),
        (false, Some(_)) => (&surfaces[2], &banner.panel.picture),
    };
    let geometry = surface.geometry.unwrap();
    check_text(shown, geometry.panel);
    (geometry.size, surface.pixels.clone())
}
