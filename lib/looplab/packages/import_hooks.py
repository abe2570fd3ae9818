"""Patches a package when it is imported, so that a notebook that never uses it pays nothing."""

import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def patch_on_import(patches: Mapping[str, str]) -> None:
    """`patches` gives, for each package, the name of a module with a `patch()` function."""
    sys.meta_path.insert(0, _PatchingFinder(patches))
    for name, patch in patches.items():
        if name in sys.modules:
            import_module(patch).patch()


class _PatchingFinder:
    def __init__(self, patches: Mapping[str, str]) -> None:
        self._patches = patches

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name not in self._patches:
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
                import_module(self._patches[name]).patch()

        spec.loader.exec_module = execute_and_patch  # type: ignore[method-assign]
        return spec
