//! One control of another app.

use std::time::Duration;

use deskhand_core::{Error, Host, Result, chords::plain};
use deskhand_desktop::{
    self as desktop, ControlDeed, ControlId, ControlTree, Element, Key, Purpose, Reach, Reading,
    States, WindowId, Write,
};
use deskhand_key_engine::Step;
use deskhand_services::{KeyStream, Placement, tap};

use crate::{
    focusing::TIME_TO_FOCUS,
    site::{Site, failure, named, poll},
};

const TIME_TO_CHECK: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Control {
    pub site: Site,
    pub id: ControlId,
}

/// As a message names it.
pub fn caption(Element { role, name, .. }: &Element) -> String {
    if name.is_empty() { format!("The {role}") } else { format!("The {role} “{name:.60}”") }
}

impl Site {
    pub fn control(&self, id: ControlId) -> Control {
        Control { site: self.clone(), id }
    }

    /// By which a script names the control later.
    pub fn handle(&self, control: &ControlId) -> String {
        format!("{}@{}", self.window.id.0, control.0)
    }
}

impl Control {
    pub fn of_handle(host: &Host, handle: &str) -> Result<Self> {
        let parts = handle
            .split_once('@')
            .and_then(|(window, id)| Some((WindowId(window.parse().ok()?), id)));
        let (window, id) = parts.ok_or_else(|| {
            Error::wrong_call("`element` must be one that `ui.find` or `ui.tree` has given")
        })?;
        let window = host
            .desktop
            .display
            .windows
            .describe(window)
            .ok_or_else(|| named(desktop::Error::WindowGone))?;
        Ok(Site::of(host, window)?.control(ControlId(id.into())))
    }

    pub async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn ControlTree, &ControlId) -> desktop::Result<T> + Send + 'static,
    ) -> Result<T> {
        let id = self.id.clone();
        self.site.ask(move |tree, _| work(tree, &id)).await
    }

    pub async fn read(&self, reach: Reach) -> Result<Element> {
        self.ask(move |tree, id| tree.read(id, reach)).await
    }

    pub async fn press(&self) -> Result<()> {
        let element = self.read(Reach::ONE).await?;
        if !element.is(States::ENABLED) {
            return Err(failure(
                "fill",
                format!("{} is disabled. Wait until it is not", caption(&element)),
            ));
        }
        let mut was_pressed = self.ask(|tree, id| tree.work(id, ControlDeed::Press)).await?;
        // GTK 4 gives its boxes and menus no action.
        let takes_space = element.is(States::FOCUSABLE)
            && (matches!(element.value, Some(Reading::Checked(_))) || element.role == "MenuItem");
        if !was_pressed && takes_space && self.focus(TIME_TO_FOCUS).await? {
            was_pressed = self
                .site
                .host
                .service::<KeyStream>()
                .send(vec![tap(plain(Key::Space))], None)
                .await
                .is_ok();
        }
        let unpressable = || {
            failure(
                "fill",
                format!("{} cannot be pressed. Try the control around it", caption(&element)),
            )
        };
        was_pressed.then_some(()).ok_or_else(unpressable)
    }

    /// Gives whether it had to press.
    pub async fn check(&self, is_wanted: bool) -> Result<bool> {
        let (wanted, before) =
            (Some(Reading::Checked(is_wanted.into())), self.read(Reach::ONE).await?);
        if !matches!(before.value, Some(Reading::Checked(_))) {
            return Err(failure(
                "fill",
                format!("{} cannot be checked. Name a check box", caption(&before)),
            ));
        }
        let mut now = before.value.clone();
        // From mixed it may take two.
        for _ in 0..if now == Some(Reading::Checked(2)) { 2 } else { 1 } {
            if now != wanted {
                self.press().await?;
                let changed = poll(&self.site.host, TIME_TO_CHECK, async || {
                    Ok(self.read(Reach::ONE).await?.value.filter(|it| Some(it) != now.as_ref()))
                });
                now = changed.await?.or(now.clone());
            }
        }
        let unchanged = || {
            failure(
                "fill",
                format!("{} was pressed, and did not follow. Check it by hand", caption(&before)),
            )
        };
        (now == wanted).then(|| before.value != wanted).ok_or_else(unchanged)
    }

    /// Turns the wheel over it. Up is positive.
    pub async fn scroll(&self, notches: f64) -> Result<()> {
        let (host, rect) = (&self.site.host, self.read(Reach::ONE).await?.rect);
        let area = self
            .site
            .mapping()
            .await
            .zip(rect)
            .and_then(|(mapping, rect)| mapping.apply(rect).intersection(mapping.frame));
        let middle = area
            .ok_or_else(|| Error::failed("That control is not in view. Name one that is"))?
            .centre();
        self.site.bring_forward().await?;
        let (placement, arranging) = (host.service::<Placement>(), &host.desktop.display.arranging);
        let (_hold, before) =
            (placement.hold(Purpose::MovingOne(self.site.window.id))?, arranging.pointer());
        arranging.write(&[Write::WarpPointer(middle)]);
        if arranging.pointer().zip(area).is_some_and(|(pointer, area)| !area.holds(pointer)) {
            return Err(Error::failed(
                "This desktop does not let Deskhand move the pointer. Send PageDown instead",
            ));
        }
        let outcome = host
            .service::<KeyStream>()
            .send(vec![Step::scroll(0.0, notches)], None)
            .await
            .map(drop);
        arranging.write(before.map(Write::WarpPointer).as_slice());
        outcome
    }
}
