# Add to lefthook.yml. It only checks, because lefthook sets unstaged edits aside while it runs.
pre-commit:
  commands:
    pimap:
      run: pimap hook pre-commit --check
