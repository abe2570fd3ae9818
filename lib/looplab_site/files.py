"""Reads and writes many files at once, each by its relative name with forward slashes."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

LIB = Path(__file__).resolve().parents[1]
"""The folder that holds this package, `looplab` and `practice_model`."""

SiteFiles = Mapping[str, Path | bytes]
"""Files that are yet to be written: their bytes, or where to copy them from."""


def content(source: Path | bytes) -> bytes:
    return source.read_bytes() if isinstance(source, Path) else source


def under(folder: str, files: SiteFiles) -> SiteFiles:
    return {f"{folder}/{name}": source for name, source in files.items()}


def files_in(folder: Path) -> dict[str, Path]:
    """Every file under a folder, in order."""
    found = (path for path in folder.rglob("*") if path.is_file())
    return dict(sorted((path.relative_to(folder).as_posix(), path) for path in found))


def read_files(folder: Path) -> dict[str, bytes]:
    return {name: path.read_bytes() for name, path in files_in(folder).items()}


def read_sources(folder: Path) -> dict[str, bytes]:
    """The same, leaving out Python's own caches."""
    found = files_in(folder).items()
    return {name: path.read_bytes() for name, path in found if "__pycache__" not in name}


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def write_json(values: Mapping[str, object], folder: Path) -> None:
    write_files({name: json.dumps(value).encode() for name, value in values.items()}, folder)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
