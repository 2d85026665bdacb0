# shellcheck shell=bash
# Shared by the stages: installs tools on demand, and puts them and a built pimap on PATH.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TOOLS=${PIMAP_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/pimap-ci}
mkdir -p "$TOOLS"
export PATH="$ROOT/target/debug:$TOOLS/python/bin:$TOOLS/node/node_modules/.bin:$PATH"
cd "$ROOT"

need_pimap() {
    cargo build --locked --quiet
}

# need_apt COMMAND PACKAGE
need_apt() {
    command -v "$1" >/dev/null && return
    local as_root=()
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$2" >/dev/null
}

# need_pip REQUIREMENT...
need_pip() {
    [ -x "$TOOLS/python/bin/pip" ] || python3 -m venv "$TOOLS/python"
    "$TOOLS/python/bin/pip" install --quiet --disable-pip-version-check "$@"
}

# need_npm PACKAGE...  Libraries end up in $TOOLS/node/node_modules.
need_npm() {
    # Run from elsewhere, as CI: some packages install git hooks in the current repository.
    (cd "$TOOLS" && CI=true npm install --prefix node --no-audit --no-fund --loglevel=error "$@" >/dev/null)
}

# need_conda NAME SPEC  Installs one conda-forge package and puts its programs on PATH.
need_conda() {
    [ -d "$TOOLS/$1/bin" ] || micromamba create --quiet -y -p "$TOOLS/$1" -c conda-forge "$2"
    export PATH="$TOOLS/$1/bin:$PATH"
}
