#!/usr/bin/env bash
# Drives the MCP server with the official client, and real coding agents against a scripted model.
# Also type-checks and lints that TypeScript, and the extension and the plugin that pimap installs.
# shellcheck source=.ci/lib.sh
. "$(dirname "$0")/../lib.sh"

need_pimap
need_apt ip iproute2
need_conda node22 'nodejs>=22.19,<23'
need_npm @modelcontextprotocol/client@2 @earendil-works/pi-coding-agent@1 @opencode-ai/plugin@1 \
    typescript@5 @types/node@22 eslint@9 typescript-eslint@8

# No client's install script is run, so two programs are taken straight from their platform's package.
(cd "$TOOLS" && npm install --prefix clients --ignore-scripts --no-audit --no-fund --loglevel=error \
    @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @github/copilot@1.0.102 \
    @google/gemini-cli@0.72.0 opencode-ai@1.19.5 >/dev/null)
clients=$TOOLS/clients/node_modules
platform=$(node --print 'process.platform + "-" + process.arch')
export PATH="$clients/@anthropic-ai/claude-code-$platform:$clients/opencode-$platform/bin:$clients/.bin:$PATH"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp tests/external/agents/*.ts templates/agent/*.ts "$work"
cp -R fixtures/shop "$work/shop"
ln -s "$TOOLS/node/node_modules" "$work/node_modules"
cd "$work"
echo '{"type": "module"}' >package.json
echo 'import ts from "typescript-eslint"; export default ts.configs.strict;' >eslint.config.js

git -C shop init --quiet
for command in "mem init" "mem new Add refunds" init; do
    # shellcheck disable=SC2086
    pimap -C shop --quiet $command
done
git -C shop add -A
git -C shop -c user.name=CI -c user.email=ci@example.com commit --quiet -m "Open the shop"

tsc --noEmit --strict --skipLibCheck --allowImportingTsExtensions --target es2022 --module nodenext ./*.ts
eslint --max-warnings 0 ./*.ts
node mcp.ts "$work/shop"

# In a network of their own, the clients can reach nothing but the scripted model.
if unshare --map-root-user --net true; then
    unshare --map-root-user --net sh -c 'ip link set lo up && node clients.ts shop'
else
    echo "SKIPPED: the real clients run only where a network namespace can be made" >&2
fi
