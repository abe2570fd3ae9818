"""Marks a class, several students at a time."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, field

from looplab_site.bundles import Bundles
from looplab_site.course import Lesson

from .marks import Row, Verdict, best
from .replay import LessonResult, Limits, Replay
from .sandbox import open_sandbox
from .scheme import Scheme, model_answer
from .students import Student

_MISSING = Verdict("missing", "This lesson is not among the files that were handed in.")


@dataclass(frozen=True)
class Options:
    jobs: int
    limits: Limits
    # Whether Chromium's process sandbox is on.
    confined: bool


@dataclass
class _Submission:
    """One student's work while it is being marked."""

    student: Student
    to_run: list[Lesson]
    # By lesson id.
    results: dict[str, LessonResult] = field(default_factory=dict)

    def row(self, scheme: Scheme) -> Row:
        verdicts = {}
        for question in scheme.questions:
            ran = (self.results[x.id] for x in question.lessons if x.id in self.results)
            verdicts[question.name] = best(
                [each.verdicts[question.name] for each in ran] or [_MISSING]
            )
        return Row(self.student, verdicts)


def mark_class(
    scheme: Scheme,
    students: list[Student],
    bundles: Bundles,
    options: Options,
    on_row: Callable[[Row], None],
) -> tuple[list[Row], list[str]]:
    """Each student's row, and a warning wherever the course's own solution does not pass."""
    packages = scheme.course.settings.packages
    author = Student("", notebooks={lesson.id: model_answer(lesson) for lesson in scheme.lessons})
    submissions = [
        _Submission(student, [x for x in scheme.lessons if x.id in student.notebooks])
        for student in (author, *students)
    ]

    async def run(waiting: list[_Submission], alone: bool) -> None:
        slots = asyncio.Semaphore(1 if alone else options.jobs)

        async def mark(work: _Submission) -> None:
            async with slots, aclosing(Replay(sandbox, options.limits)) as replay:
                for lesson in work.to_run:
                    notebook, names = work.student.notebooks[lesson.id], scheme.names_in(lesson)
                    work.results[lesson.id] = await replay.mark(lesson, names, notebook)
            work.to_run = [x for x in work.to_run if _may_be_unfair(work.results[x.id])]
            if work.student is not author and (alone or not work.to_run):
                on_row(work.row(scheme))

        async with open_sandbox(bundles, packages, options.confined, optimised=alone) as sandbox:
            await asyncio.gather(*map(mark, waiting))

    asyncio.run(run(submissions, alone=False))
    # Sharing the computer must never cost a mark, so these get it to themselves, at full speed.
    if doubtful := [work for work in submissions if work.to_run]:
        asyncio.run(run(doubtful, alone=True))
    solutions, *rows = (work.row(scheme) for work in submissions)
    warnings = [
        f"The course's own solution to `{name}` does not pass here. {verdict.advice}"
        for name, verdict in solutions.verdicts.items()
        if verdict.status != "passed"
    ]
    return rows, warnings


def _may_be_unfair(result: LessonResult) -> bool:
    return result.strained and any(v.status != "passed" for v in result.verdicts.values())
