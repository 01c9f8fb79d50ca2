#!/usr/bin/env bash
# Builds manylinux_2_28 wheels in dist/, on Debian 12 with micromamba, and tries each one.
# Usage: build_wheel.sh [PYTHON_VERSION...]; by default 3.11 and the newest that conda-forge has.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
work=$root/build-wheel

environment() {
  [[ -d $work/$1 ]] || micromamba create --quiet --yes --prefix "$work/$1" "${@:2}"
}

environment tools --file scripts/packages/wheel.yml
# conda-forge's builds of Highway need the runtime of GCC 12, and Debian 12's does not.
[[ -d $work/highway ]] || (
  cd "$work"
  apt-get download libhwy1 libhwy-dev
  for package in libhwy*.deb; do dpkg --extract "$package" highway; done
)
highway=$(echo "$work"/highway/usr/lib/*-linux-gnu)

(($# > 0)) || set -- 3.11 3
for version in "$@"; do
  environment "python-$version" --override-channels --channel conda-forge "python=$version" pip
  python=$work/python-$version/bin/python
  "$python" -m pip install --quiet auditwheel patchelf
  rm -rf "$work/raw" "$work/repaired" "$work/trial"
  # Our own code needs a new C++ library, so it carries a private copy.
  CCACHE_BASEDIR=$root CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_PREFIX_PATH=$work/tools \
    LDFLAGS="-static-libstdc++ -Wl,--exclude-libs,ALL" micromamba run --prefix "$work/tools" \
    "$python" -m pip wheel --quiet --no-deps --wheel-dir "$work/raw" \
    -C build-dir="$work/build" -C cmake.args=--fresh -C cmake.define.hwy_DIR="$highway/cmake/hwy" .
  PATH=$work/python-$version/bin:$PATH LD_LIBRARY_PATH=$highway:$work/tools/lib auditwheel repair \
    --plat "manylinux_2_28_$(uname -m)" --wheel-dir "$work/repaired" "$work"/raw/*.whl

  "$python" -m venv "$work/trial"
  "$work/trial/bin/pip" install --quiet "$work"/repaired/*.whl pytest pytest-timeout psutil
  MUSTER_BUILD=$work/trial/bin "$work/trial/bin/pytest" --quiet tests/e2e/test_pins.py
  "$work/trial/bin/muster" run fire policy=examples/fire/greedy.py:Greedy agents=4 trials=4
  "$work/trial/bin/python" -I -c 'import muster; muster.parallel_env("fire").reset(seed=1)'
  mkdir -p dist
  cp "$work"/repaired/*.whl dist
done
