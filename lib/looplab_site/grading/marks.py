"""The outcome of marking."""

from dataclasses import dataclass
from typing import Literal

from .scheme import Question, Scheme
from .students import Student

Status = Literal["passed", "failed", "stopped", "not_started", "missing"]
# From best to worst. `stopped` is code that ran out of time or took Python down.
LABELS: dict[Status, str] = {
    "passed": "Passed",
    "failed": "Not passed",
    "stopped": "Did not finish",
    "not_started": "Not started",
    "missing": "Not handed in",
}


@dataclass(frozen=True)
class Verdict:
    status: Status
    # Backticks mark code.
    advice: str
    code: str = ""
    # What went wrong in the first earlier cell that failed, which may or may not be the cause.
    earlier: str = ""


def best(verdicts: list[Verdict]) -> Verdict:
    """Of equally good attempts, the last."""
    return min(reversed(verdicts), key=lambda verdict: list(LABELS).index(verdict.status))


@dataclass(frozen=True)
class Row:
    student: Student
    # By exercise.
    verdicts: dict[str, Verdict]

    def points(self, question: Question) -> float | None:
        """None if no work could be read, which a gradebook must not take for a zero."""
        if not self.student.notebooks:
            return None
        return question.points if self.verdicts[question.name].status == "passed" else 0

    def total(self, scheme: Scheme) -> float | None:
        earned = (self.points(question) or 0 for question in scheme.questions)
        return sum(earned) if self.student.notebooks else None

    @property
    def notes(self) -> list[str]:
        stopped = (f"{n}: {v.advice}" for n, v in self.verdicts.items() if v.status == "stopped")
        return [*self.student.notes, *stopped]


def number(points: float | None) -> str:
    return "" if points is None else f"{points:.10g}"
