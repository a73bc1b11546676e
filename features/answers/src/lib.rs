//! Rows for a query that is a colour or a web address.

mod address;
mod color;

use std::rc::Rc;

use deskhand_core::{
    Feature,
    provider::{Offered, Provider},
};

pub const FEATURE: Feature =
    Feature { start: |scope| scope.provide(Rc::new(Answers)), ..Feature::named("answers") };

struct Answers;

impl Provider for Answers {
    fn cards(&self, query: &str) -> Vec<Offered> {
        color::card(query.trim()).into_iter().chain(address::row(query.trim())).collect()
    }
}
