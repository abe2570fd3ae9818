"""Reads MyST Markdown through jupytext, and rewrites its commonest directives as plain Markdown."""

import re
import textwrap
import warnings
from collections.abc import Iterator
from pathlib import Path

from .model import Cell
from .problems import CourseError, Place

_DIRECTIVE = re.compile(
    r"^(?P<fence>`{3,}|:{3,})[ \t]*\{(?P<name>[\w:-]+)\}(?P<argument>.*)\n"
    r"(?P<options>---\n(?s:.*?)\n---\n|(?::[\w-]+:.*\n)*)(?P<body>(?s:.*?))^(?P=fence)[ \t]*$",
    re.MULTILINE,
)
_LABEL = re.compile(r"^\([\w:. -]+\)=[ \t]*$|^%.*$", re.MULTILINE)
_FENCED = re.compile(r"(^```(?s:.*?)^```)", re.MULTILINE)
_SHOWS_NOTHING = {"contents", "exercise-end", "index", "raw", "toctree"}
_NEEDS_A_FILE = {"include", "literalinclude"}


def myst_cells(text: str, path: Path) -> Iterator[Cell]:
    """`text` has blank lines in place of its front matter."""
    # Imported late, as it takes half a second and most courses have no MyST.
    from jupytext import myst  # type: ignore[import-untyped]

    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = myst.myst_to_notebook(text, add_source_map=True)
    except Exception as error:  # Its own error, or nbformat's for options of the wrong type.
        line = re.search(r"at line (\d+)", str(error))
        message = f"This is not valid MyST. {str(error).splitlines()[0]}"
        raise CourseError(Place(path, int(line[1]) if line else 1), message) from error
    lines = text.split("\n")
    for cell, start in zip(notebook.cells, notebook.metadata.source_map, strict=True):
        # The map points at a cell's fence, and its options come before its code.
        first = cell.source.partition("\n")[0].rstrip()
        found = (n for n in range(start, len(lines)) if lines[n].rstrip() == first)
        place = Place(path, next(found, start) + 1)
        if "load" in cell.metadata:
            raise CourseError(Place(path, start), "`:load:` is not read. Put the code in the cell.")
        if cell.cell_type == "code":
            yield Cell("code", cell.source, place, metadata=dict(cell.metadata))
        elif cell.cell_type == "markdown":
            yield Cell("markdown", _plain(cell.source, place), place, metadata=dict(cell.metadata))


def _plain(markdown: str, place: Place) -> str:
    def rewritten(directive: re.Match[str]) -> str:
        name, argument = directive["name"], directive["argument"].strip()
        body = directive["body"].strip("\n")
        at = place.down(markdown.count("\n", 0, directive.start()))
        if name in _NEEDS_A_FILE:
            raise CourseError(at, f"`{{{name}}}` is not read. Put the text here, or link to it.")
        if name == "code-cell":
            raise CourseError(at, "A `{code-cell}` cannot be inside another block. Move it out.")
        if name in ("solution", "solution-start"):
            message = "A `{solution}` block would be shown to all. Use a cell tagged `solution`."
            raise CourseError(at, message)
        if name in _SHOWS_NOTHING:
            return ""
        if name in ("image", "figure"):
            alt = re.search(r"\balt:(.*)", directive["options"])
            return f"![{alt[1].strip() if alt else ''}](<{argument}>)\n\n{body}".rstrip()
        if name == "math":
            return f"$$\n{argument}{body}\n$$"
        if name in ("code", "code-block"):
            fence = directive["fence"].replace(":", "`")
            return f"{fence}{argument}\n{body}\n{fence}"
        kind = "" if name == "admonition" else name.removesuffix("-start").capitalize()
        title = f"{kind}: {argument}".strip(": ")
        quoted = f"**{title}**\n\n{_plain(body, at)}".rstrip()
        return textwrap.indent(quoted, "> ", lambda _: True)

    pieces = _FENCED.split(_DIRECTIVE.sub(rewritten, markdown))
    # Labels and comments show nothing in MyST.
    return "".join(text if n % 2 else _LABEL.sub("", text) for n, text in enumerate(pieces))
