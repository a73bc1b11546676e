//! Each panel, drawn dark and light where it is on the screen, and checked for text out of place.
//!
//! `INSTA_UPDATE=always scripts/test stories` takes new pictures. Look at them before you commit.

use deskhand_desktop::Size;
use deskhand_ui::stories::{cut_text, over, side_by_side};

use super::*;

const LONG: &str = "A title that goes on well past the point at which anyone would still be reading it, \
    and then for some time more";
const BAR: Slot = Slot::Bar(0);
const RAIL: Slot = Slot::Rail(0);

macro_rules! stories {
    ($($name:ident: $height:literal, $config:expr, $play:expr;)*) => {$(
        #[test]
        fn $name() {
            let sheet = side_by_side(["dark", "light"].map(|theme| {
                let (size, pixels) = told(&format!("{}\n[palette]\ntheme = '{theme}'", $config), 1.0, $play);
                (Size { height: $height, ..size }, pixels)
            }));
            insta::with_settings!({ prepend_module_to_snapshot => false }, {
                insta::assert_binary_snapshot!(concat!(stringify!($name), ".png"), sheet);
            });
            told($config, 1.5, $play);
        }
    )*};
}

stories! {
    one_tab: 160, "", |it| _ = it.open("Notes", "Shopping");
    long_titles: 160, "", |it| [LONG, &"W".repeat(5000), "line\nbreak", ""].into_iter().for_each(|title| _ = it.open("Notes", title));
    forty_tabs: 160, "", |it| {
        forty(it);
        it.run("tab.9");
    };
    forty_icons: 160, "tab_style = 'icon'\nrail_side = 'right'", forty;
    equal_names: 260, "tab_style = 'name'\ntab_sizing = 'equal'\nrail_icon_style = 'hybrid'", workday;
    categories_in_colour: 260, "rail_icon_style = 'category'\npanel_color = '#203040'\ncategory_colors.web = '#ff8800'", workday;
    every_kind_of_tab: 640, "default_layout = 'gone'", |it| {
        workday(it);
        let pinned = it.open("Editor", "Pinned");
        it.run("tab.pin");
        it.open("Editor", "Floating");
        it.run("tab.float");
        it.change(it.open("Editor", "Minimized"), |it| it.whereabouts = Whereabouts::Minimized);
        it.test.desktop.desk.close(pinned);
        ["Weather", "main.rs"].into_iter().for_each(|title| it.change(it.tab(title).window.unwrap(), |it| it.is_urgent = true));
        it.click(RAIL, Target::Problems, Button::Primary);
    };
    many_rows: 640, "category_order = []", |it| {
        for row in 0..20 {
            for (app, _) in &APPS[..=row % 5] {
                it.open(app, "Window");
                let last = it.model(|model| model.screen().rows[row].id.0);
                let window = it.model(|model| model.focus.window.unwrap().0);
                it.run(&format!("spatial.move-window window={window} workspace={last}"));
            }
        }
    };
    card: 640, "", |it| {
        forty(it);
        it.point_at(RAIL, it.row(0));
        it.test.wait_until("the card", || it.mode().with_shell(|shell| shell.panes.is_shown(Slot::Card)));
    };
    dragging_a_tab: 260, "", |it| {
        workday(it);
        it.carry(BAR, Target::Tab(it.tab("main.rs").id), it.row(0));
    };
    tab_menu: 330, "", |it| {
        workday(it);
        it.click(BAR, Target::Tab(it.tab("main.rs").id), Button::Secondary);
        it.keys(Slot::Menu, "Down Down");
    };
    row_menu: 500, "", |it| {
        workday(it);
        it.click(RAIL, it.row(0), Button::Secondary);
    };
    layout_menu: 400, &format!("[[spatial.layout]]\nid = 'own'\nname = '{LONG}'\nzones = [{{ x = 0.2, y = 0, w = 0.6, h = 1 }}]"), |it| {
        workday(it);
        it.click(BAR, Target::Layouts(0), Button::Primary);
    };
    map: 640, "default_layout = 'half'", |it| {
        workday(it);
        it.run("workspace.up");
        it.run("spatial.map");
    };
    map_of_forty: 640, "default_layout = 'grid'", |it| {
        forty(it);
        it.run("spatial.map");
    };
    empty_row: 640, "", |_| {};
    cheat_sheet: 640, "keybinding_preset = 'ctrl-alt'\nkeys.Ctrl-Alt-F = 'layout.set id=grid'", |it| drop(it.run("spatial.keys"));
    editor: 640, "", |it| {
        it.run("layout.edit name=Writing");
        it.keys(Slot::Editor, "Right H Ctrl-Left");
    };
}

fn workday(it: &Bench) {
    let windows = [
        ("Browser", "Weather"),
        ("Browser", LONG),
        ("Terminal", "~/deskhand"),
        ("Terminal", "htop"),
        ("Terminal", "cargo test"),
        ("Mail", "Inbox"),
        ("Editor", "main.rs"),
        ("Editor", "README.md"),
    ];
    windows.into_iter().for_each(|(app, title)| _ = it.open(app, title));
}

fn forty(it: &Bench) {
    for at in 1..=40 {
        it.open("Notes", &format!("{at} {}", if at % 3 == 0 { LONG } else { "Notes" }));
    }
}

/// The whole screen, with no windows on it.
fn told(config: &str, scale: f32, play: impl Fn(&Bench)) -> (Size, Vec<u32>) {
    let bench = Bench::at_scale(config, scale);
    play(&bench);
    bench.settle();
    let (screen, surfaces) =
        (bench.model(|it| it.screen().monitor.frame), bench.test.desktop.surfaces.borrow().clone());
    let mut pixels = vec![0; screen.area() as usize];
    bench.mode().with_shell(|shell| {
        for (slot, pane) in
            shell.panes.all.iter().rev().filter(|(_, it)| !it.panel.picture.marks.is_empty())
        {
            let surface = &surfaces[pane.panel.id.0 as usize];
            let (Some(Anchor::At(corner)), Some(geometry)) = (surface.anchor, surface.geometry)
            else {
                continue;
            };
            // What scrolls may be cut at both its ends.
            let (cut, ends) = (
                cut_text(&pane.panel.picture, geometry.panel),
                if [BAR, RAIL, Slot::Map].contains(slot) { 2 } else { 0 },
            );
            assert!(cut.len() <= ends, "{slot:?} cuts off {cut:?}");
            let panel = Rect { x: corner.x, y: corner.y, ..geometry.panel };
            assert_eq!(panel.intersection(screen), Some(panel), "a panel leaves the screen");
            for (at, dot) in (0..).zip(&surface.pixels) {
                let width = geometry.size.width as i32;
                let (x, y) = (
                    corner.x - geometry.panel.x + at % width,
                    corner.y - geometry.panel.y + at / width,
                );
                if screen.holds(deskhand_desktop::Point { x, y }) {
                    let under = &mut pixels[(y * screen.width as i32 + x) as usize];
                    *under = over(*dot, *under);
                }
            }
        }
    });
    (screen.size(), pixels)
}
