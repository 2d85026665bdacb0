//! pimap keeps a routing index and an orientation map in each directory of a git repository.

#![cfg_attr(all(feature = "fuzz", not(test)), no_main, allow(dead_code, unused_imports))]

mod activity;
mod agent;
mod base;
mod cli;
#[cfg(any(test, feature = "fuzz"))]
mod fuzz;
mod graph;
mod index;
mod lang;
mod maps;
mod memory;
mod refresh;
mod repo;
mod review;
mod search;
mod show;
mod summary;
#[cfg(test)]
mod testing;
mod tree;

/// Parsing and decoding make millions of small values, and the system's allocator took a fifth of the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}
