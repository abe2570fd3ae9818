"""Finds the links, pictures and imports of a lesson that the site would not have."""

import ast
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

from looplab_site.course import Cell, Lesson, Problem
from looplab_site.course.problems import did_you_mean
from looplab_site.course.prose import (
    embeds,
    file_name,
    is_site_page,
    linked_lesson,
    local_links,
    lost_pictures,
)
from looplab_site.course.python import module_cell, parse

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


def missing_from_site(
    lesson: Lesson, lesson_ids: Collection[str], packages: Collection[str] = ()
) -> Iterator[Problem]:
    for cell in lesson.written_cells:
        if cell.kind == "markdown":
            yield from broken_links(cell, lesson_ids, lesson.downloads)
    yield from missing_modules(lesson, packages)


def broken_links(
    cell: Cell, lesson_ids: Collection[str], downloads: Collection[str] = ()
) -> Iterator[Problem]:
    for place, path in local_links(cell):
        lesson_id = linked_lesson(path)
        if lesson_id and lesson_id not in lesson_ids:
            hint = did_you_mean(lesson_id, lesson_ids)
            yield Problem(place, f"There is no lesson `{lesson_id}`.{hint}")
        elif not lesson_id and not is_site_page(path) and file_name(path) not in downloads:
            yield Problem(
                place,
                f"`{path}` is not published. Link to a file in the lesson's folder, "
                "`../ID/lesson.md`, `../glossary.md` or a whole web address.",
            )
    for place, target in lost_pictures(cell):
        message = f"There is no picture `{target}` (PNG, JPEG, GIF, WebP or SVG) beside this file."
        yield Problem(place, message)
    for place, tag in embeds(cell):
        advice = "Save it as a picture" if tag == "svg" else "Link to what it holds"
        yield Problem(place, f"The site does not show `<{tag}>`. {advice} instead.")


def missing_modules(lesson: Lesson, packages: Collection[str]) -> Iterator[Problem]:
    """Its imports that the site lacks. `packages` are the course's, by import name."""
    cells = [cell for cell in lesson.written_cells if cell.kind == "code"]
    cells += [test for exercise in lesson.exercises for test in exercise.all_tests]
    code = "\n".join(cell.source for cell in cells)
    # The lesson's own modules are among its files, or are named by the cell that writes them.
    own = {Path(name).parts[0].removesuffix(".py") for name in lesson.files}
    own |= set(re.findall(r"(\w+)\.py\b", code))
    available = {*sys.stdlib_module_names - set(MISSING_STANDARD), *ON_EVERY_SITE, *packages, *own}
    modules = [lesson.checks, lesson.hidden_checks, *lesson.files.values()]
    files = [module_cell(path) for path in modules if path and path.suffix == ".py"]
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
