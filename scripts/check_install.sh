#!/usr/bin/env bash
# Installs Muster outside the checkout in each way that docs/install.md gives, and uses it there.
# Usage: check_install.sh [cmake] [deb] [pip]; all by default. `pip` builds the last commit, and
# covers the wheel too. `deb` needs root, and removes its packages again.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
root=$PWD
scratch=$(mktemp -d)
chmod 755 "$scratch"
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH MUSTER_PYTHON
version=$(./dev build && build/muster --version)

# use NAME PROGRAM: runs both domains as processes, and writes their pages.
use() (
  mkdir "$scratch/use $1" && cd "$scratch/use $1"
  [[ $("$2" --version) == "$version" ]]
  for run in "rover rover.steps=30" "fire policy=claims"; do
    read -r -a words <<<"$run agents=4 trials=4"
    "$2" run "${words[@]}" --mode processes --out "${words[0]}" --record 1 --json >summary.json
    digest=$("$root/build/muster" run "${words[@]}" --mode in-process --json | grep -o '"digest": *"[0-9a-f]*"')
    grep -qF "$digest" summary.json
    "$2" report "${words[0]}" >/dev/null
    "$2" replay "${words[0]}" >/dev/null
    grep -qi vega "${words[0]}/report.html"
  done
  echo "$1: ok"
)

use_from_cpp() {
  cp -r examples/cpp "$scratch/cpp"
  cmake -G Ninja -S "$scratch/cpp" -B "$scratch/cpp/build" -DCMAKE_PREFIX_PATH="$1" >/dev/null
  cmake --build "$scratch/cpp/build"
  "$scratch/cpp/build/my_muster" run fire policy=loyal radio.model=downwind agents=4 trials=8 >/dev/null
  rm -r "$scratch/cpp"
  echo "find_package in $1: ok"
}

# use_plugin PREFIX: a domain from outside the tree, as processes, from Python and in a replay.
use_plugin() (
  cp -r examples/domain "$scratch/domain" && cd "$scratch/domain"
  cmake -G Ninja -B build -DCMAKE_PREFIX_PATH="$1" >/dev/null
  cmake --build build
  export MUSTER_PLUGINS=$PWD/build/libbeacon.so MUSTER_PYTHON=$root/build/muster-python
  "$1/bin/muster" run beacon.toml trials=4 --mode processes --out results --record 1 >/dev/null
  "$1/bin/muster" replay results --verify >/dev/null
  "$1/bin/muster" replay results >/dev/null
  grep -q "is the beacon" results/replay.html
  "$1/bin/muster" run beacon.toml policy=mute.py:Mute trials=4 >/dev/null
  "$MUSTER_PYTHON" -c 'import muster; env = muster.parallel_env("beacon.toml"); env.reset(); env.step({})'
  echo "a plugin in $1: ok"
)

# use_from_python NAME ENVIRONMENT
use_from_python() (
  use "$1" "$2/bin/muster"
  cd "$scratch/use $1"
  cp "$root/examples/fire/greedy.py" .
  "$2/bin/muster" run fire policy=greedy.py:Greedy agents=4 trials=4 >/dev/null
  "$2/bin/python" -c 'import muster; env = muster.parallel_env("fire"); env.reset(); env.render()'
  test -f "$2"/lib/python3*/site-packages/muster/py.typed
)

check_cmake() {
  cmake --install build --prefix "$scratch/prefix" >/dev/null
  test -s "$scratch/prefix/share/bash-completion/completions/muster"
  use "cmake --install" "$scratch/prefix/bin/muster"
  use_from_cpp "$scratch/prefix"
  ./dev python >/dev/null
  use_plugin "$scratch/prefix"
}

check_deb() (
  need_debian test
  if dpkg-query -s muster &>/dev/null; then
    echo "A package muster is installed already, and this check would replace it" >&2
    exit 1
  fi
  cpack --config build/CPackConfig.cmake -B "$scratch/deb" >/dev/null
  dpkg-deb --field "$scratch"/deb/muster_*.deb Depends | grep -q libzmq5
  trap 'as_root dpkg --purge muster-dev muster >/dev/null' EXIT
  as_root dpkg --install "$scratch"/deb/*.deb >/dev/null
  use .deb /usr/bin/muster
  use_from_cpp /usr
)

check_pip() {
  need_python test
  python -m venv "$scratch/from-git"
  # With the compiler, folder and options of ./dev build, ccache has most of the objects already.
  TMPDIR=$scratch CCACHE_BASEDIR=$scratch CXX=c++ CMAKE_CXX_COMPILER_LAUNCHER=ccache \
    SKBUILD_BUILD_DIR=build SKBUILD_CMAKE_DEFINE=MUSTER_WERROR=${MUSTER_WERROR:-OFF} CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) \
    "$scratch/from-git/bin/pip" install --quiet --no-compile --cache-dir "$scratch/cache" \
    "git+file://$root@$(git rev-parse HEAD)"
  use_from_python "pip install git+file" "$scratch/from-git"

  # pip kept the wheel that it built.
  auditwheel repair --wheel-dir "$scratch/wheels" "$(find "$scratch/cache" -name 'muster_sim-*.whl')"
  rm -r "$scratch/from-git"
  python -m venv "$scratch/from-wheel"
  "$scratch/from-wheel/bin/pip" install --quiet --no-compile --cache-dir "$scratch/cache" "$scratch"/wheels/*.whl
  # Only what every Linux has may come from the system.
  local libraries
  libraries=$(ldd "$scratch"/from-wheel/lib/python3*/site-packages/muster/{muster,_core*.so})
  if grep '=>' <<<"$libraries" | grep -vE "$scratch|lib(c|m|z|dl|rt|pthread|gcc_s|stdc\+\+|resolv)\.so"; then
    exit 1
  fi
  use_from_python wheel "$scratch/from-wheel"
}

(($# > 0)) || set -- cmake deb pip
for way in "$@"; do
  "check_$way"
done
