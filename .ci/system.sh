# What the scripts in .ci need from the system.

install_packages() {
  local missing=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed" ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Prints the path of that version of Python: from PATH, from pyenv, or else from conda-forge.
find_python() {
  local candidate
  for candidate in "python$1" "${PYENV_ROOT:-$HOME/.pyenv}/versions/$1".*/bin/python; do
    "$candidate" -c 'import ensurepip, ssl, sys; print(sys.executable)' 2>/dev/null && return
  done
  if command -v micromamba >/dev/null; then
    micromamba create -qy -p "$scratch/python$1" -c conda-forge "python=$1" pip >&2 &&
      echo "$scratch/python$1/bin/python" && return
  fi
  echo "Python $1 is needed. Install it, with pyenv for example." >&2
  return 1
}
