#!/usr/bin/env bash
# Commits under the real pre-commit framework, lefthook and husky.
# shellcheck source=.ci/lib.sh
. "$(dirname "$0")/../lib.sh"

need_pimap
need_pip pytest 'pre-commit==4.*'
# lefthook's install script would put its hooks and settings into this checkout.
npm_config_ignore_scripts=true need_npm lefthook@2 husky@9

pytest -q -p no:cacheprovider tests/external/teams/test_hook_managers.py
