//! Screen readers, through AT-SPI.

use std::sync::Arc;

use accesskit::{ActionHandler, ActionRequest, ActivationHandler, DeactivationHandler, TreeUpdate};
use accesskit_unix::Adapter;
use deskhand_desktop::{Accessibility, AssistiveRequest, Exposed};

pub struct AtSpi;

impl Accessibility for AtSpi {
    fn expose(&self, notify: Box<dyn Fn(AssistiveRequest) + Send + Sync>) -> Box<dyn Exposed> {
        let relay = Relay(notify.into());
        Box::new(Window(Adapter::new(relay.clone(), relay.clone(), relay)))
    }
}

struct Window(Adapter);

impl Exposed for Window {
    fn update(&mut self, tree: &mut dyn FnMut() -> TreeUpdate) {
        self.0.update_if_active(tree);
    }

    fn set_focused(&mut self, focused: bool) {
        self.0.update_window_focus_state(focused);
    }
}

#[derive(Clone)]
struct Relay(Arc<dyn Fn(AssistiveRequest) + Send + Sync>);

impl ActivationHandler for Relay {
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        self.0(AssistiveRequest::Tree);
        None
    }
}

impl ActionHandler for Relay {
    fn do_action(&mut self, request: ActionRequest) {
        self.0(AssistiveRequest::Action(request));
    }
}

impl DeactivationHandler for Relay {
    fn deactivate_accessibility(&mut self) {}
}
