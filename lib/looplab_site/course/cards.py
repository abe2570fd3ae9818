"""The data of prediction and help cards, which notebooks and reading pages both show."""

from typing import Any

from .markdown import markdown_parser
from .model import Cell, Course, Exercise, Lesson, Prediction
from .prose import Addresses, for_page

_MARKDOWN = markdown_parser(html=False)


def prediction_card(
    course: Course, lesson: Lesson, cell: Cell, prediction: Prediction, addresses: Addresses
) -> dict[str, Any]:
    def ready(markdown: str) -> str:
        return for_page(markdown, cell, course, addresses, lesson)

    return {
        "id": cell.id,
        "question_html": _MARKDOWN.render(ready(prediction.question)),
        "options": [
            {
                "html": _MARKDOWN.renderInline(ready(option.text)),
                "correct": option.correct,
                "explanation_html": _MARKDOWN.render(ready(option.explanation)),
            }
            for option in prediction.options
        ],
    }


def help_card(
    course: Course, lesson: Lesson, exercise: Exercise, addresses: Addresses
) -> dict[str, Any]:
    hints = [for_page(hint.source, hint, course, addresses, lesson) for hint in exercise.hints]
    solution = exercise.solution if lesson.shows_solution(exercise) else None
    return {
        "name": exercise.name,
        "optional": exercise.optional,
        "hints": [{"html": _MARKDOWN.render(hint)} for hint in hints],
        "solution": solution.source if solution else None,
        **points_of(exercise),
    }


def points_of(exercise: Exercise) -> dict[str, float]:
    """Left out when there are none, so that a lesson without points keeps its hash."""
    return {} if exercise.points is None else {"points": exercise.points}
