"""Packs `looplab` and `practice_model` for the browser."""

import tempfile
from pathlib import Path

from looplab_site.bundles.packs import split_into_packs
from looplab_site.bundles.runtime import IN_PYODIDE, Runtime
from looplab_site.bundles.sources import ON_FIRST_USE, PACKAGES, package_files
from looplab_site.bundles.tools import install_npm_packages, run_in_pyodide
from looplab_site.cache import cached, fingerprint
from looplab_site.files import read_files, write_files
from looplab_site.progress import Progress

STARTUP_SCRIPT = "site-packages/looplab/browser/startup.py"


def build_library(runtime: Runtime, progress: Progress) -> Path:
    sources = package_files(*PACKAGES)

    def make(out: Path) -> None:
        install_npm_packages(progress)
        with progress("Compiling the library"), tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "site-packages")
            write_files(sources, folder)
            run_in_pyodide(IN_PYODIDE / "compile_library.py", runtime.tree, Path(scratch))
            files = {f"site-packages/{name}": data for name, data in read_files(folder).items()}
        # Only a traceback reads a source, apart from the script that IPython runs as it starts.
        later = {n: files.pop(n) for n in list(files) if n.endswith(".py") and n != STARTUP_SCRIPT}
        later |= {n: files.pop(n) for n in list(files) if ON_FIRST_USE.search(n)}
        write_files(split_into_packs("library", files, later), out)

    key = fingerprint(
        runtime.folder.name, Path(__file__), ON_FIRST_USE.pattern, *sources, *sources.values()
    )
    return cached("library", key, make)
