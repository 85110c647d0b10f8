# What PassLab needs to build and pass its tests, from conda-forge. docs/installing.md has the steps.
name: passlab
channels:
  - conda-forge
dependencies:
  - cmake >=4.4
  - gxx 16.*
  - ninja
  - pkg-config
  - clangxx 22.1.*
  - llvmdev 22.1.*
  - qt6-main >=6.4
  - libgl-devel
  - graphviz
  - cli11
  - cereal
  - font-ttf-dejavu
  - gtest
  - gmock
  - zlib
