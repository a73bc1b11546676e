//! The key engine: a function of key events, time, focus and [`Rules`]. It does no I/O and reads no
//! clock.
//!
//! It promises that
//! - a key with no binding comes out at once and unchanged;
//! - a release undoes what its press sent, whatever has changed since, so no key sticks;
//! - output is one stream in the order of its causes, and is never looked up again;
//! - an event allocates nothing, and costs the same however many bindings there are.
//!
//! `engine` decides what each event means, and queues that for `player`, which brings the output's
//! keys and modifiers into line at a pace that programs can follow.

mod condition;
mod engine;
mod index;
mod keywords;
mod modifiers;
mod notation;
mod places;
mod player;
mod rules;

pub use condition::{Condition, Glob, Situation, focus_path};
pub use engine::{Callback, Engine, Mode, Stroke};
pub use keywords::{Found, Keywords};
pub use modifiers::{Held, Pattern};
pub use notation::{Edge, Expression, KeyName, Trigger, name_of_place, virtual_key_of};
pub use places::Places;
pub use player::{ANSWER_PATIENCE, News, Occasion, Sink};
pub use rules::*;

/// Since any fixed moment.
pub type Time = std::time::Duration;
