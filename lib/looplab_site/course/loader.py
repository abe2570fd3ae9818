"""Puts a course together from its own lessons and the bundled ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from .folders import bundled_lessons_folder, lesson_file, lesson_folders, settings_file, why_missing
from .graded import with_course_rules
from .lesson import read_lesson
from .model import Course, Lesson, Settings
from .problems import CourseError, Place, did_you_mean
from .settings import place_of_key, place_of_lesson, read_settings
from .so_far import write_so_far
from .text import tidy


def load_course(folder: Path | str, only: Sequence[str] | None = None) -> Course:
    """Reads the lessons that course.toml lists or, with `only`, just those, listed or not."""
    settings = read_settings(settings_file(Path(folder)))
    shelf = Shelf(settings)
    lessons = tuple(map(shelf.lesson, shelf.listed() if only is None else map(shelf.meant, only)))
    require_unique_exercises(lessons)
    shelf.require_known_names()
    return Course(shelf.folder, settings, lessons, shelf.glossary())


class Shelf:
    """Every lesson within a course's reach, read on first use. Its own hide the bundled ones."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folder = settings.file.parent
        self.own = lesson_folders(self.folder)
        self.bundled = lesson_folders(bundled_lessons_folder())
        self.folders = {**self.bundled, **self.own}
        self._written: dict[str, Lesson] = {}

    def listed(self) -> tuple[str, ...]:
        if not self.settings.lesson_ids:
            message = 'The course has no lessons yet. `looplab new lesson "Its title"` adds one.'
            raise CourseError(Place(self.settings.file), message)
        return self.settings.lesson_ids

    def meant(self, name: str) -> str:
        """The id for what someone typed: an id, a lesson's number, or a path to its files."""
        path = Path(tidy(name))
        name = path.resolve().parent.name if path.suffix else path.name
        numbered = [i for i in self.folders if i.partition("-")[0].lstrip("0") == name.lstrip("0")]
        numbered = [i for i in numbered if i in self.settings.lesson_ids] or numbered
        return numbered[0] if name not in self.folders and len(numbered) == 1 else name

    def lesson(self, lesson_id: str) -> Lesson:
        if lesson_id not in self.folders:
            listed = lesson_id in self.settings.lesson_ids
            place = place_of_lesson(self.settings.file, lesson_id) if listed else None
            raise CourseError(place, why_missing(lesson_id, self.folder, list(self.folders)))
        lesson = self._as_written(lesson_id)
        cells = tuple(
            write_so_far(cell, lesson, self._earlier(lesson_id)) if "so-far" in cell.tags else cell
            for cell in lesson.cells
        )
        part = next((part.title for part in self.settings.parts if lesson_id in part.lessons), "")
        return replace(lesson, cells=cells, part=part)

    def require_known_names(self) -> None:
        """course.toml may name a lesson that it does not list yet, and its exercises."""
        file, shown = self.settings.file, self.settings.solutions
        for lesson_id in shown if isinstance(shown, tuple) else ():
            if lesson_id not in self.folders:
                why = why_missing(lesson_id, self.folder, list(self.folders))
                raise CourseError(place_of_key(file, "solutions"), why)
        known: set[str] = set()
        for lesson_id in sorted(self.folders, key=lambda i: i not in self.settings.lesson_ids):
            if self.settings.points.keys() - known:
                known |= {exercise.name for exercise in self._as_written(lesson_id).exercises}
        for name in sorted(self.settings.points.keys() - known):
            message = f"No lesson has an exercise `{name}`.{did_you_mean(name, known)}"
            raise CourseError(place_of_key(file, name), message)

    def glossary(self) -> Path | None:
        paths = (self.folder / "glossary.md", bundled_lessons_folder() / "glossary.md")
        return next((path for path in paths if path.is_file()), None)

    def _as_written(self, lesson_id: str) -> Lesson:
        if lesson_id not in self._written:
            lesson = read_lesson(lesson_id, lesson_file(self.folders[lesson_id]))
            self._written[lesson_id] = with_course_rules(lesson, self.settings)
        return self._written[lesson_id]

    def _earlier(self, lesson_id: str) -> Iterator[Lesson]:
        """The lessons whose code this one may build on. A later one's definition wins."""
        before = sorted(other for other in self.folders if other < lesson_id)
        if lesson_id in self.bundled:
            # An instructor's own `chat` must not break a lesson that was written for ours.
            before = [other for other in before if other in self.bundled]
        else:
            before.sort(key=lambda other: other not in self.bundled)
        return map(self._as_written, before)


def require_unique_exercises(lessons: Sequence[Lesson]) -> None:
    first_use: dict[str, Place] = {}
    for cell in (cell for lesson in lessons for cell in lesson.cells):
        if cell.exercise:
            name, place = cell.exercise.name, cell.place.down(cell.source.count("\n"))
            if first_use.setdefault(name, place) != place:
                message = f"The exercise name `{name}` is taken, at {first_use[name]}. Rename one."
                raise CourseError(place, message)
