"""A lesson's cells as the blocks of its reading page."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from looplab_site.course import Cell, Course, Lesson
from looplab_site.course.cards import help_card, prediction_card
from looplab_site.course.prose import IN_READING_PAGE, for_page

from .markup import Prose, highlight
from .outputs import Output, Outputs
from .saved import Saved


@dataclass(frozen=True)
class Block:
    kind: str
    html: str = ""
    label: str = ""
    # What the agent so far brings in.
    names: str = ""
    card: dict[str, Any] = field(default_factory=dict)
    outputs: list[Output] = field(default_factory=list)
    # The prediction that these outputs answer.
    spoils: str = ""


def reading_page(course: Course, lesson: Lesson, saved: Saved, shown: Outputs) -> dict[str, Any]:
    prose = Prose()
    sequence = (lesson,) if lesson in course.projects else course.lessons
    index = sequence.index(lesson)
    return {
        "lesson": lesson,
        "blocks": list(_blocks(course, lesson, saved, shown, prose)),
        "sections": prose.sections,
        "unfinished": saved.problem is not None,
        "previous": sequence[index - 1] if index else None,
        "following": next(iter(sequence[index + 1 :]), None),
    }


def spoilers(lesson: Lesson, saved: Saved) -> dict[str, str]:
    """Each cell whose output is the first after a prediction, with that prediction's id."""
    found = {}
    waiting = ""
    for cell in lesson.cells:
        if cell.prediction:
            waiting = cell.id
        elif waiting and saved.outputs.get(cell.id):
            found[cell.id], waiting = waiting, ""
    return found


def _blocks(
    course: Course, lesson: Lesson, saved: Saved, shown: Outputs, prose: Prose
) -> Iterator[Block]:
    spoils = spoilers(lesson, saved)
    for cell in lesson.cells:
        if cell.prediction:
            card = prediction_card(course, lesson, cell, cell.prediction, IN_READING_PAGE)
            yield Block("predict", card=card)
        elif cell.kind == "markdown":
            markdown = for_page(cell.source, cell, course, IN_READING_PAGE, lesson)
            if html := prose.render(markdown):
                yield Block("prose", html)
        else:
            outputs = [shown.show(bundle) for bundle in saved.outputs.get(cell.id, [])]
            yield _code(course, lesson, cell, outputs, spoils.get(cell.id, ""))


def _code(course: Course, lesson: Lesson, cell: Cell, outputs: list[Output], spoils: str) -> Block:
    if "so-far" in cell.tags:
        heading, _, code = cell.source.partition("\n")
        label, _, names = heading.removeprefix("# ").partition(": ")
        if label == "Set-up":
            label, names = f"{label}: {names}", ""
        return Block("so-far", highlight(code), label, names)
    if cell.exercise:
        card = help_card(course, lesson, cell.exercise, IN_READING_PAGE) | {"solution": None}
        return Block("exercise", highlight(cell.source), card=card)
    kind = "interactive" if "interactive" in cell.tags else "code"
    return Block(kind, highlight(cell.source), outputs=outputs, spoils=spoils)
