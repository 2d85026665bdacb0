//! Runs the real binary on real temporary git repositories.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

mod activity;
mod agent_hooks;
mod agents;
mod architecture;
mod commands;
mod config;
mod context;
mod edits;
mod faults;
mod find;
mod find_index;
mod find_symbols;
mod folding;
mod format_1;
mod graph;
mod hooks;
mod imports;
mod input;
mod laws;
mod layouts;
mod mcp;
mod memory;
mod merges;
mod model;
mod pair;
mod patch;
mod recipes;
mod reference;
mod review;
mod roles;
mod secrets;
mod setup;
mod show;
mod source;
mod strays;
mod summarize;
mod support;
mod tree;
#[cfg(unix)]
mod tutorial;
mod validate;
