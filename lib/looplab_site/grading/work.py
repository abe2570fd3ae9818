"""Reads a student's code out of a hand-in file, a backup or a notebook.

Outputs and recorded progress are never read.
"""

import base64
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any

from looplab.providers.keys import find_keys

from .uploads import UnreadableFile, plain_text

HAND_IN_VERSION = 1
BACKUP_VERSION = 1
MAX_CODE_CHARACTERS = 500_000
MAX_OWN_FILES_MEGABYTES = 20
MAX_ITEMS = 2000
_LONGEST_NAME = 100


@dataclass(frozen=True)
class CodeCell:
    source: str
    tags: frozenset[str] = frozenset()
    # The exercise that the course put in this cell.
    exercise: str = ""


@dataclass(frozen=True)
class Notebook:
    # The lesson's id from the metadata, else the file's name without its ending.
    lesson: str
    cells: tuple[CodeCell, ...]
    # The student's other files, by their path from the working folder.
    files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Work:
    notebooks: tuple[Notebook, ...]
    typed_name: str = ""
    # By the student's clock. A notebook on its own has no date.
    created: datetime | None = None
    # Parts of the file that were left out, each as a message that goes on from its name.
    faults: tuple[str, ...] = ()


def read_work(data: bytes, name: str) -> Work:
    if not data.strip():
        raise UnreadableFile("is empty")
    try:
        value = json.loads(data)
    except (ValueError, RecursionError) as error:
        if b'"looplab-' in data or b'"cell_type"' in data:
            raise UnreadableFile("is cut short or changed, and is not valid JSON") from error
        value = None
    match value:
        case {"format": "looplab-hand-in"}:
            _require_version(value, HAND_IN_VERSION)
            return _backup(value.get("backup"), _text(value.get("student")))
        case {"format": "looplab-backup"}:
            return _backup(value, "")
        case {"nbformat": _}:
            return Work((_notebook(value, name, {}),))
    raise UnreadableFile("is not a hand-in file, a backup or a notebook")


def _require_version(value: dict[str, Any], newest: int) -> None:
    version = value.get("version")
    if not isinstance(version, int) or version < 1:
        raise UnreadableFile("is damaged: its version is not valid")
    if version > newest:
        raise UnreadableFile(f"was made by a newer Looplab (format {version}); upgrade to mark it")


def _backup(value: Any, typed_name: str) -> Work:
    if not isinstance(value, dict) or not isinstance(value.get("items"), list):
        raise UnreadableFile("is damaged: its notebooks are missing")
    _require_version(value, BACKUP_VERSION)
    if len(value["items"]) > MAX_ITEMS:
        raise UnreadableFile(f"holds over {MAX_ITEMS:,} files, the limit")
    notebooks, faults = [], []
    files: dict[str, bytes] = {}
    items = [item for item in value["items"] if isinstance(item, dict)]
    for item in items:
        path = _text(item.get("path"))
        try:
            if item.get("type") == "notebook" or path.endswith(".ipynb"):
                # In a folder are the learner's own notebooks, which may be copies of anyone's.
                if "/" not in path:
                    notebooks.append(_notebook(item.get("content"), path, files))
            elif item.get("type") == "file":
                files[path] = _file(item, taken=sum(map(len, files.values())))
        except UnreadableFile as error:
            faults.append(f"holds {plain_text(path)[:_LONGEST_NAME]}, which {error}")
    name = plain_text(typed_name)[:_LONGEST_NAME]
    return Work(tuple(notebooks), name, _time(value.get("created")), tuple(faults))


def _notebook(value: Any, path: str, files: Mapping[str, bytes]) -> Notebook:
    if _at(value, "nbformat") != 4 or not isinstance(value.get("cells"), list):
        raise UnreadableFile("is not a whole notebook in format 4")
    code = [cell for cell in value["cells"] if _at(cell, "cell_type") == "code"]
    if sum(len(_text(cell.get("source"))) + 1 for cell in code) > MAX_CODE_CHARACTERS:
        raise UnreadableFile(f"has over {MAX_CODE_CHARACTERS:,} characters of code, the limit")
    lesson = _text(_at(value, "metadata", "looplab", "id")) or PurePosixPath(path).stem
    return Notebook(plain_text(lesson), tuple(map(_cell, code)), files)


def _cell(cell: dict[str, Any]) -> CodeCell:
    source = _text(cell.get("source")).replace("\r\n", "\n")
    # A backup or a notebook may hold a key, and the report is passed around.
    for key in find_keys(source):
        source = source.replace(key, "[key removed]")
    tags = _at(cell, "metadata", "tags")
    return CodeCell(
        source,
        frozenset(map(_text, tags if isinstance(tags, list) else ())),
        _text(_at(cell, "metadata", "looplab", "exercise", "name")),
    )


def _file(item: dict[str, Any], taken: int) -> bytes:
    content = item.get("content")
    try:
        if item.get("format") == "base64":
            data = base64.b64decode(_text(content))
        else:
            data = _text(json.dumps(content) if item.get("format") == "json" else content).encode()
    except (ValueError, RecursionError) as error:
        raise UnreadableFile("cannot be read") from error
    if taken + len(data) > MAX_OWN_FILES_MEGABYTES * 10**6:
        raise UnreadableFile(f"is past the {MAX_OWN_FILES_MEGABYTES} MB allowed for other files")
    return data


def _time(value: Any) -> datetime | None:
    try:
        return datetime.fromisoformat(_text(value)).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    """A string, or nbformat's list of lines. JSON allows half a surrogate pair; UTF-8 does not."""
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode(errors="replace").decode()
