"""Runs a lesson in CPython as a notebook would: cell by cell, with top-level `await`."""

import ast
import asyncio
import inspect
import itertools
import linecache
import shutil
import sys
import traceback
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any, Self

from looplab import exercises, hosts
from looplab.errors import Stopped
from looplab.exercises.checking import solved as solved_now
from looplab.hosts import database_file
from looplab.hosts.headless import HeadlessHost
from looplab.packages import connect_sdks
from looplab.providers import settings
from looplab.providers.endpoint import PRACTICE, Endpoint
from looplab.runtime import cell as cells
from looplab.runtime import deadline
from looplab_site.course import Cell, Course, CourseError, Lesson, Place
from looplab_site.course.checks import checks_from_tests
from looplab_site.course.python import without_magics

from .calls import recording_calls
from .results import CellRun
from .shell import Shell, ipython
from .workers import CELL_SECONDS, report_place

Answers = Iterable[Any] | Callable[[dict[str, Any]], Any] | None

_numbers = itertools.count(1)
_checks_owner: object = None


def run_lesson(
    course: Course,
    lesson_id: str,
    solved: bool = True,
    endpoint: Endpoint | None = None,
    seconds: float = CELL_SECONDS,
) -> "LessonRun":
    """Run All, on the practice model unless given an endpoint. Errors are kept, not raised."""
    run = LessonRun(course.lesson(lesson_id), endpoint, seconds)
    for cell in run.run_all_cells():
        run.run(cell.solved if solved else cell)
    return run


