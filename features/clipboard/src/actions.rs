//! What can be done with an entry.

use std::rc::Rc;

use deskhand_core::{
    Error, Result,
    chords::{
        COPY_PATH, DELETE, DELETE_ALL, PIN, PRIMARY, REVEAL, SECONDARY, alt, ctrl_shift, shift,
    },
    command::{Args, Caller},
    icon::Symbol,
    palette::Notice,
    screen::{Action, Input},
    tasks::on_worker,
};
use deskhand_desktop::{Key, Offer};
use deskhand_services::{Delivery, Pasteboard, opener};

use crate::{
    commands::CLEAR,
    entry::{Content, Entry, Kind, is_picture},
    history::{History, seconds},
    ocr,
    settings::Manner,
};

/// `paste_title` names the app that would get it.
pub fn of_entry(history: &Rc<History>, entry: &Entry, paste_title: &str) -> Vec<Action> {
    let (id, mut actions) = (entry.id, Vec::new());
    if entry.kind != Kind::Skipped {
        let mut ways = vec![
            (Manner::Paste, paste_title, Symbol::ClipboardPaste, PRIMARY),
            (Manner::Copy, "Copy", Symbol::Copy, SECONDARY),
            (Manner::Plain, "Paste as Plain Text", Symbol::RemoveFormatting, shift(Key::Enter)),
        ];
        ways.retain(|way| way.0 != Manner::Plain || entry.kind != Kind::Image);
        let chords: Vec<_> = ways.iter().map(|way| way.3).collect();
        let default = ways.iter().position(|way| way.0 == history.settings().default_action);
        ways.swap(0, default.unwrap_or(0));
        actions.extend(ways.into_iter().zip(chords).map(|((manner, title, icon, _), chord)| {
            with_history(history, title, async move |history| deliver(history, id, manner).await)
                .icon(icon)
                .chord(chord)
        }));
        let keep_open = with_history(history, "Paste and Keep Open", async move |history| {
            let offer = offer_of(history, id, false).await?;
            let delivery = history.host.service::<Delivery>();
            let (target, _back_soon) =
                (delivery.target(&Caller::Palette), history.host.palette().step_aside());
            delivery.paste(target, offer).await?;
            history.change(move |store| store.touch(id, seconds())).await
        });
        actions.push(keep_open.icon(Symbol::ClipboardList).chord(alt(Key::Enter)));
        actions.extend(for_kind(history, entry));
        let is_pinned = entry.is_pinned;
        let pin =
            with_history(history, if is_pinned { "Unpin" } else { "Pin" }, async move |history| {
                history.change(move |store| store.set_pinned(id, !is_pinned, seconds())).await
            });
        actions.push(pin.icon(if is_pinned { Symbol::PinOff } else { Symbol::Pin }).chord(PIN));
    }
    let delete = with_history(history, "Delete", async move |history| {
        history.change(move |store| store.delete(&[id], false)).await?;
        history.compact();
        Ok(())
    });
    actions.push(delete.icon(Symbol::Trash2).chord(DELETE));
    actions.push(
        Action::command("Delete All", CLEAR, Args::default())
            .icon(Symbol::ClipboardX)
            .chord(DELETE_ALL),
    );
    actions
}

fn for_kind(history: &Rc<History>, entry: &Entry) -> Vec<Action> {
    let mut actions = Vec::new();
    if let Some(file) = history.file_of(entry).filter(|file| is_picture(file)) {
        let copy = with_history(history, "Copy Text in Image", async move |it| {
            ocr::copy_text(it, file.clone()).await
        });
        actions.push(copy.icon(Symbol::ScanText).chord(ctrl_shift(Key::Char('t'))));
    }
    if let Some(file) = entry.file() {
        let path = file.to_owned();
        let reveal = Action::new("Show in File Manager", async move |Input { host, .. }| {
            opener::reveal(&host, path.clone()).await
        });
        actions.push(reveal.icon(Symbol::FolderOpen).chord(REVEAL));
        actions.push(
            Action::copy("Copy Path", file.to_string_lossy().into())
                .icon(Symbol::Copy)
                .chord(COPY_PATH),
        );
    }
    actions
}

fn with_history(
    history: &Rc<History>,
    title: &str,
    run: impl AsyncFn(&History) -> Result<()> + 'static,
) -> Action {
    let history = history.clone();
    Action::new(title, async move |_| run(&history).await)
}

pub async fn offer_of(history: &History, id: i64, is_plain: bool) -> Result<Offer> {
    let content = history.content(id).await?;
    on_worker(move || match &content {
        Content::File(path) if !is_plain && path.symlink_metadata().is_err() => {
            Err(Error::failed("That file is missing. It may have been moved or deleted"))
        }
        _ => Ok(content.offer(is_plain)),
    })
    .await?
}

async fn deliver(history: &History, id: i64, manner: Manner) -> Result<()> {
    let (host, offer) = (&history.host, offer_of(history, id, manner == Manner::Plain).await?);
    let touch = history.change(move |store| store.touch(id, seconds()));
    let deliver = async {
        if manner != Manner::Copy {
            let delivery = host.service::<Delivery>();
            return delivery.paste(delivery.target(&Caller::Palette), offer).await;
        }
        host.service::<Pasteboard>().offer(offer).await?;
        host.palette().hide();
        host.palette().notify(Notice::success("Copied"));
        Ok(())
    };
    let (delivered, touched) = futures_lite::future::zip(deliver, touch).await;
    delivered.and(touched)
}
