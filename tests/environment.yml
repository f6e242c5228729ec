# What the tests run beside vidask. Apart from the lint's tools, since yt-dlp asks for an older ruff.
name: vidask-test-tools
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip=26.2.1
  - yt-dlp=2026.3.17
