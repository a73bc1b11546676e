//! What the script asks for. Each of its threads waits for the answer, so its requests keep their order.

use deskhand_core::{ErrorKind, Result, command::Caller, tasks::on_worker};
use deskhand_desktop::{Board, Offer};
use deskhand_key_engine::{Situation, Step};
use deskhand_services::{Delivery, Pasteboard};
use serde_json::{Value, json};

use crate::{
    notation::{steps_of, wrong},
    process::Process,
    wire::{Focus, Request},
};

const LONGEST_TEXT: usize = 32 << 20;

impl Process {
    pub async fn serve(&self, request: Request) -> Result<Value> {
        let (host, display) = (&self.host, &self.host.desktop.display);
        match request {
            Request::Command { id, args } => return host.run_for_program(&id, args, false).await,
            Request::Keys { steps, replay } => {
                self.send_keys(steps_of(&steps, replay).map_err(wrong)?, replay).await?
            }
            Request::Focus => {
                let window = display.windows.focused();
                let focus = window
                    .and_then(|id| display.windows.describe(id))
                    .map(|it| display.windows.focus_of(it));
                return Ok(json!(Focus::of(&Situation { focus, ..Situation::default() }, window)));
            }
            Request::Ime { on } => {
                let input_method = host.desktop.input_method.clone();
                let work = move || {
                    on.map_or_else(
                        || input_method.converts(),
                        |on| Some(input_method.switch(on).is_ok()),
                    )
                };
                return Ok(on_worker(work).await?.into());
            }
            Request::Clipboard { text: Some(text) } => {
                display.clipboard.set(Offer::text(&text))?;
                display.clipboard.offered(Board::Clipboard).await?;
            }
            Request::Clipboard { text: None } => {
                let offered = display.clipboard.offered(Board::Clipboard).await?;
                if offered.text_type().is_some() && !offered.is_secret() {
                    return Ok(display.clipboard.text(&offered, LONGEST_TEXT).await?.into());
                }
            }
            Request::Paste { text } => {
                let delivery = host.service::<Delivery>();
                delivery.paste(delivery.target(&Caller::Key), Offer::text(&text)).await?;
            }
            Request::SaveClipboard => {
                let saved = host.service::<Pasteboard>().save().await;
                self.saved_clipboards.borrow_mut().push(saved);
            }
            Request::RestoreClipboard => {
                let (board, saved) =
                    (host.service::<Pasteboard>(), self.saved_clipboards.borrow_mut().pop());
                if let Some(saved) = saved {
                    board.restore(saved, &board.offered().await?).await?;
                }
            }
        }
        Ok(Value::Null)
    }

    async fn send_keys(&self, steps: Vec<Step>, is_replay: bool) -> Result<()> {
        steps.iter().for_each(|step| step.note_in(&mut self.releases.borrow_mut()));
        let outcome = if is_replay {
            self.stream.replay(steps).await
        } else {
            self.stream.send(steps, None).await.map(drop)
        };
        // The user has ended it with Esc.
        outcome
            .or_else(|error| if error.kind == ErrorKind::Cancelled { Ok(()) } else { Err(error) })
    }
}
