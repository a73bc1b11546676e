//! Text in pictures: copied when it is asked for, and indexed while the user is away.

mod programs;
mod tiles;

use std::{
    cell::RefCell,
    collections::HashMap,
    path::PathBuf,
    rc::Rc,
    time::{Duration, Instant},
};

use deskhand_core::{
    Error, Registration, Result,
    icon::Symbol,
    palette::{Banner, Heading, Notice},
    tasks::Task,
};
use deskhand_desktop::Offer;
use deskhand_services::Pasteboard;

use self::programs::{Failure, Recognizer};
use crate::{entry::Content, history::History};

const AWAY: Duration = Duration::from_secs(2);
const BETWEEN: Duration = Duration::from_millis(250);
const TRIES: u32 = 3;
const TRY_AGAIN: Duration = Duration::from_secs(30);

pub async fn copy_text(history: &History, file: PathBuf) -> Result<()> {
    let (host, board) = (&history.host, history.host.service::<Pasteboard>());
    let before = board.offered().await.map(|it| it.serial).ok();
    host.palette().hide();
    let heading = Heading {
        symbol: Symbol::ScanText,
        keys: None,
        text: "Reading the text…".into(),
        is_alert: false,
    };
    host.palette()
        .set_banner("clipboard", Some(Banner { headings: vec![heading], entries: Vec::new() }));
    let text = host.service::<Recognizer>().read(&file, &history.settings().ocr_languages).await;
    host.palette().set_banner("clipboard", None);
    let notice = match text? {
        text if text.is_empty() => Notice::neutral("No text was found"),
        _ if board.offered().await.map(|it| it.serial).ok() != before => {
            Notice::neutral("The clipboard changed meanwhile, and was left alone")
        }
        text => {
            host.desktop.display.clipboard.set(Offer::text(&text))?;
            Notice::success("Copied the text")
        }
    };
    host.palette().notify(notice);
    Ok(())
}

/// Follows the setting. Switching it off ends a program that is at work.
pub fn index_while_wanted(history: &Rc<History>) -> Registration {
    let (running, kept) = (RefCell::<Option<(Vec<String>, Task)>>::default(), history.clone());
    let follow = move || {
        let settings = kept.settings();
        let languages = Some(&settings.ocr_languages).filter(|_| settings.ocr_search);
        if running.borrow().as_ref().map(|it| &it.0) != languages {
            running.replace(languages.map(|languages| {
                let (history, own) = (kept.clone(), languages.clone());
                let index = async move {
                    index(&history, &own).await.unwrap_or_else(|error| history.host.report(&error));
                };
                (languages.clone(), kept.host.tasks.spawn(index))
            }));
        }
    };
    follow();
    history.host.config.changed.subscribe(follow)
}

async fn index(history: &History, languages: &[String]) -> Result<()> {
    let (host, (wake, copies)) = (&history.host, async_channel::bounded(1));
    let _listening = history.copied.subscribe(move || wake.try_send(()).unwrap_or_default());
    // How often each has failed, and when it may be tried again.
    let mut failed = HashMap::<i64, (u32, Instant)>::new();
    let (mut gauge, mut missing) = (None, None);
    loop {
        let mut waiting =
            history.in_order(|shelf| shelf.with(|store| store.unrecognized())).await?;
        waiting.retain(|id| failed.get(id).is_none_or(|(tries, _)| *tries < TRIES));
        let due = |id: &i64| {
            failed
                .get(id)
                .map_or(Duration::ZERO, |(_, at)| at.saturating_duration_since(Instant::now()))
        };
        let Some(&id) = waiting.iter().find(|id| due(id).is_zero()) else {
            gauge = None;
            match waiting.iter().map(due).min() {
                Some(soonest) => drop(host.tasks.within(soonest, copies.recv()).await),
                None => drop(copies.recv().await),
            }
            continue;
        };
        if gauge.is_none() {
            gauge = Some(host.desktop.display.keyboard.idle_gauge(AWAY));
            // Where the desktop does not tell, the last copy is the last input that we know of.
            host.tasks.sleep(AWAY).await;
        }
        host.tasks.sleep(BETWEEN).await;
        while gauge.iter().flatten().any(|is_idle| !is_idle()) {
            host.tasks.sleep(AWAY / 2).await;
        }
        let file = match history.content(id).await {
            Ok(Content::File(path)) => path,
            _ => history.image_file(id),
        };
        match host.service::<Recognizer>().read(&file, languages).await {
            Ok(text) => history.change(move |store| store.set_recognized(id, &text)).await?,
            Err(failure) => {
                let tries = failed.get(&id).map_or(1, |(tries, _)| tries + 1);
                failed.insert(id, (tries, Instant::now() + TRY_AGAIN));
                match failure {
                    Failure::Setup(error)
                        if missing.replace(error.clone()).as_ref() != Some(&error) =>
                    {
                        host.report(&error)
                    }
                    other => tracing::debug!("entry {id}: {}", Error::from(other)),
                }
            }
        }
    }
}
