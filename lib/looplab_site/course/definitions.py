"""What a lesson offers to later ones: each kept definition, and the names that it relies on."""

import ast
import symtable
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from .model import Cell, Lesson
from .problems import Place
from .python import parse

_BLOCKS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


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
class Definition:
    lesson_id: str
    place: Place
    source: str
    binds: frozenset[str]
    uses: frozenset[str]
    # The names that must exist before the statement runs, as opposed to when a function is called.
    uses_at_once: frozenset[str]
    calls_at_once: bool
    is_block: bool
    # Whether it is part of a graded solution that the site must not show.
    withheld: bool = False


def imports_of(cell: Cell) -> Iterator[Import]:
    for node in parse(cell).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None) or ""
            yield from (Import(module, alias.name, alias.asname) for alias in node.names)


def solved_code(lesson: Lesson) -> Iterator[Cell]:
    """The lesson's ordinary code cells, with solutions in place of starters."""
    for cell in lesson.cells:
        if cell.kind == "code" and "raises" not in cell.tags:
            solution = cell.exercise.solution if cell.exercise else None
            if solution:
                yield Cell("code", solution.source, solution.place, cell.tags | solution.tags)
            else:
                yield cell


def kept_definitions(lesson: Lesson) -> Iterator[Definition]:
    starters = {
        cell.exercise.solution.place: cell.source
        for cell in lesson.cells
        if cell.exercise and cell.exercise.solution and cell.exercise in lesson.withheld
    }
    for cell in solved_code(lesson):
        if "keep" in cell.tags:
            for definition in _definitions(lesson.id, cell):
                given = definition.source in starters.get(cell.place, definition.source)
                yield replace(definition, withheld=not given)


def names_bound(cell: Cell) -> set[str]:
    names = {imported.binds for imported in imports_of(cell)}
    return names.union(*(_binds(node) for node in parse(cell).body))


def _definitions(lesson_id: str, cell: Cell) -> Iterator[Definition]:
    lines = cell.source.split("\n")
    previous_end = 0
    for node in parse(cell).body:
        start = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])]) - 1
        while start > previous_end and lines[start - 1].startswith("#"):
            start -= 1
        previous_end = node.end_lineno or node.lineno
        if binds := _binds(node):
            at_once = list(_run_at_once(node))
            loaded = {n.id for n in at_once if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
            uses = _globals_used(node)
            if isinstance(node, ast.AugAssign):
                loaded |= binds
            yield Definition(
                lesson_id=lesson_id,
                place=cell.place.down(start),
                source="\n".join(lines[start:previous_end]),
                binds=binds,
                uses=uses | (loaded & binds),
                uses_at_once=frozenset(loaded & (uses | binds)),
                calls_at_once=any(isinstance(n, ast.Call) for n in at_once)
                or bool(getattr(node, "decorator_list", None)),
                is_block=isinstance(node, _BLOCKS),
            )


def _binds(node: ast.AST) -> frozenset[str]:
    """The names that a statement defines. `TOOLS["x"] = f` defines `TOOLS` anew."""
    match node:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return frozenset([name])
        case ast.Name(id=name):
            return frozenset([name])
        case ast.Assign(targets=targets) | ast.Tuple(elts=targets) | ast.List(elts=targets):
            return frozenset().union(*map(_binds, targets))
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            return _binds(target)
        case ast.Subscript(value=value) | ast.Attribute(value=value) | ast.Starred(value=value):
            return _binds(value)
    return frozenset()


def _run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    deferred: list[ast.AST] = []
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        deferred += node.body
    elif isinstance(node, ast.Lambda):
        deferred.append(node.body)
    for child in ast.iter_child_nodes(node):
        if child not in deferred:
            yield from _run_at_once(child)


@lru_cache(maxsize=2048)
def _globals_used(node: ast.stmt) -> frozenset[str]:
    # Inside a coroutine, since symtable has no switch for top-level await.
    wrapped = "async def _():\n" + textwrap.indent(ast.unparse(node), " ")
    tables = symtable.symtable(wrapped, "<cell>", "exec").get_children()
    names: set[str] = set()
    while tables:
        table = tables.pop()
        tables += table.get_children()
        names |= {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return frozenset(names)
