"""Splits a lesson file into tagged cells: jupytext Markdown, MyST, or an .ipynb from any editor."""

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
from .myst import myst_cells
from .problems import CourseError, Place
from .text import normalized, read_text

Metadata = dict[str, Any]

_KINDS: dict[str, Literal["markdown", "code"]] = {"markdown": "markdown", "code": "code"}
_BLOCKS = MarkdownIt("commonmark").disable("inline")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\Z)", re.DOTALL)
_REGION = re.compile(r"\s*<!--\s*#\s*(end)?(?:region|markdown|md)\b(.*?)-->", re.IGNORECASE)
_PYTHON = re.compile(r"\s*i?python3?(\s.*)?", re.IGNORECASE)
_TAG_LIST = re.compile(r"\btags\"?\s*[=:]\s*\[(.*?)\]")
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
    cells = [_trimmed(_with_comment_tags(_with_metadata_tags(cell))) for cell in cells]
    return metadata, [cell for cell in cells if cell.source or cell.tags]


def _with_metadata_tags(cell: Cell) -> Cell:
    tags = cell.metadata.get("tags") or []
    tags = _TAG.findall(tags) if isinstance(tags, str) else tags
    if not isinstance(tags, list):
        raise CourseError(cell.place, 'Write tags as a list, such as ["exercise", "optional"].')
    cell = replace(cell, tags=cell.tags | {str(tag).strip() for tag in tags})
    if cell.kind == "code" and not _is_active({**cell.metadata, "tags": sorted(cell.tags)}):
        return Cell("markdown", f"```py\n{cell.source.rstrip()}\n```", cell.place.down(-1))
    return cell


def _is_active(metadata: Metadata) -> bool:
    """Whether jupytext would make this block a code cell of the notebook."""
    if "active" not in metadata and not any(t.startswith("active-") for t in metadata["tags"]):
        return True
    # Imported late, as it takes half a second and most lessons set nothing but tags.
    from jupytext.cell_metadata import is_active  # type: ignore[import-untyped]

    return bool(is_active(".ipynb", {**metadata, "active": str(metadata.get("active"))}))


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
    metadata: Metadata = {}
    if front:
        place = Place(path, text.count("\n", 0, max(front.start(1), 0)) + 1)
        metadata = _front_matter(front[1] or "", place)
        text = "\n" * front[0].count("\n") + text[front.end() :]
    return metadata, list(_MarkdownCells(text, path))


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
    """jupytext reads MyST and cells' options. Its splitting of plain Markdown is not used: that
    loses line numbers, makes a `bash` fence a cell, and would change the ids of saved cells."""

    def __init__(self, text: str, path: Path) -> None:
        self.text, self.lines = text, text.split("\n")
        self.path = path
        self.blocks = [token for token in _BLOCKS.parse(text) if token.level == 0 and token.map]

    def __iter__(self) -> Iterator[Cell]:
        fences = [block for block in self.blocks if block.type == "fence"]
        if not any(fence.info.strip().startswith("{code-cell}") for fence in fences):
            return self._split()
        for block in self.blocks:
            first, end = block.map or (0, 0)
            options = block.info if block.type == "fence" else block.content
            if block.type in ("fence", "html_block") and _TAG_LIST.search(options):
                message = (
                    "This file has `{code-cell}` blocks, so it is MyST. Write tags as MyST does."
                )
                raise CourseError(Place(self.path, first + 1), message)
            if block.info.startswith("{code-cell}"):
                self._require_closed(block, first, end)
        return myst_cells(self.text, self.path)

    def _split(self) -> Iterator[Cell]:
        start = 0  # Of the prose that has not been made a cell yet.
        region: Metadata | None = None
        for block in self.blocks:
            first, end = block.map or (0, 0)
            place = Place(self.path, first + 1)
            marker = _REGION.match(block.content) if block.type == "html_block" else None
            if block.type == "fence":
                self._require_closed(block, first, end)
            if marker:
                if bool(marker[1]) == (region is None):
                    raise self._unpaired(place if marker[1] else Place(self.path, start))
                yield self._cell("markdown", start, first, region)
                start, region = end, None if marker[1] else _options(marker[2], place)
            elif region is not None:
                continue
            elif block.type == "fence" and _is_cell(block, place):
                yield self._cell("markdown", start, first)
                code = self._cell("code", first + 1, end - 1, _options(block.info, place))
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
        metadata: Metadata | None = None,
    ) -> Cell:
        source = "\n".join(self.lines[start:end])
        return Cell(kind, source, Place(self.path, start + 1), metadata=metadata or {})

    def _require_closed(self, fence: Token, first: int, end: int) -> None:
        last = self.lines[end - 1].strip()
        closed = end - first > 1 and last.startswith(fence.markup) and len(set(last)) == 1
        if not closed or re.search(
            rf"^{fence.markup}(python\b|\{{code-cell)", fence.content, re.MULTILINE
        ):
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


def _options(text: str, place: Place) -> Metadata:
    """What follows ```python or `#region`. Tags are read more leniently than jupytext would."""
    listed = _TAG_LIST.search(text)
    if not listed and re.search(r"\btags?\b", text, re.IGNORECASE):
        raise CourseError(place, 'Write tags as a list, such as tags=["exercise", "optional"].')
    metadata = {}
    if re.search(r"\b(?:active|nbgrader)\b", text):
        from jupytext.cell_metadata import text_to_metadata

        _, metadata = text_to_metadata(text.strip(), allow_title=True)
        if "incorrectly_encoded_metadata" in metadata:
            raise CourseError(place, 'Write options as `key=JSON`, such as active="md".')
    return {**metadata, "tags": _TAG.findall(listed[1]) if listed else []}


def _read_notebook(text: str, path: Path) -> tuple[Metadata, list[Cell]]:
    try:
        notebook = json.loads(text)
    except RecursionError as error:
        raise CourseError(Place(path), "This notebook is damaged: it nests too deeply.") from error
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
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            message = "This cell is damaged. Open the notebook in Jupyter and save it again."
            raise CourseError(place, message) from error
    metadata = notebook.get("metadata")
    return metadata if isinstance(metadata, dict) else {}, cells


def _notebook_cell(cell: dict[str, Any], place: Place) -> Cell:
    images = {
        f"attachment:{name}": (mime, "".join("".join(data).split()))
        for name, bundle in (cell.get("attachments") or {}).items()
        for mime, data in bundle.items()
    }
    return Cell(
        kind=_KINDS[cell["cell_type"]],
        source=normalized("".join(cell["source"])),
        place=place,
        id=str(cell.get("id", "")),
        metadata=dict(cell.get("metadata") or {}),
        images=images,
    )
