#!/usr/bin/env bash
# Installs pimap in each way that users can, outside the checkout, and maps a repository with it.
# All builds are unoptimised and share the checkout's target directory, so no dependency is compiled again.
# shellcheck source=.ci/lib.sh
. "$(dirname "$0")/../lib.sh"

need_pip 'maturin>=1.9,<2' 'pre-commit>=4'

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR="$ROOT/target"

# All that an installed pimap may need. There is no Rust here.
mkdir "$work/path"
for program in git node sh; do
    ln -s "$(command -v "$program")" "$work/path"
done

# maps_a_repository PROGRAM
maps_a_repository() {
    local repo status=0
    repo=$(mktemp -d "$work/shop.XXXX")
    cp -R fixtures/shop/. "$repo"
    git -C "$repo" init --quiet
    PATH="$work/path" "$1" -C "$repo" init --quiet
    PATH="$work/path" "$1" -C "$repo" validate
    grep -q 'Holds what a customer is about to buy' "$repo/src/.pi-map.index.md"
    rm "$repo/src/.pi-map.md"
    PATH="$work/path" "$1" -C "$repo" validate >/dev/null || status=$?
    [ "$status" -eq 1 ]
}

from_built_packages() {
    maturin build --quiet --profile dev --compatibility linux --out "$work/wheels"
    python3 packaging/assemble.py "$work/release" "$work"/wheels/*.whl
    (cd "$work/release" && sha256sum --check --quiet SHA256SUMS)

    python3 -m venv "$work/pip"
    PATH="$work/path" "$work/pip/bin/pip" install --quiet --disable-pip-version-check --no-index "$work"/release/*.whl
    maps_a_repository "$work/pip/bin/pimap"

    ln -s "$(command -v npm)" "$work/npm-cli"
    PATH="$work/path" "$work/npm-cli" install --global --offline --silent --prefix "$work/npm" "$work"/release/*.tgz
    maps_a_repository "$work/npm/bin/pimap"

    tar -xzf "$work"/release/*.tar.gz -C "$work" pimap
    maps_a_repository "$work/pimap"
}

from_a_wheel_under_pre_commit() {
    local repo=$work/pre-commit wheel
    wheel=$(echo "$work"/release/*.whl)
    cp -R fixtures/shop "$repo"
    sed "s|https://example.com/pimap.whl|file://$wheel|" docs/recipes/pre-commit-wheel.yaml >"$repo/.pre-commit-config.yaml"
    git -C "$repo" init --quiet
    "$work/pimap" -C "$repo" init --quiet
    git -C "$repo" add --all
    (cd "$repo" && PRE_COMMIT_HOME="$work/pre-commit-home" PATH="$work/path" "$TOOLS/python/bin/pre-commit" run)
}

from_source() {
    cargo package --locked --no-verify --allow-dirty --quiet
    mkdir "$work/crate"
    tar -xzf "$CARGO_TARGET_DIR/package/pimap-$("$work/pimap" --version | cut -d' ' -f2).crate" -C "$work/crate"
    if find "$work/crate" -name '.pi-map*.md' | grep .; then
        echo "the package ships pairs" >&2
        exit 1
    fi
    cargo install --locked --quiet --debug --path "$work"/crate/pimap-* --root "$work/from-crate"
    maps_a_repository "$work/from-crate/bin/pimap"

    cargo install --locked --quiet --debug --git "file://$ROOT" --rev "$(git rev-parse HEAD)" --root "$work/from-git"
    maps_a_repository "$work/from-git/bin/pimap"
}

from_built_packages
from_a_wheel_under_pre_commit
from_source
