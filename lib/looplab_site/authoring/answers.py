"""Reads answers.md: other right answers to a lesson's exercises, and known wrong ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from markdown_it import MarkdownIt

from looplab_site.course import Cell, CourseError, Lesson
from looplab_site.course.formats import read_cells
from looplab_site.course.problems import did_you_mean
from looplab_site.course.python import with_check_line

_LABEL = re.compile(
    r"#\s*(?:right\s*:\s*(?P<right>[\w-]+).*|wrong\s*:\s*(?P<wrong>[\w-]+)\s*:\s*(?P<words>\S.*))",
    re.IGNORECASE,
)
_LABEL_START = re.compile(r"^[ \t]*#\s*(?:right|wrong)\s*:", re.IGNORECASE | re.MULTILINE)
_PYTHON = re.compile(r"\W*i?py", re.IGNORECASE)


@dataclass(frozen=True)
class Answer:
    exercise: str
    cell: Cell
    # What the check's advice must contain, or None for a right answer.
    advice: str | None


def read_answers(lesson: Lesson) -> list[Answer]:
    path = lesson.folder / "answers.md"
    cells = read_cells(path)[1] if path.is_file() else []
    return [_answer(block, lesson) for cell in cells for block in _code_blocks(cell)]


def _code_blocks(cell: Cell) -> Iterator[Cell]:
    """Also the blocks that a lesson would show as prose: an answer must never go untried."""
    if cell.kind == "code":
        yield cell
        return
    for token in MarkdownIt("commonmark").parse(cell.source):
        down = token.map[0] if token.map else 0
        place = cell.place.down(down)
        if token.type in ("fence", "code_block"):
            if _PYTHON.match(token.info) or _LABEL_START.search(token.content):
                yield Cell("code", token.content.strip(), place.down(token.type == "fence"))
        elif token.type == "heading_open" and _LABEL.fullmatch(cell.source.split("\n")[down]):
            raise CourseError(place, "This answer is not in a ```python block.")


def _answer(cell: Cell, lesson: Lesson) -> Answer:
    label = _LABEL.fullmatch(cell.source.partition("\n")[0].strip())
    if not label:
        message = "Start each answer with `# right: NAME` or `# wrong: NAME: words of its advice`."
        raise CourseError(cell.place, message)
    for down, line in enumerate(cell.source.split("\n")[1:], start=1):
        if _LABEL.fullmatch(line.rstrip()):
            raise CourseError(cell.place.down(down), "Give each answer a code block of its own.")
    name = label["right"] or label["wrong"]
    names = [exercise.name for exercise in lesson.exercises]
    if name not in names:
        message = f"This lesson has no exercise `{name}`.{did_you_mean(name, names)}"
        raise CourseError(cell.place, message)
    return Answer(name, replace(cell, source=with_check_line(cell.source, name)), label["words"])
