"""Packs `openai`, `pydantic` and Pydantic AI, which a notebook fetches on their first import.

As for the runtime, what ordinary use imports is shipped as bytecode, and the sources wait in
deferred packs. Compiling them in the browser would take several times as long as the download.
"""

import tempfile
from pathlib import Path

from looplab_site.bundles.packs import Files
from looplab_site.bundles.runtime import (
    HERE,
    IN_PYODIDE,
    PYODIDE,
    REQUIREMENTS,
    Runtime,
    pinned_wheels,
    pyodide_version,
)
from looplab_site.bundles.tools import install_npm_packages, run_in_pyodide
from looplab_site.bundles.wheels import SITE_PACKAGES, Wheel, write_packages
from looplab_site.cache import cached, fingerprint
from looplab_site.files import read_files, read_json, write_files, write_json
from looplab_site.progress import Progress

SITE_REQUIREMENTS = HERE / "site-requirements.txt"
RECORDER = IN_PYODIDE / "record_package_imports.py"
# Python reads these only for a traceback, or for a module that has no bytecode.
_SOURCES = (".py", ".pyi", ".md", ".dist-info/RECORD")
BUILDER = fingerprint(*(HERE / name for name in ("site_packages.py", "wheels.py", "packs.py")))


def build_site_packages(runtime: Runtime, progress: Progress) -> Path:
    """A folder with the packs in shipped/, their index, their licences and Pyodide's lock file."""

    def make(out: Path) -> None:
        install_npm_packages(progress)
        wheels = [Wheel.read(path) for path in pinned_wheels(SITE_REQUIREMENTS, progress)]
        with progress("Compiling openai, pydantic and Pydantic AI"):
            bytecode = _bytecode(wheels, runtime)
            write_packages((_split(wheel, bytecode[wheel.name]) for wheel in wheels), out)
        packages = read_json(PYODIDE / "pyodide-lock.json")["packages"]
        write_json({"pyodide-lock.json": {"version": pyodide_version(), "packages": packages}}, out)

    # Not the runtime's key, which changes whenever the library imports another standard module.
    key = fingerprint(SITE_REQUIREMENTS, REQUIREMENTS, RECORDER, BUILDER, pyodide_version())
    return cached("site-packages", key, make)


def _split(wheel: Wheel, bytecode: Files) -> tuple[Wheel, Files, Files]:
    now = dict(wheel.installed_files)
    later = {name: now.pop(name) for name in list(now) if name.endswith(_SOURCES)}
    return wheel, {**now, **bytecode}, later


def _bytecode(wheels: list[Wheel], runtime: Runtime) -> dict[str, dict[str, bytes]]:
    """For each distribution, the bytecode to ship with it."""
    owners = {f"{SITE_PACKAGES}/{name}": wheel.name for wheel in wheels for name in wheel.files}
    found: dict[str, dict[str, bytes]] = {wheel.name: {} for wheel in wheels}
    with tempfile.TemporaryDirectory() as scratch:
        for wheel in wheels:
            write_files(wheel.files, Path(scratch, "site-packages"))
        run_in_pyodide(RECORDER, runtime.tree, Path(scratch))
        for name, data in read_files(Path(scratch, "bytecode")).items():
            first_user, _, shipped = name.partition("/")
            source = shipped.replace("__pycache__/", "").rsplit(".", 2)[0] + ".py"
            found[owners.get(source, first_user)][shipped] = data
    return found
