#!/usr/bin/env bash
# Lints and type-checks the Python and shell that support the crate.
# shellcheck source=.ci/lib.sh
. "$(dirname "$0")/../lib.sh"

need_pip ruff mypy
need_apt shellcheck shellcheck

mapfile -t python < <(git ls-files '*.py' ':!fixtures')
ruff check "${python[@]}"
ruff format --check "${python[@]}"
mypy --strict --cache-dir "$TOOLS/mypy" benches

mapfile -t shell < <(git ls-files '*.sh' .ci/run ':!fixtures')
shellcheck --external-sources "${shell[@]}"
