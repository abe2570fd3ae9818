"""Makes mutants of a solution: copies with one small mistake each, such as a learner might make."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

_LONGEST_QUOTE = 60
# Anything that may act on more than a name, or decide what runs next.
_EFFECTS = (
    *(ast.Call, ast.Await, ast.Yield, ast.YieldFrom, ast.With, ast.AsyncWith, ast.AugAssign),
    *(ast.Return, ast.Raise, ast.Break, ast.Continue, ast.Assert, ast.Delete, ast.ClassDef),
)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class Mutant:
    source: str
    change: str
    # Counted from 1, in the solution.
    line: int


@dataclass(frozen=True)
class _Edit:
    change: str
    line: int
    # What stands in place of each node, by the node's id.
    replacements: dict[int, ast.AST]


def mutants_of(source: str) -> list[Mutant]:
    """Each distinct mutant that compiles, less the swaps that provably change nothing."""
    tree = ast.parse(source)
    original = ast.unparse(tree)
    found: dict[str, Mutant] = {}
    for node in ast.walk(tree):
        for edit in (*_drops(node), *_inversions(node), *_renamings(node), *_swaps(node)):
            # deepcopy takes a node that is in its memo as already copied.
            mutated = ast.unparse(copy.deepcopy(tree, dict(edit.replacements)))
            if mutated != original and _compiles(mutated):
                found.setdefault(mutated, Mutant(mutated, edit.change, edit.line))
    return sorted(found.values(), key=lambda mutant: mutant.line)


def _compiles(source: str) -> bool:
    try:
        compile(source, "<mutant>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError:
        return False
    return True


def _quoted(node: ast.AST) -> str:
    line = ast.unparse(node).partition("\n")[0]
    return f"`{line[:_LONGEST_QUOTE]}…`" if len(line) > _LONGEST_QUOTE else f"`{line}`"


def _blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for _, value in ast.iter_fields(node):
        if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
            yield value


def _drops(node: ast.AST) -> Iterator[_Edit]:
    if isinstance(node, ast.stmt):
        yield _Edit(f"Drop {_quoted(node)}", node.lineno, {id(node): ast.Pass()})


def _inversions(node: ast.AST) -> Iterator[_Edit]:
    tests: list[ast.expr]
    match node:
        case ast.If(test) | ast.While(test) | ast.IfExp(test):
            tests = [test]
        case ast.comprehension(ifs=tests):
            pass
        case ast.Return(ast.Compare() | ast.BoolOp() as test):
            tests = [test]
        case _:
            return
    for test in (part for whole in tests for part in _with_operands(whole)):
        inverted = ast.UnaryOp(ast.Not(), test)
        yield _Edit(f"Invert {_quoted(test)}", test.lineno, {id(test): inverted})


def _with_operands(test: ast.expr) -> Iterator[ast.expr]:
    yield test
    for operand in test.values if isinstance(test, ast.BoolOp) else ():
        yield from _with_operands(operand)


def _renamings(node: ast.AST) -> Iterator[_Edit]:
    keys: list[ast.expr | None]
    match node:
        case ast.Dict(keys):
            pass
        case ast.Subscript(slice=key) | ast.Call(ast.Attribute(attr="get"), [key, *_]):
            keys = [key]
        case _:
            return
    for old in keys:
        if isinstance(old, ast.Constant) and isinstance(old.value, str):
            new = ast.Constant(f"{old.value}_x")
            yield _Edit(f"Rename {_quoted(old)} in {_quoted(node)}", old.lineno, {id(old): new})


def _swaps(node: ast.AST) -> Iterator[_Edit]:
    for block in _blocks(node):
        for first, second in pairwise(block):
            if not _commute(first, second):
                change = f"Swap {_quoted(first)} and {_quoted(second)}"
                yield _Edit(change, first.lineno, {id(first): second, id(second): first})


def _commute(first: ast.stmt, second: ast.stmt) -> bool:
    """Whether order cannot matter: neither binds a name that the other uses, and neither has an
    effect that the other could see. Which of two errors is raised first is not counted."""
    one, other = _Footprint(first), _Footprint(second)
    if one.binds & (other.reads | other.binds) or other.binds & one.reads:
        return False
    if one.is_docstring or other.is_docstring:
        return False
    return not (one.disturbs(other) or other.disturbs(one))


class _Footprint:
    """What running a statement touches."""

    def __init__(self, statement: ast.stmt) -> None:
        self.binds: set[str] = set()
        self.reads: set[str] = set()
        self.has_effects = False
        self.is_docstring = isinstance(statement, ast.Expr) and isinstance(
            statement.value, ast.Constant
        )
        self._visit(statement)

    def disturbs(self, other: "_Footprint") -> bool:
        # A call may read any global, so even binding a name could be seen.
        return self.has_effects and bool(other.has_effects or other.reads or other.binds)

    def _visit(self, node: ast.AST) -> None:
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, _FUNCTIONS):
            self.binds.add(node.name)
            self.has_effects |= bool(node.decorator_list)
            children = [child for child in children if child not in node.body]
        elif isinstance(node, ast.alias):
            self.binds.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.Name):
            (self.reads if isinstance(node.ctx, ast.Load) else self.binds).add(node.id)
        elif isinstance(node, ast.Attribute | ast.Subscript):
            self.has_effects |= not isinstance(node.ctx, ast.Load)
        self.has_effects |= isinstance(node, _EFFECTS)
        for child in children:
            self._visit(child)
