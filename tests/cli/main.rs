//! Runs the real binary on real temporary git repositories.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

mod activity;
mod config;
mod find;
mod folding;
mod hooks;
mod input;
mod laws;
mod memory;
mod model;
mod pair;
mod patch;
mod support;
mod tree;
mod validate;
