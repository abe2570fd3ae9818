"""The files in app/runtime/, from which the kernel's worker starts Python."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from looplab_site.bundles import Bundles
from looplab_site.bundles.library import STARTUP_SCRIPT
from looplab_site.bundles.packs import hashed_name, startup_pack
from looplab_site.bundles.shell import KERNEL_EXTENSION
from looplab_site.bundles.wheels import PYTHON_VERSION
from looplab_site.files import SiteFiles, files_in, read_json, under
from looplab_site.site.packages import Packages

LIBRARY = f"/lib/python{PYTHON_VERSION}"
ENVIRONMENT = {"PYTHONPATH": LIBRARY, "PYTHONSTARTUP": f"{LIBRARY}/{STARTUP_SCRIPT}"}
# JupyterLite installs any of these that it is not told are loaded already.
PRELOADED = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]


@dataclass(frozen=True)
class Kernel:
    """All names are relative to app/."""

    files: SiteFiles
    settings: dict[str, object]
    """For web/src/jupyter/plugins/python-kernel.ts."""
    early_worker: str
    startup: list[str]
    """What starting Python downloads."""


def kernel_for(bundles: Bundles, checks: Mapping[str, bytes], packages: Packages) -> Kernel:
    of_course = {**checks, "looplab_packages.json": packages.index}
    shipped = {**files_in(bundles.runtime), **files_in(bundles.library)}
    lock = read_json(shipped.pop("lock.json"))
    del shipped["licenses.json"]
    checks_name, checks_pack = startup_pack(
        "checks", {f"site-packages/{name}": source for name, source in of_course.items()}
    )
    [core] = [name for name in shipped if name.startswith("core.")]
    packs = [*(name for name in shipped if "/" not in name and name != core), checks_name]
    pyodide = [name for name in shipped if name.startswith("pyodide-")]
    folder = pyodide[0].split("/")[0]
    runtime = {
        "pyodide": f"{folder}/",
        "core": core,
        "packs": packs,
        "lock": lock,
        "env": ENVIRONMENT,
    }

    scripts: dict[str, bytes] = {}

    def add_script(stem: str, source: str) -> str:
        name = hashed_name(stem, source.encode(), ".js")
        scripts[name] = source.encode()
        return name

    loader = add_script("loader", (bundles.web / "boot" / "loader.js").read_text("utf-8"))
    start = add_script(
        "start",
        f"import {{ startPython }} from './{loader}';\n"
        f"export const loadPyodide = startPython({json.dumps(runtime)});\n",
    )
    # The kernel's package has no public name for its worker's script.
    [stock] = bundles.shell.glob(f"extensions/{KERNEL_EXTENSION}/static/comlink.worker.*.js")
    stock_worker = stock.relative_to(bundles.shell).as_posix()
    # The loader is named too, so that it downloads alongside the script that imports it.
    imports = (f"./{loader}", f"./{start}", f"../{stock_worker}")
    worker = add_script("worker", "".join(f"import '{name}';\n" for name in imports))

    return Kernel(
        files=under("runtime", {**shipped, **packages.files, checks_name: checks_pack, **scripts}),
        settings={
            "pyodideUrl": f"./runtime/{start}",
            "pipliteUrls": [],
            "disablePyPIFallback": True,
            "loadPyodideOptions": {"packages": PRELOADED},
        },
        early_worker=f"runtime/{worker}",
        startup=[*(f"runtime/{name}" for name in (*pyodide, core, *packs, *scripts)), stock_worker],
    )
