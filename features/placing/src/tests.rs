//! What needs no real window manager.

use deskhand_core::{Result, command::Args, testing::TestHost};
use deskhand_desktop::{
    Client, Monitor, Rect, Whereabouts, WindowId, Write,
    fake::{FakeDesktop, Temper},
};
use serde_json::Value;

use super::{FEATURE, named::Named};

const START: Rect = Rect { x: 100, y: 100, width: 400, height: 300 };
const ROOM: &str =
    "[[windows.rooms]]\nname = 'R'\nlayout = 'columns'\nwindows = [{ app = 'a' }, { app = 'b' }]";

/// One monitor of 1000 by 500 logical pixels, and a window for each app, numbered from 0.
fn start(config: &str, scale: u32, apps: &[&str]) -> TestHost {
    let (desktop, frame) =
        (FakeDesktop::new(), Rect { x: 0, y: 0, width: 1000 * scale, height: 500 * scale });
    let monitor = Monitor {
        id: "one".into(),
        frame,
        work_area: frame,
        scale: scale as f32,
        ..Monitor::default()
    };
    desktop.desk.change(|now| now.monitors = vec![monitor]);
    for (id, app) in (0..).zip(apps) {
        desktop.desk.open(Client {
            id: WindowId(id),
            app_id: (*app).into(),
            frame: START,
            ..Client::default()
        });
    }
    TestHost::start_on(desktop, &[FEATURE], config)
}

fn run(test: &TestHost, id: &str) -> Result<Value> {
    let is_for_window = id.starts_with("window.") || id.starts_with("window-size.");
    test.call(
        id,
        if is_for_window { Args::default().with("window", 0) } else { Args::default() },
        false,
    )
}

fn client(test: &TestHost, id: u64) -> Client {
    Client::clone(&test.desktop.desk.client(WindowId(id)).unwrap())
}

fn placings(test: &TestHost) -> usize {
    test.desktop.desk.written.take().iter().filter(|it| matches!(it, Write::Show { .. })).count()
}

#[test]
fn a_bad_record_is_named_and_skipped_and_the_others_load() {
    let records = [
        "name = 'Wide'\nwidth = 'wide'",
        "name = 'Good'\nwidth = ' 50 % '\nheight = 99999\nposition = 'middle'",
        "name = 'good'\nid = 'twin'",
        "name = ' '\nid = 'blank'",
        "name = 'Create'",
        "name = '★'",
    ];
    let test = start(
        &String::from_iter(records.map(|it| format!("[[windows.sizes]]\n{it}\n"))),
        1,
        &["a"],
    );
    let problems = test.host.config.check(&test.host.paths.config_file());
    let told = Vec::from_iter(problems.iter().map(|it| (it.line.unwrap(), it.to_string())));
    let expected = [
        (1, "no length"),
        (4, "position `middle`"),
        (9, "is called `good` too"),
        (12, "has no name"),
        (15, "built in"),
    ];
    assert!(
        told.len() == expected.len()
            && told
                .iter()
                .zip(expected)
                .all(|(it, (line, part))| it.0 == line && it.1.contains(part)),
        "{told:#?}"
    );
    let loaded = ["good", "★", "twin", "blank", "wide"]
        .map(|id| run(&test, &format!("window-size.{id}")).is_ok());
    assert_eq!(loaded, [true, true, false, false, false]);
    run(&test, "window-size.good").unwrap();
    assert_eq!(client(&test, 0).frame, Rect { x: 250, y: 0, width: 500, height: 500 });
}

#[test]
fn while_it_is_off_each_call_says_so() {
    let test = start(&format!("[windows]\nenabled = false\n{ROOM}"), 1, &["a"]);
    for id in ["window.left-half", "room.r"] {
        assert_eq!(
            run(&test, id).unwrap_err().message,
            format!("`{id}` is off. Set `enabled = true` under [windows] in config.toml")
        );
    }
}

#[test]
fn gaps_sizes_and_offsets_are_logical_pixels() {
    let size = "[[windows.sizes]]\nname = 's'\nwidth = 300\nheight = '200px'\nposition = 'top-left'\noffset = { x = 5, y = 1 }";
    let test = start(&format!("[windows]\ngap = 10\n{size}"), 2, &["a"]);
    run(&test, "window-size.s").unwrap();
    assert_eq!(client(&test, 0).frame, Rect { x: 30, y: 22, width: 600, height: 400 });
}

#[test]
fn a_terminal_is_corrected_once_and_asking_again_writes_nothing() {
    let test = start(
        "[[windows.layouts]]\nname = 'L'\napps = [{ app = 'a', width = 0.3, position = 'right' }]",
        1,
        &["a"],
    );
    test.desktop.desk.tempers.borrow_mut().insert(WindowId(0), Temper::Rounds(7));
    for (id, x) in [("window.right-half", 503), ("window-layout.l", 706)] {
        run(&test, id).unwrap();
        assert_eq!((placings(&test), client(&test, 0).frame.x), (2, x));
        run(&test, id).unwrap();
        assert_eq!(placings(&test), 0);
    }
}

