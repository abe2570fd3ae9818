"""Puts a course together from its own lessons and the bundled ones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from .folders import bundled_lessons_folder, lesson_file, lesson_folders, settings_file, why_missing
from .graded import require_solutions_withheld, with_course_rules
from .lesson import read_lesson
from .model import Course, Lesson
from .problems import CourseError, Place, did_you_mean
from .settings import place_of_key, place_of_lesson, read_settings
from .so_far import write_so_far
from .text import normalized
from .translations import are_copies, require_unique_exercises


def load_course(folder: Path | str, only: Sequence[str] | None = None) -> Course:
    """Reads the lessons that course.toml lists or, with `only`, just those, listed or not."""
    index = LessonIndex(folder)
    ids = index.listed() if only is None else map(index.resolve_id, only)
    lessons, settings = tuple(map(index.lesson, ids)), index.settings
    require_unique_exercises(lessons)
    index.require_known_names()
    projects = tuple(each for each in lessons if only is None and each.id in settings.projects)
    lessons = lessons[: len(lessons) - len(projects)]
    return Course(index.folder, settings, lessons, index.glossary(), projects)


class LessonIndex:
    """A course's own lessons and the bundled ones, read on first use. Its own take precedence."""

    def __init__(self, folder: Path | str) -> None:
        self.settings = read_settings(settings_file(Path(folder)))
        self.folder = self.settings.file.parent
        self.bundled = lesson_folders(bundled_lessons_folder())
        self.folders = self.bundled | lesson_folders(self.folder)
        self._written: dict[str, Lesson] = {}

    def listed(self) -> tuple[str, ...]:
        if not self.settings.lesson_ids:
            message = 'The course has no lessons yet. `looplab new lesson "Its title"` adds one.'
            raise CourseError(Place(self.settings.file), message)
        return self.settings.published_ids

    def resolve_id(self, name: str) -> str:
        """The id for what someone typed: an id, a lesson's number, or a path to its files."""
        path = Path(normalized(name))
        name = path.resolve().parent.name if path.suffix else path.name
        numbered = [i for i in self.folders if i.partition("-")[0].lstrip("0") == name.lstrip("0")]
        numbered = [i for i in numbered if i in self.settings.lesson_ids] or numbered
        return numbered[0] if name not in self.folders and len(numbered) == 1 else name

    def lesson(self, lesson_id: str) -> Lesson:
        if lesson_id not in self.folders:
            listed = lesson_id in self.settings.published_ids
            place = place_of_lesson(self.settings.file, lesson_id) if listed else None
            raise CourseError(place, why_missing(lesson_id, self.folder, list(self.folders)))
        lesson = self._as_written(lesson_id)
        cells = tuple(
            write_so_far(cell, lesson, self._earlier(lesson_id)) if "so-far" in cell.tags else cell
            for cell in lesson.cells
        )
        part = next((part.title for part in self.settings.parts if lesson_id in part.lessons), "")
        return replace(lesson, cells=cells, part=part)

    def with_listed(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        """The course as it would be with these in it, less the lessons that cannot be read."""
        found = {}
        for lesson in self._readable:
            with suppress(CourseError):
                found[lesson.id] = self.lesson(lesson.id)
        return list((found | {lesson.id: lesson for lesson in lessons}).values())

    def require_consistent(self, lessons: Sequence[Lesson]) -> None:
        """Raises for whatever would stop a build, though no lesson shows it on its own."""
        require_unique_exercises(lessons)
        require_solutions_withheld(lessons)
        self.require_known_names()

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
        lesson, copies = self._as_written(lesson_id), self._copies(lesson_id)
        # A translation starts where its original does, whatever its folder is called.
        position = min([c.id for c in copies if c.id in self.bundled] or [c.id for c in copies])
        before = sorted(other for other in self.folders if other < position)
        if lesson_id in self.bundled:
            # An instructor's own `chat` must not break a lesson that was written for ours.
            before = [other for other in before if other in self.bundled]
        else:
            before.sort(key=lambda other: other not in self.bundled)
        for other in map(self._as_written, before):
            is_translated = other.language != lesson.language and any(
                copy.language == lesson.language for copy in self._copies(other.id)
            )
            if not is_translated and other.id not in (copy.id for copy in copies):
                yield other

    def _copies(self, lesson_id: str) -> list[Lesson]:
        """The lesson, and those in the course that are translations or originals of it."""
        lesson = self._as_written(lesson_id)
        return [lesson, *(other for other in self._readable if are_copies(lesson, other))]

    @cached_property
    def _readable(self) -> list[Lesson]:
        """The listed lessons. One that cannot be read is reported when its own turn comes."""
        lessons = []
        for lesson_id in self.settings.published_ids:
            if lesson_id in self.folders:
                with suppress(CourseError):
                    lessons.append(self._as_written(lesson_id))
        return lessons
