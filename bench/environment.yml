# What runs the benchmark. Its Python packages are in requirements.txt.
name: vidask-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - uv=0.12.21
  - time=1.10
