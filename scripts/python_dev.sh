#!/usr/bin/env bash
# Builds the Python package in build/, and links it and the `muster` command into .venv.
# With --no-link it leaves .venv alone: build/muster finds the package either way.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

./dev build
need_python python
grep -q '^MUSTER_PYTHON:BOOL=ON' build/CMakeCache.txt ||
  cmake --log-level=WARNING -B build -DMUSTER_PYTHON=ON -DPython_EXECUTABLE="$PWD/.venv/bin/python" >&2
./dev build muster_python
[[ ${1:-} != --no-link ]] || exit 0

packages=$(.venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
echo "$PWD/build/python" >"$packages/muster.pth"
printf '#!/usr/bin/env bash\nexec %q -P -m muster "$@"\n' "$PWD/.venv/bin/python" >.venv/bin/muster
chmod +x .venv/bin/muster
echo "Ready. After \`source .venv/bin/activate\`, \`muster\` and \`import muster\` work anywhere." >&2
