"""Patches a package when it is imported, so that a notebook that never uses it pays nothing."""

import sys
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# For each package, the module whose `patch()` changes it.
_PATCHES = {
    "httpx2": "looplab.packages.httpx_transport",
    "openai": "looplab.packages.openai_defaults",
    "pydantic_ai": "looplab.packages.pydantic_ai_defaults",
}


@cache
def connect_sdks() -> None:
    """From now on, `OpenAI()` in a cell talks to the chosen model through `pyfetch`."""
    sys.meta_path.insert(0, _PatchingFinder())
    for name, patch in _PATCHES.items():
        if name in sys.modules:
            import_module(patch).patch()


class _PatchingFinder:
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name not in _PATCHES:
            return None
        others = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        # A learner's own openai.py is a module, not a package, and is left alone.
        if spec is None or spec.loader is None or spec.submodule_search_locations is None:
            return spec
        execute = spec.loader.exec_module

        def execute_and_patch(module: ModuleType) -> None:
            execute(module)
            if module.__name__ == name:
                import_module(_PATCHES[name]).patch()

        spec.loader.exec_module = execute_and_patch  # type: ignore[method-assign]
        return spec
