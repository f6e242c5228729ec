# What packages are built with, in place of or beside the pins in ../environment.yml.
name: vidask-packaging
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ffmpeg=9.0.2=lgpl_*
  # Tesseract links libarchive, whose other build links LZO, which is GPL. Tesseract 5.5.3 needs a later libarchive.
  - libarchive=3.8.7=lgpl_*
  - tesseract=5.5.2
  - patchelf=0.19.2
  - rattler-build=0.63.0
