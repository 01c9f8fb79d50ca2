# shellcheck shell=bash
# Installs what a task lacks. Sourced from the project's root.

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# need_debian NAME: installs the packages of scripts/packages/NAME.txt that are missing.
need_debian() {
  local package missing=()
  while read -r package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done <"scripts/packages/$1.txt"
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_python NAME: installs scripts/packages/NAME.pip into .venv, and puts that on the PATH.
need_python() {
  local list=scripts/packages/$1.pip stamp=.venv/installed-$1
  [[ -x .venv/bin/pip ]] || /usr/bin/python3 -m venv .venv
  if ! cmp -s "$list" "$stamp"; then
    .venv/bin/pip install --quiet --requirement "$list" >&2
    cp "$list" "$stamp"
  fi
  PATH=$PWD/.venv/bin:$PATH
}
