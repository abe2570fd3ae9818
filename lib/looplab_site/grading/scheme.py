"""What is marked: the exercises, their points, and the lessons that hold them."""

import re
from dataclasses import dataclass

from looplab_site.course import Course, Exercise, Lesson
from looplab_site.errors import BuildError

from .work import CodeCell, Notebook


@dataclass(frozen=True)
class Question:
    """One column of the marks. A lesson and its translations share it."""

    name: str
    points: float
    lessons: tuple[Lesson, ...]


@dataclass(frozen=True)
class Scheme:
    course: Course
    questions: tuple[Question, ...]

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def lessons(self) -> list[Lesson]:
        return [lesson for lesson in self.course.lessons if self.names_in(lesson)]

    def names_in(self, lesson: Lesson) -> list[str]:
        return [q.name for q in self.questions if any(each is lesson for each in q.lessons)]

    def lesson_of(self, notebook: Notebook) -> Lesson | None:
        """By its id or, as other editors drop metadata, by the exercises that it checks."""
        named = (lesson for lesson in self.lessons if lesson.id == notebook.lesson)
        answered = (
            lesson
            for lesson in self.lessons
            for name in self.names_in(lesson)
            if any(answers(cell, name) for cell in notebook.cells)
        )
        return next(named, None) or next(answered, None)


def scheme_for(course: Course) -> Scheme:
    """The graded exercises or, in a course with none, each required exercise for one point."""
    exercises = [(lesson, exercise) for lesson in course.lessons for exercise in lesson.exercises]
    graded = any(exercise.points is not None for _, exercise in exercises)

    def is_marked(exercise: Exercise) -> bool:
        return exercise.points is not None if graded else not exercise.optional

    points = {e.name: 1.0 if e.points is None else e.points for _, e in exercises if is_marked(e)}
    if not points:
        raise BuildError("These lessons have no graded or required exercises to mark.")
    questions = (
        Question(name, worth, tuple(lesson for lesson, e in exercises if e.name == name))
        for name, worth in points.items()
    )
    return Scheme(course, tuple(questions))


def check_line(name: str) -> re.Pattern[str]:
    quoted = rf"""["']{re.escape(name)}["']"""
    return re.compile(rf"(?m)^(?:await +)?(?:looplab\.)?check\( *{quoted} *\)[ \t]*(?:#.*)?$")


def answers(cell: CodeCell, name: str) -> bool:
    """Whether this is the exercise's own cell, or another in which the student checks it."""
    return cell.exercise == name or bool(check_line(name).search(cell.source))


def model_answer(lesson: Lesson) -> Notebook:
    """The lesson as a student would hand it in with every solution."""
    cells = (
        CodeCell(cell.solved.source, cell.tags, cell.exercise.name if cell.exercise else "")
        for cell in lesson.code_cells
    )
    return Notebook(lesson.id, tuple(cells))
