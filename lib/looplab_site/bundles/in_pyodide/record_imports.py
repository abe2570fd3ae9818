"""Run in Pyodide by the build: starts the kernel, runs a cell, and notes the files that it took.

Each module that was imported is compiled. The names of the files go to /exchange/used.json: `core`
for what Pyodide had loaded before this script began, and `kernel` for the rest.
"""

import contextlib
import importlib
import json
import os
import sys
from pathlib import Path

# Modules that the first lessons import themselves, and those that Python loads on first use.
ALSO = ("random", "_ast_unparse", "encodings.ascii", "encodings.idna", "encodings.utf_8_sig")

ROOT = os.path.dirname(contextlib.__file__) + "/"
opened: set[str] = set()


def note_open(event: str, arguments: tuple[object, ...]) -> None:
    if event == "open":
        opened.add(str(arguments[0]))


def run_first_cell() -> None:
    sys.addaudithook(note_open)
    importlib.import_module("looplab_boot").start()
    kernel = sys.modules["pyodide_kernel"]
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    kernel.ipython_shell.run_cell("import json\nvalue = json.dumps([1])").raise_error()
    kernel.ipython_shell.display_formatter.format({"shown": [1]})
    for name in [*json.loads(Path("/exchange/imports.json").read_text()), *ALSO]:
        # Pyodide lacks a few modules, which the library uses only outside a browser.
        with contextlib.suppress(ImportError):
            importlib.import_module(name)


def imported_sources() -> set[str]:
    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    return {spec.origin for spec in specs if spec and str(spec.origin).startswith(ROOT)}


def as_shipped(path: str) -> str:
    """The name of a data file, or of the bytecode that this writes for a source file."""
    import py_compile

    if path.endswith(".py"):
        # Unchecked bytecode is used without reading its source, which can then be fetched later.
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        path = str(py_compile.compile(path, doraise=True, invalidation_mode=mode))
    return path.removeprefix(ROOT)


core = imported_sources()
run_first_cell()
read = {path for path in opened if path.startswith(ROOT) and os.path.isfile(path)}
stages = {"core": core, "kernel": (imported_sources() | read) - core}
used = {stage: sorted(map(as_shipped, paths)) for stage, paths in stages.items()}
Path("/exchange/used.json").write_text(json.dumps(used))
