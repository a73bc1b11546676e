//! Random commands and events. A failure shrinks to a short list of steps, which can be pasted into
//! a test of its own.

use std::{collections::HashSet, time::Duration};

use deskhand_desktop::{Category, Client, Direction, Point, Whereabouts, WindowId, fake::Temper};
use deskhand_spatial_engine::*;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use crate::bench::*;

/// A number picks one of the windows, tabs or rows that there are by then.
#[derive(Clone, Debug)]
enum Step {
    Run(Command),
    OnTab(usize, TabCommand),
    OnRow(usize, RowCommand),
    Open(&'static str, Temper),
    OpenDialog(usize, bool),
    Close(usize),
    Minimize(usize),
    Fullscreen(usize),
    Click(usize),
    Drag(usize, i32),
    /// A bit for each of three displays.
    Plug(u8),
    /// The desktop handles so many writes.
    CatchUp(usize),
    Wait(u64),
}

fn step() -> impl Strategy<Value = Step> {
    let (pick, side, sign) =
        (|| 0..9usize, || select(&Direction::ALL[..]), || select(&[-1isize, 1][..]));
    let toward = || prop_oneof![side().prop_map(Toward::Side), sign().prop_map(Toward::Next)];
    let command = prop_oneof![
        sign().prop_map(Command::StepRow),
        pick().prop_map(Command::GoToRow),
        side().prop_map(Command::RowToDisplay),
        sign().prop_map(Command::StepTab),
        pick().prop_map(Command::GoToTab),
        side().prop_map(Command::Move),
        pick().prop_map(Command::MoveToRow),
        sign().prop_map(Command::MoveApp),
        toward().prop_map(Command::MoveToDisplay),
        toward().prop_map(Command::GoToDisplay),
        sign().prop_map(Command::StepLayout),
        side().prop_map(Command::Resize),
        sign().prop_map(Command::StepColumns),
        select(vec![Command::PreviousTab, Command::Balance, Command::Zen]),
    ];
    let on_tab = prop_oneof![
        select(vec![
            TabCommand::Focus,
            TabCommand::Close,
            TabCommand::Float,
            TabCommand::Pin,
            TabCommand::MoveBefore(None)
        ]),
        (0..9u64, any::<bool>())
            .prop_map(|(row, follows)| TabCommand::MoveTo { row: RowId(row), follows }),
        (0..9u64).prop_map(|row| TabCommand::MoveAppTo(RowId(row))),
        (0..9u64).prop_map(|tab| TabCommand::MoveBefore(Some(TabId(tab)))),
        (0..9u64).prop_map(|tab| TabCommand::Swap(TabId(tab))),
    ];
    let on_row = prop_oneof![
        select(vec![
            RowCommand::Focus,
            RowCommand::Remove,
            RowCommand::SetCategory(Some(Category::Web))
        ]),
        pick().prop_map(RowCommand::MoveTo),
        (pick(), side(), -99..2999).prop_map(|(zone, side, x)| RowCommand::DragEdge(
            Edge { zone, side },
            Point { x, y: x / 2 }
        )),
    ];
    let apps = select(&["web", "web2", "terminal", "one", "other", "pinentry"][..]);
    let tempers = [
        Temper::Obliging,
        Temper::Obliging,
        Temper::Rounds(13),
        Temper::AtLeast(700),
        Temper::AtMost(300),
        Temper::Immovable,
    ];
    prop_oneof![
        12 => command.prop_map(Step::Run),
        4 => (pick(), on_tab).prop_map(|(tab, it)| Step::OnTab(tab, it)),
        2 => (pick(), on_row).prop_map(|(row, it)| Step::OnRow(row, it)),
        6 => (apps, select(tempers.to_vec())).prop_map(|(app, temper)| Step::Open(app, temper)),
        1 => (pick(), any::<bool>()).prop_map(|(owner, is_modal)| Step::OpenDialog(owner, is_modal)),
        2 => pick().prop_map(Step::Close),
        1 => pick().prop_map(Step::Minimize),
        1 => pick().prop_map(Step::Fullscreen),
        1 => pick().prop_map(Step::Click),
        1 => (pick(), 0..3000).prop_map(|(window, x)| Step::Drag(window, x)),
        1 => (0..8u8).prop_map(Step::Plug),
        3 => pick().prop_map(Step::CatchUp),
        2 => (0..400u64).prop_map(Step::Wait),
    ]
}

fn options() -> impl Strategy<Value = Options> {
    let layouts = select(&["maximize", "split", "column", "half", "grid", "ratio"][..]);
    (layouts, 0..20u32, any::<[bool; 4]>()).prop_map(
        |(layout, gap, [wraps, slides, routes, has_seed])| Options {
            gap,
            wraps,
            slides,
            max_rows: 4,
            panels: Insets { left: 48, right: 0, top: 34 },
            category_order: [Category::Web, Category::Terminal]
                .into_iter()
                .filter(|_| routes)
                .collect(),
            seeds: Vec::from_iter(has_seed.then(|| Seed {
                name: "Mail".into(),
                symbol: None,
                layout: None,
            })),
            ..with_layout(layout)
        },
    )
}

fn picked<T>(all: impl Iterator<Item = T>, number: usize) -> Option<T> {
    let all: Vec<_> = all.collect();
    let at = number.checked_rem(all.len())?;
    all.into_iter().nth(at)
}

fn play(it: &mut Bench, number: u64, step: &Step) {
    let pick_window = |number| {
        picked(it.desk.now.borrow().clients.iter().map(|it| it.id), number).unwrap_or_default()
    };
    let pick_tab = |number| picked(it.model().tabs().map(|it| it.id), number).unwrap_or_default();
    let pick_row = |number| picked(it.model().rows().map(|it| it.id), number).unwrap_or(RowId(0));
    let mut command = None;
    match step.clone() {
        Step::Run(it) => command = Some(it),
        Step::OnRow(row, it) => command = Some(Command::Row(Some(pick_row(row)), it)),
        Step::OnTab(tab, it) => {
            let it = match it {
                TabCommand::MoveTo { row, follows } => {
                    TabCommand::MoveTo { row: pick_row(row.0 as usize), follows }
                }
                TabCommand::MoveAppTo(row) => TabCommand::MoveAppTo(pick_row(row.0 as usize)),
                TabCommand::MoveBefore(tab) => {
                    TabCommand::MoveBefore(tab.map(|it| pick_tab(it.0 as usize)))
                }
                TabCommand::Swap(tab) => TabCommand::Swap(pick_tab(tab.0 as usize)),
                other => other,
            };
            command = Some(Command::Tab(Some(pick_tab(tab)), it));
        }
        Step::Open(app, temper) => {
            it.desk.tempers.borrow_mut().insert(WindowId(number), temper);
            it.desk.open(window(number, app));
        }
        Step::OpenDialog(owner, is_modal) => {
            it.desk.open(dialog(number, pick_window(owner).0, is_modal))
        }
        Step::Close(window) => it.desk.close(pick_window(window)),
        Step::Minimize(window) => {
            it.desk.change_client(pick_window(window), |it| it.whereabouts = Whereabouts::Minimized)
        }
        Step::Fullscreen(window) => {
            it.desk.change_client(pick_window(window), |it| it.is_fullscreen ^= true)
        }
        Step::Click(window) => match it.desk.client(pick_window(window)) {
            Some(client) if client.whereabouts == Whereabouts::Shown => {
                it.desk.change(|now| now.focused = Some(client.id))
            }
            client => it.desk.change(|now| now.summoned = client.map(|it| it.id)),
        },
        Step::Drag(window, x) => {
            it.desk.change(|now| now.is_held = true);
            it.desk.change_client(pick_window(window), |it| it.frame.x = x);
            it.observe();
            it.desk.change(|now| now.is_held = false);
        }
        Step::Plug(bits) => {
            let all = [
                monitor("A", rect(0, 0, 1920, 1080)),
                monitor("B", rect(1920, -200, 900, 1440)),
                monitor("C", rect(-500, 0, 500, 300)),
            ];
            let plugged = (0..).zip(all).filter(|(bit, _)| bits >> bit & 1 == 1);
            it.desk.change(|now| now.monitors = plugged.map(|(_, monitor)| monitor).collect());
        }
        Step::CatchUp(count) => it.desk.carry_out(count),
        Step::Wait(time) => it.now += Duration::from_millis(time),
    }
    match command {
        Some(command) => drop(it.world.run(command)),
        None => it.observe(),
    }
}

fn check_model(it: &Bench) {
    let model = it.model();
    let mut windows: Vec<_> = model.tabs().filter_map(|tab| tab.window).map(|it| it.0).collect();
    let managed = it.world.clients().filter(|(_, verdict)| *verdict != Verdict::Ignore);
    let mut managed: Vec<_> = managed.map(|(client, _)| client.id.0).collect();
    windows.sort_unstable();
    managed.sort_unstable();
    assert_eq!(windows, managed, "each window is in one place");
    assert_eq!(model.rows().map(|row| row.id).collect::<HashSet<_>>().len(), model.rows().count());
    for (at, screen) in model.screens.iter().enumerate() {
        let (last, others) = screen.rows.split_last().expect("a row");
        assert!(last.tabs.is_empty() && !last.is_pinned, "a stack ends in an empty row");
        assert!(
            others
                .iter()
                .all(|row| !row.tabs.is_empty() || row.is_pinned || row.id == screen.active().id)
        );
        for row in &screen.rows {
            for (at, tab) in row.tabs.iter().enumerate().filter(|(_, tab)| tab.owner.is_some()) {
                assert_eq!(
                    row.tabs[at - 1].family(),
                    tab.owner,
                    "a dialog is just after its owner"
                );
            }
            let frames: Vec<_> = model.tiling(at, row).frames().map(|(_, frame)| frame).collect();
            for (nth, frame) in frames.iter().enumerate() {
                assert_eq!(
                    frame.intersection(model.area(at)),
                    Some(*frame),
                    "a tile is on its display"
                );
                assert!(frame.width >= 120 && frame.height >= 80, "{frame:?} is too small");
                assert!(
                    frames[..nth].iter().all(|it| it.intersection(*frame).is_none()),
                    "{frames:?} overlap"
                );
            }
        }
    }
    if let Some(window) = model.focus.window {
        let mut within_reach = model.screen().active().tabs.iter().chain(&model.visitors);
        assert!(within_reach.any(|tab| tab.usable() == Some(window)), "the focus is within reach");
        model.plan(|_, tab, spot| {
            assert!(tab.window != Some(window) || spot != Spot::Parked, "the focus is in view")
        });
    }
}

/// Rows and tabs keep their order when a window opens: a window is last in its row, unless it took
/// a placeholder or has an owner, and a new row of no category is at the bottom.
fn check_arrival(before: &Model, after: &Model, window: WindowId) {
    let Some((screen, at)) = after.find_row(|row| row.tab(window).is_some()) else { return };
    let (rows, tab) = (&after.screens[screen].rows, after.tab(window).expect("a tab"));
    let took_placeholder = before.tabs().any(|it| it.id == tab.id);
    assert!(
        took_placeholder
            || tab.owner.is_some()
            || rows[at].tabs.last().is_some_and(|it| it.id == tab.id)
    );
    let is_new = before.rows().all(|row| row.id != rows[at].id);
    assert!(!is_new || rows[at].category.is_some() || at + 2 == rows.len());
}

fn check_desktop(it: &Bench) {
    let stubborn: Vec<_> = it.world.stubborn().collect();
    it.model().plan(|_, tab, spot| {
        let client = tab.window.and_then(|window| it.desk.client(window)).expect("an open window");
        let Client { id, frame, whereabouts, .. } = *client;
        let temper = it.desk.tempers.borrow().get(&id).copied().unwrap_or_default();
        assert!(temper == Temper::Immovable || !stubborn.contains(&id), "{id:?} was given up");
        let wanted = match spot {
            Spot::Parked => Whereabouts::Parked,
            Spot::Minimized => Whereabouts::Minimized,
            _ => Whereabouts::Shown,
        };
        assert_eq!(whereabouts, wanted, "{id:?}");
        if let (Spot::Tile(tile), Temper::Obliging) = (spot, temper) {
            assert!(
                frame.x.abs_diff(tile.x) <= 1 && frame.size() == tile.size(),
                "{id:?} has {frame:?} for {tile:?}"
            );
        }
    });
    for visitor in it.model().visitors.iter().filter_map(|it| it.window) {
        assert_ne!(it.desk.client(visitor).map(|it| it.whereabouts), Some(Whereabouts::Parked));
    }
    assert_eq!(it.desk.now.borrow().focused, it.model().focus.window);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_model_keeps_its_promises(options in options(), steps in prop::collection::vec(step(), 0..80)) {
        let mut it = Bench::new(options, 2, 0);
        for (number, step) in (1..).zip(&steps) {
            let before = it.model().clone();
            play(&mut it, number, step);
            check_model(&it);
            if matches!(step, Step::Open(..) | Step::OpenDialog(..)) {
                check_arrival(&before, it.model(), WindowId(number));
            }
        }
        let again = Model::new(it.model().options.clone(), &monitors(3), &it.model().saved(), app).expect("a model");
        let count = |model: &Model| model.rows().flat_map(|row| &row.tabs).filter(|tab| tab.app.name != "dialog").count();
        prop_assert_eq!(count(&again), count(it.model()));
    }

    #[test]
    fn a_slow_and_awkward_desktop_ends_up_as_planned(options in options(), steps in prop::collection::vec(step(), 0..80)) {
        let mut it = Bench::new(options, 2, 0);
        it.desk.is_slow.set(true);
        for (number, step) in (1..).zip(&steps) {
            play(&mut it, number, step);
            it.write();
            check_model(&it);
        }
        if it.desk.now.borrow().monitors.is_empty() {
            it.plug(monitors(1));
        }
        it.settle();
        check_model(&it);
        check_desktop(&it);
    }
}
