#!/usr/bin/env bash
# Builds and installs Muster from conda-forge alone, as docs/install.md tells a user without root.
# Another compiler and other libraries must give the pinned results.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/build-conda

[[ -d $work/env ]] || micromamba create --quiet --yes --prefix "$work/env" --file environment.yml
in_environment() {
  micromamba run --prefix "$work/env" "$@"
}

# A checkout of its own, since build/ and .venv here belong to the system's compiler and Python.
mkdir -p "$work/source"
git ls-files -z | xargs -0 cp --parents --update --target-directory "$work/source"
cd "$work/source"
in_environment ./dev python
in_environment cmake --install build --prefix "$work/env" >/dev/null
.venv/bin/pip install --quiet pytest pytest-timeout psutil pandas
MUSTER_BUILD=$work/env/bin .venv/bin/pytest --quiet tests/e2e/test_{pins,released_formats}.py
.venv/bin/muster run fire policy=examples/fire/greedy.py:Greedy agents=4 trials=4
