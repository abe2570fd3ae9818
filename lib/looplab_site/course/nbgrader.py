"""Turns nbgrader's solution cells into exercises, and its test cells into their checks."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from .definitions import names_bound
from .model import Cell, Exercise
from .problems import CourseError
from .python import checked_name, parse, with_check_line

_MARKER = re.compile(
    r"(?P<indent>[ \t]*)\W*(?P<end>BEGIN|END)[\s_]+(?:ALWAYS[\s_]+)?"
    r"(?P<region>SOLUTION|HIDDEN(?=[\s_]+TEST)|MARK(?=[\s_]+SCHEME))(?:[\s_]+(?:TESTS?|SCHEME))?"
    r"\b(?P<rest>.*)",
    re.IGNORECASE,
)
# Left as comments, these would publish an answer or test nothing.
_NOT_READ = {
    r"^[ \t]*#+ *(?:HASHED )?AUTOTEST\b": "nbgrader's AUTOTEST is not read. Test with `assert`.",
    r"^[ \t]*[^\s#].*# *(?:(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS)|SOLUTION(?: NO PROMPT)?) *$": (
        "A marker after code is not read. Put `### BEGIN SOLUTION` and `### END SOLUTION`, or "
        "their HIDDEN TESTS forms, on lines of their own."
    ),
}
_STUB = ("# YOUR CODE HERE", "raise NotImplementedError()")
# Prose cannot be edited on the site, so a written answer goes in a code cell.
_WRITTEN_ANSWER = "# Write your answer here, as comments."

Line = tuple[str, str]
"""A line's region ("" outside any, and "marker" for a region's own ends), and its text."""


def with_nbgrader_exercises(lesson_id: str, cells: list[Cell]) -> list[Cell]:
    """No cell that it returns holds a solution region or a hidden test."""
    shown: list[Cell] = []
    for cell in cells:
        _require_readable(cell)
        lines = list(_regions(cell))
        regions = {region for region, _ in lines}
        is_answer = "solution" in regions or _options(cell).get("solution")
        if cell.kind == "markdown":
            shown += _prose(cell, lines, bool(is_answer))
        elif "solution" in cell.tags:
            shown.append(replace(cell, source=_text(lines, "", "solution")))
        elif is_answer:
            shown.append(_exercise(lesson_id, cell, lines, shown))
        else:
            shown.append(replace(cell, source=_text(lines, "")) if any(regions) else cell)
        if cell.kind == "code":
            _attach_tests(cell, lines, shown)
    return shown


def _require_readable(cell: Cell) -> None:
    for pattern, message in _NOT_READ.items() if cell.kind == "code" else ():
        if "solution" not in cell.tags and (found := re.search(pattern, cell.source, re.MULTILINE)):
            raise CourseError(cell.place_at(found.start()), message)


def _options(cell: Cell) -> Mapping[str, Any]:
    options = cell.metadata.get("nbgrader")
    return options if isinstance(options, Mapping) else {}


def _regions(cell: Cell) -> Iterator[Line]:
    region, opened = "", 0
    for number, line in enumerate(cell.source.split("\n")):
        marker = _MARKER.fullmatch(line)
        # "Begin solution two by..." is a sentence.
        if not marker or (not marker["region"].isupper() and re.search(r"\w", marker["rest"])):
            yield region, line
            continue
        named = marker["region"].lower()
        begins = marker["end"].lower() == "begin"
        if region != ("" if begins else named):
            raise _unpaired(cell, number if not region else opened)
        region, opened = named if begins else "", number
        yield ("stub" if begins and named == "solution" else "marker"), marker["indent"]
    if region:
        raise _unpaired(cell, opened)


def _unpaired(cell: Cell, number: int) -> CourseError:
    line = cell.source.split("\n")[number].strip()
    message = f"`{line}` has no partner. Each BEGIN needs its END, in the same cell."
    return CourseError(cell.place.down(number), message)


def _text(lines: list[Line], *regions: str) -> str:
    return "\n".join(text for region, text in lines if region in regions).rstrip().lstrip("\n")


def _prose(cell: Cell, lines: list[Line], is_answer: bool) -> Iterator[Cell]:
    marked = any(region for region, _ in lines)
    if not is_answer or any(region == "stub" for region, _ in lines):
        yield replace(cell, source=_text(lines, "")) if marked else cell
    if is_answer:
        yield Cell("code", _WRITTEN_ANSWER, cell.place)


def _exercise(lesson_id: str, cell: Cell, lines: list[Line], before: list[Cell]) -> Cell:
    solution: str | None = _text(lines, "", "solution")
    stubbed = [
        ("", "\n".join(text + line for line in _STUB)) if region == "stub" else (region, text)
        for region, text in lines
    ]
    starter = _text(stubbed, "")
    if starter == solution:
        # No region is marked: the whole cell is the answer, unless this is the students' copy.
        is_students = _STUB[0] in starter
        starter, solution = (starter, None) if is_students else ("\n".join(_STUB), solution)
    solved = replace(cell, source=solution or "", tags=cell.tags - {"exercise"} | {"solution"})
    own_name = checked_name(starter) or checked_name(solved.source)
    name = own_name or _new_name(lesson_id, solved, before)

    def checked(source: str) -> str:
        if source.startswith("%%"):
            message = (
                "A cell magic cannot start an exercise, as its check could not run. Remove it."
            )
            raise CourseError(cell.place, message)
        imported = source if own_name else f"{source}\n\n\nfrom looplab import check"
        return with_check_line(imported, name)

    exercise = Exercise(
        name,
        optional="optional" in cell.tags,
        hints=(),
        solution=replace(solved, source=checked(solved.source)) if solution else None,
        # Where a person gives the points, marking by checks has none to give.
        points=0.0 if _options(cell).get("grade") else None,
        from_nbgrader=True,
        tests=None if own_name else (),
    )
    return replace(cell, source=checked(starter), tags=cell.tags | {"exercise"}, exercise=exercise)


def _new_name(lesson_id: str, solved: Cell, before: list[Cell]) -> str:
    """It holds the lesson's id, since nbgrader's own ids are unique only within a notebook."""
    taken = {cell.exercise.name for cell in before if cell.exercise}
    defined = [node.name for node in parse(solved).body if hasattr(node, "name")]
    label = _options(solved).get("grade_id") or next(
        iter(defined or sorted(names_bound(solved))), "exercise"
    )
    stem = re.sub(r"[^\w-]+", "_", f"{lesson_id}-{label}")
    names = (stem if n == 1 else f"{stem}-{n}" for n in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _attach_tests(cell: Cell, lines: list[Line], shown: list[Cell]) -> None:
    """Adds a test cell, which is the last of `shown`, to the latest exercise."""
    options, is_own = _options(cell), shown[-1].exercise is not None
    has_hidden = any(region == "hidden" for region, _ in lines)
    latest = max((n for n, other in enumerate(shown) if other.exercise), default=-1)
    if not (exercise := shown[latest].exercise):
        if has_hidden:
            raise CourseError(cell.place, "These hidden tests have no exercise before them.")
        return
    is_test = has_hidden or (not is_own and (options.get("grade") or _asserts(shown[-1])))
    if not is_test or (exercise.tests is None and not has_hidden):
        return
    visible = replace(cell, source="" if is_own else _text(lines, ""))
    # Blank lines stand in for the rest, so that a fault is reported at its line.
    kept = ("hidden",) if is_own else ("", "hidden")
    source = "\n".join(text if region in kept else "" for region, text in lines)
    whole = replace(cell, source=source, tags=frozenset())
    setup = _setup(whole, shown[latest + 1 : -1], exercise)
    if exercise.tests is not None and visible.source:
        exercise = replace(exercise, tests=(*exercise.tests, *setup, visible))
    points = options.get("points", 1 if has_hidden and exercise.points is None else None)
    if points is not None:
        # Old versions of nbgrader saved the number as text.
        if not re.fullmatch(r"\d+(?:\.\d*)?", str(points)):
            raise CourseError(
                cell.place, "This cell's nbgrader points must be a number, 0 or more."
            )
        exercise = replace(exercise, points=(exercise.points or 0.0) + float(points))
    exercise = replace(exercise, all_tests=(*exercise.all_tests, *setup, whole))
    shown[latest] = replace(shown[latest], exercise=exercise)


def _asserts(cell: Cell) -> bool:
    """Marks a test cell where there is no metadata to do so, as in a Markdown lesson."""
    return "nbgrader" not in cell.metadata and any(
        isinstance(node, ast.Assert) for node in parse(cell).body
    )


def _setup(test: Cell, between: list[Cell], exercise: Exercise) -> list[Cell]:
    """The cells between an exercise and its test that define what the test uses."""
    used = {cell.place for cell in exercise.all_tests}
    needed: list[Cell] = []
    for cell in reversed([c for c in between if c.kind == "code" and "solution" not in c.tags]):
        nodes = (node for user in (test, *needed) for node in ast.walk(parse(user)))
        wanted = {node.id for node in nodes if isinstance(node, ast.Name)}
        if cell.place not in used and names_bound(cell) & wanted:
            needed.insert(0, cell)
    return needed
