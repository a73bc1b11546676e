//! Decides whether an offer is recorded, and as what.

use std::path::{Path, PathBuf};

use deskhand_core::{Error, Host, Result, paths::from_home, tasks::on_worker};
use deskhand_desktop::{self as desktop, Board, Offer, Offered, Window};
use deskhand_services::Icons;
use url::Url;

use super::Happening;
use crate::{entry::Content, history::History};

pub struct Copy {
    pub contents: Vec<Content>,
    pub source: String,
    pub window: Option<Window>,
}

pub struct Reading<'a> {
    host: &'a Host,
    offered: Offered,
    limit: usize,
}

impl Reading<'_> {
    pub(super) async fn of(history: &History, focused: Option<Window>) -> Result<Happening> {
        let (host, settings) = (&history.host, history.settings());
        let (clipboard, windows) = (&host.desktop.display.clipboard, &host.desktop.display.windows);
        let offered = clipboard.offered(Board::Clipboard).await.map_err(not_recorded)?;
        if offered.has(Offer::INTERNAL) {
            return Ok(Happening::Covered);
        }
        if offered.is_refill() {
            return Ok(Happening::Refilled);
        }
        // A copy from a tray menu, or by a timer, is not from the window that has the focus.
        let is_focused = focused.as_ref().is_some_and(|it| offered.owner_windows.contains(&it.id));
        let owner = offered
            .owner_windows
            .first()
            .filter(|_| !is_focused)
            .and_then(|id| windows.describe(*id))
            .or(offered.owners_hidden_window.clone());
        let suspects = [owner, focused].into_iter().flatten().filter(|_| !offered.is_ours);
        let suspects: Vec<_> = suspects.collect();
        if offered.is_secret()
            || suspects.iter().any(|it| settings.ignored_apps.has(&windows.focus_of(it.clone())))
        {
            return Ok(Happening::Replaced);
        }
        let window = suspects.into_iter().next();
        let source = if offered.is_ours {
            "Deskhand".into()
        } else {
            window.clone().unwrap_or_default().app_id
        };
        let reading = Reading { host, offered, limit: settings.max_item_mb.bytes() };
        let contents = match reading.contents().await {
            Ok(Some(contents)) if contents.is_empty() => return Ok(Happening::Replaced),
            Ok(Some(contents)) => contents,
            Ok(None) if reading.offered.types.is_empty() => return Ok(Happening::Blank),
            Ok(None) => return Ok(Happening::Emptied { has_owner_quit: Some(false) }),
            Err(desktop::Error::ClipboardOver(_)) => vec![Content::Skipped(reading.limit)],
            Err(desktop::Error::ClipboardChanged) => return Ok(Happening::Replaced),
            Err(error) => return Err(not_recorded(error)),
        };
        Ok(Happening::Copied(Copy { contents, source, window }))
    }

    async fn read(&self, mime_type: &str) -> desktop::Result<Vec<u8>> {
        match self.offered.has(mime_type) {
            true => {
                self.host.desktop.display.clipboard.read(&self.offered, mime_type, self.limit).await
            }
            false => Ok(Vec::new()),
        }
    }

    /// `None` if the offer is of nothing at all, and empty if it is of nothing to record.
    async fn contents(&self) -> desktop::Result<Option<Vec<Content>>> {
        let list =
            [Offer::URI_LIST, Offer::COPIED_FILES].into_iter().find(|it| self.offered.has(it));
        let list = self.read(list.unwrap_or(Offer::URI_LIST)).await?;
        let list = String::from_utf8_lossy(&list);
        let uris: Vec<_> =
            list.lines().filter_map(|line| Url::parse(line.trim_end_matches('\0')).ok()).collect();
        let files = uris.iter().filter(|it| it.scheme() == "file").flat_map(Url::to_file_path);
        let files: Vec<_> = files.filter(|file| !self.is_temporary(file)).collect();
        if !files.is_empty() {
            return Ok(Some(files.into_iter().map(Content::File).collect()));
        }
        let is_image = |name: &&String| name.starts_with("image/");
        let images = || self.offered.types.iter().filter(is_image);
        let preferred = ["image/png", "image/bmp", "image/jpeg", "image/webp", "image/gif"];
        let image = preferred
            .into_iter()
            .find(|it| self.offered.has(it))
            .or(images().next().map(String::as_str));
        let text = match self.offered.text_type() {
            Some(mime_type) => self.read(mime_type).await?,
            None if image.is_some() => Vec::new(),
            None => Vec::from_iter(uris.iter().filter(|it| it.scheme() != "file").map(Url::as_str))
                .join("\n")
                .into(),
        };
        // A page or an extension cannot offer nothing, and clears the clipboard with one of these.
        if matches!(&text[..], b"\0" | b" ") && image.is_none() {
            return Ok(None);
        }
        let is_blank = str::from_utf8(&text).is_ok_and(|text| text.trim().is_empty());
        if !is_blank {
            let html = self.read(Offer::HTML).await.unwrap_or_default();
            if image.is_none() || !is_lone_image(&html) {
                return Ok(Some(vec![Content::Text { text, html }]));
            }
        }
        if let Some(image) = image {
            return Ok(Some(vec![Content::Png(self.png(image).await?)]));
        }
        let is_text =
            |name: &String| Offer::TEXT_TYPES.iter().any(|it| it.eq_ignore_ascii_case(name));
        Ok((!text.is_empty() || !self.offered.types.iter().all(is_text)).then(Vec::new))
    }

    /// A PNG is not decoded, since that takes long and a preview will.
    async fn png(&self, mime_type: &str) -> desktop::Result<Vec<u8>> {
        let bytes = self.read(mime_type).await?;
        let has_end =
            bytes.rchunks(1024).next().is_some_and(|end| end.windows(4).any(|it| it == b"IEND"));
        if has_end && imagesize::image_type(&bytes).is_ok_and(|it| it == imagesize::ImageType::Png)
        {
            return Ok(bytes);
        }
        let mut rasteriser = self.host.service::<Icons>().rasteriser();
        match on_worker(move || rasteriser.to_png(&bytes)).await {
            Ok(Ok(Some(png))) if png.len() > self.limit => {
                Err(desktop::Error::ClipboardOver(self.limit))
            }
            Ok(Ok(Some(png))) => Ok(png),
            _ => Err(desktop::Error::Failed(
                "The picture is damaged, too large or of an unknown kind".into(),
            )),
        }
    }

    /// Apps put a picture into such a file to offer it, and soon delete that.
    fn is_temporary(&self, file: &Path) -> bool {
        let is_at_home =
            from_home("~").is_ok_and(|home| home.parent().is_some() && file.starts_with(home));
        let is_shared = ["/tmp", "/var/tmp"].iter().any(|folder| file.starts_with(folder));
        is_shared && !is_at_home
            || self.host.paths.cache.parent().is_some_and(|cache| file.starts_with(cache))
    }
}

fn not_recorded(error: desktop::Error) -> Error {
    Error::failed(format!(
        "The copy is not in the history. {}",
        Error::from(error).cause_and_fix().0
    ))
}

/// A browser offers a picture's address as text beside it.
fn is_lone_image(html: &[u8]) -> bool {
    let html = String::from_utf8_lossy(html);
    let mut tags = html
        .split_inclusive('>')
        .map(str::trim)
        .filter(|it| !it.starts_with("<meta") && !it.is_empty());
    tags.next().is_some_and(|tag| tag.starts_with("<img")) && tags.next().is_none()
}

/// One copy, from the entries that it became.
pub fn offer_again(contents: &[Content]) -> Option<Offer> {
    match contents {
        [] | [Content::Skipped(_)] => None,
        [one] => Some(one.offer(false)),
        files => {
            let paths = files.iter().filter_map(|it| {
                if let Content::File(path) = it { Some(path.clone()) } else { None }
            });
            let text = Vec::from_iter(files.iter().map(Content::text)).join(&b'\n');
            Some(
                deskhand_desktop::Offer::files(&paths.collect::<Vec<PathBuf>>())
                    .with(Offer::TEXT, &text),
            )
        }
    }
}
