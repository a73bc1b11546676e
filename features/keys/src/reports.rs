//! What the main thread does about the key thread's reports.

use std::{sync::Arc, time::Duration};

use deskhand_core::{
    Error, Result,
    command::{Args, Caller},
    palette::Notice,
    tasks::on_worker,
};
use deskhand_desktop::{Device, Hold};
use deskhand_key_engine::{ANSWER_PATIENCE, News, Request};
use futures_lite::future::yield_now;

use crate::{
    Keys,
    key_thread::{Order, Report},
};

/// An input method gets each key from the app, so the text's last ones are still on their way.
const TEXT_IN_FLIGHT: Duration = Duration::from_millis(150);

impl Keys {
    pub fn hear(&self, report: Report) {
        self.trace(&report);
        match report {
            Report::State(state) => self.set_state(Some(state)),
            Report::Devices(devices) => self.follow_devices(devices),
            Report::Request(request, ticket) => self.serve(request, ticket),
            Report::Refused(reason) => self.host.report(&Error::failed(reason)),
            Report::Lost(reason) => tracing::warn!("taking the keyboards again: {reason}"),
            Report::Fault => {
                self.goings.take();
                self.show_banner();
                self.host.report(&Error::fault("The key engine"));
            }
            Report::CaughtUp(ticket) => {
                self.catching_up.update(|(sent, _)| (sent, ticket));
                self.changed.notify();
            }
            Report::News(News::Prefix(prefix)) => self.follow_prefix(prefix),
            Report::News(News::Recording(is_recording)) => {
                self.goings.borrow_mut().is_recording = is_recording;
                self.show_banner();
            }
            Report::News(News::Paused) => {
                self.is_paused.set(true);
                tracing::info!("key remapping is paused");
                let text = "Keys are paused. Run Resume Key Remapping to go on";
                self.host.palette().notify(Notice::neutral(text));
            }
            Report::News(News::Turn(ticket, occasion)) => self.take_turn(ticket, occasion),
            Report::News(News::Call(callback)) => {
                self.stream.script().iter().for_each(|it| it.call(callback, &self.situation()))
            }
            Report::News(News::Cancel) => self.stream.script().iter().for_each(|it| it.cancel()),
            Report::News(News::Overtaken(number)) => self.stream.inserted(number, None),
            Report::News(News::Warning(text)) => self.host.palette().notify(Notice::neutral(text)),
            Report::News(News::Event { .. } | News::Matched(..))
            | Report::Sent(_)
            | Report::Played => {}
        }
    }

    fn follow_devices(&self, devices: Vec<(Device, Hold)>) {
        let before = self.devices.replace(devices.clone());
        for (Device { name, .. }, hold) in devices.iter().filter(|it| !before.contains(it)) {
            match hold {
                Hold::Grabbed => tracing::info!("remapping “{name}”"),
                Hold::Taken => self.host.report(&Error::failed(format!(
                    "“{name}” is not remapped, since another program has grabbed it"
                ))),
                Hold::Waiting | Hold::Ignored => {}
            }
        }
        self.changed.notify();
    }

    fn serve(&self, request: Arc<Request>, ticket: u32) {
        let Some(keys) = self.me.upgrade() else { return };
        self.host.perform(async move {
            let outcome = keys.carry_out(&request).await;
            keys.order(Order::Answer(ticket));
            outcome
        });
    }

    /// It returns as soon as later keys would land in the right place.
    async fn carry_out(&self, request: &Request) -> Result<()> {
        let host = self.host.clone();
        match request.clone() {
            Request::Command { id, args } => {
                let was_visible = host.palette().is_visible();
                self.host.perform(async move { host.run(&id, Args(args), Caller::Key).await });
                yield_now().await;
                self.follow_context();
                // A panel of another feature's may have taken the keyboard instead.
                let has_settled = |keys: &Self| {
                    let is_visible = keys.host.palette().is_visible();
                    keys.context.borrow().palette_has_keyboard == is_visible
                        || !is_visible && !was_visible
                };
                self.until(ANSWER_PATIENCE, has_settled).await;
            }
            Request::Run(command) => {
                host.palette().hide();
                let applications = host.desktop.applications.clone();
                host.perform(async { Ok(on_worker(move || applications.run(&command)).await??) });
            }
            Request::SwitchIme(on) => self.switch_ime(on).await?,
            Request::SuspendIme => {
                let input_method = host.desktop.input_method.clone();
                self.is_ime_suspended
                    .set(on_worker(move || input_method.converts()).await? == Some(true));
                if self.is_ime_suspended.get() {
                    self.switch_ime(false).await?;
                }
            }
            Request::ResumeIme => {
                if self.is_ime_suspended.take() {
                    host.tasks.sleep(TEXT_IN_FLIGHT).await;
                    self.switch_ime(true).await?;
                }
            }
        }
        Ok(())
    }

    async fn switch_ime(&self, on: bool) -> Result<()> {
        let input_method = self.host.desktop.input_method.clone();
        on_worker(move || input_method.switch(on)).await??;
        self.ime.set(Some(on));
        self.follow_context();
        Ok(())
    }
}
