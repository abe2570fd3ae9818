"""Reads a notebook from "Download this lesson", undoing what the build did to its cells."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from .model import Cell, Lesson
from .problems import CourseError
from .so_far import WRITTEN_OUT

_LESSON_LINK = re.compile(r"(?<=[(<\"\s])index\.html\?path=([^\s)>\"#]+)\.ipynb")


def as_written(cells: list[Cell], original: Lesson | None) -> Iterator[Cell]:
    """`original` is the bundled lesson that it came from, if any, which knows what to `keep`."""
    by_id = {cell.id: cell for cell in original.cells} if original else {}
    for cell in cells:
        try:
            yield from _cells(cell, by_id.get(cell.id))
        except (AttributeError, KeyError, TypeError) as error:
            message = "This cell's `looplab` metadata is damaged. Download the lesson again."
            raise CourseError(cell.place, message) from error


def _cells(cell: Cell, original: Cell | None) -> Iterator[Cell]:
    cards = cell.metadata.get("looplab") or {}
    if "predict" in cards:
        yield replace(cell, source=_prediction(cards["predict"]))
    elif cell.kind == "markdown":
        yield replace(cell, source=_unlinked(cell.source))
    elif "so-far" in cell.tags:
        yield replace(cell, metadata={WRITTEN_OUT: True})
    else:
        # The build lets Run All go on past a starter with a gap.
        tags = cell.tags - {"raises-exception"} if "exercise" in cards else cell.tags
        points = cards.get("exercise", {}).get("points")
        graded = set() if points is None else {f"points-{points}"}
        yield replace(cell, tags=tags | graded | _keep(original))
    if card := cards.get("exercise"):
        for hint in card["hints"]:
            yield Cell("markdown", _markdown(hint["html"]), cell.place, frozenset(["hint"]))
        solution = original.exercise.solution if original and original.exercise else None
        if source := card["solution"] or (solution and solution.source):
            yield Cell("code", source, cell.place, _keep(solution) | {"solution"})


def _keep(cell: Cell | None) -> frozenset[str]:
    return cell.tags & {"keep"} if cell else frozenset()


def _prediction(card: Mapping[str, Any]) -> str:
    lines = [_markdown(card["question_html"]), ""]
    for option in card["options"]:
        lines.append(f"- [{'x' if option['correct'] else ' '}] {_markdown(option['html'])}")
        lines += [f"  > {line}" for line in _markdown(option["explanation_html"]).split("\n")]
    return "\n".join(lines)


def _markdown(html: str) -> str:
    # Imported late, as few courses need it.
    from markdownify import markdownify

    return _unlinked(markdownify(html, heading_style="ATX", bullets="-").strip())


def _unlinked(markdown: str) -> str:
    markdown = markdown.replace("../../glossary.html", "../glossary.md")
    return _LESSON_LINK.sub(r"../\1/lesson.md", markdown)
