//! The one table of what a key can do: each action's id, title, default key and SpacialShell name.

use deskhand_core::icon::Symbol;
use deskhand_desktop::{Direction, Key, Modifiers};
use deskhand_spatial_engine::{Command, TabCommand, Toward};

pub const SET_LAYOUT: &str = "layout.set";
pub const OVERVIEW: &str = "spatial.overview";

#[derive(Clone, Debug)]
pub enum Deed {
    Run(Command),
    Overview,
    StepApp(isize),
    Map,
    CheatSheet,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub id: String,
    pub title: String,
    pub deed: Deed,
    /// What is held besides the prefix, and the key.
    pub key: Option<(Modifiers, Key)>,
    /// Its key is too near to others under the `ctrl-alt` preset.
    pub needs_super: bool,
    /// `None` leaves it out of the root search.
    pub symbol: Option<Symbol>,
    pub spacialshell_name: String,
}

const PLAIN: Modifiers = Modifiers::empty();
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::CTRL;
const ALT: Modifiers = Modifiers::ALT;

impl Action {
    fn new(
        id: impl Into<String>,
        title: impl Into<String>,
        name: impl Into<String>,
        deed: impl Into<Deed>,
    ) -> Self {
        let (id, title, spacialshell_name) = (id.into(), title.into(), name.into());
        Self {
            id,
            title,
            deed: deed.into(),
            key: None,
            needs_super: false,
            symbol: None,
            spacialshell_name,
        }
    }

    fn key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { key: Some((modifiers, key)), needs_super: modifiers.contains(ALT), ..self }
    }

    fn symbol(self, symbol: Symbol) -> Self {
        Self { symbol: Some(symbol), ..self }
    }
}

impl From<Command> for Deed {
    fn from(command: Command) -> Self {
        Self::Run(command)
    }
}

pub fn letter_of(way: Direction) -> Key {
    Key::Char(['a', 'd', 'w', 's'][way as usize])
}

pub fn arrow_of(way: Direction) -> Key {
    [Key::Left, Key::Right, Key::Up, Key::Down][way as usize]
}

pub fn all() -> Vec<Action> {
    let mut all: Vec<_> = Direction::ALL.into_iter().flat_map(in_direction).collect();
    all.extend([-1, 1].into_iter().flat_map(by_step));
    all.extend((1..=10).flat_map(by_number));
    let on_tab = |command| Command::Tab(None, command);
    all.extend([
        Action::new(
            "tab.previous",
            "Go to Previous Window",
            "focus-previous-window",
            Command::PreviousTab,
        )
        .key(PLAIN, Key::Char('p')),
        Action::new("tab.close", "Close Window", "close-window", on_tab(TabCommand::Close))
            .key(PLAIN, Key::Char('q'))
            .symbol(Symbol::X),
        Action::new("tab.float", "Float or Tile Window", "toggle-float", on_tab(TabCommand::Float))
            .key(PLAIN, Key::Char('g'))
            .symbol(Symbol::PictureInPicture2),
        Action::new("tab.pin", "Pin or Unpin Tab", "toggle-pin", on_tab(TabCommand::Pin))
            .symbol(Symbol::Pin),
        Action::new("layout.balance", "Balance Tiles", "balance", Command::Balance)
            .key(CTRL, Key::Char('='))
            .symbol(Symbol::Scale),
        Action::new("spatial.zen", "Hide or Show Panels", "toggle-shell-ui", Command::Zen)
            .key(PLAIN, Key::Escape)
            .symbol(Symbol::Maximize),
        Action::new(OVERVIEW, "Overview", "toggle-overview", Deed::Overview)
            .key(PLAIN, Key::Tab)
            .symbol(Symbol::LayoutGrid),
        Action::new("spatial.map", "Map of Workspaces", "toggle-spatial-view", Deed::Map)
            .key(PLAIN, Key::Char('z'))
            .symbol(Symbol::Map),
        Action::new("spatial.keys", "Show Spatial Keys", "", Deed::CheatSheet)
            .key(PLAIN, Key::Char('/'))
            .symbol(Symbol::Keyboard),
    ]);
    all
}

