"""A small interpreter that predicts whether simple tests of plain functions would pass.

Nothing is executed: this walks the syntax tree, knows only pure operations on small values, and
gives up on anything else. It only orders the guesses. The real tests decide.
"""

import ast
import builtins
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

from ...language.lexicon import table
from .source import is_test_file

Scope = dict[str, Any]
Trees = dict[str, ast.Module]
Fuel = Iterator[int]  # Each step takes an item.
Jump = tuple[ast.stmt, Any] | None  # How a block ended early: return, break or continue.

_STEPS_PER_TEST, _MAX_DEPTH, _MAX_SIZE = 5000, 30, 1000
_ALLOWED = {key: names.split() for key, names in table("code", "pure").items()}
_OPERATORS = {key: getattr(operator, name) for key, name in table("code", "operators").items()}
_OPERATORS |= {"In": lambda item, pool: item in pool, "NotIn": lambda item, pool: item not in pool}


class Unsupported(BaseException):
    """The code does something that a dry run does not follow."""


class _Instance:
    def __init__(self, methods: Scope, *values: Any) -> None:
        self.members = {k: partial(v, self) if callable(v) else v for k, v in methods.items()}
        self.members.get("__init__", tuple)(*values)


def predict(trees: Trees, fuel: Fuel, only: list[str] | None = None) -> dict[str, bool | None]:
    """Whether each test function would pass, or None where it could not be followed."""
    top = [node for tree in trees.values() for node in tree.body]
    tests = [node for path in filter(is_test_file, trees) for node in trees[path].body]
    names = [n.name for n in tests if isinstance(n, ast.FunctionDef) and not n.args.args]
    names = [name for name in names if name.startswith("test")] if only is None else only
    return {n: _Interpreter(islice(fuel, _STEPS_PER_TEST)).passes(top, n) for n in names}


def _small(value: Any) -> Any:
    """The value, with an iterator made a list. One with many items, at any depth, ends the run."""
    if isinstance(value, Iterator | range) or type(value).__name__.startswith("dict_"):
        value = list(islice(value, _MAX_SIZE + 1))
    for part in (parts := [value]):
        parts += part.items() if isinstance(part, dict) else ()
        parts += part if isinstance(part, list | tuple | set) else ()
        digits = part.bit_length() * 10 if type(part) is int else 0
        if max(digits, len(parts), len(part) if isinstance(part, str) else 0) > _MAX_SIZE:
            raise Unsupported
    return value


def _operate(op: ast.AST, *values: Any) -> Any:
    """Applies an operator, unless the result could be enormous."""
    name, sequence = type(op).__name__, any(isinstance(v, str | list | tuple) for v in values)
    large = any(isinstance(value, int) and abs(value) > 100 for value in values[name == "Pow" :])
    grows = (name == "Pow" or (name == "Mult" and sequence)) and large
    if name not in _OPERATORS or grows or (name == "Mod" and sequence):
        raise Unsupported
    return _OPERATORS[name](*values)


