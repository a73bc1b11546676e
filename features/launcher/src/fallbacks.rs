//! Commands that take the query as their input, below the results. Running one teaches nothing.

use std::rc::Rc;

use deskhand_core::{
    chords::{MOVE_DOWN, MOVE_UP},
    command::{Args, Caller, Command},
    config::{LiveConfig, Settings},
    icon::Symbol,
    screen::{Action, Input},
};
use deskhand_desktop::Offer;

use crate::LauncherSettings;

/// In the list of the settings, all that it does not name.
pub const OTHERS: &str = "*";

/// Positions in `commands`.
pub fn in_order(commands: &[Rc<Command>], order: &[String]) -> Vec<usize> {
    let place = |id: &str| order.iter().position(|it| it == id);
    let offered = commands.iter().enumerate().filter(|(_, command)| command.is_fallback);
    let mut placed =
        Vec::from_iter(offered.filter_map(|(at, it)| Some((place(&it.id).or(place(OTHERS))?, at))));
    placed.sort();
    placed.into_iter().map(|(_, at)| at).collect()
}

/// For the one at `at` among those that are `shown`.
pub fn actions(shown: &[&Rc<Command>], at: usize) -> Vec<Action> {
    let command = shown[at].clone();
    let run = Action::new(&shown[at].title, async move |Input { host, query, .. }| {
        let input = command.args.iter().find(|arg| arg.required).or(command.args.first());
        let args =
            input.map(|arg| Args::default().with(&arg.name, query.trim())).unwrap_or_default();
        host.run(&command.id, args, Caller::Palette).await.map(drop)
    });
    // Ctrl+Enter runs the second action, and must not reorder them.
    let copy = Action::new("Copy Query", async |Input { host, query, .. }| {
        host.copy(Offer::text(query.trim()))
    });
    let swap = |title, other: Option<usize>| {
        let pair = [at, other.filter(|it| *it < shown.len())?].map(|at| shown[at].id.clone());
        let shown = Vec::from_iter(shown.iter().map(|it| it.id.clone()));
        Some(Action::new(title, async move |Input { host, .. }| {
            let order = swapped(&host.config.get::<LauncherSettings>().fallbacks, &shown, &pair);
            let path = [LauncherSettings::TABLE, "fallbacks"];
            host.service::<LiveConfig>().edit(&path, |_| Some(order.into())).await
        }))
    };
    let up = swap("Move Up", at.checked_sub(1)).map(|it| it.icon(Symbol::ArrowUp).chord(MOVE_UP));
    let down =
        swap("Move Down", Some(at + 1)).map(|it| it.icon(Symbol::ArrowDown).chord(MOVE_DOWN));
    [Some(run.icon(Symbol::CornerDownLeft)), Some(copy.icon(Symbol::Copy)), up, down]
        .into_iter()
        .flatten()
        .collect()
}

/// Those that had no place of their own get one first.
fn swapped(order: &[String], shown: &[String], pair: &[String; 2]) -> Vec<String> {
    let mut all = order.to_vec();
    if let Some(at) = order.iter().position(|it| it == OTHERS) {
        all.splice(at..at, shown.iter().filter(|it| !order.contains(it)).cloned());
    }
    if let [Some(a), Some(b)] = pair.each_ref().map(|id| all.iter().position(|it| it == id)) {
        all.swap(a, b);
    }
    all
}
