#!/usr/bin/env bash
# The checks behind `./dev lint`, which installs the tools and builds first. The quick ones go first.
set -euo pipefail
cd "$(dirname "$0")/.."

files() {
  git ls-files -z --cached --others --exclude-standard "$@"
}

python scripts/check_layers.py
files '*.h' '*.cpp' '*.proto' | xargs -0 clang-format-19 --dry-run --Werror
files '*.sh' dev .ci/run | xargs -0 shellcheck --external-sources
ruff format --check --quiet
ruff check --quiet
mypy
tsc -p viewer
files '*.cpp' ':!examples' | xargs -0 -n 1 -P "$(nproc)" \
  clang-tidy-19 -p build --quiet --extra-arg=-w
echo "Lint found nothing."
