#!/usr/bin/env bash
# Lints and type-checks the scripts and the benchmarks' oracles that support the crate.
# shellcheck source=.ci/lib.sh
. "$(dirname "$0")/../lib.sh"

need_pip ruff mypy
need_npm eslint@9 @eslint/js@9 globals@16
need_apt shellcheck shellcheck
need_apt javac default-jdk-headless
need_apt checkstyle checkstyle
need_conda go go-nocgo

mapfile -t python < <(git ls-files '*.py' ':!fixtures')
ruff check "${python[@]}"
ruff format --check "${python[@]}"
mypy --strict --cache-dir "$TOOLS/mypy" benches packaging

mapfile -t shell < <(git ls-files '*.sh' .ci/run .ci/fuzz .ci/other-system ':!fixtures')
shellcheck --external-sources "${shell[@]}"

NODE_PATH="$TOOLS/node/node_modules" \
    eslint --config tests/external/graph/eslint.config.cjs --max-warnings 0 benches/oracles packaging

gofmt -d benches/oracles | diff /dev/null -
go vet benches/oracles/callers.go

javac -Xlint:all -Werror -d "$TOOLS/classes" benches/oracles/Callers.java
# Google's rules give only warnings, which do not change the exit code.
checkstyle -c /google_checks.xml benches/oracles/Callers.java | sed -n '/^\[WARN\]/p' | diff /dev/null -
