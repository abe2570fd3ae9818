"""Finds the check for an exercise's name."""

import difflib
import os
import runpy
from collections.abc import Awaitable, Callable, Iterable
from importlib import import_module, util
from pathlib import Path

from looplab.exercises.attempt import Attempt

# May return a sentence of praise.
Check = Callable[[Attempt], Awaitable[str | None] | str | None]

_SHIPPED = "looplab_checks"
_OPEN_LESSON = "LOOPLAB_LESSON"
registered: dict[str, Check] = {}


def exercise(name: str) -> Callable[[Check], Check]:
    """Make the decorated function the check behind `await check(name)`."""

    def register(function: Check) -> Check:
        registered[name] = function
        return function

    return register


def load(paths: Iterable[Path | str]) -> None:
    registered.clear()
    for path in paths:
        runpy.run_path(str(path))


def is_shipped(judge: Check) -> bool:
    """Whether this check came with a built site, and not from an author's own files."""
    return judge.__module__.startswith(f"{_SHIPPED}.")


def find(name: str) -> Check:
    if name not in registered and util.find_spec(_SHIPPED):
        modules: dict[str, str] = import_module(_SHIPPED).MODULES
        # A translation has its original's exercise names, so the open lesson's checks come first.
        for lesson in sorted(modules, key=lambda other: other != os.environ.get(_OPEN_LESSON)):
            import_module(f"{_SHIPPED}.{modules[lesson]}")
            if name in registered:
                break
    if name in registered:
        return registered[name]
    if not registered:
        raise LookupError(f"No checks are loaded, so {name!r} can only be checked on the site.")
    nearest = difflib.get_close_matches(name, registered, 1)
    advice = f" Did you mean {nearest[0]!r}?" if nearest else ""
    raise LookupError(f"There is no exercise called {name!r}.{advice}")
