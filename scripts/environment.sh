# Sourced by the other scripts. `prepare EXTRAS` makes .venv if needed, and sets $python.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
python=$root/.venv/bin/python

find_python() {
  for candidate in python3 python3.13 python3.12 python3.11 python; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "Crazy 8 needs Python 3.11 or newer, and found none." >&2
  return 1
}

prepare() {
  local extras=${1:-} base stamp
  stamp=$root/.venv/installed-$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum | cut -d ' ' -f 1)-$extras
  compgen -G "$stamp*" >/dev/null && [ -x "$python" ] && return # further extras do no harm
  if ! "$python" -m pip --version >/dev/null 2>&1; then
    base=$(find_python)
    "$base" -m venv --clear "$root/.venv" >&2
  fi
  echo "Installing what Crazy 8 needs into .venv. This happens once." >&2
  "$python" -m pip install --quiet --disable-pip-version-check --constraint "$root/constraints.txt" \
    --editable "$root${extras:+[$extras]}" >&2
  touch "$stamp"
}
