# The tools that scripts/lint runs.
name: vidask-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - clang-22=22.1.0  # Has the built-in headers, such as stddef.h, that clang-tidy parses with.
  - clang-format=22.1.0
  - biome=2.4.10
  - ruff=0.16.9
  - mypy=2.3.0
  - python=3.11
  - shellcheck=0.11.0
