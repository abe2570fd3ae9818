"""One run of one cell: its limit on model calls, its stop flag, its trace and its notes."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any

from looplab import providers, tracing
from looplab.errors import NotYet, Stopped, TooManyCalls
from looplab.hosts.notes import Note, note
from looplab.providers import settings
from looplab.runtime import error_hints, watchdog

DEFAULT_CALL_LIMIT = 50
_REPEAT_STOP_AFTER = 0.25


class Cell:
    def __init__(self, limit: int | None) -> None:
        self.limit = limit
        self.calls = 0
        # Once set it stays set, so tasks that the cell left behind end too.
        self.halt: Stopped | TooManyCalls | None = None
        # Shown only if the cell ends in an error, which it may well explain.
        self.last_failure: Note | None = None
        # The note for an error that a flaw in the model's latest reply accounts for.
        self.explain_error: Callable[[BaseException], Note | None] = lambda error: None
        self._cleanup = ExitStack()
        self._task: asyncio.Task[Any] | None = None
        self._running = False
        self._refused: set[asyncio.Task[Any] | None] = set()
        self._watched: set[asyncio.Task[Any] | None] = set()
        self._noted: set[str] = set()

    def note_once(self, message: Note) -> None:
        if message.title not in self._noted:
            self._noted.add(message.title)
            note(*message)

    def at_end(self, action: Callable[["Cell"], None]) -> None:
        if self._running:
            self._cleanup.callback(action, self)

    def count_call(self) -> None:
        if self.halt is None and self.limit is not None and self.calls >= self.limit:
            self.halt = TooManyCalls(f"Stopped at the limit of {self.limit} model calls.")
            self._schedule_repeat_stop()
        self._refuse_if_halted()
        self.calls += 1

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Brackets a wait for a model or a person, which Stop must be able to end."""
        self._refuse_if_halted()
        entry = (self, running_task())
        _waits.append(entry)
        try:
            yield
        except asyncio.CancelledError:
            self._raise_halt()
            raise
        finally:
            _waits.remove(entry)

    def stop(self) -> None:
        self.halt = self.halt or Stopped("You stopped this cell.")
        if self._running and self._task:
            self._task.cancel()
            self._schedule_repeat_stop()

    def _schedule_repeat_stop(self) -> None:
        """The code may swallow the halt and go on to wait for something else."""
        if self._task:
            self._task.get_loop().call_later(_REPEAT_STOP_AFTER, self._repeat_stop)

    def _repeat_stop(self) -> None:
        if self._running:
            self._watch(self._task)
            self.stop()

    def _raise_halt(self) -> None:
        if self.halt:
            raise type(self.halt)(*self.halt.args) from None

    def _refuse_if_halted(self) -> None:
        if self.halt is None:
            return
        task = running_task()
        if task in self._refused:
            self._watch(task)
        self._refused.add(task)
        self._raise_halt()

    def _watch(self, task: asyncio.Task[Any] | None) -> None:
        """The halt was swallowed by a bare `except:`, so raise it at every turn of any loop."""
        if task in self._watched:
            return
        self._watched.add(task)
        watch = ExitStack()
        if task is self._task and self._running:
            self._cleanup.push(watch)
        elif task:
            task.add_done_callback(lambda _: watch.close())
        else:
            return
        watch.enter_context(watchdog.watching(self._raise_halt_in_own_code))

    def _raise_halt_in_own_code(self, frame: FrameType) -> None:
        if current() is self and frame.f_globals.get("__name__") == "__main__":
            self._raise_halt()

    @contextmanager
    def _active(self) -> Iterator[None]:
        outer = current()
        # No token: Jupyter may begin and end a cell in different contexts.
        _current.set(self)
        _running.append(self)
        self._task, self._running = running_task(), True
        try:
            with self._cleanup:
                yield
        except BaseException as error:
            # However the halt was wrapped on its way out, it is what ended the cell.
            if self.halt is None or isinstance(error, type(self.halt)):
                raise
        finally:
            self._running = False
            _running.remove(self)
            _current.set(outer)
            while self.halt and self._task and self._task.uncancel():
                pass
        self._raise_halt()


# A plain script has no cells, and no limit unless it sets one.
_OUTSIDE = Cell(limit=None)
_current: ContextVar[Cell] = ContextVar("looplab_cell", default=_OUTSIDE)
_running: list[Cell] = []
_waits: list[tuple[Cell, asyncio.Task[Any] | None]] = []


def current() -> Cell:
    """The cell that started the code now running."""
    return _current.get()


def running_task() -> asyncio.Task[Any] | None:
    try:
        return asyncio.current_task()
    except RuntimeError:
        return None


def limit_calls(calls: int) -> None:
    """Let this cell call the model up to `calls` times, instead of the usual 50."""
    if isinstance(calls, bool) or not isinstance(calls, int) or calls < 1:
        raise ValueError(f"limit_calls needs a whole number, such as 200, not {calls!r}.")
    current().limit = calls


def stop() -> None:
    """End the running cell, and every task that is waiting for a model or a person."""
    for cell in {*_running, *(cell for cell, _ in _waits)} - {_OUTSIDE}:
        cell.stop()
    for _, task in _waits:
        if task:
            task.cancel()


@contextmanager
def running(source: str, filename: str, namespace: dict[str, Any]) -> Iterator[Cell]:
    """Brackets one cell. Every ending gets its note; only NotYet is swallowed."""
    cell = Cell(DEFAULT_CALL_LIMIT)
    settings.follow(namespace)
    if typed_key := providers.explain_typed_key(source):
        note(typed_key.title, typed_key.text, "warn")
    try:
        with (
            error_hints.watching(source, namespace, cell.note_once),
            tracing.cell_trace(source, filename),
            cell._active(),
        ):
            yield cell
    except NotYet as ending:
        note(ending.title, str(ending))
    except Stopped:
        note("Stopped", "Your variables are still here. Run the cell again to start over.")
        raise
    except TooManyCalls:
        note(*_limit_note(cell.calls))
        raise
    except Exception as error:
        if cause := cell.last_failure or cell.explain_error(error):
            cell.note_once(cause)
        raise


def _limit_note(calls: int) -> Note:
    return Note(
        f"Stopped after {calls} model calls",
        "So many calls in one cell usually mean a loop that never ends, and with a real model "
        "each one costs money. Check how your loop decides to stop. If you do need more, put "
        f"`from looplab import limit_calls` and `limit_calls({calls * 4})` at the top of the cell.",
        "bad",
    )
