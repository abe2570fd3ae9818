"""Parsing the Python in a cell, IPython's magics included."""

import ast
import re
from functools import lru_cache
from pathlib import Path

from .model import Cell
from .problems import CourseError, Place
from .text import read_text

_CHECK_LINE = re.compile(
    r"^await\s+(?:looplab\.)?check\(\s*([\"'])(?P<name>[\w-]+)\1\s*\)[ \t]*(?:#.*)?\Z", re.MULTILINE
)
# Magics around code, which IPython would turn into a string that cannot be looked into.
_AROUND_CODE = re.compile(r"\A%%(?:time|timeit|capture)\b.*|(?<![^\s=])%time[ \t]+(?!-)")
_MAGIC_CALL = re.compile(
    r"get_ipython\(\)\.(?:(?P<shell>system|getoutput)\(|run_\w+_magic\('(?P<magic>[^']*)')"
)
_MAGICS = (
    *("autoreload", "capture", "config", "env", "html", "latex", "load_ext", "markdown"),
    *("matplotlib", "pip", "precision", "pwd", "svg", "time", "timeit", "who", "whos", "writefile"),
)
_GAP = re.compile(r"_{4,}")


def without_magics(source: str) -> str:
    """The Python that IPython runs for a cell. One that needs a shell is left to fail."""
    python = _transformed(source)
    return source if _unsupported(source) else python


def _unsupported(source: str) -> tuple[int, str] | None:
    """The first command that the site cannot run: how many lines down it is, and why not."""
    python = _transformed(source)
    for call in _MAGIC_CALL.finditer(python if python != source else ""):
        down = python.count("\n", 0, call.start())
        if call["shell"]:
            return down, "A `!` command needs a shell, and a browser has none. Remove it."
        if call["magic"] not in (*_MAGICS, "pinfo", "pinfo2"):
            return down, f"A lesson cannot use `%{call['magic']}`. It can use {', '.join(_MAGICS)}."
    return None


@lru_cache(maxsize=2048)
def _transformed(source: str) -> str:
    if _is_python(source):
        return source
    # Imported late, as most courses have no magics and it would slow every command.
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return str(TransformerManager().transform_cell(source))  # type: ignore[no-untyped-call]
    except SyntaxError:
        return source


@lru_cache(maxsize=2048)
def _is_python(source: str) -> bool:
    try:
        ast.parse(source)
    except (SyntaxError, ValueError):
        return False
    return True


@lru_cache(maxsize=2048)
def _tree(source: str) -> ast.Module:
    return ast.parse(without_magics(source))


def parse(cell: Cell) -> ast.Module:
    """The tree is shared, since each lesson reads every earlier one. Do not change it.

    It is empty for a cell that is allowed to be broken, and is.
    """
    source = cell.source
    if not _is_python(source):
        source = _AROUND_CODE.sub(lambda magic: "#" * magic[0].startswith("%%"), source)
    if "raises" not in cell.tags and (command := _unsupported(source)):
        raise CourseError(cell.place.down(command[0]), command[1])
    try:
        return _tree(source)
    except (SyntaxError, ValueError) as error:
        if cell.tags & {"exercise", "raises"} and "solution" not in cell.tags:
            return ast.Module([], [])
        message = f"This is not valid Python: {getattr(error, 'msg', error)}."
        line = getattr(error, "lineno", None) or 1
        raise CourseError(cell.place.down(line - 1), message) from error


def module_cell(path: Path) -> Cell:
    """A .py file as a cell. If it does not parse, that is reported only when it runs."""
    return Cell("code", read_text(path), Place(path), frozenset(["raises"]))


def has_gap(starter: Cell) -> bool:
    """Whether a starter must be filled in before it can run: `total = ` or `total = ____`."""
    tree = parse(starter)
    names = (getattr(node, "id", None) or getattr(node, "attr", "") for node in ast.walk(tree))
    return not tree.body or any(_GAP.fullmatch(name) for name in names)


def checked_name(source: str) -> str | None:
    """The exercise that the last line checks, if it checks one."""
    match = _CHECK_LINE.search(source)
    return match["name"] if match else None


def with_check_line(source: str, name: str) -> str:
    if checked_name(source) == name:
        return source
    last_statement = re.findall(r"^[^\s#)\]}].*", source, re.MULTILINE)[-1:]
    after_block = "".join(last_statement).startswith(("def ", "async def ", "class "))
    gap = "\n\n\n" if after_block else "\n\n"
    return f'{source}{gap}await check("{name}")'
