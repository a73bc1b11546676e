//! An MCP server. `deskhand mcp` speaks the protocol, and passes each call on to the daemon, which alone
//! decides whether there is `access` and carries it out.

mod access;
mod calls;
mod files;
mod server;
mod tools;

use deskhand_core::Feature;
pub use server::serve;
pub use tools::TOOLS;

pub const CALL: &str = "mcp.call";

pub const FEATURE: Feature = Feature {
    commands: || [access::commands(), vec![calls::command()]].concat(),
    start: |scope| scope.keep(scope.service::<access::Access>()),
    ..Feature::named("mcp")
};
