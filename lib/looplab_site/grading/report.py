"""report.html and each student's feedback: pages that run no script and load nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from .marks import LABELS, Row, Status, number
from .scheme import Question, Scheme

# What differs between two students who made one mistake: the check's random values, the
# values that their code returned, and their own line.
_PARTICULARS = re.compile(r" at the line `[^`]*`|`[\['\"{(][^`]*`|[A-Za-z]*\d+")
_LONGEST_FILE_NAME_BYTES = 120


@dataclass(frozen=True)
class Mistake:
    question: Question
    # As the first of these students was told it.
    advice: str
    rows: list[Row]


def commonest_mistakes(scheme: Scheme, rows: list[Row]) -> list[Mistake]:
    mistakes = []
    for question in scheme.questions:
        alike: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            if (verdict := row.verdicts[question.name]).status in ("failed", "stopped"):
                alike[_PARTICULARS.sub("", verdict.advice)].append(row)
        for group in alike.values():
            mistakes.append(Mistake(question, group[0].verdicts[question.name].advice, group))
    return sorted(mistakes, key=lambda mistake: -len(mistake.rows))


def report_html(scheme: Scheme, rows: list[Row], warnings: list[str]) -> bytes:
    counts: dict[str, Counter[Status]] = {
        question.name: Counter(row.verdicts[question.name].status for row in rows)
        for question in scheme.questions
    }
    anchors = {id(row): f"student-{position}" for position, row in enumerate(rows, 1)}
    return _render(
        "report.html",
        scheme=scheme,
        rows=rows,
        warnings=warnings,
        counts=counts,
        mistakes=commonest_mistakes(scheme, rows),
        anchor=lambda row: anchors[id(row)],
        own_cells=lambda row: list(_own_cells(scheme, row)),
    )


def feedback_pages(scheme: Scheme, rows: list[Row]) -> Iterator[tuple[str, bytes]]:
    """Each student's page, under a name that is safe and distinct on any file system."""
    taken: set[str] = set()
    for row in rows:
        words = re.sub(r'[\s<>:"/\\|?*.]+', "-", f"{row.student.name} {row.student.platform_id}")
        stem = words.encode()[:_LONGEST_FILE_NAME_BYTES].decode(errors="ignore").strip("-")
        name, repeat = f"{stem or 'student'}-feedback.html", 1
        while name.casefold() in taken:
            repeat += 1
            name = f"{stem or 'student'}-{repeat}-feedback.html"
        taken.add(name.casefold())
        yield name, _render("feedback.html", scheme=scheme, row=row)


def _own_cells(scheme: Scheme, row: Row) -> Iterator[tuple[str, str]]:
    """Cells that are not the course's and not shown as answers: helpers, or tampering."""
    answers = {verdict.code.strip() for verdict in row.verdicts.values()}
    for lesson_id, notebook in row.student.notebooks.items():
        known = answers | {cell.source.strip() for cell in scheme.course.lesson(lesson_id).cells}
        for cell in notebook.cells:
            if cell.source.strip() and cell.source.strip() not in known:
                yield lesson_id, cell.source


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r'<code translate="no">\1</code>', str(escape(text))))


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(number=number, with_code=_with_code)


def _render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(labels=LABELS, **values).encode()
