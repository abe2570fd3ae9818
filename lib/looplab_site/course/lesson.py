"""Gives a lesson's tagged cells their meaning: exercises, predictions, title and summary."""

import hashlib
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from .formats import read_cells
from .model import Cell, Exercise, Lesson
from .predictions import read_prediction
from .problems import CourseError, Place, did_you_mean, nearest
from .prose import opening, with_images
from .python import checked_name, parse, with_check_line
from .text import read_text

TAGS = {
    "so-far": "code",
    "keep": "code",
    "exercise": "code",
    "optional": "code",
    "solution": "code",
    "interactive": "code",
    "raises": "code",
    "predict": "markdown",
    "hint": "markdown",
}
_EXCLUSIVE = {"so-far", "exercise", "solution", "interactive", "raises", "predict", "hint"}
_POINTS = re.compile(r"graded|points[-=](\d+(?:\.\d+)?)")
_WORDS_A_MINUTE = 120
_MINUTES_AN_EXERCISE = 5


def read_lesson(lesson_id: str, file: Path) -> Lesson:
    """The lesson as written: its `so-far` cell still holds the list of names."""
    metadata, written = read_cells(file)
    cells = _with_ids(lesson_id, _gather_exercises([_understood(cell) for cell in written]))
    prose = "\n\n".join(c.source for c in cells if c.kind == "markdown" and not c.prediction)
    title, first_sentence = opening(prose)
    if not title:
        raise CourseError(Place(file), "A lesson needs a title: start it with a `# Title` line.")
    details = _details(metadata.get("looplab") or {}, file)
    summary = " ".join(details.get("summary", first_sentence).split())
    return Lesson(lesson_id, file, title, summary, details.get("minutes") or _minutes(cells), cells)


def _understood(cell: Cell) -> Cell:
    cell = replace(cell, tags=_known_tags(cell))
    if cell.kind == "markdown":
        prediction = read_prediction(cell) if "predict" in cell.tags else None
        return replace(with_images(cell), prediction=prediction)
    if "raises" not in cell.tags:
        parse(cell)
    return cell


def _known_tags(cell: Cell) -> frozenset[str]:
    """Other tools' tags are dropped, but one that is nearly ours is taken for a typo."""
    place = cell.place.down(-1) if cell.place.line > 1 else cell.place
    tags = set()
    for written in sorted(cell.tags):
        tag = written.lower().replace("_", "-").replace("raises-exception", "raises")
        if TAGS.get(tag) == cell.kind or _is_points(tag, cell, place):
            tags.add(tag)
        elif tag in TAGS:
            raise CourseError(place, f"The tag `{tag}` belongs on a {TAGS[tag]} cell.")
        elif meant := nearest(tag, TAGS):
            raise CourseError(place, f"Unknown tag `{written}`. Did you mean `{meant}`?")
    if len(clash := sorted(tags & _EXCLUSIVE)) > 1:
        raise CourseError(place, f"A cell cannot be both `{clash[0]}` and `{clash[1]}`.")
    if "optional" in tags and not tags & {"exercise", "solution"}:
        raise CourseError(place, "The tag `optional` goes with `exercise`.")
    if tags and not cell.source:
        raise CourseError(place, "This cell has tags but is empty.")
    return frozenset(tags)


def _is_points(tag: str, cell: Cell, place: Place) -> bool:
    """Other tools put tags like these on cells of any kind, so they count only on an exercise."""
    if "exercise" not in map(str.lower, cell.tags) or not re.match(r"points?\b|graded$", tag):
        return False
    if not _POINTS.fullmatch(tag):
        raise CourseError(place, "Write points as a tag such as `points-3`, or `graded` for one.")
    return True


def _gather_exercises(cells: list[Cell]) -> list[Cell]:
    shown: list[Cell] = []
    for cell in cells:
        if cell.tags & {"hint", "solution"}:
            if not shown or not shown[-1].exercise:
                message = "Hints and a solution must come straight after their `exercise` cell."
                raise CourseError(cell.place, message)
            shown[-1] = replace(shown[-1], exercise=_helped(shown[-1].exercise, cell))
        elif "exercise" in cell.tags:
            shown.append(replace(cell, exercise=_exercise(cell)))
        else:
            shown.append(cell)
    return shown


def _exercise(cell: Cell) -> Exercise:
    name = checked_name(cell.source)
    if not name:
        place = cell.place.down(cell.source.count("\n"))
        raise CourseError(place, 'An exercise must end with the line `await check("its_name")`.')
    worth = [match[1] for tag in cell.tags if (match := _POINTS.fullmatch(tag))]
    points = max((float(number) for number in worth if number), default=1.0) if worth else None
    return Exercise(name, "optional" in cell.tags, hints=(), solution=None, points=points)


def _helped(exercise: Exercise, cell: Cell) -> Exercise:
    if "hint" in cell.tags:
        return replace(exercise, hints=(*exercise.hints, cell))
    if exercise.solution:
        message = f"`{exercise.name}` has a solution already. Put other ones in answers.md."
        raise CourseError(cell.place, message)
    solution = replace(cell, source=with_check_line(cell.source, exercise.name))
    return replace(exercise, solution=solution)


def _with_ids(lesson_id: str, cells: list[Cell]) -> tuple[Cell, ...]:
    """Ids come from content, so that editing one cell leaves the others' alone."""
    seen: Counter[str] = Counter()
    named = []
    for cell in cells:
        if cell.exercise:
            content = f"exercise {cell.exercise.name}"
        elif cell.prediction:
            content = cell.prediction.question
        else:
            content = "so-far" if "so-far" in cell.tags else cell.source
        seen[content] += 1
        digest = hashlib.sha256(f"{lesson_id} {seen[content]} {content}".encode()).hexdigest()
        named.append(replace(cell, id=digest[:12]))
    return tuple(named)


def _details(details: object, file: Path) -> dict[str, Any]:
    def fault(key: str, message: str) -> CourseError:
        text = read_text(file)
        found = re.search(rf"\b{re.escape(key)}\"?\s*:", text)
        return CourseError(
            Place(file, text.count("\n", 0, found.start() if found else 0) + 1), message
        )

    if not isinstance(details, dict):
        raise fault("looplab", "`looplab` holds `summary` and `minutes`.")
    # The last three are in a notebook that was downloaded from a built site.
    for key in map(str, details.keys() - {"summary", "minutes", "version", "id", "hash"}):
        raise fault(key, f"Unknown key `{key}`.{did_you_mean(key, ['summary', 'minutes'])}")
    if not isinstance(details.get("summary", ""), str):
        raise fault("summary", "`summary` must be text in quotes.")
    minutes = str(details.get("minutes", 0))
    if not minutes.isdecimal():
        raise fault("minutes", "`minutes` must be a whole number, such as 12.")
    return {**details, "minutes": int(minutes)}


def _minutes(cells: tuple[Cell, ...]) -> int:
    words = sum(len(cell.source.split()) for cell in cells)
    required = sum(1 for cell in cells if cell.exercise and not cell.exercise.optional)
    return 1 + words // _WORDS_A_MINUTE + required * _MINUTES_AN_EXERCISE
