"""What works in the author's own Python, but would not on the site."""

import ast
import os
import re
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any
from unittest import mock

from looplab_site.cache import cache_folder
from looplab_site.course import Cell, Lesson, Place, Problem
from looplab_site.course.python import parse
from looplab_site.course.text import read_text

# Removed by Python 3.14, or left out of Pyodide.
MISSING_STANDARD = """
    aifc asynchat asyncore audioop cgi cgitb chunk crypt curses dbm distutils ensurepip grp idlelib
    imghdr imp lib2to3 mailcap msilib msvcrt nis nntplib nt ossaudiodev pipes pwd pydoc_data
    readline resource smtpd sndhdr spwd sunau syslog telnetlib tkinter turtle turtledemo uu venv
    winreg winsound xdrlib
""".split()  # noqa: SIM905
# What every site has beside the standard library.
ON_EVERY_SITE = frozenset(
    """
    IPython js looplab practice_model pygments pyodide
    annotated_types anyio httpx2 openai pydantic pydantic_ai pydantic_core typing_extensions
    """.split()  # noqa: SIM905
)
_CATCHES_IMPORT = re.compile(r"\b(?:ImportError|ModuleNotFoundError|Exception)\b")
_LIBRARY = Path(__file__).parents[2]
_AUDITED = {
    "subprocess.Popen": "starts a program",
    "os.system": "starts a program",
    "os.fork": "starts a process",
    "thread": "starts a thread",
    "socket.getaddrinfo": "opens a network socket",
    "socket.connect": "opens a network socket",
}
_auditors: list[Callable[[str, tuple[Any, ...], FrameType], None]] = []


def unavailable(lesson: Lesson, packages: Collection[str] = ()) -> Iterator[Problem]:
    """Its imports that the site lacks. `packages` are the course's, by import name."""
    cells = [cell for cell in lesson.written_cells if cell.kind == "code"]
    cells += [test for exercise in lesson.exercises for test in exercise.all_tests]
    code = "\n".join(cell.source for cell in cells)
    # The lesson's own modules are among its files, or are named by the cell that writes them.
    own = {Path(name).parts[0].removesuffix(".py") for name in lesson.files}
    own |= set(re.findall(r"(\w+)\.py\b", code))
    available = {*sys.stdlib_module_names - set(MISSING_STANDARD), *ON_EVERY_SITE, *packages, *own}
    modules = [lesson.checks, lesson.hidden_checks, *lesson.files.values()]
    # Tagged so that one which does not parse is passed over here, and reported when it runs.
    files = [
        Cell("code", read_text(path), Place(path), frozenset(["raises"]))
        for path in modules
        if path and path.suffix == ".py"
    ]
    for cell in [*(cell for cell in cells if "raises" not in cell.tags), *files]:
        for line, name in _imports(parse(cell)):
            if name not in available:
                yield Problem(cell.place.down(line - 1), _lacking(name))


def _lacking(module: str) -> str:
    if module in MISSING_STANDARD:
        return f"The browser's Python has no `{module}` module."
    return (
        f"The site has no module `{module}`, whatever this computer has. If it is your own, put "
        f"`{module}.py` beside the lesson. If it is a package, list it under `packages` in "
        "course.toml."
    )


def _imports(node: ast.AST) -> Iterator[tuple[int, str]]:
    """Each top-level module that must exist, so not one that is tried with a fallback."""
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Import(names=names):
            yield from ((node.lineno, alias.name.partition(".")[0]) for alias in names)
        case ast.ImportFrom(module=str(module), level=0):
            yield node.lineno, module.partition(".")[0]
        case ast.Call(
            func=ast.Attribute(attr="run_line_magic"),
            args=[ast.Constant(value="matplotlib" | "load_ext" as magic), ast.Constant(value=line)],
        ):
            module = "matplotlib" if magic == "matplotlib" else str(line).strip().partition(".")[0]
            yield node.lineno, "IPython" if module == "autoreload" else module
        case ast.Call(args=[ast.Constant(value=str(module)), *_]) if module[:1].isalpha():
            if ast.unparse(node.func).endswith(("import_module", "__import__")):
                yield node.lineno, module.partition(".")[0]
        case ast.Try(handlers=handlers, body=body):
            if any(not h.type or _CATCHES_IMPORT.search(ast.unparse(h.type)) for h in handlers):
                children = [child for child in children if child not in body]
        case ast.If(test=test, body=body) if ast.unparse(test).endswith("TYPE_CHECKING"):
            children = [child for child in children if child not in body]
    for child in children:
        yield from _imports(child)


@contextmanager
def watching_system_calls(code: str) -> Iterator[list[tuple[str, int, str]]]:
    """Collects (file name, line, message) when a cell of `code` does what a browser cannot."""
    found: list[tuple[str, int, str]] = []

    def audit(event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
        if event in _AUDITED and _called_by_lesson(caller):
            advice = " Use `pyfetch`." if event.startswith("socket") else ""
            message = f"This line {_AUDITED[event]}, which Python in a browser cannot do.{advice}"
        elif event == "open" and _is_authors_own(arguments[0], code):
            message = (
                f"This line opens `{arguments[0]}`, which is only on this computer. "
                "Put the file in the lesson's folder, and open it by its name there."
            )
        else:
            return
        stack = traceback.walk_stack(caller)
        cells = [
            (f.f_code.co_filename, n) for f, n in stack if f.f_globals.get("__name__") == "__main__"
        ]
        found.extend((*place, message) for place in cells[:1])

    start = threading.Thread.start

    def audited_start(thread: threading.Thread) -> None:
        # Not every Python raises an audit event for a thread.
        audit("thread", (), sys._getframe(1))
        start(thread)

    _install_audit_hook()
    _auditors.append(audit)
    try:
        with mock.patch.object(threading.Thread, "start", audited_start):
            yield found
    finally:
        _auditors.remove(audit)


@cache
def _install_audit_hook() -> None:
    """Once, as a hook cannot be removed."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" or event in _AUDITED:
            for audit in _auditors:
                audit(event, arguments, sys._getframe(1))

    sys.addaudithook(hook)


def _is_authors_own(path: object, code: str) -> bool:
    """Whether a file that the code names exists, outside the run's own folders and Python's."""
    if not isinstance(path, str | Path) or os.path.basename(path) not in code:
        return False
    shared = (
        Path.cwd(),
        tempfile.gettempdir(),
        sys.prefix,
        sys.base_prefix,
        _LIBRARY,
        cache_folder(),
    )
    inside = (Path(path).resolve().is_relative_to(Path(folder).resolve()) for folder in shared)
    return os.path.isfile(path) and not any(inside)


def _called_by_lesson(start: FrameType) -> bool:
    """And not by a library, which may have another way in a browser."""
    for frame, _ in traceback.walk_stack(start):
        module = str(frame.f_globals.get("__name__")).partition(".")[0]
        if module == "__main__" or frame.f_code.co_filename.startswith(os.getcwd() + os.sep):
            return True
        # Pyodide's event loop does an executor's work itself.
        if module == "asyncio" or module not in sys.stdlib_module_names:
            return False
    return False
