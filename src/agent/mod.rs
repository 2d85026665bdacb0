//! Connects pimap to git and to coding agents: installers, injected context, hooks and tools.

pub mod claude;
pub mod context;
mod fit;
mod install;
pub mod mcp;
pub mod tools;

pub use install::{Target, install, uninstall};

/// Worded as facts, because injected commands can trip an agent's defences.
const PROTOCOL: &str = include_str!("../../templates/agent/protocol.md");
