# Add to .pre-commit-config.yaml. Replace PIMAP_GIT with the git URL that you get pimap from, and
# PIMAP_REV with the commit that your team uses.
repos:
  - repo: PIMAP_GIT
    rev: PIMAP_REV
    hooks:
      # This one uses the pimap on your PATH; `pimap` builds its own.
      - id: pimap-system
