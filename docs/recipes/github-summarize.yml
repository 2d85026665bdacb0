# Writes up to 50 summaries a day and commits them. Copy it to .github/workflows/, then set:
#
#   variable PIMAP_GIT_URL          the git address that pimap is installed from
#   variable PIMAP_REV              the commit of pimap that your team uses
#   variable CLOUDFLARE_ACCOUNT_ID
#   secret   CLOUDFLARE_API_TOKEN   a token for Workers AI
#
# It pushes to the default branch. If that is protected, make the last step open a pull request.
name: Summarize

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions:
  contents: write

concurrency: summarize

jobs:
  summarize:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          # History tells what changed last and what was renamed.
          fetch-depth: 1000

      - uses: actions/cache@v4
        id: cache
        with:
          path: ~/.cargo/bin/pimap
          key: pimap-${{ runner.os }}-${{ vars.PIMAP_REV }}

      - name: Install pimap
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          URL: ${{ vars.PIMAP_GIT_URL }}
          REV: ${{ vars.PIMAP_REV }}
        run: cargo install --locked --git "${URL:?set PIMAP_GIT_URL}" --rev "${REV:?set PIMAP_REV}" pimap

      - name: Summarize
        id: summarize
        env:
          CLOUDFLARE_ACCOUNT_ID: ${{ vars.CLOUDFLARE_ACCOUNT_ID }}
          CLOUDFLARE_API_TOKEN: ${{ secrets.CLOUDFLARE_API_TOKEN }}
        # Exit 1 means that some requests failed. They are tried again tomorrow.
        run: pimap summarize --provider cloudflare || [ $? -eq 1 ]

      - name: Commit
        # A run that had to stop still keeps what it paid for.
        if: ${{ !cancelled() && steps.summarize.outcome != 'skipped' }}
        run: |
          git add --all
          git diff --cached --quiet && exit 0
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit --quiet --message "Update summaries"
          git pull --quiet --rebase
          pimap patch --staged
          git diff --cached --quiet || git commit --quiet --amend --no-edit
          git push
