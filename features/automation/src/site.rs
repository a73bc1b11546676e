//! One window of another app, and where on the screen its controls are.

use std::time::{Duration, Instant};

use deskhand_core::{Error, Host, Result, tasks::on_worker};
use deskhand_desktop::{
    self as desktop, ControlId, ControlTree, Element, Point, Purpose, Reach, Rect, Survey, Window,
};
use deskhand_services::Placement;
use serde_json::json;

use crate::AutomationSettings;

const TIME_TO_SURVEY: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Site {
    pub host: Host,
    pub window: Window,
}

/// From an app's own coordinates to the desktop's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping {
    factor: i32,
    shift: Point,
    pub frame: Rect,
    /// The desktop's units to a logical pixel.
    pub scale: f32,
}

/// A failure that a script can tell from others.
pub fn failure(kind: &str, message: impl Into<String>) -> Error {
    Error { data: Some(json!({ "kind": kind }).into()), ..Error::failed(message) }
}

pub fn named(error: desktop::Error) -> Error {
    match error {
        desktop::Error::ControlGone | desktop::Error::WindowGone => {
            failure("stale", error.to_string())
        }
        desktop::Error::Unresponsive => failure("unresponsive", error.to_string()),
        desktop::Error::Unsupported(message) => failure("undescribed", message),
        _ => error.into(),
    }
}

/// Tries at growing intervals, and at least once.
pub async fn poll<T>(
    host: &Host,
    limit: Duration,
    mut attempt: impl AsyncFnMut() -> Result<Option<T>>,
) -> Result<Option<T>> {
    let (start, mut pause) = (Instant::now(), Duration::from_millis(20));
    loop {
        let (found, left) = (attempt().await?, limit.saturating_sub(start.elapsed()));
        if found.is_some() || left.is_zero() {
            return Ok(found);
        }
        host.tasks.sleep(pause.min(left)).await;
        pause = pause.mul_f32(1.5).min(Duration::from_millis(250));
    }
}

pub async fn survey(host: &Host, purpose: Purpose) -> Option<Survey> {
    let placement = host.service::<Placement>();
    let _hold = placement.hold(purpose).ok()?;
    placement.until(TIME_TO_SURVEY, |_| true).await.ok()
}

impl Site {
    pub fn of(host: &Host, window: Window) -> Result<Self> {
        let focus = host.desktop.display.windows.focus_of(window.clone());
        if host.config.get::<AutomationSettings>().ignored_apps.has(&focus) {
            let message = format!(
                "Deskhand does not read {}. Take it out of `ignored_apps` under [ui]",
                window.app_id
            );
            return Err(failure("undescribed", message));
        }
        Ok(Self { host: host.clone(), window })
    }

    pub fn is_focused(&self) -> bool {
        self.host.desktop.display.windows.focused() == Some(self.window.id)
    }

    pub async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn ControlTree, &Window) -> desktop::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (controls, window) = (self.host.desktop.controls.clone(), self.window.clone());
        on_worker(move || work(controls.tree()?, &window)).await?.map_err(named)
    }

    pub async fn root(&self) -> Result<ControlId> {
        let is_focused = self.is_focused();
        self.ask(move |tree, window| tree.of_window(window, is_focused)).await
    }

    /// `None` where the desktop does not tell where its windows are.
    pub async fn mapping(&self) -> Option<Mapping> {
        let is_focused = self.is_focused();
        let top = self.ask(move |tree, window| {
            tree.read(
                &tree.of_window(window, is_focused)?,
                Reach { depth: 1, nodes: 20, ..Reach::ONE },
            )
        });
        let (top, survey) =
            futures_lite::future::zip(top, survey(&self.host, Purpose::MovingOne(self.window.id)))
                .await;
        let survey = survey?;
        let frame = survey.clients.iter().find(|it| it.id == self.window.id)?.frame;
        let scale = desktop::Monitor::holding(&survey.monitors, frame)
            .map_or(1.0, |at| survey.monitors[at].scale);
        Mapping::of(&top.ok()?, frame, scale)
    }
}

impl Mapping {
    fn of(top: &Element, frame: Rect, scale: f32) -> Option<Self> {
        // GTK counts in logical pixels, also where the desktop does not.
        let (own, mut shift) = (top.rect?, Point::default());
        let factor = (frame.width as f32 / own.width as f32)
            .round()
            .clamp(1.0, scale.ceil().max(1.0)) as i32;
        let mapping = Self { factor, shift, frame, scale };
        // An app that takes itself to be in the corner does not know its place. What is inside its shadow
        // lies in the middle of the frame, and under any title bar.
        if (own.x, own.y) == (0, 0) {
            let has_shadow = mapping.apply(own).width > frame.width;
            let inside = top
                .children
                .iter()
                .filter_map(|it| it.rect)
                .reduce(Rect::union)
                .filter(|_| has_shadow);
            let content = mapping.apply(inside.unwrap_or(own));
            let border = (frame.width as i32 - content.width as i32) / 2;
            shift = Point {
                x: frame.centre().x - content.centre().x,
                y: frame.bottom() - border - content.bottom(),
            };
        }
        Some(Self { shift, ..mapping })
    }

    pub fn apply(&self, rect: Rect) -> Rect {
        let [left, top, right, bottom] =
            [rect.x, rect.y, rect.right(), rect.bottom()].map(|it| it * self.factor);
        Rect::from_edges(left, top, right, bottom).moved(self.shift.x, self.shift.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_land_on_the_screen_whatever_the_app_knows_of_its_place() {
        let rect = |x, y, width, height| Rect { x, y, width, height };
        let frame = rect(100, 200, 400, 330);
        for (own, content, scale, corner) in [
            (frame, rect(100, 230, 400, 300), 1.0, (100, 230)),
            // Under the desktop's title bar, and inside a shadow of its own.
            (rect(0, 0, 400, 300), rect(10, 10, 380, 100), 1.0, (110, 240)),
            (rect(0, 0, 452, 382), rect(26, 23, 400, 330), 1.0, (100, 200)),
            (rect(50, 100, 200, 165), rect(50, 115, 200, 150), 2.0, (100, 230)),
        ] {
            let child = Element { rect: Some(content), ..Element::default() };
            let top = Element { rect: Some(own), children: vec![child], ..Element::default() };
            let mapped = Mapping::of(&top, frame, scale).unwrap().apply(content);
            assert_eq!((mapped.x, mapped.y), corner, "{own:?}");
        }
    }
}
