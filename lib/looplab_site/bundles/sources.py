"""The project's own Python that runs in the browser."""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from looplab_site.errors import BuildError
from looplab_site.files import LIB, read_sources

PACKAGES = ("looplab", "practice_model")
# Left out of start-up, with the standard modules that only they import: what packages and late
# lessons need, and what runs only outside a browser.
ON_FIRST_USE = re.compile(
    r"looplab/packages/(__pycache__/)?(?!__init__|import_hooks|pyodide_lock|status_line)\w+\."
    r"|looplab/browser/(__pycache__/)?installer\."
    r"|looplab/(hosts|notebook)/(__pycache__/)?(sockets|desktop)\."
    r"|looplab/(take_home|scratch)/"
    r"|practice_model/(api/)?(__pycache__/)?(server|command|__main__)\."
)


def package_files(*packages: str) -> dict[str, bytes]:
    """The sources and data of these packages, by their path under site-packages."""
    return {
        f"{package}/{name}": data
        for package in packages
        for name, data in read_sources(LIB / package).items()
        if not Path(name).name.startswith(".")
    }


def standard_imports() -> list[str]:
    """The standard modules that the library imports at the top of a file."""
    names: set[str] = set()
    for name in package_files(*PACKAGES):
        if name.endswith(".py") and not ON_FIRST_USE.match(name):
            names.update(_imports_of(LIB / name))
    return sorted(name for name in names if name.split(".")[0] in sys.stdlib_module_names)


def _imports_of(path: Path) -> Iterator[str]:
    try:
        module = ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise BuildError(f"{path}:{error.lineno}: {error.msg}") from error
    for statement in module.body:
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            yield statement.module
