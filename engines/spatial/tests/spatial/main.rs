//! The engine on a fake desktop. A test is a list of steps, and random lists must keep the promises.

mod bench;
mod commands;
mod corpus;
mod layouts;
mod properties;
mod reconciling;
mod routing;
