"""Picks out of a notebook's cells the code that some names depend on."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator

from looplab.http.request import ROUTES
from looplab.statements import Statement, cell_statements, needed_for
from looplab.take_home.assembly import CannotAssemble, is_local, is_looplab, not_python

_MODEL_PACKAGES = ("openai", "pydantic_ai")
_MODEL_ROUTES = tuple(ROUTES.values())


class Cells:
    def __init__(self, sources: Iterable[str]) -> None:
        self.source_of: dict[Statement, str] = {}
        self._broken: list[tuple[str, CannotAssemble]] = []
        for source in sources:
            try:
                self.source_of |= dict.fromkeys(_statements(source), source)
            except SyntaxError as error:
                if not source.lstrip().startswith("%%"):
                    self._broken.append((source, not_python(source, error)))
        self.statements = list(self.source_of)

    def defines(self, name: str) -> bool:
        return any(name in statement.changes for statement in self.statements)

    def asks_a_model(self, name: str) -> bool:
        """Whether the function may call a model. Using a module of the learner's counts."""
        needed = needed_for([name], [one for one in self.statements if not one.called])
        return any(text.endswith(_MODEL_ROUTES) for text in strings_in(needed)) or any(
            package in _MODEL_PACKAGES or is_local(package) for package in imports_in(needed)
        )

    def needed_for(self, names: Collection[str]) -> list[Statement]:
        # A question that was tried in a cell must not be paid for at every start.
        asking = set(filter(self.asks_a_model, {one.called for one in self.statements}))
        history = [one for one in self.statements if one.called not in asking]
        chosen = needed_for(names, history)
        if any("globals" in one.uses for one in chosen):  # as in `globals()[name]`
            chosen = needed_for({*names, *strings_in(chosen)}, history)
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


def nodes_in(statements: Iterable[Statement]) -> Iterator[ast.AST]:
    return (node for statement in statements for node in ast.walk(statement.node))


def strings_in(statements: Iterable[Statement]) -> set[str]:
    constants = (node for node in nodes_in(statements) if isinstance(node, ast.Constant))
    return {node.value for node in constants if isinstance(node.value, str)}


def imports_in(statements: Iterable[Statement]) -> set[str]:
    """The top-level packages that they import, also inside a function or a `try`."""
    modules: list[str] = []
    for node in nodes_in(statements):
        match node:
            case ast.Import(names):
                modules += [alias.name for alias in names]
            case ast.ImportFrom(module=str(module), level=0):
                modules.append(module)
    return {module.partition(".")[0] for module in modules}


def _statements(source: str) -> Iterator[Statement]:
    """Without the imports from Looplab, as the shim has those names."""
    for statement in cell_statements(source):
        match statement.node:
            case ast.ImportFrom(module=str(module), names=[one]) if is_looplab(module):
                yield from cell_statements(f"{one.asname} = {one.name}" if one.asname else "")
            case _:
                yield statement
