#!/usr/bin/env bash
# The crate's own checks, then this repository's pairs.
# shellcheck source=.ci/lib.sh
. "$(dirname "$0")/../lib.sh"

cargo fmt --check
cargo check --locked --all-targets
cargo clippy --locked --all-targets -- -D warnings
cargo test --locked
need_pimap
pimap validate --diff
