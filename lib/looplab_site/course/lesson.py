"""Reads a lesson's exercises, predictions, title and summary from its tagged cells."""

import hashlib
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from .data_files import data_files, linked_files
from .downloaded import as_written
from .folders import bundled_lessons_folder, lesson_file, lesson_folders
from .formats import read_cells
from .model import Cell, Exercise, Lesson
from .nbgrader import with_nbgrader_exercises
from .predictions import read_prediction
from .problems import CourseError, Place, did_you_mean, nearest
from .prose import opening, with_images
from .python import checked_name, has_gap, parse, with_check_line
from .text import read_text
from .translations import language_tag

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
_DETAILS = ("summary", "minutes", "language", "files")
# In a notebook that was downloaded from a built site.
_DOWNLOAD_DETAILS = ("version", "id", "hash", "original")
_POINTS = re.compile(r"graded|points[-=](\d+(?:\.\d+)?)")
_WORDS_A_MINUTE = 120
_MINUTES_AN_EXERCISE = 5


def read_lesson(lesson_id: str, file: Path) -> Lesson:
    """The lesson as written: its `so-far` cell still holds the list of names."""
    metadata, written = read_cells(file)
    details = _details(metadata.get("looplab") or {}, file)
    original = _bundled(details.get("id")) if "hash" in details else None
    if "hash" in details:
        written = list(as_written(written, original))
    kernel = metadata.get("kernelspec")
    language = str(kernel.get("language", "python")) if isinstance(kernel, dict) else "python"
    try:
        cells = _lesson_cells(lesson_id, written)
    except CourseError as error:
        if "python" in language.lower() or "not valid Python" not in error.message:
            raise
        message = f"This notebook is written in {language}, and the site runs only Python."
        raise CourseError(error.place, message) from error
    prose = "\n\n".join(c.source for c in cells if c.kind == "markdown" and not c.prediction)
    title, first_sentence = opening(prose)
    if not title:
        raise CourseError(Place(file), "A lesson needs a title: start it with a `# Title` line.")
    summary = " ".join(details.get("summary", first_sentence).split())
    lesson = Lesson(lesson_id, file, title, summary, details["minutes"] or _minutes(cells), cells)
    return replace(
        lesson,
        files=data_files(lesson, details["files"], _place_of("files", file)),
        downloads=linked_files(lesson),
        language=details["language"],
        original_checks=original.checks if original else None,
    )


def _lesson_cells(lesson_id: str, written: list[Cell]) -> tuple[Cell, ...]:
    tagged = [_with_exercise(replace(cell, tags=_known_tags(cell))) for cell in written]
    parsed = [_parsed(cell) for cell in with_nbgrader_exercises(lesson_id, tagged)]
    return _with_ids(lesson_id, _attach_help([cell for cell in parsed if cell.source]))


def _bundled(lesson_id: object) -> Lesson | None:
    folder = lesson_folders(bundled_lessons_folder()).get(str(lesson_id))
    return read_lesson(str(lesson_id), lesson_file(folder)) if folder else None


def _parsed(cell: Cell) -> Cell:
    if cell.kind == "markdown":
        prediction = read_prediction(cell) if "predict" in cell.tags else None
        return replace(with_images(cell), prediction=prediction)
    parse(cell)
    if not (exercise := cell.exercise):
        if "exercise" in cell.tags:
            message = 'An exercise must end with the line `await check("its_name")`.'
            raise CourseError(cell.last_line, message)
        return cell
    for part in filter(None, [exercise.solution, *exercise.all_tests]):
        parse(part)
    points = _points(cell, default=exercise.points)
    return replace(cell, exercise=replace(exercise, points=points, has_gap=has_gap(cell)))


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
        elif meant := nearest(tag, TAGS, cutoff=0.75):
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


def _points(cell: Cell, default: float | None) -> float | None:
    worth = [match[1] for tag in cell.tags if (match := _POINTS.fullmatch(tag))]
    return max((float(number) for number in worth if number), default=1.0) if worth else default


def _with_exercise(cell: Cell) -> Cell:
    if "exercise" not in cell.tags or not (name := checked_name(cell.source)):
        return cell
    return replace(cell, exercise=Exercise(name, "optional" in cell.tags, hints=(), solution=None))


def _attach_help(cells: list[Cell]) -> list[Cell]:
    shown: list[Cell] = []
    for cell in cells:
        if cell.tags & {"hint", "solution"}:
            if not shown or not shown[-1].exercise:
                message = "Hints and a solution must come straight after their `exercise` cell."
                raise CourseError(cell.place, message)
            shown[-1] = replace(shown[-1], exercise=_with_help(shown[-1].exercise, cell))
        else:
            shown.append(cell)
    return shown


def _with_help(exercise: Exercise, cell: Cell) -> Exercise:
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


def _place_of(key: str, file: Path) -> Place:
    text = read_text(file)
    # In a notebook, its own metadata comes after the cells'.
    start = max(text.rfind('"looplab":'), 0)
    found = re.compile(rf"\b{re.escape(key)}\"?\s*:").search(text, start)
    return Place(file, text.count("\n", 0, found.start() if found else 0) + 1)


def _details(details: object, file: Path) -> dict[str, Any]:
    def fault(key: str, message: str) -> CourseError:
        return CourseError(_place_of(key, file), message)

    if not isinstance(details, dict):
        raise fault("looplab", f"`looplab` holds these keys: {', '.join(_DETAILS)}.")
    for key in map(str, details.keys() - {*_DETAILS, *_DOWNLOAD_DETAILS}):
        raise fault(key, f"Unknown key `{key}`.{did_you_mean(key, _DETAILS)}")
    if not isinstance(details.get("summary", ""), str):
        raise fault("summary", "`summary` must be text in quotes.")
    minutes = str(details.get("minutes", 0))
    if not minutes.isdecimal():
        raise fault("minutes", "`minutes` must be a whole number, such as 12.")
    files = details.get("files", [])
    files = [files] if isinstance(files, str) else files
    if not isinstance(files, list) or not all(isinstance(name, str) for name in files):
        raise fault("files", '`files` lists names in quotes, such as ["prices.csv", "data"].')
    language = details.get("language", "")
    if language != "":
        language = language_tag(language, _place_of("language", file))
    return {**details, "minutes": int(minutes), "files": files, "language": language}


def _minutes(cells: tuple[Cell, ...]) -> int:
    words = sum(len(cell.source.split()) for cell in cells)
    required = sum(1 for cell in cells if cell.exercise and not cell.exercise.optional)
    return 1 + words // _WORDS_A_MINUTE + required * _MINUTES_AN_EXERCISE
