"""A course, once read."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from .problems import CourseError, Place, did_you_mean
from .tab_models import TabModel


@dataclass(frozen=True)
class Option:
    text: str
    correct: bool
    explanation: str


@dataclass(frozen=True)
class Prediction:
    question: str
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Exercise:
    name: str
    optional: bool
    hints: tuple["Cell", ...]
    solution: "Cell | None"
    # What it is worth, if it is graded.
    points: float | None = None
    # Whether its starter cannot run until it is filled in.
    has_gap: bool = False
    from_nbgrader: bool = False
    # nbgrader's test cells, where they are its check: as published, and with their hidden tests.
    tests: tuple["Cell", ...] | None = None
    all_tests: tuple["Cell", ...] = ()

    @property
    def check_line(self) -> str:
        return f'await check("{self.name}")'


@dataclass(frozen=True)
class Cell:
    kind: Literal["markdown", "code"]
    source: str
    place: Place
    tags: frozenset[str] = frozenset()
    id: str = ""
    exercise: Exercise | None = None
    prediction: Prediction | None = None
    # Pictures that the prose shows: the target as written -> (MIME type, base64).
    images: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # A `so-far` cell with the graded solutions that `source` leaves out. Never published.
    with_solutions: str = ""
    # As the author's file has it. Never published.
    metadata: Mapping[str, Any] = field(default_factory=dict, compare=False)

    @property
    def complete_source(self) -> str:
        return self.with_solutions or self.source

    @property
    def solved(self) -> "Cell":
        """An exercise with its solution in place of the starter. Any other cell as it is."""
        if not (self.exercise and (solution := self.exercise.solution)):
            return self
        tags = self.tags | solution.tags
        return replace(self, source=solution.source, place=solution.place, tags=tags)

    @property
    def last_line(self) -> Place:
        return self.place_at(len(self.source))

    def place_at(self, offset: int) -> Place:
        """The line that holds this character of the source."""
        return self.place.down(self.source.count("\n", 0, offset))


@dataclass(frozen=True)
class Lesson:
    """`cells` are those that a learner sees; hints and solutions hang from their exercise."""

    id: str
    file: Path
    title: str
    summary: str
    minutes: int
    cells: tuple[Cell, ...]
    part: str = ""
    # The data files that it uses, by the name under which a cell opens them.
    files: Mapping[str, Path] = field(default_factory=dict)
    # The files that its prose links to.
    downloads: Mapping[str, Path] = field(default_factory=dict)
    language: str = ""
    # For a downloaded lesson, the bundled one's checks, which serve if it has none.
    original_checks: Path | None = None
    # Whether its notebook holds the solutions of exercises without points, and of those with.
    shows_solutions: bool = True
    shows_graded_solutions: bool = False

    @property
    def folder(self) -> Path:
        return self.file.parent

    @property
    def checks(self) -> Path | None:
        path = self.folder / "checks.py"
        return path if path.is_file() else self.original_checks

    @property
    def hidden_checks(self) -> Path | None:
        path = self.folder / "hidden_checks.py"
        return path if path.is_file() else None

    def shows_solution(self, exercise: Exercise) -> bool:
        return self.shows_solutions if exercise.points is None else self.shows_graded_solutions

    @property
    def withheld(self) -> tuple[Exercise, ...]:
        """The graded exercises whose solutions must be nowhere on the site."""
        graded = (exercise for exercise in self.exercises if exercise.points is not None)
        return () if self.shows_graded_solutions else tuple(graded)

    @property
    def code_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.kind == "code"]

    @property
    def written_cells(self) -> Iterator[Cell]:
        """The cells, and the hints and solutions that hang from them."""
        for cell in self.cells:
            yield cell
            if cell.exercise:
                yield from cell.exercise.hints
                yield from filter(None, [cell.exercise.solution])

    @property
    def number(self) -> str:
        """What prose calls the lesson: 5 for `05-the-loop`, 5b for `05b-mine`, else nothing."""
        match = re.match(r"0*(\d+[a-z]?)\b", self.id)
        return match[1] if match else ""

    @property
    def exercises(self) -> tuple[Exercise, ...]:
        return tuple(cell.exercise for cell in self.cells if cell.exercise)


@dataclass(frozen=True)
class Part:
    title: str
    summary: str
    lessons: tuple[str, ...]


@dataclass(frozen=True)
class Outcome:
    title: str
    text: str


@dataclass(frozen=True)
class Route:
    """A way through the course, for the time that a learner has."""

    title: str
    text: str
    lessons: tuple[str, ...]


@dataclass(frozen=True)
class DefaultModel:
    base_url: str
    model: str


@dataclass(frozen=True)
class Settings:
    """What course.toml says."""

    file: Path
    title: str
    headline: str
    description: str
    language: str
    # For every lesson, or the lessons that show theirs.
    solutions: bool | tuple[str, ...]
    # Requirements, as pip would read them.
    packages: tuple[str, ...]
    # By exercise.
    points: Mapping[str, float]
    model: DefaultModel | None
    tab_models: tuple[TabModel, ...]
    outcomes: tuple[Outcome, ...]
    parts: tuple[Part, ...]
    # Lessons that the workbench offers as starting points, outside the syllabus.
    projects: tuple[str, ...]
    routes: tuple[Route, ...] = ()

    @property
    def lesson_ids(self) -> tuple[str, ...]:
        return tuple(lesson for part in self.parts for lesson in part.lessons)

    @property
    def published_ids(self) -> tuple[str, ...]:
        """The lessons, then the projects."""
        return self.lesson_ids + self.projects


@dataclass(frozen=True)
class Course:
    folder: Path
    settings: Settings
    lessons: tuple[Lesson, ...]
    glossary: Path | None
    projects: tuple[Lesson, ...] = ()

    @property
    def published(self) -> tuple[Lesson, ...]:
        """Everything that has a notebook on the site."""
        return self.lessons + self.projects

    def lesson(self, lesson_id: str) -> Lesson:
        by_id = {lesson.id: lesson for lesson in self.published}
        if lesson_id not in by_id:
            hint = did_you_mean(lesson_id, by_id)
            raise CourseError(None, f"The course has no lesson `{lesson_id}`.{hint}")
        return by_id[lesson_id]
