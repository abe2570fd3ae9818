"""Chooses the saved run that plays on the home page."""

from dataclasses import dataclass
from typing import Any

from looplab import tracing
from looplab.hosts import Bundle
from looplab_site.course import Cell, Course, Lesson

from .markup import highlight
from .outputs import Output, Outputs
from .reading import spoilers
from .saved import Saved

# Enough to see the loop go round, and short enough to watch to the end.
_IDEAL_CALLS = 3
_MAX_LINES = 5


@dataclass(frozen=True)
class Featured:
    lesson: Lesson
    # The cell that made the run, as HTML. Empty if it is too long to take in at a glance.
    code: str
    run: Output


def featured_run(course: Course, saved: dict[str, Saved], shown: Outputs) -> Featured | None:
    """From the lesson on the loop, or else from the first lesson that calls a model."""
    for lesson in sorted(course.lessons, key=lambda lesson: "loop" not in lesson.id.split("-")):
        if runs := _finished_runs(lesson, saved[lesson.id]):
            cell, bundle = min(runs, key=lambda run: _distance_from_ideal(run[1]))
            trace = _without_earlier_code(bundle[tracing.MIME_TYPE], lesson)
            lines = [line for line in cell.source.split("\n") if not line.startswith("needs(")]
            code = highlight("\n".join(lines).strip()) if len(lines) <= _MAX_LINES else ""
            return Featured(lesson, code, shown.run(trace, bundle["text/plain"]))
    return None


def _distance_from_ideal(bundle: Bundle) -> int:
    return abs(len(bundle[tracing.MIME_TYPE]["calls"]) - _IDEAL_CALLS)


def _finished_runs(lesson: Lesson, saved: Saved) -> list[tuple[Cell, Bundle]]:
    """Those that settle a prediction come last."""
    spoils = spoilers(lesson, saved)
    return [
        (cell, bundle)
        for cell in sorted(lesson.cells, key=lambda cell: cell.id in spoils)
        for bundle in saved.outputs.get(cell.id, ())
        if (trace := bundle.get(tracing.MIME_TYPE)) and trace["status"] == "done" and trace["calls"]
    ]


def _without_earlier_code(trace: dict[str, Any], lesson: Lesson) -> dict[str, Any]:
    """The agent so far holds the solutions of lessons that a visitor has yet to try."""
    so_far = "\n".join(cell.source for cell in lesson.cells if "so-far" in cell.tags)
    sources = [
        source | {"text": None} if (source["text"] or "") in so_far else source
        for source in trace["sources"]
    ]
    return trace | {"sources": sources}