fn in_direction(way: Direction) -> Vec<Action> {
    let (name, title, step) = (way.name(), format!("{way:?}"), way.sign() as isize);
    let (letter, arrow) = (letter_of(way), arrow_of(way));
    let symbol =
        [Symbol::ArrowLeft, Symbol::ArrowRight, Symbol::ArrowUp, Symbol::ArrowDown][way as usize];
    let action = |id: &str, words: &str, theirs: &str, command: Command| {
        Action::new(
            format!("{id}{name}"),
            format!("{words} {title}"),
            format!("{theirs}-{name}"),
            command,
        )
    };
    let to_display = action(
        "tab.to-display-",
        "Move Window to Display",
        "move-window-to-screen",
        Command::MoveToDisplay(Toward::Side(way)),
    );
    let resize = format!(
        "{}-{}",
        if step > 0 { "grow" } else { "shrink" },
        if way.is_horizontal() { "width" } else { "height" }
    );
    let resized = ["Narrower", "Wider", "Shorter", "Taller"][way as usize];
    let mut actions = vec![
        action("tab.move-", "Move Window", "move-window", Command::Move(way))
            .key(SHIFT, letter)
            .symbol(symbol),
        Action { needs_super: true, ..to_display.key(SHIFT, arrow) },
        action(
            "display.",
            "Go to Display",
            "focus-screen",
            Command::GoToDisplay(Toward::Side(way)),
        )
        .key(ALT, letter),
        action(
            "workspace.to-display-",
            "Move Workspace to Display",
            "move-workspace-to-screen",
            Command::RowToDisplay(way),
        )
        .key(ALT | SHIFT, arrow)
        .symbol(Symbol::Monitor),
        Action::new(
            format!("layout.{resize}"),
            format!("Make Tile {resized}"),
            resize,
            Command::Resize(way),
        )
        .key(CTRL, letter),
    ];
    if way.is_horizontal() {
        actions.push(
            action("tab.", "Go to Window", "focus-window", Command::StepTab(step))
                .key(PLAIN, letter),
        );
    } else {
        actions.push(
            action("workspace.", "Go to Workspace", "focus-workspace", Command::StepRow(step))
                .key(PLAIN, letter),
        );
        actions.push(
            action("tab.move-app-", "Move App", "move-app", Command::MoveApp(step))
                .key(ALT | SHIFT, letter)
                .symbol(symbol),
        );
    }
    actions
}

fn by_step(step: isize) -> [Action; 5] {
    let (short, long, title, reverse, held, bracket, amount) = match step {
        1 => ("next", "next", "Next", "", PLAIN, ']', "More"),
        _ => ("prev", "previous", "Previous", "-reverse", SHIFT, '[', "Fewer"),
    };
    let (toward, columns) = (Toward::Next(step), format!("columns-{}", amount.to_lowercase()));
    [
        Action::new(
            format!("tab.app-{long}"),
            format!("{title} Window of This App"),
            format!("switch-app-window{reverse}"),
            Deed::StepApp(step),
        )
        .key(held, Key::Char('`')),
        Action::new(
            format!("tab.to-display-{short}"),
            format!("Move Window to {title} Display"),
            format!("move-window-to-screen-{short}"),
            Command::MoveToDisplay(toward),
        )
        .key(SHIFT, Key::Char(bracket))
        .symbol(Symbol::Monitor),
        Action::new(
            format!("display.{short}"),
            format!("Go to {title} Display"),
            format!("focus-screen-{short}"),
            Command::GoToDisplay(toward),
        )
        .key(PLAIN, Key::Char(bracket)),
        Action::new(
            format!("layout.{short}"),
            format!("{title} Layout"),
            format!("cycle-layout{reverse}"),
            Command::StepLayout(step),
        )
        .key(held, Key::Space)
        .symbol(Symbol::LayoutDashboard),
        Action::new(
            format!("layout.{columns}"),
            format!("{amount} Split Columns"),
            format!("split-{columns}"),
            Command::StepColumns(step),
        )
        .symbol(Symbol::Columns3),
    ]
}

fn by_number(number: usize) -> Vec<Action> {
    let (at, digit) = (number - 1, Key::Char(char::from(b'0' + (number % 10) as u8)));
    let action = |id: &str, words: &str, theirs: &str, command: Command| {
        Action::new(
            format!("{id}{number}"),
            format!("{words} {number}"),
            format!("{theirs}-{number}"),
            command,
        )
    };
    let mut actions = vec![
        action("workspace.", "Go to Workspace", "focus-workspace", Command::GoToRow(at))
            .key(PLAIN, digit),
        action(
            "tab.to-workspace-",
            "Move Window to Workspace",
            "move-window-to-workspace",
            Command::MoveToRow(at),
        )
        .key(SHIFT, digit),
    ];
    actions.extend(
        (number < 10).then(|| {
            action("tab.", "Go to Tab", "focus-tab", Command::GoToTab(at)).key(ALT, digit)
        }),
    );
    actions
}

/// What SpacialShell's name for a command comes to, as a key's command is written.
pub fn from_spacialshell(name: &str) -> Option<String> {
    let layout = name.strip_prefix("set-layout-").map(|id| format!("{SET_LAYOUT} id={id}"));
    layout.or_else(|| {
        all()
            .into_iter()
            .find(|it| it.spacialshell_name == name && !name.is_empty())
            .map(|it| it.id)
    })
}
