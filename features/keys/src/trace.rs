//! Each key event with its binding and its output, for the inspector and the console. None of it
//! is logged or stored.

use std::{rc::Rc, sync::Arc};

use async_channel::{Receiver, Sender};
use deskhand_core::{Registration, config::Lines};
use deskhand_desktop::Motion;
use deskhand_key_engine::{Held, News, Pattern, Places};
use serde::Serialize;

use crate::{
    Keys,
    key_thread::{Order, Report},
    simulation::{describe, describe_request},
};

/// A listener this far behind is cut off.
const BACKLOG: usize = 1024;

#[derive(Clone, Debug, Serialize)]
pub struct Traced {
    /// As in `+A`.
    pub event: String,
    /// With the modifiers that were held, as a binding would name it.
    pub key: String,
    pub repeat: bool,
    pub device: String,
    pub binding: Option<Matched>,
    pub output: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Matched {
    pub keys: String,
    pub action: String,
    pub file: String,
    pub line: Option<usize>,
}

#[derive(Default)]
pub struct Tracer {
    /// Each with whether it is an inspector, which sees the keys of every app.
    listeners: Vec<(Sender<Traced>, bool)>,
    /// The event whose output is still coming.
    open: Option<Traced>,
    /// Looked up once for each keymap and layout.
    known: Option<(Rc<crate::Keymap>, Lines, Places)>,
}

impl Tracer {
    pub fn is_wanted(&self) -> bool {
        !self.listeners.is_empty()
    }

    pub fn is_inspecting(&self) -> bool {
        self.listeners.iter().any(|(_, is_inspector)| *is_inspector)
    }

    fn close_event(&mut self) {
        let Some(traced) = self.open.take() else { return };
        for (listener, _) in &self.listeners {
            if listener.try_send(traced.clone()).is_err() {
                listener.close();
            }
        }
    }
}

impl Keys {
    pub fn listen(&self, is_inspector: bool) -> (Receiver<Traced>, Registration) {
        let (sender, receiver) = async_channel::bounded(BACKLOG);
        self.tracer.borrow_mut().listeners.push((sender.clone(), is_inspector));
        self.follow_listeners();
        let me = self.me.clone();
        let listening = Registration::on_drop(move || {
            let Some(keys) = me.upgrade() else { return };
            keys.tracer.borrow_mut().listeners.retain(|(it, _)| !it.same_channel(&sender));
            keys.follow_listeners();
        });
        (receiver, listening)
    }

    pub fn stop_inspecting(&self) {
        let tracer = self.tracer.borrow();
        for (listener, _) in tracer.listeners.iter().filter(|(_, is_inspector)| *is_inspector) {
            listener.close();
        }
    }

    fn follow_listeners(&self) {
        let is_wanted = self.tracer.borrow().is_wanted();
        if !is_wanted {
            self.tracer.take();
        }
        self.order(Order::Trace(is_wanted));
        self.switch();
        self.show_banner();
    }

    pub fn trace(&self, report: &Report) {
        let mut tracer = self.tracer.borrow_mut();
        if !tracer.is_wanted() {
            return;
        }
        if matches!(report, Report::News(News::Event { .. })) {
            tracer.close_event();
        }
        let Tracer { open, known, .. } = &mut *tracer;
        known.take_if(|(keymap, _, places)| {
            !Rc::ptr_eq(keymap, &self.keymap()) || *places.layout() != *self.context.borrow().layout
        });
        let (keymap, lines, places) =
            known.get_or_insert_with(|| (self.keymap(), self.host.config.lines(), self.places()));
        match (report, open) {
            (&Report::News(News::Event { device, key, motion, held }), open) => {
                let devices = self.devices.borrow();
                let device = devices.iter().find(|(it, _)| it.id == device);
                let (name, is_up) = (places.name(key), motion == Motion::Release);
                let modifiers = Pattern { either: held.kinds(), sided: Held::NONE };
                *open = Some(Traced {
                    event: format!("{}{name}", if is_up { '-' } else { '+' }),
                    key: format!("{}{modifiers}{name}", if is_up { "U-" } else { "" }),
                    repeat: motion == Motion::Repeat,
                    device: device.map(|(it, _)| it.name.clone()).unwrap_or_default(),
                    binding: None,
                    output: Vec::new(),
                });
            }
            (Report::News(News::Matched(rules, id)), Some(open))
                if Arc::ptr_eq(rules, &keymap.rules) =>
            {
                let origin = keymap.origin(*id);
                open.binding = Some(Matched {
                    keys: keymap.keys_of(*id),
                    action: origin.summary.clone(),
                    file: self
                        .host
                        .paths
                        .config
                        .join(origin.file_and_line(lines).0)
                        .display()
                        .to_string(),
                    line: origin.file_and_line(lines).1,
                });
            }
            (Report::Sent(output), Some(open)) => open.output.extend(describe(*output, places)),
            (Report::Request(request, _), Some(open)) => {
                open.output.push(describe_request(request))
            }
            (Report::Played, Some(_)) => tracer.close_event(),
            _ => {}
        }
    }
}
