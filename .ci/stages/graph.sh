#!/usr/bin/env bash
# Checks the graph's page with a linter, tsc and two browsers, and its JSON against the published schema.
# shellcheck source=.ci/lib.sh
. "$(dirname "$0")/../lib.sh"

need_pimap
need_apt chromium chromium
need_apt firefox-esr firefox-esr
need_pip pytest 'jsonschema==4.*'
need_npm typescript@5 eslint@9 @eslint/js@9 globals@16 puppeteer-core@24
export NODE_PATH="$TOOLS/node/node_modules"
# Without the schema, the test checks the required keys and says so.
schema=$ROOT/../shared/data/asset-map-result.v1.schema.json
[ ! -f "$schema" ] || export ASSET_MAP_SCHEMA=${ASSET_MAP_SCHEMA:-$schema}

eslint --config tests/external/graph/eslint.config.cjs --max-warnings 0 templates/graph tests/external/graph
tsc --allowJs --checkJs --strict --noEmit --target es2022 --module es2022 --moduleResolution bundler \
    templates/graph/*.js
pytest -q -rs -p no:cacheprovider tests/external/graph
for browser in chromium firefox-esr; do
    PAGE_BROWSER=$browser node --test tests/external/graph/page.test.cjs
done
