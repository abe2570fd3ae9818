"""Running Node, npm and other programs, with failures that say what to do."""

import functools
import re
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from looplab_site.cache import cache_folder, fingerprint
from looplab_site.errors import BuildError
from looplab_site.files import LIB
from looplab_site.progress import Progress

WEB = LIB / "web"
MODULES = WEB / "node_modules"
OLDEST_NODE = (20, 19)

_NODE_ADVICE = (
    "Building Looplab from source needs Node.js {}.{} or newer, with npm. Install it from "
    "https://nodejs.org, or install a release's wheel, which needs no Node."
).format(*OLDEST_NODE)
NETWORK_ADVICE = (
    "Check your connection and any proxy or mirror settings, then run the same command again. "
    "What was already downloaded is kept."
)


def run(*command: str | Path, doing: str, advice: str = "", cwd: Path | None = None) -> str:
    """The command's output. If it fails, the error holds the end of what it printed."""
    result = subprocess.run(
        command,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode:
        tail = "\n".join(result.stdout.strip().splitlines()[-30:])
        raise BuildError(f"Could not {doing}.\n\n{tail}\n\n{advice}".strip())
    return result.stdout


def _find(program: str) -> str:
    found = shutil.which(program)
    if found is None:
        raise BuildError(f"`{program}` was not found. {_NODE_ADVICE}")
    return found


@functools.cache
def node() -> str:
    program = _find("node")
    version = run(program, "--version", doing="run Node", advice=_NODE_ADVICE).strip()
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_NODE:
        raise BuildError(f"Node {version} is too old. {_NODE_ADVICE}")
    return program


def install_npm_packages(progress: Progress) -> None:
    """Brings node_modules in line with the lock file, unless it already is."""
    node()
    stamp = MODULES / ".looplab-lock"
    with FileLock(cache_folder() / "npm.lock"):
        lock = WEB / "package-lock.json"
        if stamp.is_file() and stamp.read_text() == fingerprint(lock):
            return
        # `npm ci` starts by deleting node_modules, which another process may be using.
        action = ["install", "--no-save"] if MODULES.is_dir() else ["ci"]
        options = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]
        with progress("Installing npm packages"):
            doing = "install the npm packages"
            run(_find("npm"), *action, *options, cwd=WEB, doing=doing, advice=NETWORK_ADVICE)
        stamp.write_text(fingerprint(lock))


def run_in_pyodide(script: Path, tree: Path, work: Path) -> None:
    """Runs a script with `tree` as Python's library folder and `work` mounted at /exchange."""
    runner = WEB / "scripts" / "run-in-pyodide.js"
    run(node(), runner, tree, work, script, doing="compile Python for the browser")
