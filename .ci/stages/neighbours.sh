#!/usr/bin/env bash
# Runs real linters, site builders and packers on mapped projects.
# shellcheck source=.ci/lib.sh
. "$(dirname "$0")/../lib.sh"

need_pimap
need_pip pytest 'sphinx==9.*' 'myst-parser==5.*' 'towncrier==26.*' \
    'build==1.*' 'hatchling==1.*' 'poetry-core==2.*' 'flit-core==4.*'
need_npm prettier@3 markdownlint-cli2@0.22 vite@8 @11ty/eleventy@3
need_conda helm 'kubernetes-helm=4'

pytest -q -p no:cacheprovider tests/external/teams/test_{neighbours,packaging}.py
