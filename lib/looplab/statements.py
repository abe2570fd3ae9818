"""What each top-level statement of a cell binds and uses, and which ones a name depends on."""

import ast
import re
import symtable
import textwrap
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_BLOCKS = (*_FUNCTIONS, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_LINE_MAGIC = re.compile(r"^(?:%%(?:time|capture)\b|%(?!%)|!).*", re.M)
_DATABASE_METHODS = {"commit", "execute", "executemany", "executescript"}
_CHANGING_METHODS = {
    *("add", "append", "clear", "discard", "extend", "insert", "pop", "remove", "reverse"),
    *("setdefault", "sort", "update", *_DATABASE_METHODS),
}


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    # Counted from 0. The comments just above a statement are part of it.
    start: int
    source: str
    # What it defines or assigns to. `TOOLS["x"] = f` defines `TOOLS` anew.
    binds: frozenset[str]
    # What it binds or alters in any way: by an import, inside a loop, with `TOOLS.append(f)`.
    changes: frozenset[str]
    uses: frozenset[str]
    # The names that must exist before the statement runs, as opposed to when a function is called.
    uses_at_once: frozenset[str]
    calls_at_once: bool

    @property
    def is_block(self) -> bool:
        return isinstance(self.node, _BLOCKS)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def awaits(self) -> bool:
        """Whether only a notebook can run it."""
        return any(
            isinstance(node, ast.Await | ast.AsyncFor | ast.AsyncWith)
            or getattr(node, "is_async", False)
            for node in _run_at_once(self.node)
        )

    @property
    def called(self) -> str:
        """The function's name, if the statement is nothing but a call such as `load("a")`."""
        match self.node:
            case ast.Expr(ast.Call(ast.Name(name))):
                return name
        return ""

    @property
    def digest(self) -> int:
        return zlib.crc32(self.source.encode())

    def replaces(self, name: str) -> bool:
        """Whether the name's earlier value no longer matters after it."""
        if self.is_import:  # `import a.b` adds to what `import a.c` gave.
            return name in self.changes and f" {name}." not in self.source
        return name in self.binds and name not in self.uses_at_once


def statements_in(source: str, tree: ast.Module | None = None) -> Iterator[Statement]:
    lines = source.split("\n")
    body = (tree or ast.parse(source)).body
    previous_end = 0
    for node, following in zip(body, [*body[1:], None], strict=False):
        start = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])]) - 1
        shares_line = start < previous_end or (following and following.lineno == node.end_lineno)
        while start > previous_end and lines[start - 1].startswith("#"):
            start -= 1
        previous_end = node.end_lineno or node.lineno
        text = ast.unparse(node) if shares_line else "\n".join(lines[start:previous_end])
        yield _statement(node, start, text)


def cell_statements(source: str) -> list[Statement]:
    """A learner's cell without its magics, and with a statement for each imported name."""
    source = source.replace("\r\n", "\n")
    try:
        tree = ast.parse(source)
    except SyntaxError:
        source = _LINE_MAGIC.sub("", source)
        tree = ast.parse(source)
    compile(tree, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    found: list[Statement] = []
    for statement in statements_in(source, tree):
        if isinstance(statement.node, ast.Import | ast.ImportFrom):
            start = re.split(r"\bimport ", ast.unparse(statement.node))[0]
            lines = (f"{start}import {ast.unparse(name)}" for name in statement.node.names)
            found += statements_in("\n".join(lines))
        else:
            found.append(statement)
    return found


def joined(statements: Iterable[Statement]) -> str:
    """Their text, spaced as a formatter would, with the imports first."""
    text, previous = "", None
    for statement in sorted(statements, key=lambda one: not one.is_import):
        if previous and (previous.is_block or statement.is_block):
            text += "\n\n"
        elif previous and previous.is_import and not statement.is_import:
            text += "\n"
        text += f"{statement.source}\n"
        previous = statement
    return text.rstrip()


def needed_for(names: Iterable[str], history: Sequence[Statement]) -> list[Statement]:
    """The statements that give `names` the values that they have after all of `history`."""
    changes = [statement.changes | _changed_indirectly(statement, history) for statement in history]
    chosen: set[int] = set()
    # A name, where it is looked up, and where the functions that it holds look names up.
    waiting = [(name, len(history), len(history)) for name in names]
    seen = set()
    while waiting:
        if (lookup := waiting.pop()) in seen:
            continue
        seen.add(lookup)
        name, before, called = lookup
        for index in reversed(range(before)):
            statement = history[index]
            if name not in changes[index] or (statement.awaits and not statement.replaces(name)):
                continue
            chosen.add(index)
            moments = {called, index} if statement.calls_at_once else {called}
            waiting += [(used, index, at) for used in statement.uses_at_once for at in moments]
            waiting += [(used, called, called) for used in statement.uses - statement.uses_at_once]
            if statement.replaces(name):
                break
    return [history[index] for index in sorted(chosen)]


def _changed_indirectly(statement: Statement, history: Sequence[Statement]) -> set[str]:
    """What is changed by a decorator that registers, or by the function that it calls."""
    decorators = getattr(statement.node, "decorator_list", [])
    runs = {name for one in decorators for name in bound_by(getattr(one, "func", one))}
    runs |= {statement.called} - {""}
    names: set[str] = set()
    for other in history if runs else ():
        if other.is_block and other.binds & runs:
            # A database keeps what was written to it, so that call need not be made again.
            nodes = [n for n in ast.walk(other.node) if _method_of(n) not in _DATABASE_METHODS]
            names |= other.uses & frozenset().union(*map(_changes, nodes))
            names.update(*(node.names for node in nodes if isinstance(node, ast.Global)))
    return names


def _method_of(node: ast.AST) -> str:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr=method))):
            return method
    return ""


