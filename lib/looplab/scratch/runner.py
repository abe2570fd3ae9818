"""A small test runner. It works in this process, because a browser can start no other."""

import ast
import inspect
import io
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path, PurePosixPath
from types import ModuleType

from looplab.runtime.deadline import OutOfTime, deadline

_MOST_PRINTED = 1000
_LONGEST_DETAIL = 200
_SEEN = "_looplab_seen"


def run_tests(files: dict[str, str], folder: Path, seconds: float) -> str:
    run, printed = _Run(files), _TruncatedOutput()
    try:
        with (
            run.importing(),
            chdir(folder),
            redirect_stdout(printed),
            redirect_stderr(printed),
            deadline(seconds),
        ):
            for path in files:
                if PurePosixPath(path).match("test_*.py"):
                    run.test_file(path)
    except OutOfTime:
        return (
            f"FAILED {run.current}: timed out after {seconds:g} seconds. "
            "Look for a loop that never ends."
        )
    if not run.failures and not run.passed:
        return "Error: there are no tests. They are functions named test_... in test_*.py files."
    shown = [f"The code printed:\n{printed.getvalue().rstrip()}"] if printed.getvalue() else []
    counts = [f"{len(run.failures)} failed"] if run.failures else []
    counts += [f"{run.passed} passed"] if run.passed else []
    return "\n".join([*shown, *run.failures, ", ".join(counts)])


class _TruncatedOutput(io.StringIO):
    """Keeps only the start of what is printed: an endless loop may print too."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, _MOST_PRINTED - self.tell())])
        return len(text)


class _Run(MetaPathFinder, Loader):
    """Imports from the files' text, so that no cached module or bytecode can hide an edit."""

    def __init__(self, files: dict[str, str]) -> None:
        self._files = files
        self._paths = {_module_name(path): path for path in files if path.endswith(".py")}
        self._packages = {name[:at] for name in self._paths for at in _dots(name)}
        self._seen: list[object] = []
        self.failures: list[str] = []
        self.passed = 0
        self.current = "the tests"

    def _is_ours(self, name: str) -> bool:
        # The rest of Python is running here too, and must keep its standard library.
        reserved = name.partition(".")[0] in sys.stdlib_module_names
        return not reserved and (name in self._paths or name in self._packages)

    @contextmanager
    def importing(self) -> Iterator[None]:
        hidden = {name: sys.modules.pop(name) for name in list(sys.modules) if self._is_ours(name)}
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            for name in filter(self._is_ours, list(sys.modules)):
                del sys.modules[name]
            sys.modules.update(hidden)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if not self._is_ours(name):
            return None
        return ModuleSpec(name, self, is_package=name in self._packages)

    def exec_module(self, module: ModuleType) -> None:
        if path := self._paths.get(module.__name__):
            tree = ast.parse(self._files[path].removeprefix("\ufeff"), path)
            vars(module).update({"__file__": path, _SEEN: self._see})
            exec(compile(_recording_asserts(tree), path, "exec"), vars(module))

    def _see(self, value: object) -> object:
        self._seen.append(value)
        return value

    def test_file(self, path: str) -> None:
        name = _module_name(path)
        if self._succeeds(path, partial(import_module, name)):
            for test, function in list(vars(sys.modules[name]).items()):
                if test.startswith("test") and inspect.isfunction(function):
                    self.passed += self._succeeds(test, function)

    def _succeeds(self, name: str, action: Callable[[], object]) -> bool:
        self.current = name
        try:
            if inspect.iscoroutinefunction(action) or inspect.isgeneratorfunction(action):
                raise TypeError("a test must be a plain function, with no async or yield")
            action()
        except (Exception, SystemExit) as error:
            self.failures.append(f"FAILED {name}: {self._explain(error)}")
            return False
        finally:
            self._seen.clear()
        return True

    def _explain(self, error: BaseException) -> str:
        frames = traceback.walk_tb(error.__traceback__)
        places = [(frame.f_code.co_filename, line) for frame, line in frames]
        places = [(path, line) for path, line in places if path in self._files]
        summary = f"{type(error).__name__}: {error}".removesuffix(": ")[:_LONGEST_DETAIL]
        if not places or isinstance(error, SyntaxError):
            return summary
        path, line = places[-1]
        code = self._files[path].split("\n")[line - 1].strip()
        if isinstance(error, AssertionError) and not error.args:
            got = f", but got {self._seen[-1]!r:.{_LONGEST_DETAIL}}" if self._seen else ""
            return code + got
        return f"{summary} ({path}, line {line}: {code})"


def _module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _dots(name: str) -> list[int]:
    return [at for at, character in enumerate(name) if character == "."]


def _recording_asserts(tree: ast.Module) -> ast.Module:
    """Makes each `assert` remember what it tested: the left side, if it compares two things."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Assert):
            holder, side = (
                (node.test, "left") if isinstance(node.test, ast.Compare) else (node, "test")
            )
            tested = getattr(holder, side)
            noted = ast.Call(ast.Name(_SEEN, ast.Load()), [tested], [])
            setattr(holder, side, ast.copy_location(noted, tested))
    return ast.fix_missing_locations(tree)
