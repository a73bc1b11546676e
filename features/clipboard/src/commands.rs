use std::{
    cell::Cell,
    rc::Rc,
    time::{Duration, Instant},
};

use deskhand_core::{
    Host, Registration, Result, Service,
    command::{Arg, ArgType, Call, Command, Effects},
    icon::Symbol,
    palette::Notice,
    tasks::Lock,
};
use deskhand_desktop::Board;
use deskhand_services::{Delivery, templates::EARLIER_COPY};
use serde_json::{Value, json};

use crate::{
    actions,
    entry::{Content, Entry, Kind},
    history::History,
    retention::Retention,
    screen::{HistoryScreen, TITLE},
    store::{Cursor, Search},
};

pub const HISTORY: &str = "clipboard.history";
pub const CLEAR: &str = "clipboard.clear";

const USUAL_LIMIT: i64 = 100;
/// After this, pasting the next entry starts again from the newest.
const WALK_ENDS: Duration = Duration::from_secs(60);

pub fn all() -> Vec<Command> {
    let query = || Arg::optional("query", "Query", ArgType::Text).without_field();
    vec![
        Command::new(HISTORY, TITLE, Effects::OPENS_SCREEN, async |call| {
            call.open(HistoryScreen::new(&call.host), call.args.text("query"));
            call.host.service::<Retention>().apply_after_opening();
            Ok(())
        })
        .arg(query())
        .icon(Symbol::Clipboard)
        .keywords(&["paste", "copy"])
        .suggested(),
        Command::new("clipboard.paste-next", "Paste Next Entry", Effects::TYPES, paste_next)
            .icon(Symbol::ClipboardPaste)
            .keywords(&["clipboard", "sequential"])
            .unlinkable(),
        Command::new("clipboard.list", "List Clipboard History", Effects::READS_PRIVATE, list)
            .arg(query())
            .arg(Arg::optional("limit", "Limit", ArgType::Integer))
            .for_scripts(),
        Command::new("clipboard.add", "Add to Clipboard History", Effects::CHANGES, async |call| {
            let text = Content::Text { text: call.args.text("text").into(), html: Vec::new() };
            let history = call.host.service::<History>();
            Ok(!history.is_held_back()
                && !history.record(vec![text], "Deskhand".into()).await.is_empty())
        })
        .arg(Arg::required("text", "Text", ArgType::Text))
        .for_scripts(),
        Command::new(
            "clipboard.remove",
            "Remove from Clipboard History",
            Effects::READS_PRIVATE | Effects::CHANGES,
            async |call| {
                let ids = Vec::from_iter(call.args.integer("id"));
                call.host
                    .service::<History>()
                    .change(move |store| store.delete(&ids, false))
                    .await
                    .map(drop)
            },
        )
        .arg(Arg::required("id", "Entry", ArgType::Integer))
        .for_scripts(),
        Command::new(EARLIER_COPY, "Earlier Copy", Effects::READS_PRIVATE, earlier)
            .arg(Arg::required("offset", "Copies ago", ArgType::Integer))
            .for_scripts(),
    ]
}

pub fn clear(is_listed: bool) -> Command {
    // The palette stays, so that the history shows what is left.
    let effects = Effects::DESTROYS | Effects::OPENS_SCREEN;
    let mut clear = Command::new(CLEAR, "Clear Clipboard History", effects, async |call| {
        let history = call.host.service::<History>();
        history.change(|store| store.clear()).await?;
        history.compact();
        call.host.palette().notify(Notice::success("The history has been cleared"));
        Ok(())
    });
    clear.listed = is_listed;
    clear.icon(Symbol::ClipboardX)
}

/// The first so many, once all that is queued has been stored.
async fn find(history: &History, search: Search, from: Cursor, count: usize) -> Result<Vec<Entry>> {
    history.in_order(|_| Ok(())).await?;
    let (mut found, mut next) = (Vec::new(), Some(from));
    while let Some(from) = next.filter(|_| found.len() < count) {
        let (search, left) = (search.clone(), count - found.len());
        let page = history
            .read(move |store| store.search(&search, from, left, Duration::from_millis(10)))
            .await?;
        found.extend(page.entries);
        next = page.next;
    }
    found.truncate(count);
    Ok(found)
}

