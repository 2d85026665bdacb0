#!/usr/bin/env bash
# Installs pimap as users do, from the published package and from a git URL, and maps a repository.
# shellcheck source=.ci/lib.sh
. "$(dirname "$0")/../lib.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Shared, so that the dependencies are compiled once.
export CARGO_TARGET_DIR="$TOOLS/install-target"

maps_a_repository() {
    local pimap=$1/bin/pimap repo=$1/shop
    cp -r fixtures/shop "$repo"
    git -C "$repo" init --quiet
    "$pimap" -C "$repo" init --quiet
    "$pimap" -C "$repo" validate
    grep -q 'Holds what a customer is about to buy' "$repo/src/.pi-map.index.md"
}

cargo package --locked --no-verify --allow-dirty --quiet
tar -xzf "$CARGO_TARGET_DIR"/package/pimap-*.crate -C "$work"
if find "$work" -name '.pi-map*.md' | grep .; then
    echo "the package ships pairs" >&2
    exit 1
fi
cargo install --locked --quiet --path "$work"/pimap-* --root "$work/from-package"
maps_a_repository "$work/from-package"

# Unoptimised, to save time: only the way that the source arrives is different.
cargo install --locked --quiet --debug --git "file://$ROOT" --rev "$(git rev-parse HEAD)" --root "$work/from-git" pimap
maps_a_repository "$work/from-git"
