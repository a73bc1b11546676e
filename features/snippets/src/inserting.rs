//! From a snippet to the text in the app.

use std::rc::Rc;

use deskhand_core::{
    Host, Result,
    chords::REVEAL,
    command::{Args, Call, Caller, Command},
    icon::Symbol,
    palette::Notice,
    screen::{Action, Input},
};
use deskhand_desktop::Offer;
use deskhand_services::{Delivery, Target, Turn, opener, templates};
use deskhand_template::{Encoding, Expansion};

use crate::{PREFIX, library::Loaded};

async fn expand(
    host: &Host,
    snippet: &Loaded,
    args: &Args,
    target: Option<Target>,
) -> Result<Expansion> {
    templates::expand(host, &snippet.template, args, Encoding::None, target).await
}

fn confirm(host: &Host, Loaded { stored, .. }: &Loaded) {
    if stored.snippet.shows_confirmation {
        host.palette().notify(Notice::success(format!("Inserted {}", stored.name())));
    }
}

pub async fn paste(Call { host, caller, args, .. }: Call, snippet: &Loaded) -> Result<()> {
    let delivery = host.service::<Delivery>();
    let target = delivery.target(&caller);
    let text = expand(&host, snippet, &args, Some(target)).await?;
    delivery.insert(target, 0, &text, None).await.inspect(|()| confirm(&host, snippet))
}

/// `length` characters have just been typed, in place of anything that was selected.
pub async fn replace_keyword(
    host: Host,
    snippet: Rc<Loaded>,
    length: usize,
    turn: Turn,
) -> Result<()> {
    let delivery = host.service::<Delivery>();
    let target = delivery.target(&Caller::Key);
    if host.palette().is_visible() || delivery.may_be_at_a_prompt(target).await {
        return Ok(());
    }
    if snippet.template.arguments().is_empty() {
        let text = expand(&host, &snippet, &Args::default(), None).await?;
        return delivery
            .insert(target, length, &text, Some(turn))
            .await
            .inspect(|()| confirm(&host, &snippet));
    }
    // What is typed next waits until the palette is there to take it.
    let _held = delivery.erase(length, turn).await?;
    host.run(&[PREFIX, &snippet.stored.id].concat(), Args::default(), Caller::Key).await?;
    delivery.await_palette().await;
    Ok(())
}

pub fn actions(snippet: &Rc<Loaded>, command: &Rc<Command>) -> Vec<Action> {
    let (own, path) = (snippet.clone(), snippet.stored.path.clone());
    let copy = Action::new("Copy Snippet", async move |Input { host, args, .. }| {
        let target = host.service::<Delivery>().target(&Caller::Palette);
        host.copy(Offer::text(&expand(&host, &own, &args, Some(target)).await?.text))
    });
    let reveal = Action::new("Show in File Manager", async move |Input { host, .. }| {
        opener::reveal(&host, path.clone()).await
    });
    vec![
        copy.after_arguments_of(command).icon(Symbol::Copy),
        reveal.icon(Symbol::FolderOpen).chord(REVEAL),
    ]
}
