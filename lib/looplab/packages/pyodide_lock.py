"""Reads the list of the packages that Pyodide's own distribution has built for the browser."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

Entry = dict[str, Any]


def canonical_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def with_dependencies(
    lock: Mapping[str, Entry], names: Iterable[str], is_installed: Callable[[str], bool]
) -> list[Entry]:
    """The entries that these packages still need, each after those that it depends on."""
    seen: set[str] = set()
    needed: list[Entry] = []

    def add(name: str) -> None:
        if name not in seen and not is_installed(name):
            seen.add(name)
            for dependency in lock[name]["depends"]:
                add(canonical_name(dependency))
            needed.append(lock[name])

    for name in names:
        add(canonical_name(name))
    return needed
