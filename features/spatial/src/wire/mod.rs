//! Commands for scripts, which name their targets. Each also answers to SpacialShell's verb, and
//! gives what that one gives.

mod events;
mod state;

use deskhand_core::{
    Error, Result,
    command::{Arg, ArgType, Args, Call, Command, Effects},
};
use deskhand_desktop::WindowId;
use deskhand_spatial_engine::{
    Command as Order, Model, Outcome, RowCommand, RowId, TabCommand, TabId,
};
pub use events::Publisher;
use serde_json::{Value, json};

use crate::{Mode, actions, commands::unknown_layout, keymap::Binding, settings::SymbolName};

/// A verb, its required and its optional arguments, and what it comes to.
type Verb = (
    &'static str,
    &'static str,
    &'static [&'static str],
    &'static [&'static str],
    fn(&Targets) -> Result<Order>,
);

const VERBS: [Verb; 15] = [
    ("set-layout", "Set a Workspace’s Layout", &["layout"], &["workspace"], |it| {
        it.on_row(RowCommand::SetLayout(it.args.text("layout").into()))
    }),
    ("focus-workspace", "Go to a Workspace", &["workspace"], &[], |it| {
        it.on_row(RowCommand::Focus)
    }),
    ("focus-window", "Go to a Window", &["window"], &[], |it| it.on_tab(TabCommand::Focus)),
    ("recover-window", "Bring a Window Back", &["window"], &[], |it| it.on_tab(TabCommand::Focus)),
    ("close-window", "Close a Window", &["window"], &[], |it| it.on_tab(TabCommand::Close)),
    ("toggle-float", "Float or Tile a Window", &["window"], &[], |it| it.on_tab(TabCommand::Float)),
    ("move-window", "Move a Window", &["window", "workspace"], &["follow"], |it| {
        it.on_tab(TabCommand::MoveTo {
            row: it.row()?,
            follows: it.args.boolean("follow").unwrap_or(true),
        })
    }),
    ("move-window-before", "Move a Tab", &["window"], &["before"], |it| {
        it.on_tab(TabCommand::MoveBefore(it.given("before").map(|_| it.tab("before")).transpose()?))
    }),
    ("move-app", "Move an App", &["window", "workspace"], &[], |it| {
        it.on_tab(TabCommand::MoveAppTo(it.row()?))
    }),
    ("swap-window", "Swap Two Windows", &["window", "onto"], &[], |it| {
        it.on_tab(TabCommand::Swap(it.tab("onto")?))
    }),
    ("move-workspace", "Move a Workspace", &["workspace", "index"], &[], |it| {
        it.on_row(RowCommand::MoveTo(it.count("index")))
    }),
    ("remove-workspace", "Remove a Workspace", &["workspace"], &[], |it| {
        it.on_row(RowCommand::Remove)
    }),
    ("set-symbol", "Set a Workspace’s Symbol", &["workspace", "symbol"], &[], |it| {
        let symbol =
            SymbolName::try_from(it.args.text("symbol").to_owned()).map_err(Error::wrong_call)?;
        it.on_row(RowCommand::SetSymbol(Some(symbol.0)))
    }),
    ("set-category", "Set a Workspace’s Category", &["workspace", "category"], &[], |it| {
        let category =
            it.given("category").map(|it| serde_json::from_value(it.clone())).transpose();
        it.on_row(RowCommand::SetCategory(
            category.map_err(|error| Error::wrong_call(format!("`category`: {error}")))?,
        ))
    }),
    ("set-split-columns", "Set a Split’s Columns", &["workspace", "columns"], &[], |it| {
        it.on_row(RowCommand::SetColumns(it.count("columns")))
    }),
];

/// Those that `state` lists as its capabilities.
fn verbs() -> impl Iterator<Item = &'static str> {
    ["run", "state", "version", "subscribe", "quit", "reset-state"]
        .into_iter()
        .chain(VERBS.map(|verb| verb.0))
}

