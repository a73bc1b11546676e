//! Whether the user has left the keyboard and the pointer alone, through ext-idle-notify.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use wayland_client::{Proxy, delegate_noop};
use wayland_protocols::ext::idle_notify::v1::client::{
    ext_idle_notification_v1::{Event, ExtIdleNotificationV1},
    ext_idle_notifier_v1::ExtIdleNotifierV1,
};

use crate::{State, on_event};

struct Gauge(ExtIdleNotificationV1);

impl Gauge {
    fn is_idle(&self) -> bool {
        self.0.data::<AtomicBool>().is_none_or(|it| it.load(Ordering::Relaxed))
    }
}

impl Drop for Gauge {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

impl State {
    pub fn idle_gauge(&self, time: Duration) -> Option<Box<dyn Fn() -> bool>> {
        let (notifier, seat) = (self.globals.idle_notifier.as_ref()?, &self.globals.seat);
        let (time, is_idle) = (time.as_millis() as u32, AtomicBool::new(false));
        let gauge = Gauge(notifier.get_idle_notification(time, seat, &self.queue, is_idle));
        Some(Box::new(move || gauge.is_idle()))
    }

    fn idle_event(&mut self, _: &ExtIdleNotificationV1, event: Event, is_idle: &AtomicBool) {
        is_idle.store(matches!(event, Event::Idled), Ordering::Relaxed);
    }
}

on_event!(ExtIdleNotificationV1, AtomicBool, idle_event);
delegate_noop!(State: ExtIdleNotifierV1);
