# What the tests of URLs run. Apart from the lint's tools, since this package asks for an older ruff.
name: vidask-test-tools
channels:
  - conda-forge
  - nodefaults
dependencies:
  - yt-dlp=2026.3.17
