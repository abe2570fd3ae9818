"""Packs Pyodide, the standard library and the kernel's packages for a quick start.

The kernel is started once under Node. What it imports is shipped as bytecode in start-up
packs. Every other file, sources included, goes into packs that are fetched on first use.
"""

import re
import shutil
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from looplab_site.bundles import packs
from looplab_site.bundles.shell import installed, kernel_extension
from looplab_site.bundles.sources import standard_imports
from looplab_site.bundles.tools import (
    MODULES,
    NETWORK_ADVICE,
    WEB,
    install_npm_packages,
    run_in_pyodide,
)
from looplab_site.bundles.wheels import Wheel, download_wheels
from looplab_site.cache import cached, fingerprint
from looplab_site.files import read_files, read_json, write_files, write_json
from looplab_site.progress import Progress

HERE = Path(__file__).parent
IN_PYODIDE = HERE / "in_pyodide"
REQUIREMENTS = HERE / "browser-requirements.txt"
PYODIDE = MODULES / "pyodide"
KERNEL_WHEELS = ("ipykernel", "piplite", "pyodide_kernel")
# Completion stubs for Django and Python 2. Listing each file would cost time at start-up.
UNUSED = re.compile(r"jedi/third_party/(django-stubs|typeshed/\w+/2)/")
# Taken on import, so that it describes the code that is running even if the files then change.
BUILDER = fingerprint(*(HERE / name for name in ("runtime.py", "wheels.py", "packs.py")))


@dataclass(frozen=True)
class Runtime:
    folder: Path

    @property
    def tree(self) -> Path:
        """Python's library folder, unpacked, for running Pyodide under Node."""
        return self.folder / "tree"

    @property
    def shipped(self) -> Path:
        return self.folder / "shipped"


def pyodide_version() -> str:
    return str(read_json(WEB / "package.json")["devDependencies"]["pyodide"])


def pinned_wheels(requirements: Path, progress: Progress) -> list[Path]:
    def download(out: Path) -> None:
        with progress("Downloading packages for the browser"):
            download_wheels(
                *("--require-hashes", "--requirement", requirements),
                out=out,
                doing="download the browser's packages from PyPI",
                advice=NETWORK_ADVICE,
            )

    return sorted(cached("wheels", fingerprint(requirements), download).glob("*.whl"))


def browser_wheels(progress: Progress) -> list[Path]:
    """The pinned wheels from PyPI, and those that come with the kernel's extension."""
    bundled = kernel_extension() / "static" / "pypi"
    own = [wheel for name in KERNEL_WHEELS for wheel in bundled.glob(f"{name}-*.whl")]
    return [*pinned_wheels(REQUIREMENTS, progress), *own]


def build_runtime(progress: Progress) -> Runtime:
    imports = standard_imports()

    def make(out: Path) -> None:
        install_npm_packages(progress)
        wheels = [Wheel.read(path) for path in browser_wheels(progress)]
        runtime = Runtime(out)
        with progress("Compiling what Python needs to start"):
            _unpack(wheels, runtime.tree)
            _ship(runtime, wheels, _files_used_at_startup(runtime.tree, imports))

    code = (BUILDER, IN_PYODIDE, WEB / "scripts" / "run-in-pyodide.js", HERE / "licenses")
    versions = [pyodide_version(), installed("jupyterlite-pyodide-kernel").version]
    return Runtime(cached("runtime", fingerprint(REQUIREMENTS, *code, *versions, *imports), make))


def _unpack(wheels: list[Wheel], tree: Path) -> None:
    with zipfile.ZipFile(PYODIDE / "python_stdlib.zip") as archive:
        archive.extractall(tree)
    for wheel in wheels:
        used = {name: data for name, data in wheel.files.items() if not UNUSED.match(name)}
        write_files(used, tree / "site-packages")
    shutil.copy(IN_PYODIDE / "looplab_boot.py", tree / "site-packages")


def _files_used_at_startup(tree: Path, imports: list[str]) -> dict[str, list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        write_json({"imports.json": imports}, work)
        run_in_pyodide(IN_PYODIDE / "record_imports.py", tree, work)
        return dict(read_json(work / "used.json"))


def _ship(runtime: Runtime, wheels: list[Wheel], used: dict[str, list[str]]) -> None:
    files = read_files(runtime.tree)
    core, kernel = ({name: files.pop(name) for name in used[part]} for part in ("core", "kernel"))
    installed_files = {n: files.pop(n) for n in list(files) if n.startswith("site-packages/")}
    folder = f"pyodide-{pyodide_version()}"
    shipped = {
        # Python finds bytecode by way of its source, so the core must list the standard library.
        **packs.split_into_packs("core", core, later=files),
        **packs.split_into_packs("kernel", kernel, later=installed_files),
        f"{folder}/pyodide.asm.wasm": (PYODIDE / "pyodide.asm.wasm").read_bytes(),
        # Named .js because many servers, Debian's nginx among them, do not know .mjs.
        f"{folder}/pyodide.asm.js": (PYODIDE / "pyodide.asm.mjs").read_bytes(),
    }
    write_files(shipped, runtime.shipped)
    lock = {"info": read_json(PYODIDE / "pyodide-lock.json")["info"], "packages": {}}
    licenses = {"packages": _licenses(wheels)}
    write_json({"lock.json": lock, "licenses.json": licenses}, runtime.shipped)


def _licenses(wheels: list[Wheel]) -> list[dict[str, str]]:
    own = [
        {"name": path.stem, "extractedText": path.read_text(encoding="utf-8")}
        for path in sorted((HERE / "licenses").glob("*.txt"))
    ]
    return own + [wheel.license for wheel in wheels]
