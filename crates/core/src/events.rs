use std::cell::RefCell;

use async_channel::{Receiver, Sender};
use serde_json::{Value, json};

/// A listener this far behind is cut off, so that a stuck status bar cannot fill the memory.
const BACKLOG: usize = 1024;

/// What `deskhand events` streams.
#[derive(Default)]
pub struct Events(RefCell<Vec<Sender<Value>>>);

impl Events {
    /// `details` is an object, whose fields follow `event` in the line.
    pub fn emit(&self, name: &str, details: Value) {
        let mut event = json!({ "event": name });
        if let (Some(event), Value::Object(details)) = (event.as_object_mut(), details) {
            event.extend(details);
        }
        self.0.borrow_mut().retain(|listener| listener.try_send(event.clone()).is_ok());
    }

    /// For events that take work to find.
    pub fn are_heard(&self) -> bool {
        self.0.borrow().iter().any(|listener| !listener.is_closed())
    }

    pub fn listen(&self) -> Receiver<Value> {
        let (sender, receiver) = async_channel::bounded(BACKLOG);
        self.0.borrow_mut().push(sender);
        receiver
    }
}
