"""Reads a `predict` cell: a question, then a task list whose items each quote an explanation."""

import re
import textwrap

from .model import Cell, Option, Prediction
from .problems import CourseError

_OPTION = re.compile(r"^[-*+]\s+\[([ xX]?)\][ \t]+", re.MULTILINE)
_QUOTE = re.compile(r"^[ \t]*> ?", re.MULTILINE)


def read_prediction(cell: Cell) -> Prediction:
    marks = list(_OPTION.finditer(cell.source))
    question = cell.source[: marks[0].start()].strip() if marks else ""
    if len(marks) < 2 or not question:
        message = "A prediction needs a question, then two or more options written `- [ ] text`."
        raise CourseError(cell.place, message)
    ends = [mark.start() for mark in marks[1:]] + [len(cell.source)]
    options = []
    for mark, end in zip(marks, ends, strict=True):
        text, *explanation = _QUOTE.split(cell.source[mark.end() : end])
        if not "".join(explanation).strip():
            place = cell.place_at(mark.start())
            raise CourseError(place, "Follow this option with an indented `> explanation` line.")
        text = " ".join(line.strip() for line in text.strip().split("\n"))
        because = textwrap.dedent("".join(explanation)).strip()
        options.append(Option(text, mark[1].lower() == "x", because))
    if not any(option.correct for option in options):
        raise CourseError(cell.place, "Mark the right option of this prediction with `- [x]`.")
    return Prediction(question, tuple(options))
