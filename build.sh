#!/usr/bin/env bash
# Sets up .venv, then hands over to the `looplab` command.
#
#   ./build.sh [--out DIR]          write the site to dist/
#   ./build.sh serve [--port N]     build it and serve it on loopback
#   ./build.sh model [--port N]     serve the practice model at /v1
#   ./build.sh check | new ...      see `./build.sh check --help`
#   ./build.sh test [PYTEST ARGS]   lint, types and all tests; with arguments, only pytest
#   ./build.sh test --real-model    the lessons against a small local language model
#   ./build.sh test --tab-model     every lesson on the model in the tab; -k 16 picks one
#   ./build.sh record               record the real vectors and replies of lessons 20 and 25
#   ./build.sh lint                 lint and types alone
#   ./build.sh bench [--runs N]     start-up time, bytes and memory beside stock JupyterLite
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=$root/.venv
export PYTHONPATH=$root/lib
# Modules are compiled on first import, and only once. Most that pip installs are never imported.
unset PYTHONDONTWRITEBYTECODE

fail() {
    echo "$*" >&2
    exit 1
}

# Git Bash on Windows keeps a virtual environment's programs in Scripts.
python() {
    if [ -d "$venv/Scripts" ]; then "$venv/Scripts/python" "$@"; else "$venv/bin/python" "$@"; fi
}

make_venv() {
    local name
    for name in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11 python; do
        if command "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "Making .venv..."
            command "$name" -m venv --clear "$venv" ||
                fail "Could not make .venv. On Debian or Ubuntu, install python3-venv and try again."
            return
        fi
    done
    fail "Looplab needs Python 3.11 or newer. Install it from https://www.python.org, or set PYTHON to its path."
}

# Installs a requirements file, unless this very file was installed before.
require() {
    local stamp=$venv/.installed-${1//\//-}
    if python -c '' 2>/dev/null && cmp -s "$root/$1" "$stamp"; then return; fi
    python -m pip --version >/dev/null 2>&1 || make_venv
    echo "Installing the Python packages in $1..."
    python -m pip install --quiet --no-compile --disable-pip-version-check --requirement "$root/$1" ||
        fail "Could not install the packages in $1. Check your connection and any proxy or mirror settings, then run the same command again."
    cp "$root/$1" "$stamp"
}

develop() {
    cd "$root"
    require requirements-dev.txt
}

# Runs two commands side by side, as each would leave a core idle. Fails if either does.
both() {
    "$1" &
    "$2"
    wait $!
}

bundles() { python -m looplab_site.bundles; }
lint_web() { npm --prefix lib/web run --silent lint; }
test_web() { npm --prefix lib/web run --silent test; }

lint_python() {
    python -m ruff check .
    python -m ruff format --check .
    python -m mypy
    python -c "from importlinter.cli import lint_imports_command as run; run()" --no-cache --no-logo
    python -m looplab_site check --lint "$root/lessons"
}

case ${1:-} in
-h | --help | help)
    sed -n '4,13s/^#  *//p' "${BASH_SOURCE[0]}"
    ;;
test)
    shift
    develop
    if [ "${1:-}" = --real-model ]; then
        shift
        require tests/real_model/requirements.txt
        LOOPLAB_REAL_MODEL=1 python -m pytest tests/real_model "$@"
    elif [ "${1:-}" = --tab-model ]; then
        shift
        LOOPLAB_TAB_MODEL=${LOOPLAB_TAB_MODEL:-granite-4.0-350m} python -m pytest tests/tab_model -v "$@"
    elif [ $# -gt 0 ]; then
        python -m pytest "$@"
    else
        both lint_python bundles
        both lint_web test_web
        python -m pytest --numprocesses 2 --dist loadfile --durations 10
    fi
    ;;
lint)
    develop
    both lint_python bundles
    lint_web
    ;;
record)
    develop
    python -m tests.tab_model.record
    ;;
bench)
    shift
    develop
    python -m benchmarks.startup "$@"
    ;;
*)
    require requirements.txt
    case ${1:-} in "" | -*) set -- build "$@" ;; esac
    # `exec`, so that a signal sent to this script reaches the server.
    [ -d "$venv/Scripts" ] || exec "$venv/bin/python" -m looplab_site "$@"
    python -m looplab_site "$@"
    ;;
esac
