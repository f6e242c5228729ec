# A real server to try the openai: provider against, and what converts a model for it.
name: vidask-llama-server
channels:
  - conda-forge
  - nodefaults
dependencies:
  - llama.cpp=8646=cpu_*
  - python=3.12
  - pytorch=2.10.0=cpu_*
  - sentencepiece=0.2.1
  - transformers=5.17.0
  - uv=0.12.21
