"""What a lesson offers to later ones: each kept definition, and the names that it relies on."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from looplab.statements import Statement, bound_by, statements_in

from .model import Cell, Lesson
from .problems import Place
from .python import parse


@dataclass(frozen=True)
class Import:
    """One imported name. `module` is empty for a plain `import name`."""

    module: str
    name: str
    alias: str | None

    @property
    def binds(self) -> str:
        return self.alias or self.name.partition(".")[0]


@dataclass(frozen=True, eq=False)
class Definition(Statement):
    lesson_id: str
    place: Place
    # The exercise whose solution it is part of, if any.
    exercise: str
    # Whether it is part of a graded solution that the site must not show.
    withheld: bool


def imports_of(cell: Cell) -> Iterator[Import]:
    for node in parse(cell).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None) or ""
            yield from (Import(module, alias.name, alias.asname) for alias in node.names)


def solved_code(lesson: Lesson) -> Iterator[Cell]:
    """The lesson's ordinary code cells, with solutions in place of starters."""
    return (cell.solved for cell in lesson.code_cells if "raises" not in cell.tags)


def kept_statements(lesson: Lesson) -> Iterator[Definition]:
    for starter in lesson.code_cells:
        cell = starter.solved
        if "keep" not in cell.tags or "raises" in cell.tags:
            continue
        for statement in statements_in(cell.source, parse(cell)):
            yield Definition(
                **vars(statement),
                lesson_id=lesson.id,
                place=cell.place.down(statement.start),
                exercise=cell.exercise.name if cell.exercise else "",
                withheld=cell.exercise in lesson.withheld
                and statement.source not in starter.source,
            )


def kept_definitions(lesson: Lesson) -> Iterator[Definition]:
    return (statement for statement in kept_statements(lesson) if statement.binds)


def names_bound(cell: Cell) -> set[str]:
    names = {imported.binds for imported in imports_of(cell)}
    return names.union(*map(bound_by, parse(cell).body))
