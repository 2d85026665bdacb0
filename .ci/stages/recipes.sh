#!/usr/bin/env bash
# Lints the CI recipes and the hook scripts. `cargo test` runs their commands.
# shellcheck source=.ci/lib.sh
. "$(dirname "$0")/../lib.sh"

need_apt shellcheck shellcheck
need_pip 'check-jsonschema==0.*'
need_conda actionlint 'actionlint=1'

actionlint docs/recipes/github-*.yml
check-jsonschema --builtin-schema vendor.gitlab-ci docs/recipes/gitlab-ci.yml
shellcheck --shell=sh templates/hooks/*
