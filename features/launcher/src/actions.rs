//! What can be done with any command's row. Choices go into `config.toml`.

use std::{collections::HashSet, rc::Rc};

use deskhand_core::{
    Host, Result,
    chords::{COPY_DEEPLINK, HIDE, MOVE_DOWN, MOVE_UP, PIN},
    command::{Caller, Command},
    config::{CommandSettings, LiveConfig, Settings},
    icon::Symbol,
    link,
    palette::Notice,
    screen::{Action, Input},
    storage::now,
};
use serde_json::Value;

use crate::{LauncherSettings, alias, launcher::Launcher};

const FAVORITES: &[&str] = &[LauncherSettings::TABLE, "favorites"];

/// `neighbours` are the favorites shown above and below it.
pub fn of_command(
    launcher: &Rc<Launcher>,
    command: &Rc<Command>,
    [above, below]: [Option<&str>; 2],
) -> Vec<Action> {
    let (host, id) = (&launcher.host, command.id.as_str());
    let mut actions = vec![pick(launcher, command, true)];
    actions.extend(host.providers().iter().flat_map(|provider| provider.actions(command)));

    let is_favorite = host.config.get::<LauncherSettings>().favorites.iter().any(|it| it == id);
    actions.push(pin(id, is_favorite));
    actions.extend(above.map(|it| swap("Move Up", id, it).icon(Symbol::ArrowUp).chord(MOVE_UP)));
    actions
        .extend(below.map(|it| swap("Move Down", id, it).icon(Symbol::ArrowDown).chord(MOVE_DOWN)));
    actions.push(alias::action(command));
    if command.linkable {
        let copy = Action::copy("Copy Deeplink", link::to_command(id));
        actions.push(copy.icon(Symbol::Link).chord(COPY_DEEPLINK));
    }
    if launcher.learned().knows(id) {
        actions.push(forget(launcher, id));
    }
    let hide = choose("Hide from Search", id, "hidden", Some(true.into()));
    actions.push(hide.icon(Symbol::EyeOff).chord(HIDE));
    // A row's own action, such as editing a snippet, keeps the chord.
    let mut taken = HashSet::new();
    actions
        .iter_mut()
        .for_each(|action| action.chord = action.chord.filter(|it| taken.insert(*it)));
    actions
}

/// Runs the command and learns from that. The query counts if it is what found the row.
pub fn pick(launcher: &Rc<Launcher>, command: &Command, by_query: bool) -> Action {
    let (launcher, id) = (launcher.clone(), command.id.clone());
    let pick = Action::new(command.kind.verb, async move |Input { host, query, args }| {
        let (query, args) = if by_query { (query, args) } else { Default::default() };
        // Learned at once, since the user may be back before the command has ended.
        let before = launcher.learned().clone();
        launcher.change_habits(|learned| learned.record(&id, &query, now()));
        let outcome = host.run(&id, args, Caller::Palette).await.map(drop);
        outcome.inspect_err(|_| launcher.change_habits(|learned| learned.restore(&id, &before)))
    });
    pick.icon(Symbol::CornerDownLeft)
}

fn forget(launcher: &Rc<Launcher>, id: &str) -> Action {
    let (launcher, id) = (launcher.clone(), id.to_owned());
    let forget = Action::new("Reset Ranking", async move |Input { host, .. }| {
        launcher.change_habits(|learned| learned.forget(&id));
        host.palette().notify(Notice::success("Its ranking has been reset"));
        Ok(())
    });
    forget.icon(Symbol::RotateCcw)
}

fn pin(id: &str, is_favorite: bool) -> Action {
    let (title, icon) = match is_favorite {
        true => ("Remove from Favorites", Symbol::StarOff),
        false => ("Add to Favorites", Symbol::Star),
    };
    let id = Value::from(id);
    let pin = Action::new(title, async move |Input { host, query, .. }| {
        let id = id.clone();
        let change = move |favorites: &mut Vec<Value>| {
            favorites.retain(|favorite| *favorite != id);
            favorites.extend(Some(id).filter(|_| !is_favorite));
        };
        host.service::<LiveConfig>().edit_list(FAVORITES, change).await?;
        // Under a query nothing on screen would show it.
        if !query.is_empty() {
            let done = if is_favorite { "Removed from favorites" } else { "Added to favorites" };
            host.palette().notify(Notice::success(done));
        }
        Ok(())
    });
    pin.icon(icon).chord(PIN)
}

/// Only these two trade places, so a favorite that is missing just now keeps its own.
fn swap(title: &str, id: &str, other: &str) -> Action {
    let pair = [id, other].map(String::from);
    Action::new(title, async move |Input { host, .. }| {
        host.service::<LiveConfig>().swap(FAVORITES, pair.clone()).await
    })
}

/// Sets or removes one key of `[commands."id"]`.
pub fn choose(title: &str, id: &str, key: &'static str, value: Option<Value>) -> Action {
    let id = id.to_owned();
    Action::new(title, async move |Input { host, .. }| write(&host, &id, key, value.clone()).await)
}

pub async fn write(host: &Host, id: &str, key: &str, value: Option<Value>) -> Result<()> {
    host.service::<LiveConfig>().edit(&[CommandSettings::TABLE, id, key], |_| value).await
}