pub fn commands() -> Vec<Command> {
    fn command<T: serde::Serialize>(
        verb: &'static str,
        title: &str,
        effects: Effects,
        handler: impl AsyncFn(Call) -> Result<T> + 'static,
    ) -> Command {
        Command::new(format!("spatial.{verb}"), title, effects, handler).verb(verb).for_scripts()
    }
    let mut all = vec![
        command("state", "Describe Workspaces", Effects::READS_PRIVATE, async |call| {
            Ok(state::of(&*Mode::ready(&call.host).await?))
        }),
        command("subscribe", "Stream Spatial Events", Effects::READS_PRIVATE, events::subscribe),
        command("run", "Run by SpacialShell’s Name", Effects::CHANGES, run).arg(Arg::required(
            "command",
            "Command",
            ArgType::Text,
        )),
        command("reset-state", "Forget Saved Workspaces", Effects::CHANGES, async |call| {
            Mode::ready(&call.host).await?.memory.borrow_mut().reset(&call.host);
            Ok(json!({ "outcome": "ok" }))
        }),
        Command::new(
            "spatial.describe-windows",
            "Describe Windows for a Report",
            Effects::READS_PRIVATE,
            async |call| Ok(state::descriptions(&Mode::ready(&call.host).await?.world())),
        )
        .for_scripts(),
    ];
    all.extend(VERBS.map(|(verb, title, required, optional, order)| {
        let handler = async move |call: Call| {
            let mode = Mode::ready(&call.host).await?;
            let order = order(&Targets { model: mode.world().model(), args: &call.args })?;
            answer(&mode, mode.run_in_place(order).await?)
        };
        let args = required.iter().map(|name| Arg::required(name, name, type_of(name)));
        let args = args.chain(optional.iter().map(|name| Arg::optional(name, name, type_of(name))));
        args.fold(command(verb, title, Effects::CHANGES, handler), Command::arg)
    }));
    all
}

fn type_of(argument: &str) -> ArgType {
    match argument {
        "window" | "before" | "onto" | "category" => ArgType::Any,
        "index" | "columns" => ArgType::Integer,
        "follow" => ArgType::Boolean,
        _ => ArgType::Text,
    }
}

async fn run(Call { host, args, caller, .. }: Call) -> Result<Value> {
    let name = args.text("command");
    let unknown = || {
        Error::wrong_call(format!("SpacialShell has no command `{name:.80}` that Deskhand knows"))
    };
    let (id, args) = Binding::parse(&actions::from_spacialshell(name).ok_or_else(unknown)?);
    host.run(&id, args, caller).await
}

pub fn answer(mode: &Mode, outcome: Outcome) -> Result<Value> {
    match outcome {
        Outcome::Done | Outcome::Close(_) | Outcome::Launch(_) => Ok(json!({ "outcome": "ok" })),
        Outcome::Noop(reason) => Ok(json!({ "outcome": "noop", "reason": reason })),
        Outcome::UnknownTab => Err(unknown("window")),
        Outcome::UnknownRow => Err(unknown("workspace")),
        Outcome::UnknownLayout => Err(unknown_layout(&mode.world().model().options.layouts)),
    }
}

fn unknown(what: &str) -> Error {
    let data = Some(json!({ "outcome": "failed", "error": format!("unknown-{what}") }).into());
    Error {
        data,
        ..Error::failed(format!(
            "unknown-{what}: there is no such {what}. `spatial.state` lists them"
        ))
    }
}

struct Targets<'a> {
    model: &'a Model,
    args: &'a Args,
}

impl Targets<'_> {
    /// The command line has only text to say null with.
    fn given(&self, name: &str) -> Option<&Value> {
        self.args.0.get(name).filter(|value| !value.is_null() && *value != "" && *value != "null")
    }

    fn count(&self, name: &str) -> usize {
        self.args.integer(name).and_then(|it| it.try_into().ok()).unwrap_or(0)
    }

    /// An id, or an object with one.
    fn tab(&self, name: &str) -> Result<TabId> {
        let value = self.given(name).map(|value| value.get("id").unwrap_or(value));
        let id =
            value.and_then(|value| value.as_u64().or_else(|| value.as_str()?.trim().parse().ok()));
        id.and_then(|id| self.model.tab(WindowId(id)))
            .map(|tab| tab.id)
            .ok_or_else(|| unknown("window"))
    }

    fn row(&self) -> Result<RowId> {
        self.args.text("workspace").trim().parse().map(RowId).map_err(|_| unknown("workspace"))
    }

    fn on_tab(&self, command: TabCommand) -> Result<Order> {
        Ok(Order::Tab(Some(self.tab("window")?), command))
    }

    fn on_row(&self, command: RowCommand) -> Result<Order> {
        Ok(Order::Row(self.given("workspace").map(|_| self.row()).transpose()?, command))
    }
}