@dataclass
class _Interpreter:
    """All the files share one set of names, so imports among them need no following."""

    fuel: Fuel
    names: Scope = field(default_factory=dict)
    depth: int = 0

    def passes(self, top: list[ast.stmt], test: str) -> bool | None:
        try:
            for node in top:
                if isinstance(node, ast.Import | ast.ImportFrom):
                    imported = {it.asname or it.name: Unsupported for it in node.names}
                    self.names = imported | self.names
                else:
                    self.run([node], self.names)
            self.names[test]()
        except (Unsupported, RecursionError):
            return None
        except Exception:
            return False
        return True

    def run(self, block: list[ast.stmt], scope: Scope) -> Jump:
        return next(filter(None, (self.statement(node, scope) for node in block)), None)

    def statement(self, node: ast.stmt, scope: Scope) -> Jump:
        match node:
            case ast.Return() | ast.Break() | ast.Continue():
                return node, self.value(getattr(node, "value", None), scope)
            case ast.If(test, body, orelse):
                return self.run(body if self.value(test, scope) else orelse, scope)
            case ast.For(orelse=[]) | ast.While(orelse=[]):
                for _ in self.rounds(node, scope):
                    jump = self.run(node.body, scope)
                    if jump and not isinstance(jump[0], ast.Continue):
                        return jump if isinstance(jump[0], ast.Return) else None
            case ast.Assign([target], value):
                self.assign(target, self.value(value, scope), scope)
            case ast.AugAssign(target, op, value):
                self.assign(target, self.value(ast.BinOp(target, op, value), scope), scope)
            case ast.Assert(test) | ast.Expr(test):
                if not self.value(test, scope) and isinstance(node, ast.Assert):
                    raise AssertionError
            case ast.FunctionDef(name, ast.arguments(args=args, defaults=[]), body, []):
                scope[name] = self.function([parameter.arg for parameter in args], body)
            case ast.ClassDef(name, [], [], body, []):
                methods: Scope = {}
                self.run(body, methods)
                scope[name] = partial(_Instance, methods)
            case _ if not isinstance(node, ast.Pass):
                raise Unsupported
        return None

    def rounds(self, loop: ast.For | ast.While | ast.comprehension, scope: Scope) -> Iterator[None]:
        while isinstance(loop, ast.While) and self.value(loop.test, scope):
            yield
        if not isinstance(loop, ast.While):
            for item in self.value(loop.iter, scope):
                self.assign(loop.target, item, scope)
                yield

    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        self.value(None, scope)  # Costs a step, so that an empty loop ends too.
        match target:
            case ast.Name(name):
                scope[name] = value
            case ast.Tuple(targets):
                for inner, item in zip(targets, value, strict=True):
                    self.assign(inner, item, scope)
            case ast.Subscript(holder, key):
                self.value(holder, scope)[self.value(key, scope)] = value
            case ast.Attribute(holder, name) if type(it := self.value(holder, scope)) is _Instance:
                it.members[name] = value
            case _:
                raise Unsupported

    def function(self, names: list[str], body: list[ast.stmt]) -> Callable[..., Any]:
        def call(*values: Any) -> Any:
            self.depth += 1
            jump = self.run(body, dict(zip(names, values, strict=True)))
            self.depth -= 1
            return jump and jump[1]

        return call

    def value(self, node: ast.expr | None, scope: Scope) -> Any:
        if next(self.fuel, None) is None or self.depth > _MAX_DEPTH:
            raise Unsupported
        result = _small(self.expression(node, scope)) if node else None
        if result is Unsupported:
            raise Unsupported
        sum(islice(self.fuel, len(result) // 8 if isinstance(result, str | list | dict) else 0))
        return result

    def expression(self, node: ast.expr, scope: Scope) -> Any:
        def value(inner: ast.expr | None) -> Any:
            return self.value(inner, scope)

        match node:
            case ast.Constant(constant) if not isinstance(constant, bytes):
                return constant
            case ast.Name(name) if name in scope | self.names or not hasattr(builtins, name):
                return (self.names | scope)[name]
            case ast.Name("round"):
                return lambda number, digits=None: round(number, digits and max(digits, -30))
            case ast.Name(name) if name in _ALLOWED["builtins"]:
                return getattr(builtins, name)
            case ast.Attribute(holder, name):
                if isinstance(owner := value(holder), _Instance):
                    return owner.members[name]
                if name in _ALLOWED.get(type(owner).__name__, ()):
                    return getattr(owner, name)
            case ast.BinOp(left, op, right):
                return _operate(op, value(left), value(right))
            case ast.UnaryOp(sign, operand):
                return _operate(sign, value(operand))
            case ast.Compare(left, ops, rights):
                sides = list(map(value, (left, *rights)))
                return all(map(_operate, ops, sides, sides[1:]))
            case ast.BoolOp(link, [first, *rest]):
                result = value(first)
                decided = not rest or bool(result) == isinstance(link, ast.Or)
                return result if decided else value(ast.BoolOp(link, rest))
            case ast.IfExp(test, body, orelse):
                return value(body if value(test) else orelse)
            case ast.Call(function, arguments, []):
                return value(function)(*map(value, arguments))
            case ast.Subscript(holder, key):
                return value(holder)[value(key)]
            case ast.Slice(lower, upper, step):
                return slice(value(lower), value(upper), value(step))
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return getattr(builtins, type(node).__name__.lower())(map(value, items))
            case ast.Dict(keys, items) if None not in keys:
                return dict(zip(map(value, keys), map(value, items), strict=True))
            case ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop]):
                scope = dict(scope)
                return [value(item) for _ in self.rounds(loop, scope) if all(map(value, loop.ifs))]
        raise Unsupported
