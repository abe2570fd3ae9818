"""Splits a lesson file into tagged cells: jupytext Markdown, or an .ipynb from any editor."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from .model import Cell
from .problems import CourseError, Place
from .text import read_text, tidy

Metadata = dict[str, Any]

_KINDS: dict[str, Literal["markdown", "code"]] = {"markdown": "markdown", "code": "code"}
_BLOCKS = MarkdownIt("commonmark").disable("inline")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\Z)", re.DOTALL)
_REGION = re.compile(r"\s*<!--\s*#\s*(end)?(?:region|markdown|md)\b(.*?)-->", re.IGNORECASE)
_PYTHON = re.compile(r"\s*i?python3?(\s.*)?", re.IGNORECASE)
_TAG = re.compile(r"[\w-]+(?:[.=]\d+)*")
# For editors that cannot set tags, such as Colab.
_TAG_COMMENT = {
    "code": re.compile(r"\s*#\s*tags?\s*:(.*)(?:\n|\Z)", re.IGNORECASE),
    "markdown": re.compile(r"\s*<!--\s*tags?\s*:(.*?)-->[ \t]*\n?", re.IGNORECASE),
}


def read_cells(path: Path) -> tuple[Metadata, list[Cell]]:
    """The file's metadata and its cells, less the empty ones."""
    reader = _read_notebook if path.suffix == ".ipynb" else _read_markdown
    metadata, cells = reader(read_text(path), path)
    cells = [_trimmed(_with_comment_tags(cell)) for cell in cells]
    return metadata, [cell for cell in cells if cell.source or cell.tags]


def _with_comment_tags(cell: Cell) -> Cell:
    comment = _TAG_COMMENT[cell.kind].match(cell.source)
    if not comment:
        return cell
    return replace(
        cell,
        source=cell.source[comment.end() :],
        place=cell.place.down(comment[0].count("\n")),
        tags=cell.tags | set(_TAG.findall(comment[1])),
    )


def _trimmed(cell: Cell) -> Cell:
    source = re.sub(r"\A(?:[ \t]*\n)+", "", cell.source)
    skipped = cell.source.count("\n") - source.count("\n")
    return replace(cell, source=source.rstrip(), place=cell.place.down(skipped))


def _read_markdown(text: str, path: Path) -> tuple[Metadata, list[Cell]]:
    front = _FRONT_MATTER.match(text)
    if not front:
        return {}, list(_MarkdownCells(text, path))
    blanked = "\n" * front[0].count("\n") + text[front.end() :]
    place = Place(path, text.count("\n", 0, max(front.start(1), 0)) + 1)
    return _front_matter(front[1] or "", place), list(_MarkdownCells(blanked, path))


def _front_matter(text: str, place: Place) -> Metadata:
    try:
        data = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", error)
        message = f"The front matter is not valid YAML: {problem}. Put text in quotes."
        raise CourseError(place.down(mark.line if mark else 0), message) from error
    if not isinstance(data, dict):
        raise CourseError(place, "The front matter must be `key: value` lines.")
    # jupytext keeps a notebook's metadata under `jupyter`.
    nested = data.get("jupyter")
    return {**nested, **data} if isinstance(nested, dict) else data


