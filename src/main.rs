//! pimap keeps a routing index and an orientation map in each directory of a git repository.

mod activity;
mod agent;
mod block;
mod cache;
mod cli;
mod config;
mod disk;
mod error;
mod explain;
mod extract;
mod git;
mod graph;
mod memory;
mod model;
mod pair;
mod path;
mod progress;
mod refresh;
mod search;
mod snapshot;
mod source;
mod summary;
mod sync;
#[cfg(test)]
mod testing;
mod text;
mod tokens;
mod tree;

fn main() -> std::process::ExitCode {
    cli::run()
}
