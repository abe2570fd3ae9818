"""The two sites that Looplab is compared with, on the same versions and just as self-hosted."""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path

import nbformat

from looplab_site.bundles.runtime import PYODIDE, REQUIREMENTS, browser_wheels, pyodide_version
from looplab_site.bundles.shell import CONFIG, KERNEL_EXTENSION, installed, run_jupyterlite
from looplab_site.cache import cached, fingerprint
from looplab_site.files import write_files
from looplab_site.progress import silent
from looplab_site.site.lessons import contents_index

STOCK_PAGE = "stock/notebooks/index.html?path=first.ipynb"
BARE_PAGE = "bare.html"
CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
BARE = """<!doctype html><link rel="icon" href="data:,"><script type="module">
import { loadPyodide } from './stock/pyodide/pyodide.mjs';
const python = await loadPyodide({ stdout: (line) => (document.body.textContent = line) });
python.runPython('print(6 * 7)');
</script><body>"""


def build_baselines() -> Path:
    def make(out: Path) -> None:
        _build_stock(out / "stock")
        (out / BARE_PAGE).write_text(BARE)

    versions = (pyodide_version(), installed("jupyterlite-core").version)
    return cached("baselines", fingerprint(Path(__file__), CONFIG, REQUIREMENTS, *versions), make)


def _build_stock(out: Path) -> None:
    """JupyterLite's notebook app with default settings, and a notebook of one `print`."""
    wheels = {wheel.name: wheel for wheel in browser_wheels(silent)}
    with tempfile.TemporaryDirectory() as scratch:
        config = json.loads(CONFIG.read_bytes())
        # The kernel would ask PyPI for `comm`.
        comm = [str(wheel) for name, wheel in wheels.items() if name.startswith("comm-")]
        config["PipliteAddon"] = {"piplite_urls": comm}
        Path(scratch, "config.json").write_text(json.dumps(config))
        run_jupyterlite(Path(scratch, "config.json"), out)
    _host_pyodide(out / "pyodide", wheels)

    kernelspec = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
    cells = [nbformat.v4.new_code_cell("print(6 * 7)")]
    notebook = json.dumps(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernelspec})
    )
    index = contents_index({"first.ipynb": (len(notebook), 0)})
    write_files({"files/first.ipynb": notebook.encode(), "api/contents/all.json": index}, out)

    settings = json.loads((out / "jupyter-lite.json").read_bytes())
    data = settings["jupyter-config-data"]
    data.update(exposeAppInBrowser=True, contentsAllJsonFile="all.json")
    data["litePluginSettings"][f"{KERNEL_EXTENSION}:kernel"].update(
        pyodideUrl="./pyodide/pyodide.mjs", disablePyPIFallback=True
    )
    (out / "jupyter-lite.json").write_text(json.dumps(settings))


def _host_pyodide(folder: Path, wheels: dict[str, Path]) -> None:
    folder.mkdir()
    for name in CORE:
        shutil.copy(PYODIDE / name, folder)
    lock = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())
    for package in lock["packages"].values():
        # PyPI's wheels have the names and versions of Pyodide's own, but other hashes.
        if wheel := wheels.get(package["file_name"]):
            package["sha256"] = hashlib.sha256(wheel.read_bytes()).hexdigest()
            shutil.copy(wheel, folder)
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))
