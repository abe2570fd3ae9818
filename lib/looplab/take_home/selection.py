"""Picks out of a notebook's cells the code that some names depend on."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator

from looplab.statements import Statement, needed_for, statements_in
from looplab.take_home.assembly import CannotAssemble, is_looplab, parse

_LINE_MAGIC = re.compile(r"^(?:%%(?:time|capture)\b|%(?!%)|!).*", re.M)


class Cells:
    def __init__(self, sources: Iterable[str]) -> None:
        self.statements: list[Statement] = []
        self._broken: list[tuple[str, CannotAssemble]] = []
        for source in (each.replace("\r\n", "\n") for each in sources):
            try:
                self.statements += _statements(source)
            except CannotAssemble as problem:
                if not source.lstrip().startswith("%%"):
                    self._broken.append((source, problem))

    def defines(self, name: str) -> bool:
        return any(name in statement.changes for statement in self.statements)

    def needed_for(self, names: Collection[str]) -> list[Statement]:
        chosen = needed_for(names, self.statements)
        used = "|".join(map(re.escape, set(names).union(*(one.uses for one in chosen))))
        defining = re.compile(rf"^(?:(?:async +)?def +|class +)?(?:{used}) *[(=:\[]", re.M)
        for source, problem in self._broken:
            if defining.search(source):  # An older version must not go home in its place.
                raise problem
        for statement in chosen:
            if statement.awaits:
                raise CannotAssemble(
                    f"It needs `{ast.unparse(statement.node).splitlines()[0]}`, and only a "
                    "notebook can `await` outside a function. Move that into the function that "
                    "uses it, or write the value out."
                )
        return chosen


def joined(statements: list[Statement]) -> str:
    """Their text, spaced as a formatter would. Imports come first."""
    text, previous = "", None
    for statement in sorted(statements, key=lambda one: not one.is_import):
        if previous and not statement.is_import:
            text += "\n\n" if previous.is_block or statement.is_block else ""
        text += (ast.unparse(statement.node) if statement.is_import else statement.source) + "\n"
        previous = statement
    return text


def _statements(source: str) -> Iterator[Statement]:
    try:
        tree = parse(source)
    except CannotAssemble:
        source = _LINE_MAGIC.sub("", source)
        tree = parse(source)
    for statement in statements_in(source, tree):
        match statement.node:
            case ast.ImportFrom(module=str(module), names=names) if is_looplab(module):
                renamed = (f"{one.asname} = {one.name}" for one in names if one.asname)
                yield from statements_in("\n".join(renamed))
            case ast.ImportFrom(names=names) | ast.Import(names=names):
                start = ast.unparse(statement.node).partition("import ")[0]
                yield from statements_in(
                    "\n".join(f"{start}import {ast.unparse(n)}" for n in names)
                )
            case _:
                yield statement
