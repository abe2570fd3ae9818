"""The code with which a learner passed an exercise, and how it is made to fit another lesson."""

import ast
import builtins
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress

from looplab import providers
from looplab.statements import Statement, cell_statements, joined, needed_for


class CannotCarry(Exception):
    """Its message ends the sentence "Your version cannot be used here, because …"."""


def statements_of(cells: Iterable[str]) -> list[Statement]:
    found: list[Statement] = []
    for cell in cells:
        with suppress(SyntaxError, ValueError):  # Such a cell has defined nothing.
            found += cell_statements(cell)
    return found


def passed_code(cells: list[str], names: list[str]) -> dict[str, str]:
    """`names` and all that they use, from cells in the order they ran. Or why that cannot be."""
    chosen = needed_for(names, statements_of(cells))
    code = joined(chosen)
    if providers.holds_key(code):
        return {"code": "", "problem": "it seems to hold an API key"}
    return {"code": code}


def fitted(
    code: str,
    name: str,
    shared: Mapping[str, Collection[int]],
    before: list[Statement],
    after: list[Statement],
    elsewhere: list[Statement],
) -> str:
    """`name` and its helpers, to stand between two parts of a cell and disturb no other code.

    `shared` holds the course's own names, for which the new lesson's values are used. For a
    function it lists the digests of the course's text: one that the learner changed is theirs.
    """
    theirs = statements_of([code])
    if not any(name in one.changes for one in theirs):
        raise CannotCarry("the cells that passed do not define it")
    changed = {
        each
        for one in theirs
        for each in one.changes
        if shared.get(each) and one.digest not in shared[each]
    }
    common = shared.keys() - changed - {name}

    def without_what_is_in(given: list[Statement]) -> list[Statement]:
        names, imports = common & _names(given), {one.source for one in given if one.is_import}
        rest = [one for one in theirs if not (one.changes <= names or one.source in imports)]
        return needed_for([name], rest)

    chosen = without_what_is_in(before + after)
    if any(one.calls_at_once or one.uses_at_once & _names(after) for one in chosen):
        chosen = without_what_is_in(before)
    others = before + after + elsewhere
    _require_whole(chosen, _names(before + after + chosen) | (common & _names(elsewhere)))
    taken = _names(others) | set(dir(builtins))
    for helper in sorted(_names(chosen) & taken - common - {name}):
        versions = {one.source for one in chosen + others if helper in one.changes}
        is_plain_import = all(re.fullmatch(r"import [\w.]+", version) for version in versions)
        is_same = len(versions) == 1 and _only_defined(helper, chosen)
        if not (is_plain_import or is_same) or helper in dir(builtins):
            new = f"my_{helper}"
            while new in taken | _names(chosen):
                new += "_"
            chosen = statements_of(_renamed(one, helper, new) for one in chosen)
    return joined(chosen)


def _names(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.changes}


def _only_defined(name: str, statements: list[Statement]) -> bool:
    return all(one.is_block or one.is_import for one in statements if name in one.changes)


def _require_whole(chosen: list[Statement], known: set[str]) -> None:
    for one in chosen:
        if one.awaits:
            names = ", ".join(f"`{name}`" for name in sorted(one.binds))
            raise CannotCarry(f"it uses {names}, which a line with `await` made in that lesson")
        if missing := sorted(one.uses - known - set(dir(builtins))):
            raise CannotCarry(f"it uses `{missing[0]}`, which did not come along with it")


def _renamed(statement: Statement, old: str, new: str) -> str:
    if old not in statement.uses | statement.changes:
        return statement.source
    if statement.is_import:
        return f"{statement.source.removesuffix(f' as {old}')} as {new}"
    lines = statement.source.encode().split(b"\n")  # The parser counts columns in bytes.
    places = {(n.lineno - 1, n.col_offset) for n in _mentions(ast.parse(statement.source), old)}
    word = re.compile(rb"(?<!\w)%b(?!\w)" % old.encode())
    for row, column in sorted(places, reverse=True):
        lines[row] = lines[row][:column] + word.sub(new.encode(), lines[row][column:], count=1)
    return b"\n".join(lines).decode()


def _mentions(node: ast.AST, name: str) -> Iterator[ast.expr | ast.stmt]:
    match node:
        case ast.Name(id=found) | ast.ClassDef(name=found) if found == name:
            yield node
        case ast.Global(names=names) if name in names:
            yield node
        case ast.FunctionDef(args=args) | ast.AsyncFunctionDef(args=args) | ast.Lambda(args=args):
            if getattr(node, "name", None) == name:
                yield node
            if any(getattr(each, "arg", None) == name for each in ast.iter_child_nodes(args)):
                node = args  # In the body it is the parameter, but not in a default value.
    for child in ast.iter_child_nodes(node):
        yield from _mentions(child, name)
