"""Turns cells into the parts of a program, and refuses one that would fail at home."""

import ast
import builtins
import re
from importlib import resources
from pathlib import Path

from looplab import exports, providers
from looplab.statements import global_symbols

_NOTEBOOK_ONLY = ("check", "needs", "download_agent", "limit_calls")
_MODULE_NAMES = {"__file__", "__conditional_annotations__", *dir(builtins)}


class CannotAssemble(Exception):
    """Its message tells the learner what to change."""


class Program:
    def __init__(self) -> None:
        self._imports: set[str] = set()
        self.left_out: list[str] = []

    def import_lines(self) -> str:
        def order(line: str) -> tuple[bool, bool, str]:
            return "__future__" not in line, line.startswith("from"), line

        return "\n".join(sorted(self._imports, key=order))

    def add_cell(self, cell: str) -> str:
        """Collects the cell's imports, and returns its text without them or notebook-only lines."""
        source = cell.replace("\r\n", "\n")
        lines = source.encode().split(b"\n")  # The parser counts columns in bytes.
        body = _parse(source).body
        replacements = [(node, self._replacement(node, source)) for node in body]
        for node, replacement in reversed(replacements):
            if replacement is not None:
                first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
                before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
                shares_line = before.strip() or after.strip().startswith(b";")
                kept = replacement.encode() or (b"pass" if shares_line else b"")
                lines[first : last + 1] = [before + kept + after] if kept else []
        text = b"\n".join(lines).decode().strip()
        text = re.sub(
            r"\A#\s*agent\.py\b:? *(.*)", lambda m: m[1] and f"# {m[1]}", text, flags=re.I
        )
        return re.sub(r"\A(#.*)\n{3,}", r"\1\n\n", text).strip()

    def _replacement(self, node: ast.stmt, source: str) -> str | None:
        """What replaces a statement in the file, or None if it stays as it is."""
        match node:
            case ast.ImportFrom(module=str(module), names=names) if is_looplab(module):
                return "; ".join(f"{one.asname} = {one.name}" for one in names if one.asname)
            case ast.ImportFrom(module=str(module)) | ast.Import([ast.alias(module)]) if is_local(
                module
            ):
                return None  # It may need the shim, so it stays below it.
            case ast.Import(names=names):
                wanted = (one for one in names if not is_looplab(one.name))
                self._imports.update(f"import {ast.unparse(one)}" for one in wanted)
                return ""
            case ast.ImportFrom():
                self._imports.add(ast.unparse(node))
                return ""
            case ast.Expr(ast.Call(ast.Name(name)) | ast.Await(ast.Call(ast.Name(name)))) if (
                name in _NOTEBOOK_ONLY
            ):
                return ""
        try:
            compile(ast.Module([node], []), "agent.py", "exec")
        except SyntaxError:
            self.left_out.append(source.split("\n")[node.lineno - 1].strip())
            return ""
        return None


def embedded_source(name: str) -> str:
    source = (resources.files("looplab.take_home.embedded") / name).read_text(encoding="utf-8")
    return source.split('"""', 2)[2]  # without the docstring, which is about this package


def is_looplab(module: str) -> bool:
    return module.partition(".")[0] == "looplab"


def is_local(module: str) -> bool:
    """Whether it is one of the learner's own files."""
    name = module.partition(".")[0]
    return bool(name) and (Path(f"{name}.py").is_file() or any(Path(name).glob("*.py")))


def refuse_keys(text: str, holder: str = "One of its cells") -> None:
    if providers.holds_key(text):
        raise CannotAssemble(
            f"{holder} seems to hold an API key. Take the key out: at home, the program "
            "reads it from the environment variable `LLM_API_KEY`."
        )


def _parse(source: str) -> ast.Module:
    try:
        compile(source, "agent.py", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError as error:
        raise not_python(source, error) from None
    return ast.parse(source)


def not_python(cell: str, error: SyntaxError) -> CannotAssemble:
    heading = cell.strip().partition("\n")[0].strip()
    return CannotAssemble(
        f"Line {error.lineno} of the cell that starts `{heading}` is not plain Python: "
        f"{error.msg}. Fix it, then try again."
    )


def check_names(source: str, advice: str) -> None:
    """Refuses a program that uses an undefined name, which would fail only once it is run."""
    if re.search(r"^from \S+ import \*", source, re.M):
        return
    symbols = global_symbols(source)
    defined = {one.get_name() for one in symbols if one.is_assigned() or one.is_imported()}
    missing = sorted({one.get_name() for one in symbols} - defined - _MODULE_NAMES)
    if inside := [name for name in missing if name in exports.NAMES]:
        raise CannotAssemble(f"It uses `{inside[0]}`, which works only inside Looplab.")
    if missing:
        raise CannotAssemble(
            f"It uses {', '.join(f'`{name}`' for name in missing)}, which none of its cells "
            f"defines. {advice}"
        )
