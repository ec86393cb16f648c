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

# Sets `work` to the folder given, which is kept and reused, or else to one that is removed at exit.
choose_work_folder() {
  if [[ -n ${1-} ]]; then
    mkdir -p "$1"
    work=$(realpath "$1")
    clean_up() { :; }
  else
    work=$(mktemp -d)
    clean_up() { rm -rf "$work"; }
  fi
  trap clean_up EXIT
  scratch=$work
}

# Sets `native` to a Python of this machine's that has the product's dependencies.
prepare_native_python() {
  native=$work/native/bin/python
  [[ -x $native ]] || "$(find_python 3.11)" -m venv "$work/native"
  "$native" -c 'import main; print(*main.read_project()["dependencies"], sep="\n")' \
    >"$work/requirements.txt"
  mapfile -t pip_options < <("$native" -c 'import main; print(*main.PIP_OPTIONS, sep="\n")')
  "$native" -m pip install "${pip_options[@]}" --no-compile -r "$work/requirements.txt" pytest
}

# Runs compare.py for the system and the command given, on a copy of the sources in $work/clone.
compare() {
  rm -rf "$work"/clone/{fourseer,tests}
  mkdir -p "$work/clone"
  git ls-files -z fourseer tests main.py pyproject.toml README.md LICENSE |
    xargs -0 cp --parents --preserve=timestamps --target-directory "$work/clone"
  PYTHONPATH=$work/clone NUMBA_CACHE_DIR=$work/compiled-here \
    "$native" .ci/compare.py "$1" "$work" "${@:2}"
}
