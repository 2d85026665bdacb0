# Fails a pull request whose pairs are out of date.
# Save as .github/workflows/pimap-validate.yml, and set two repository variables:
# PIMAP_GIT, the git URL that you get pimap from, and PIMAP_REV, the commit that your team uses.
name: pimap validate

on:
  pull_request:

permissions:
  contents: read

env:
  PIMAP_GIT: ${{ vars.PIMAP_GIT }}
  PIMAP_REV: ${{ vars.PIMAP_REV }}

jobs:
  validate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        with:
          path: ~/pimap
          key: pimap-${{ runner.os }}-${{ env.PIMAP_REV }}
      - name: Install pimap
        run: |
          test -x ~/pimap/bin/pimap || cargo install --locked --root ~/pimap --git "$PIMAP_GIT" --rev "$PIMAP_REV" pimap
          echo ~/pimap/bin >> "$GITHUB_PATH"
      - name: Check the pairs
        run: pimap validate --diff --github