@lru_cache(maxsize=2048)
def _statement(node: ast.stmt, start: int, source: str) -> Statement:
    binds = bound_by(node)
    at_once = list(_run_at_once(node))
    loaded = {n.id for n in at_once if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
    if isinstance(node, ast.AugAssign):
        loaded |= binds
    uses = frozenset() if isinstance(node, ast.ImportFrom) else _globals_used(node)
    return Statement(
        node=node,
        start=start,
        source=source,
        binds=binds,
        changes=frozenset().union(*map(_changes, _in_own_scope(node))),
        uses=uses | (loaded & binds),
        uses_at_once=frozenset(loaded & (uses | binds)),
        calls_at_once=any(isinstance(n, ast.Call) for n in at_once)
        or bool(getattr(node, "decorator_list", None)),
    )


def bound_by(node: ast.AST) -> frozenset[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return frozenset([name])
        case ast.Name(id=name):
            return frozenset([name])
        case ast.Assign(targets=targets) | ast.Tuple(elts=targets) | ast.List(elts=targets):
            return frozenset().union(*map(bound_by, targets))
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            return bound_by(target)
        case ast.Subscript(value=value) | ast.Attribute(value=value) | ast.Starred(value=value):
            return bound_by(value)
    return frozenset()


def _changes(node: ast.AST) -> frozenset[str]:
    match node:
        case ast.alias(name=name, asname=alias):
            return frozenset([alias or name.partition(".")[0]])
        case ast.Expr(ast.Call(ast.Attribute(value, method))) if method in _CHANGING_METHODS:
            return bound_by(value)
        case ast.For(target, items, body) if bound_by(target) & _altered_in(body):
            # As in `for row in ROWS: row["month"] = ...`
            callees = [each.func for each in ast.walk(items) if isinstance(each, ast.Call)]
            names = (each for each in ast.walk(items) if isinstance(each, ast.Name))
            return frozenset(name.id for name in names if name not in callees)
    is_target = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    return bound_by(node) if is_target or isinstance(node, _BLOCKS) else frozenset()


def _altered_in(body: list[ast.stmt]) -> frozenset[str]:
    """The names whose objects are changed in place."""
    nodes = (node for statement in body for node in ast.walk(statement))
    in_place = (n for n in nodes if isinstance(n, ast.Subscript | ast.Attribute | ast.Expr))
    return frozenset().union(*map(_changes, in_place))


def _in_own_scope(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, (*_BLOCKS, *_COMPREHENSIONS, ast.Lambda)):
        for child in ast.iter_child_nodes(node):
            yield from _in_own_scope(child)


def _run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    deferred: list[ast.AST] = []
    if isinstance(node, _FUNCTIONS):
        deferred += node.body
    elif isinstance(node, ast.Lambda):
        deferred.append(node.body)
    for child in ast.iter_child_nodes(node):
        if child not in deferred:
            yield from _run_at_once(child)


def _globals_used(node: ast.stmt) -> frozenset[str]:
    # Inside a coroutine, since symtable has no switch for top-level await.
    wrapped = "async def _():\n" + textwrap.indent(ast.unparse(node), " ")
    return frozenset(one.get_name() for one in global_symbols(wrapped) if one.is_referenced())


def global_symbols(source: str) -> list[symtable.Symbol]:
    """Each scope's mentions of a module-level name."""
    tables = [symtable.symtable(source, "<cell>", "exec")]
    for table in tables:
        tables += table.get_children()
    return [symbol for table in tables for symbol in table.get_symbols() if symbol.is_global()]