class LessonRun:
    """A lesson's kernel: its own namespace, working folder and databases.

    `seconds` limits each cell. Watching for that can halve the speed, so a run in a worker process
    leaves it to the supervisor. Only one run may be executing at any moment. With `hidden`, an
    exercise's hidden check stands in for its published one.
    """

    def __init__(
        self,
        lesson: Lesson,
        endpoint: Endpoint | None = None,
        seconds: float | None = None,
        reached: Callable[[Place], None] = report_place,
        hidden: bool = False,
    ) -> None:
        self.lesson = lesson
        self.cells: list[CellRun] = []
        self._module = ModuleType("__main__")
        self.namespace: dict[str, Any] = vars(self._module)
        self._endpoint = endpoint or PRACTICE
        self._seconds = seconds
        self._reached = reached
        self._solved: set[str] = set()
        # Where the first line of each code object's file is.
        written = filter(None, [lesson.checks, lesson.hidden_checks])
        self._places = {str(path): Place(path) for path in written}
        scratch = TemporaryDirectory(prefix="looplab-", ignore_cleanup_errors=True)
        self.folder = Path(scratch.name, "work")
        self.folder.mkdir()
        for name, path in lesson.files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, self.folder / name)
            self._places[str(self.folder / name)] = Place(path)
        from_tests = Path(scratch.name, "tests.py")
        sources = (checks_from_tests(lesson, mode) for mode in (False, hidden))
        from_tests.write_text("".join(sources), encoding="utf-8")
        self._checks = [lesson.checks, from_tests, lesson.hidden_checks if hidden else None]
        self._modules: dict[str, ModuleType] = {}
        # A thread of its own, since the caller's may have a running event loop already.
        self._thread = ThreadPoolExecutor(1)
        self._loop = asyncio.new_event_loop()
        self.close = weakref.finalize(self, _shut_down, self._thread, self._loop, scratch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def run_all_cells(self) -> list[Cell]:
        """The cells that Run All runs."""
        return [cell for cell in self.lesson.code_cells if "interactive" not in cell.tags]

    @staticmethod
    def solved(cell: Cell) -> Cell:
        return cell.solved

    def place_of(self, filename: str, line: int) -> Place | None:
        """Where the author wrote a line that is running."""
        return self._places[filename].down(line - 1) if filename in self._places else None

    def cell(self, text: str) -> CellRun:
        """The result of the one cell whose source contains `text`, or is `text`."""
        chosen = _cell_containing(text, [result.cell for result in self.cells])
        return next(result for result in reversed(self.cells) if result.cell is chosen)

    def execute(self, code: str, answers: Answers = None) -> CellRun:
        """Runs more code in the lesson's namespace."""
        cell = Cell("code", inspect.cleandoc("\n" + code), Place(Path("<code>")))
        return self._run(cell, answers)

    def interact(self, text: str = "", answers: Answers = None) -> CellRun:
        """Plays an `interactive` cell. With no answers, it is given its own suggestions."""
        waiting = [cell for cell in self.lesson.cells if "interactive" in cell.tags]
        return self._run(_cell_containing(text, waiting), answers)

    def suggestions(self, text: str = "") -> list[str]:
        """What an `interactive` cell offers in its first question."""
        offered: list[str] = []

        def note_and_stop(request: dict[str, Any]) -> None:
            offered.extend(request.get("suggestions", ()))
            raise Stopped

        with self._names_restored():
            self.interact(text, note_and_stop)
        return offered

    def run(self, cell: Cell) -> CellRun:
        self.cells.append(self._run(cell, None))
        return self.cells[-1]

    def dry_run(self, cell: Cell) -> CellRun:
        """Runs a cell, then forgets the names that it bound."""
        with self._names_restored():
            return self._run(cell, None)

    @contextmanager
    def _names_restored(self) -> Iterator[None]:
        before = dict(self.namespace)
        yield
        self.namespace.clear()
        self.namespace.update(before)

    def _run(self, cell: Cell, answers: Answers) -> CellRun:
        self._reached(cell.place)
        connect_sdks()
        host = _CellHost(answers, self)
        result = CellRun(cell, host.outputs, prompts=host.prompts)
        with (
            _working_in(self.folder, self._modules),
            hosts.using(host),
            settings.using(self._endpoint),
            self._own_checks(),
            recording_calls(result.calls),
            ipython(self._module, result.outputs) as shell,
        ):
            running = self._run_catching(result, shell)
            self._thread.submit(self._loop.run_until_complete, running).result()
            self._endpoint = settings.current()  # The cell may have called `connect`.
        return result

    @contextmanager
    def _own_checks(self) -> Iterator[None]:
        """Checks and what is solved are one per Python, and several runs may share this one."""
        global _checks_owner
        if _checks_owner is not self._solved:
            _checks_owner = None
            self._load_checks()
            _checks_owner = self._solved
        solved_now.update(self._solved)
        yield
        self._solved.clear()
        self._solved.update(solved_now)

    def _load_checks(self) -> None:
        try:
            exercises.use_checks(filter(None, self._checks))
        except Exception as error:
            places = self._lesson_lines(error) or [Place(self.lesson.checks or self.lesson.file)]
            message = f"This file does not load. {type(error).__name__}: {error}"
            raise CourseError(places[0], message) from error

    async def _run_catching(self, result: CellRun, shell: Shell) -> None:
        source, filename = result.cell.complete_source, f"<cell {next(_numbers)}>"
        self._places[filename] = result.cell.place
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        limit = deadline.deadline(self._seconds) if self._seconds else nullcontext()
        try:
            with cells.running(source, filename, self.namespace), limit:
                python = without_magics(source)
                result.value = await _evaluate(python, filename, self.namespace)
                if shell.caught:
                    raise shell.caught
                shell.show_result(result.value, python)
        except BaseException as error:
            result.error = error
            result.error_places = self._lesson_lines(error)

    def _lesson_lines(self, error: BaseException) -> list[Place]:
        lines = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            lines.append((error.filename or "", error.lineno or 1))
        found = [place for name, line in lines if (place := self.place_of(name, line or 1))]
        # A deadline raises its own error once the cell has unwound.
        return found or (self._lesson_lines(error.__context__) if error.__context__ else [])


class _CellHost(HeadlessHost):
    """One cell's outputs and questions, over databases that last for the whole run."""

    def __init__(self, answers: Answers, run: LessonRun) -> None:
        super().__init__(answers)
        self._databases = run.folder.with_name("databases")
        as_run = {result.cell.id: result.cell for result in run.cells}
        self._sources = [as_run.get(c.id, c).complete_source for c in run.lesson.code_cells]

    def load_database(self, name: str) -> Path:
        return database_file(self._databases, name)

    def notebook_cells(self) -> list[str]:
        return self._sources


@contextmanager
def _working_in(folder: Path, modules: dict[str, ModuleType]) -> Iterator[None]:
    """As in a notebook, a module there can be imported. `modules` keeps them from other runs."""
    sys.path.insert(0, str(folder))
    sys.modules.update(modules)
    before = sys.modules.keys() - modules.keys()
    try:
        with chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - before:
            if str(getattr(sys.modules[name], "__file__", "")).startswith(str(folder)):
                modules[name] = sys.modules.pop(name)


async def _evaluate(source: str, filename: str, namespace: dict[str, Any]) -> Any:
    module = ast.parse(source, filename)
    last = module.body[-1] if module.body else None
    pieces: list[tuple[ast.Module | ast.Expression, str]] = [(module, "exec")]
    if isinstance(last, ast.Expr):
        module.body.pop()
        pieces.append((ast.Expression(last.value), "eval"))
    value = None
    for tree, mode in pieces:
        code = compile(tree, filename, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        value = eval(code, namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            value = await value
    return value


def _cell_containing(text: str, among: list[Cell]) -> Cell:
    found = [cell for cell in among if text in cell.source]
    # What the agent so far repeats from earlier lessons is rarely the cell that was meant.
    found = [cell for cell in found if "so-far" not in cell.tags] or found
    found = [cell for cell in found if cell.source == text] or found
    if len(found) != 1:
        places = "".join(f"\n  {cell.place}" for cell in found)
        raise LookupError(f"{len(found)} cells contain {text!r}, where one should.{places}")
    return found[0]


def _shut_down(
    thread: ThreadPoolExecutor, loop: asyncio.AbstractEventLoop, scratch: TemporaryDirectory[str]
) -> None:
    thread.shutdown(wait=False)
    loop.close()
    scratch.cleanup()
