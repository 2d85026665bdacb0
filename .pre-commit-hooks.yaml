# These only check. A hook that wrote pairs could stop pre-commit restoring your unstaged edits.
- id: pimap
  name: pimap
  description: Checks that the staged pairs match the staged source. Builds pimap with cargo.
  entry: pimap hook pre-commit --check
  language: rust
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
- id: pimap-system
  name: pimap
  description: The same check, with the pimap on your PATH.
  entry: pimap hook pre-commit --check
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
