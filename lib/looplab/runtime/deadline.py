"""A time limit for code that may wait for ever, or loop without ever yielding."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

from looplab.runtime import cell, watchdog

_REPEAT_CANCEL = 0.05


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in the timed code does not hide it."""


class _Deadline:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = time.monotonic() + seconds
        self._task = cell.running_task()
        self._cancels = 0
        self._timer: asyncio.TimerHandle | None = None
        self.expired = False
        self._cancel_after(seconds)

    def error(self) -> OutOfTime:
        return OutOfTime(f"The code was still running after {self._seconds:g} seconds.")

    def watch(self, frame: FrameType) -> None:
        if time.monotonic() >= self._end and self in _deadlines.get():
            self.expired = True
            raise self.error()

    def close(self) -> None:
        if self._timer and self._task:
            self._timer.cancel()
            for _ in range(self._cancels):
                self._task.uncancel()

    def _cancel_after(self, seconds: float) -> None:
        if self._task:
            self._timer = self._task.get_loop().call_later(seconds, self._cancel, self._task)

    def _cancel(self, task: asyncio.Task[object]) -> None:
        self.expired = True
        self._cancels += task.cancel()
        # The code may swallow the cancellation and wait again.
        self._cancel_after(_REPEAT_CANCEL)


_deadlines: ContextVar[tuple[_Deadline, ...]] = ContextVar("looplab_deadlines", default=())


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raise OutOfTime from this block once `seconds` have passed, whatever it catches.

    A single long call into C, such as `time.sleep(60)`, is not cut short.
    """
    limit = _Deadline(seconds)
    token = _deadlines.set((*_deadlines.get(), limit))
    try:
        with watchdog.watching(limit.watch):
            yield
    except (asyncio.CancelledError, BaseExceptionGroup, Exception):
        if not limit.expired:
            raise
    finally:
        _deadlines.reset(token)
        limit.close()
    if limit.expired:
        raise limit.error()
