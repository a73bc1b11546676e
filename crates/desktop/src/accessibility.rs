use accesskit::{ActionRequest, TreeUpdate};

/// Shows our own surfaces to screen readers.
pub trait Accessibility {
    /// `notify` is called on another thread.
    fn expose(&self, notify: Box<dyn Fn(AssistiveRequest) + Send + Sync>) -> Box<dyn Exposed>;
}

#[derive(Clone, Debug)]
pub enum AssistiveRequest {
    /// A screen reader has started, and needs the whole tree.
    Tree,
    Action(ActionRequest),
}

/// One surface as screen readers see it. Dropping it takes the surface from their view.
pub trait Exposed {
    /// Calls `tree` only if a screen reader is listening.
    fn update(&mut self, tree: &mut dyn FnMut() -> TreeUpdate);

    fn set_focused(&mut self, focused: bool);
}
