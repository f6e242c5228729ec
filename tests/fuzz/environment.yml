# What scripts/fuzz builds with. The libraries and the standard library are the toolchain's.
name: vidask-fuzz
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22=22.1.0
  - compiler-rt22=22.1.0
  - llvm-tools-22=22.1.0  # Has the symbolizer, which puts names in a fault's stack.
