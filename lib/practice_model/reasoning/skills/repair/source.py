"""Reading Python source without running it."""

import ast
import re
import warnings


def is_test_file(path: str) -> bool:
    return bool(re.search(r"(?:^|/)(?:test[^/]*|[^/]*_test|conftest)\.py$", path))


def parse(source: str) -> ast.Module | int:
    """The syntax tree, or the number of the line at which parsing failed."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return getattr(error, "lineno", None) or 1


def definitions(tree: ast.Module | ast.ClassDef) -> list[tuple[str, ast.stmt]]:
    """Functions, methods and constants, each with its name."""
    found: list[tuple[str, ast.stmt]] = []
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            found += [(node.name if n.startswith("__") else n, it) for n, it in definitions(node)]
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found.append((node.name, node))
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            found += [(name, node) for name in names_in(node)[:1]]
    return found


def names_in(node: ast.AST) -> list[str]:
    """Variables, parameters and attributes, without repeats."""
    held = (getattr(inner, key, None) for inner in ast.walk(node) for key in ("id", "attr", "arg"))
    return list(dict.fromkeys(filter(None, held)))
