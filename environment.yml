# All that building Muster needs, from conda-forge and without root. docs/install.md has the steps.
name: muster
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx
  - sysroot_linux-64=2.28 # What is built here runs on RHEL 8 and later.
  - ccache
  - cmake
  - ninja
  - pkg-config
  - cli11
  - cppzmq
  - fmt
  - gmock
  - libboost-headers
  - libhwy
  - libprotobuf
  - nlohmann_json
  - vega-cli # For its vega.min.js, which draws the charts.
  - tomlplusplus
  - xxhash
  - zstd
  - python>=3.11
  - pip