class _MarkdownCells:
    """Unlike jupytext's own reader, this keeps line numbers and leaves a `bash` fence as prose."""

    def __init__(self, text: str, path: Path) -> None:
        self.lines = text.split("\n")
        self.path = path
        self.blocks = [token for token in _BLOCKS.parse(text) if token.level == 0 and token.map]

    def __iter__(self) -> Iterator[Cell]:
        start = 0  # Of the prose that has not been made a cell yet.
        region: frozenset[str] | None = None
        for block in self.blocks:
            first, end = block.map or (0, 0)
            place = Place(self.path, first + 1)
            marker = _REGION.match(block.content) if block.type == "html_block" else None
            if block.type == "fence":
                self._require_closed(block, first, end)
            if marker:
                if bool(marker[1]) == (region is None):
                    raise self._unpaired(place if marker[1] else Place(self.path, start))
                yield self._cell("markdown", start, first, region or frozenset())
                start, region = end, None if marker[1] else _tags(marker[2], place)
            elif region is not None:
                continue
            elif block.type == "fence" and _is_cell(block, place):
                yield self._cell("markdown", start, first)
                code = self._cell("code", first + 1, end - 1, _tags(block.info, place))
                yield replace(code, source=block.content)
                start = end
            elif first - start >= 2 and not "".join(self.lines[first - 2 : first]).strip():
                yield self._cell("markdown", start, first)
                start = first
        if region is not None:
            raise self._unpaired(Place(self.path, start))
        yield self._cell("markdown", start, len(self.lines))

    def _cell(
        self,
        kind: Literal["markdown", "code"],
        start: int,
        end: int,
        tags: frozenset[str] = frozenset(),
    ) -> Cell:
        return Cell(kind, "\n".join(self.lines[start:end]), Place(self.path, start + 1), tags)

    def _require_closed(self, fence: Token, first: int, end: int) -> None:
        last = self.lines[end - 1].strip()
        closed = end - first > 1 and last.startswith(fence.markup) and len(set(last)) == 1
        if not closed or re.search(rf"^{fence.markup}python\b", fence.content, re.MULTILINE):
            message = f"This code block is never closed. End it with a line of {fence.markup}."
            raise CourseError(Place(self.path, first + 1), message)

    @staticmethod
    def _unpaired(place: Place) -> CourseError:
        return CourseError(place, "Each `<!-- #region -->` needs one `<!-- #endregion -->`.")


def _is_cell(fence: Token, place: Place) -> bool:
    if _PYTHON.fullmatch(fence.info):
        return ".noeval" not in fence.info
    if re.search(r"\btags\s*=", fence.info):
        raise CourseError(place, "Only a block that starts ```python is a cell and can have tags.")
    return False


def _tags(options: str, place: Place) -> frozenset[str]:
    listed = re.search(r"\btags\"?\s*[=:]\s*\[(.*?)\]", options)
    if not listed and re.search(r"\btags?\b", options, re.IGNORECASE):
        raise CourseError(place, 'Write tags as a list, such as tags=["exercise", "optional"].')
    return frozenset(_TAG.findall(listed[1]) if listed else ())


def _read_notebook(text: str, path: Path) -> tuple[Metadata, list[Cell]]:
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        message = f"This notebook is damaged: {error.msg}. Save it again from your editor."
        raise CourseError(Place(path, error.lineno), message) from error
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        message = "This is not a version 4 notebook. Open it in Jupyter and save it again."
        raise CourseError(Place(path), message)
    cells = []
    for number, cell in enumerate(notebook["cells"], 1):
        place = Place(path, cell=number)
        try:
            if cell["cell_type"] != "raw":
                cells.append(_notebook_cell(cell, place))
        except (AttributeError, KeyError, TypeError) as error:
            message = "This cell is damaged. Open the notebook in Jupyter and save it again."
            raise CourseError(place, message) from error
    metadata = notebook.get("metadata")
    return metadata if isinstance(metadata, dict) else {}, cells


def _notebook_cell(cell: dict[str, Any], place: Place) -> Cell:
    tags = (cell.get("metadata") or {}).get("tags") or []
    images = {
        f"attachment:{name}": (mime, "".join("".join(data).split()))
        for name, bundle in (cell.get("attachments") or {}).items()
        for mime, data in bundle.items()
    }
    return Cell(
        kind=_KINDS[cell["cell_type"]],
        source=tidy("".join(cell["source"])),
        place=place,
        tags=frozenset(tag.strip() for tag in ([tags] if isinstance(tags, str) else tags)),
        images=images,
    )
