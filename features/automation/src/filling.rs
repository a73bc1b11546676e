//! Writing into a field, and making sure that it has taken.

use std::time::Duration;

use deskhand_core::{
    Error, Result,
    chords::{ctrl, plain},
};
use deskhand_desktop::{ControlDeed, ControlText, Key, Reach, States};
use deskhand_key_engine::Step;
use deskhand_services::{Delivery, KeyStream, tap};
use serde_json::json;

use crate::{
    control::{Control, caption},
    focusing::TIME_TO_FOCUS,
    site::poll,
};

/// How long the clipboard stays borrowed for a text that is not read back.
const TIME_UNVERIFIED: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Paste,
    Keys,
    SetValue,
}

const METHODS: [(&str, Method); 3] =
    [("paste", Method::Paste), ("keys", Method::Keys), ("set_value", Method::SetValue)];

pub struct Fill {
    pub text: String,
    /// Each with its name.
    pub methods: Vec<(&'static str, Method)>,
    pub clears: bool,
    /// How long the field has to show it. `None` if it is not read back.
    pub verification: Option<Duration>,
}

impl Fill {
    pub fn methods(written: &str) -> Result<Vec<(&'static str, Method)>> {
        let names =
            if written.is_empty() { "paste,keys" } else { written }.split(',').map(str::trim);
        let unknown = |name| {
            Error::wrong_call(format!(
                "`{name}` is no way to fill a field. Use `paste`, `keys` or `set_value`"
            ))
        };
        names
            .map(|name| METHODS.into_iter().find(|it| it.0 == name).ok_or_else(|| unknown(name)))
            .collect()
    }

    /// A password tells only its length.
    fn has_taken(&self, before: &ControlText, now: &ControlText) -> bool {
        let replaced = if self.clears {
            before.length
        } else {
            before.selection.as_ref().map_or(0, |it| it.chars().count())
        };
        let has_length =
            now.length == before.length.saturating_sub(replaced) + self.text.chars().count();
        match &now.whole {
            Some(whole) if self.clears => *whole == self.text,
            whole => has_length && whole.as_ref().is_none_or(|it| it.contains(&self.text)),
        }
    }
}

impl Control {
    async fn contents(&self) -> Result<ControlText> {
        Ok(self.ask(|tree, id| tree.text(id)).await?.unwrap_or_default())
    }

    /// Gives the name of the method that has worked.
    pub async fn fill(&self, fill: &Fill) -> Result<&'static str> {
        let (element, mut attempted) = (self.read(Reach::ONE).await?, Vec::new());
        let failed = |attempted: &[&str], cause: String| Error {
            data: Some(json!({ "kind": "fill", "attempted": attempted }).into()),
            ..Error::failed(format!("{} {cause}", caption(&element)))
        };
        // The keys would be its shortcuts.
        if !element.is(States::EDITABLE) {
            return Err(failed(&[], "takes no text, so nothing was written. Name a field".into()));
        }
        let (mut before, had_focus) = (self.contents().await?, self.has_focus().await?);
        // Taking the focus selects all, so the text goes at the end.
        let mut to_end = Some(ctrl(Key::End)).filter(|_| !fill.clears && !had_focus);
        before.selection.take_if(|_| !had_focus);
        for &(name, method) in &fill.methods {
            if !self.focus(TIME_TO_FOCUS).await? {
                return Err(failed(&attempted, "does not take the focus, so nothing more was written. Close any dialog over it".into()));
            }
            attempted.push(name);
            if let Some(chord) = to_end.take() {
                self.site.host.service::<KeyStream>().send(vec![tap(chord)], None).await?;
            }
            // An old password of the same length would pass for the new one.
            if fill.clears && before.whole.is_none() && before.length > 0 {
                let erasing = Fill { text: String::new(), methods: Vec::new(), ..*fill };
                if !self.write(&erasing, method, &before).await? {
                    continue;
                }
            }
            if self.write(fill, method, &before).await? {
                return Ok(name);
            }
            // A second try would add it twice.
            if !fill.clears && self.contents().await?.length != before.length {
                break;
            }
        }
        let now = self.contents().await?;
        let held =
            now.whole.map_or(format!("{} characters", now.length), |it| format!("“{it:.200}”"));
        Err(failed(
            &attempted,
            format!(
                "holds {held} after {}. It may change what is typed, which verify=false allows",
                attempted.join(" and ")
            ),
        ))
    }

    async fn write(&self, fill: &Fill, method: Method, before: &ControlText) -> Result<bool> {
        let host = &self.site.host;
        let verify = async || match fill.verification {
            Some(limit) => poll(host, limit, async || {
                Ok(fill.has_taken(before, &self.contents().await?).then_some(()))
            })
            .await
            .map(|it| it.is_some()),
            None => Ok(true),
        };
        let mut keys = Vec::from_iter(fill.clears.then(|| tap(ctrl(Key::Char('a')))));
        match method {
            Method::SetValue => {
                let kept = before.whole.as_deref().filter(|_| !fill.clears).unwrap_or_default();
                let text = [kept, &fill.text].concat();
                return Ok(self
                    .ask(move |tree, id| tree.work(id, ControlDeed::SetText(&text)))
                    .await?
                    && verify().await?);
            }
            Method::Paste if !fill.text.is_empty() => {
                let mut outcome = Ok(false);
                let is_taken = async {
                    outcome = verify().await;
                    host.tasks
                        .sleep(if fill.verification.is_none() {
                            TIME_UNVERIFIED
                        } else {
                            Duration::ZERO
                        })
                        .await;
                };
                host.service::<Delivery>()
                    .paste_until(self.site.window.id.into(), keys, &fill.text, is_taken)
                    .await?;
                return outcome;
            }
            // Tab would leave the field, and Enter send the form.
            _ if fill.text.contains('\t')
                || fill.text.contains(['\n', '\r'])
                    && !self.read(Reach::ONE).await?.is(States::MULTI_LINE) =>
            {
                return Ok(false);
            }
            _ if fill.text.is_empty() => {
                keys.extend(fill.clears.then(|| tap(plain(Key::Backspace))))
            }
            _ => keys
                .push(Step::of_text(&fill.text).map_err(|it| Error::wrong_call(it.to_string()))?),
        }
        host.service::<KeyStream>().send(keys, None).await?;
        verify().await
    }
}