#[test]
fn a_window_manager_that_never_answers_holds_no_command_for_ever() {
    let test = start("", 1, &["a"]);
    test.desktop.desk.is_slow.set(true);
    run(&test, "window.left-half").unwrap();
    assert!(placings(&test) <= 2);
}

#[test]
fn nothing_moves_whose_way_back_cannot_be_saved() {
    let test = start(ROOM, 1, &["a", "b", "other"]);
    let obstacle = test.host.paths.state.join("parked-fake.json");
    std::fs::create_dir_all(obstacle.join("in the way")).unwrap();
    assert!(run(&test, "room.r").unwrap_err().message.contains("Cannot save"));
    assert_eq!((client(&test, 0).frame, client(&test, 2).whereabouts), (START, Whereabouts::Shown));
    std::fs::remove_dir_all(obstacle).unwrap();
    run(&test, "room.r").unwrap();
    assert_eq!(client(&test, 2).whereabouts, Whereabouts::Parked);
}

#[test]
fn a_member_that_is_minimized_before_or_in_the_room_gets_its_frame_back_and_stays_so() {
    let test = start(ROOM, 1, &["a", "b"]);
    let minimize = |id| {
        test.desktop.desk.change_client(WindowId(id), |it| it.whereabouts = Whereabouts::Minimized)
    };
    minimize(0);
    run(&test, "room.r").unwrap();
    minimize(1);
    run(&test, "room.leave").unwrap();
    assert_eq!(
        [0, 1].map(|id| (client(&test, id).frame, client(&test, id).whereabouts)),
        [(START, Whereabouts::Minimized); 2]
    );
}

#[test]
fn a_member_is_the_same_window_again_until_the_config_names_another() {
    let room = |title: &str| {
        format!(
            "[[windows.rooms]]
name = 'R'
windows = [{{ app = 'a', title = '{title}' }}]"
        )
    };
    let test = start(&room("alpha"), 1, &["a", "a"]);
    let name = |id, title: &str| {
        test.desktop.desk.change_client(WindowId(id), |it| it.title = title.into())
    };
    let shown = || {
        run(&test, "room.r").unwrap();
        [0, 1].map(|id| client(&test, id).whereabouts == Whereabouts::Shown)
    };
    name(1, "alpha");
    assert_eq!(shown(), [false, true]);
    name(0, "alpha");
    name(1, "other");
    assert_eq!(shown(), [false, true]);
    name(0, "omega");
    test.write_config(&room("omega"));
    test.wait_until("the new config", || {
        crate::Room::usable(&test.host)[0].windows[0].title == "omega"
    });
    assert_eq!(shown(), [true, false]);
}

#[test]
fn larger_and_smaller_cost_a_terminal_no_cell() {
    let test = start("", 1, &["a"]);
    test.desktop.desk.tempers.borrow_mut().insert(WindowId(0), Temper::Rounds(20));
    ["window.make-larger", "window.make-smaller"]
        .repeat(3)
        .into_iter()
        .for_each(|id| drop(run(&test, id).unwrap()));
    assert_eq!(client(&test, 0).frame, START);
}

#[test]
fn a_password_prompt_and_a_members_dialog_stay_in_view() {
    let test = start(ROOM, 1, &["a", "b", "other", "pinentry", "a", "a"]);
    test.desktop.desk.change_client(WindowId(5), |it| it.owner = Some(WindowId(4)));
    test.desktop.desk.change_client(WindowId(4), |it| it.owner = Some(WindowId(0)));
    run(&test, "room.r").unwrap();
    let parked = [0, 1, 2, 3, 4, 5].map(|id| client(&test, id).whereabouts == Whereabouts::Parked);
    assert_eq!(parked, [false, false, true, false, false, false]);
}

#[test]
fn a_window_that_bounces_is_placed_once_more_unless_a_command_has_moved_it() {
    let test = start(ROOM, 1, &["a", "b"]);
    run(&test, "room.r").unwrap();
    test.desktop.desk.change_client(WindowId(1), |it| it.frame = START);
    test.wait_until("it to be back", || client(&test, 1).frame.x == 500);

    run(&test, "room.r").unwrap();
    run(&test, "window.top-right-quarter").unwrap();
    placings(&test);
    // Timers fire in order, so the room has had its second look by then.
    test.finish(test.host.tasks.sleep(std::time::Duration::from_millis(300)));
    assert_eq!(placings(&test), 0);
}

#[test]
fn a_room_that_cannot_respect_a_minimum_says_so() {
    let test = start(ROOM, 1, &["a", "b"]);
    test.desktop.desk.tempers.borrow_mut().insert(WindowId(1), Temper::AtLeast(800));
    assert_eq!(run(&test, "room.r").unwrap()["fits"], true);
    test.wait_until("the notice", || test.palette.last_notice().contains("do not all fit"));
    assert_eq!(run(&test, "room.r").unwrap()["fits"], false);
}
