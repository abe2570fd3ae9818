"""What a program needs beside its own code: files, databases, modules and packages."""

import ast
import sys
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from importlib import metadata, util
from pathlib import Path, PurePosixPath

from looplab import hosts
from looplab.statements import Statement, cell_statements
from looplab.take_home.assembly import CannotAssemble, is_local
from looplab.take_home.cells import imports_in, nodes_in, strings_in

_EXTRAS = {"pydantic-ai-slim": "[openai]"}


@dataclass(frozen=True)
class Dependencies:
    # By their names in the project.
    files: dict[str, Path]
    left_behind: dict[str, Path]
    # With "looplab", if a module of the learner's imports it.
    imports: frozenset[str]

    @property
    def requirements(self) -> list[str]:
        outside = self.imports - sys.stdlib_module_names - {"looplab"}
        return sorted({_requirement(name) for name in outside if not is_local(name)})


def dependencies_of(statements: list[Statement]) -> Dependencies:
    """A file comes along if the code names it, its folder, or a pattern that it matches."""
    present = {
        path.as_posix(): path
        for path in sorted(Path().rglob("*"))
        if path.is_file() and path.suffix not in (".ipynb", ".pyc")
    }
    # The agent's own imports from Looplab do not go into agent.py.
    code = [one for one in statements if not one.is_import or imports_in([one]) != {"looplab"}]
    imports = imports_in(code)
    files: dict[str, Path] = {}
    while modules := [n for n in present.keys() - files if _module_of(n) in imports]:
        for name in modules:
            files[name] = present[name]
            with suppress(SyntaxError):  # Then it fails at home as it does here.
                code += cell_statements(present[name].read_text("utf-8-sig", errors="replace"))
        imports = imports_in(code)
    mentions = {text.removeprefix(f"{Path.cwd()}/") for text in strings_in(code)}
    files |= {name: present[name] for name in _named(list(present), mentions)}
    left_behind = {name: path for name, path in present.items() if name not in files}
    for name in _databases(code):
        if (path := hosts.current().load_database(name)).exists():
            files[f"{name}.sqlite3"] = path
    return Dependencies(dict(sorted(files.items())), left_behind, frozenset(imports))


def _module_of(name: str) -> str | None:
    return name.partition("/")[0].removesuffix(".py") if name.endswith(".py") else None


def _named(names: list[str], mentions: set[str]) -> set[str]:
    mentions = {text.removeprefix("./").rstrip("/") for text in mentions}
    in_folders = {n for n in names if mentions & set(map(str, PurePosixPath(n).parents[:-1]))}
    found = in_folders | (mentions & set(names))
    for mention in mentions - found:
        if mention.strip("*") and not any(map(str.isspace, mention)):
            matching = {name for name in names if _ends_like(name, mention)}
            # `Path("notes").glob("*.md")` means the ones in that folder, and no others.
            found |= set() if matching & in_folders else matching
    return found


def _ends_like(name: str, mention: str) -> bool:
    pattern = mention.replace("**/", "*")
    return fnmatchcase(name, pattern) if "*" in pattern else name.endswith(f"/{mention}")


def _databases(code: list[Statement]) -> set[str]:
    names = set()
    for node in nodes_in(code):
        match node:
            case ast.Call(ast.Name("open_db"), [ast.Constant(str(name))]):
                names.add(name)
    return set(filter(hosts.is_database_name, names))


def _requirement(module: str) -> str:
    """Never a guess: a name on PyPI that merely matches the import may be anyone's code."""
    with suppress(ImportError):
        util.find_spec(module)  # In a browser, this fetches a package that the site serves.
    for name in metadata.packages_distributions().get(module, []):
        name = name.replace("_", "-")
        return f"{name}{_EXTRAS.get(name, '')}>={metadata.version(name)}"
    raise CannotAssemble(
        f"It imports `{module}`, which is not installed here, so the package's name and version "
        "are not known. Run the cell that installs it, then try again."
    )
