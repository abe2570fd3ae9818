"""Starts JupyterLite's kernel in the browser without importing what a first cell never uses.

IPython and the kernel import a terminal, a completion engine and a package installer as they
start. Each gets a stand-in here, which turns into the real module on first use.
"""

import gc
import importlib
import sys
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any

SITE_PACKAGES = __file__.rpartition("/")[0]


class StandIn(ModuleType):
    """Keeps what is assigned to it, and asks `load` for the real module for anything else."""

    def __init__(self, name: str, load: Callable[[], ModuleType], **attributes: object) -> None:
        super().__init__(name)
        vars(self).update(attributes, _load=load)

    def __getattr__(self, name: str) -> Any:
        # Tools that look through every module, such as `inspect`, must not set off a load.
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self._load(), name)


def start() -> None:
    # Start-up makes many objects and almost no garbage, so collecting would only cost time.
    gc.disable()
    borrowed = {"IPython.terminal.embed": _terminal(), **_jedi()}
    sys.modules.update(borrowed)
    try:
        importlib.import_module("pyodide_kernel")
    finally:
        for name in borrowed:
            del sys.modules[name]
        gc.freeze()
        gc.enable()
    vars(borrowed["jedi"]).pop("api")
    _defer_piplite()
    _point_at_sources()


def _terminal() -> ModuleType:
    def load() -> ModuleType:
        return importlib.import_module("IPython.terminal.embed")

    def embed(**options: object) -> object:
        return load().embed(**options)

    return StandIn("IPython.terminal.embed", load, embed=embed)


def _jedi() -> dict[str, ModuleType]:
    settings = SimpleNamespace()

    def load() -> ModuleType:
        jedi = importlib.import_module("jedi")
        vars(jedi.settings).update(vars(settings))
        return jedi

    parts = ("jedi.api", "jedi.api.helpers", "jedi.api.classes")
    modules: dict[str, ModuleType] = {name: ModuleType(name) for name in parts}
    modules["jedi"] = StandIn("jedi", load, settings=settings, api=modules["jedi.api"])
    return modules


def _defer_piplite() -> None:
    """JupyterLite's worker imports piplite only to give it two settings."""

    def load() -> ModuleType:
        if sys.modules.get("piplite") is package:
            for name in [name for name in sys.modules if name.partition(".")[0] == "piplite"]:
                del sys.modules[name]
            settings = {k: v for k, v in vars(inner).items() if k.startswith("_PIPLITE")}
            vars(importlib.import_module("piplite.piplite")).update(settings)
        return sys.modules["piplite"]

    inner = StandIn("piplite.piplite", lambda: load().piplite)
    folder = f"{SITE_PACKAGES}/piplite"
    package = StandIn("piplite", load, piplite=inner, __path__=[folder])
    sys.modules.update({"piplite": package, "piplite.piplite": inner})


def _point_at_sources() -> None:
    """Modules built into Python, such as `os`, expect their source in Pyodide's empty zip."""
    expected, actual = vars(sys)["_stdlib_dir"], SITE_PACKAGES.rpartition("/")[0]
    vars(sys)["_stdlib_dir"] = actual
    for module in sys.modules.values():
        if type(module) is ModuleType and str(vars(module).get("__file__")).startswith(expected):
            module.__file__ = str(module.__file__).replace(expected, actual)
