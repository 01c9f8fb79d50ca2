# shellcheck shell=bash
# Installs what a task lacks. Sourced from the project's root.

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Whether an environment made from environment.yml is active. It then stands in for apt.
in_conda() {
  [[ -f ${CONDA_PREFIX:-/nowhere}/include/zmq.hpp ]]
}

# any_is CHECK "a|b": prints the first of the packages that passes the check.
any_is() {
  local package
  for package in ${2//|/ }; do
    if "$1" "$package"; then
      echo "$package"
      return 0
    fi
  done
  return 1
}

installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

on_offer() {
  [[ $(LC_ALL=C apt-cache policy "$1") == *"Candidate: "[0-9]* ]]
}

# need_debian NAME: installs the packages of scripts/packages/NAME.txt that are missing. A line
# "a|b" takes the first that this system offers, and one that ends in "|" may stay unmet.
need_debian() {
  ! in_conda || return 0
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. docs/install.md says how to build with conda-forge." >&2
    return 1
  fi
  local line lines=() missing=()
  while read -r line; do
    any_is installed "$line" >/dev/null || lines+=("$line")
  done <"scripts/packages/$1.txt"
  ((${#lines[@]} > 0)) || return 0
  echo "Asking apt for: ${lines[*]}" >&2
  as_root apt-get update -qq >&2
  for line in "${lines[@]}"; do
    missing+=("$(any_is on_offer "$line" || echo "${line##*|}")")
  done
  read -r -a missing <<<"${missing[*]}"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_python NAME: installs scripts/packages/NAME.pip into .venv, and puts that on the PATH.
need_python() {
  local list=scripts/packages/$1.pip stamp=.venv/installed-$1 python=/usr/bin/python3
  ! in_conda || python=$CONDA_PREFIX/bin/python
  [[ -x .venv/bin/pip ]] || "$python" -m venv .venv
  if ! cmp -s "$list" "$stamp"; then
    echo "Installing into .venv: $(paste -s -d ' ' "$list")" >&2
    .venv/bin/pip install --quiet --requirement "$list" >&2
    cp "$list" "$stamp"
  fi
  PATH=$PWD/.venv/bin:$PATH
}

# Debian's full chromium would bring systemd and D-Bus. Ubuntu and conda-forge have no package.
need_browser() {
  need_debian browser
  command -v chromium-headless-shell >/dev/null || playwright install chromium-headless-shell >&2
}
