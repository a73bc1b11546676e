//! Giving a control the keyboard.

use std::time::Duration;

use deskhand_core::{
    Error, Result,
    chords::{ctrl, plain},
};
use deskhand_desktop::{ControlId, Grab, Key, Reach, States};
use deskhand_services::{KeyStream, tap};

use crate::{
    control::Control,
    site::{Site, named, poll},
};

pub const TIME_TO_FOCUS: Duration = Duration::from_secs(1);
const MOST_TABS: usize = 100;
/// For one Tab to take effect.
const TIME_TO_TAB: Duration = Duration::from_secs(1);

impl Site {
    fn has_keyboard(&self) -> bool {
        self.is_focused() && !self.host.desktop.display.remapping.context().palette_has_keyboard
    }

    pub async fn bring_forward(&self) -> Result<()> {
        self.host.palette().hide();
        if !self.is_focused() {
            self.host.desktop.display.windows.focus(self.window.id).map_err(named)?;
        }
        let arrived =
            poll(&self.host, TIME_TO_FOCUS, async || Ok(self.has_keyboard().then_some(()))).await?;
        arrived.ok_or_else(|| {
            Error::failed("The window does not take the focus. Close any dialog over it")
        })
    }

    pub async fn focused_control(&self) -> Result<Option<ControlId>> {
        self.ask(|tree, window| tree.focused_in(window)).await
    }
}

impl Control {
    pub async fn has_focus(&self) -> Result<bool> {
        Ok(self.read(Reach::ONE).await?.is(States::FOCUSED) && self.site.has_keyboard())
    }

    pub async fn contains_focus(&self) -> Result<bool> {
        let Some(focused) = self.site.focused_control().await?.filter(|_| self.site.has_keyboard())
        else {
            return Ok(false);
        };
        let lineage = self.site.control(focused).ask(|tree, id| tree.lineage(id)).await?;
        Ok(lineage.iter().any(|it| it.id == self.id) || self.site.root().await? == self.id)
    }

    /// Gives whether the keyboard has got there.
    pub async fn focus(&self, limit: Duration) -> Result<bool> {
        if self.site.bring_forward().await.is_err() {
            return self.has_focus().await;
        }
        let (site, windows) = (&self.site, &self.site.host.desktop.display.windows);
        let landed = poll(&site.host, limit, async || {
            if self.has_focus().await? {
                return Ok(Some(true));
            }
            Ok(match self.ask(|tree, id| tree.grab_focus(id)).await? {
                Grab::Refused => Some(self.tab_to().await?),
                Grab::Asked => None,
                // An open menu would get the keys.
                Grab::Done => (site.has_keyboard()
                    && !windows.is_keyboard_taken()
                    && self.is_unrivalled().await?)
                    .then_some(true),
            })
        });
        Ok(landed.await? == Some(true))
    }

    async fn is_unrivalled(&self) -> Result<bool> {
        match self.site.focused_control().await?.filter(|it| *it != self.id) {
            Some(other) => {
                Ok(!self.site.control(other).read(Reach::ONE).await?.is(States::IN_VIEW))
            }
            None => Ok(true),
        }
    }

    /// GTK 4 takes no request for the focus.
    async fn tab_to(&self) -> Result<bool> {
        let (site, mut visited) = (&self.site, Vec::new());
        let mut focused = site.focused_control().await?;
        let can_have_it = self.read(Reach::ONE).await?.is(States::FOCUSABLE | States::ENABLED);
        while can_have_it
            && !visited.contains(&focused)
            && visited.len() < MOST_TABS
            && site.has_keyboard()
            && !self.has_focus().await?
        {
            let takes_tabs = match focused.clone() {
                Some(id) => Some(site.control(id).read(Reach::ONE).await?)
                    .is_some_and(|it| it.is(States::MULTI_LINE) || it.role == "Terminal"),
                None => false,
            };
            let chord = if takes_tabs { ctrl(Key::Tab) } else { plain(Key::Tab) };
            site.host.service::<KeyStream>().send(vec![tap(chord)], None).await?;
            let moved = poll(&site.host, TIME_TO_TAB, async || {
                Ok(Some(site.focused_control().await?).filter(|it| *it != focused))
            })
            .await?;
            visited.push(focused.clone());
            focused = moved.unwrap_or(focused);
        }
        self.has_focus().await
    }
}
