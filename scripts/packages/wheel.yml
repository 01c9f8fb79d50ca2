# What scripts/build_wheel.sh builds with. manylinux_2_28 allows only the C++ runtime of GCC 8, so
# the shared libraries are builds that need no newer one.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx
  - sysroot_linux-64=2.28
  - ccache
  - cmake
  - ninja
  - pkg-config
  - cli11
  - cppzmq
  - fmt
  - libboost-headers
  - libprotobuf=3.19.4
  - nlohmann_json
  - tomlplusplus
  - vega-cli
  - xxhash
  - zeromq=4.3.4
  - zstd
