//! Click hints: a label on each control of the focused window, which presses it when it is typed.

mod labels;

use std::{cell::RefCell, rc::Rc, time::Duration};

use async_channel::{Receiver, Sender};
use deskhand_core::{
    Error, Host, Result, Service,
    command::{Args, Call, Command, Effects},
    icon::Symbol,
};
use deskhand_desktop::{Anchor, ControlId, Event, Key, KeyPress, Point, Rect, Role, SurfaceEvent};
use deskhand_services::WindowQuery;
use deskhand_ui::{
    Color, Form, Ground, Length, Size,
    theme::text_size,
    widgets::{keycaps, label, row, symbol},
};
use futures_lite::{FutureExt, future::zip};
use serde_json::{Value, json};

use crate::{
    commands::IN_VIEW,
    focusing::TIME_TO_FOCUS,
    signs::Sign,
    site::{Mapping, Site},
};

const PLATE: Color = Color::from_rgb8(0xff, 0xd6, 0x4a);
const INK: Color = Color::from_rgb8(0x22, 0x1a, 0x00);
const HEIGHT: f32 = 16.0;
const TIME_TO_READ: Duration = Duration::from_secs(5);

/// Closing it ends the hints that are shown.
#[derive(Default)]
pub struct Showing(RefCell<Option<Sender<()>>>);

impl Service for Showing {
    fn start(_: &Host) -> Rc<Self> {
        Rc::default()
    }
}

struct Hint {
    /// What is still to be typed.
    letters: String,
    control: ControlId,
    takes_focus: bool,
    sign: Sign,
}

pub fn command() -> Command {
    Command::new(
        "ui.hints",
        "Click with Hints",
        Effects::OPENS_SCREEN | Effects::READS_PRIVATE,
        show,
    )
    .icon(Symbol::MousePointerClick)
    .keywords(&["labels", "mouse", "vimium"])
}

/// Gives the labels once they are up.
async fn show(Call { host, .. }: Call) -> Result<Vec<Value>> {
    let (showing, (stop, stopped)) = (host.service::<Showing>(), async_channel::bounded(1));
    if showing.0.replace(Some(stop)).is_some_and(|earlier| !earlier.is_closed()) {
        return Ok(Vec::new());
    }
    let site = Site::of(&host, WindowQuery::of(&Args::default())?.first(&host)?)?;
    host.palette().hide();
    // It takes the keyboard at once, so that no letter reaches the window.
    let ((events, listening), mut prompt) = (host.desktop_events.listen(), prompt(&host)?);
    let (read, (interim, _listening)) = (
        async {
            Some(
                zip(async { site.control(site.root().await?).read(IN_VIEW).await }, site.mapping())
                    .await,
            )
        },
        host.desktop_events.listen(),
    );
    let called_off = async {
        while let Some(event) = next(&interim, &stopped).await
            && !prompt.hear(&event).is_some_and(ends_them)
        {}
        None
    };
    let late = || Error::failed("The app takes too long to tell of its controls. Try Search Menus");
    let (tree, mapping) = host
        .tasks
        .within(TIME_TO_READ, read.or(called_off))
        .await
        .ok_or_else(late)?
        .ok_or_else(Error::cancelled)?;
    let tree = tree?;
    let mapping = mapping.ok_or_else(|| {
        Error::failed("This desktop does not tell where the window is. Use Search Menus")
    })?;
    let (targets, mut hints, mut shown) =
        (labels::targets(&tree, &mapping), Vec::new(), Vec::new());
    for ((element, rect), letters) in targets.iter().zip(labels::labels(targets.len())) {
        shown.push(json!({ "label": letters, "role": element.role, "name": element.name.trim(), "rect": (rect.x, rect.y, rect.width, rect.height) }));
        let sign = tag(&host, &letters, *rect, &mapping)?;
        hints.push(Hint {
            letters,
            control: element.id.clone(),
            takes_focus: labels::takes_focus(element),
            sign,
        });
    }
    if hints.is_empty() {
        return Err(Error::failed(
            "This window shows nothing to press. Chromium and Electron need --force-renderer-accessibility",
        ));
    }
    host.perform(async move {
        let chosen = loop {
            let Some(event) = next(&events, &stopped).await else { break None };
            hints.iter_mut().for_each(|hint| _ = hint.sign.hear(&event));
            match prompt.hear(&event) {
                Some(event) if ends_them(event) => break None,
                Some(SurfaceEvent::Key(KeyPress {
                    key: Some(Key::Char(letter)),
                    repeat: false,
                    ..
                })) if hints.iter().any(|it| it.letters.starts_with(*letter)) => {
                    hints.retain_mut(|hint| hint.letters.remove(0) == *letter);
                    if let Some(hint) = hints.iter().find(|it| it.letters.is_empty()) {
                        break Some((site.control(hint.control.clone()), hint.takes_focus));
                    }
                }
                _ => {}
            }
        };
        drop((hints, prompt, listening, stopped));
        let Some((control, takes_focus)) = chosen else { return Ok(()) };
        // A menu cannot open while we have the keyboard.
        site.bring_forward().await?;
        if takes_focus {
            control.focus(TIME_TO_FOCUS).await.map(drop)
        } else {
            control.press().await
        }
    });
    Ok(shown)
}

/// `None` once they are to stop.
async fn next(events: &Receiver<Event>, stopped: &Receiver<()>) -> Option<Event> {
    async { events.recv().await.ok() }.or(async { stopped.recv().await.ok().and(None) }).await
}

fn ends_them(event: &SurfaceEvent) -> bool {
    matches!(
        event,
        SurfaceEvent::Key(KeyPress { key: Some(Key::Escape), .. }) | SurfaceEvent::FocusLost
    )
}

fn prompt(host: &Host) -> Result<Sign> {
    let view = |theme: deskhand_ui::theme::Theme| {
        let words = label("Type a label to press it", text_size::SMALL, theme.text());
        let parts = row()
            .push(symbol(Symbol::MousePointerClick, 16.0, theme.secondary()))
            .push(words)
            .push(keycaps("Esc", theme));
        parts.padding([0, 14]).spacing(8.0).height(40).into()
    };
    Sign::show(host, Role::Palette, view, |measure| {
        let size = measure(400.0).expand(Size::new(4.0, 0.0));
        Form {
            size,
            radius: 20.0,
            shadow: 20.0,
            ground: Ground::Card,
            anchor: Anchor::Bottom(12.0),
            zoom: 1.0,
        }
    })
}

/// On the control's corner, where it hides the least of what that says.
fn tag(host: &Host, letters: &str, control: Rect, mapping: &Mapping) -> Result<Sign> {
    let (text, size) =
        (letters.to_uppercase(), Size::new(6.0 + 9.0 * letters.len() as f32, HEIGHT));
    let view = move |_| {
        row()
            .width(Length::Fill)
            .height(Length::Fill)
            .centred()
            .push(label(&text, text_size::KEYCAP, INK))
            .into()
    };
    let out = (5.0 * mapping.scale) as i32;
    let anchor = Anchor::At(Point {
        x: (control.x - out).max(mapping.frame.x),
        y: (control.y - out).max(mapping.frame.y),
    });
    Sign::show(host, Role::Notice, view, |_| Form {
        size,
        radius: 4.0,
        shadow: 0.0,
        ground: Ground::Plain(Some(PLATE)),
        anchor,
        zoom: 1.0,
    })
}