async fn list(call: Call) -> Result<Vec<Value>> {
    let history = call.host.service::<History>();
    let search = Search {
        query: call.args.text("query").into(),
        in_pictures: history.settings().ocr_search,
        ..Search::default()
    };
    let limit = call.args.integer("limit").unwrap_or(USUAL_LIMIT).max(0) as usize;
    let entries = call.unless_cancelled(find(&history, search, Cursor::Start, limit)).await?;
    let describe = move |store: &crate::store::Store| {
        let rows = entries.into_iter().filter_map(|entry| {
            let is_whole = entry.kind == Kind::Image || entry.kind == Kind::Skipped || entry.head.len() as i64 == entry.bytes;
            let text = if is_whole { entry.head } else { store.content(entry.id).ok()??.text().into() };
            let text = String::from_utf8_lossy(&text);
            Some(json!({ "id": entry.id.to_string(), "kind": entry.kind.name(), "text": text, "pinned": entry.is_pinned }))
        });
        Ok(rows.collect())
    };
    history.read(describe).await
}

/// What the clipboard holds now is not counted, whether or not it was recorded.
async fn earlier(call: Call) -> Result<String> {
    let (history, clipboard) =
        (call.host.service::<History>(), &call.host.desktop.display.clipboard);
    let offset = call.args.integer("offset").unwrap_or(1).max(1) as usize;
    let search = Search { ignores_pins: true, ..Search::default() };
    let entries = find(&history, search, Cursor::Start, offset.saturating_add(1)).await?;
    let Some(newest) = entries.first() else { return Ok(String::new()) };
    let (offered, newest) =
        (clipboard.offered(Board::Clipboard).await?, history.content(newest.id).await?);
    let is_current = !offered.is_secret()
        && !offered.types.is_empty()
        && (!matches!(newest, Content::Text { .. })
            || clipboard
                .text(&offered, newest.text().len())
                .await
                .is_ok_and(|it| it.as_bytes() == newest.text()));
    let Some(entry) = entries.get(offset - usize::from(!is_current)) else {
        return Ok(String::new());
    };
    Ok(String::from_utf8_lossy(history.content(entry.id).await?.text()).into())
}

/// How far pasting one entry after another has got.
pub struct Walk {
    last: Cell<Option<(i64, Instant)>>,
    /// So that no step is taken twice.
    alone: Lock,
    _restarting: Registration,
}

impl Service for Walk {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new_cyclic(|me| Self {
            last: Cell::new(None),
            alone: Lock::default(),
            _restarting: host
                .service::<History>()
                .copied
                .call(me, |walk: &Self| walk.last.set(None)),
        })
    }
}

async fn paste_next(call: Call) -> Result<()> {
    let (history, walk) = (call.host.service::<History>(), call.host.service::<Walk>());
    let delivery = call.host.service::<Delivery>();
    let target = delivery.target(&call.caller);
    let _alone = walk.alone.take().await;
    loop {
        let last = walk.last.get().filter(|(_, at)| at.elapsed() < WALK_ENDS);
        let from = last.map_or(Cursor::Start, |(position, _)| Cursor::Text(position));
        let search = Search { ignores_pins: true, ..Search::default() };
        let Some(entry) = find(&history, search, from, 1).await?.pop() else {
            walk.last.set(last.map(|(position, _)| (position, Instant::now())));
            call.host.palette().notify(Notice::neutral("There is no earlier entry"));
            return Ok(());
        };
        walk.last.set(Some((entry.position, Instant::now())));
        if entry.kind != Kind::Skipped {
            return delivery
                .paste(target, actions::offer_of(&history, entry.id, false).await?)
                .await;
        }
    }
}
