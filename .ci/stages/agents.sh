#!/usr/bin/env bash
# Drives the MCP server with the official client and the pi extension with the real pi agent, and
# type-checks and lints that TypeScript.
# shellcheck source=.ci/lib.sh
. "$(dirname "$0")/../lib.sh"

need_pimap
need_conda node22 'nodejs>=22.19,<23'
need_npm @modelcontextprotocol/client@2 @earendil-works/pi-coding-agent@1 \
    typescript@5 @types/node@22 eslint@9 typescript-eslint@8

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp tests/external/agents/*.ts "$work"
cp -r fixtures/shop "$work/shop"
ln -s "$TOOLS/node/node_modules" "$work/node_modules"
cd "$work"
echo '{"type": "module"}' >package.json
echo 'import ts from "typescript-eslint"; export default ts.configs.strict;' >eslint.config.js

git -C shop init --quiet
for command in "mem init" "mem new Add refunds" "install agents pi" init; do
    # shellcheck disable=SC2086
    pimap -C shop --quiet $command
done
git -C shop add -A
git -C shop -c user.name=CI -c user.email=ci@example.com commit --quiet -m "Open the shop"

cp shop/.pi/extensions/pimap.ts extension.ts
tsc --noEmit --strict --skipLibCheck --target es2022 --module nodenext ./*.ts
eslint --max-warnings 0 ./*.ts
node mcp.ts "$work/shop"
node pi.ts "$work/shop"
