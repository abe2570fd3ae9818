"""Interrupts running code, even a loop that never yields.

A watch is a function that raises when the code has run long enough. It is called again and again,
so `except:` cannot swallow it for good. It is never called inside the standard library or an
installed package, which an exception at an arbitrary point would break.

It uses `sys.settrace` on every Python, as 3.11 has no `sys.monitoring`.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from opcode import opmap
from types import FrameType
from typing import Any

Watch = Callable[[FrameType], None]

_PROTECTED = sys.stdlib_module_names | {
    *("looplab", "looplab_site", "practice_model"),
    *("pyodide", "_pyodide"),  # the browser's event loop, which ships among the standard library
}

_watches: list[Watch] = []
_raised_at: set[tuple[FrameType, int]] = set()
# Frames whose loop begins inside its own `try`, so that only the `except` line is outside it.
_cornered: set[FrameType] = set()


@contextmanager
def watching(watch: Watch) -> Iterator[None]:
    _watches.append(watch)
    if len(_watches) == 1:
        _start()
    try:
        yield
    finally:
        _watches.remove(watch)
        if not _watches:
            _stop()
            _raised_at.clear()
            _cornered.clear()


def _is_protected(frame: FrameType) -> bool:
    if "-packages" in str(frame.f_globals.get("__file__")):  # site-packages, or Debian's dist-
        return True
    name = str(frame.f_globals.get("__name__"))
    if name.startswith("namedtuple_") or frame.f_code.co_filename.startswith("<frozen"):
        return True
    # A learner's own module may share its name with one in the standard library.
    return name.partition(".")[0] in _PROTECTED and (
        getattr(sys.modules.get(name), "__dict__", None) is frame.f_globals
    )


def _on_loop_or_call(frame: FrameType) -> None:
    """A loop goes round or a function starts. Raising on just any line could skip a cleanup."""
    try:
        for watch in _watches:
            watch(frame)
    except BaseException:
        if (frame, frame.f_lasti) in _raised_at:
            _cornered.add(frame)
        _raised_at.add((frame, frame.f_lasti))
        raise


def _on_line(frame: FrameType) -> None:
    if frame in _cornered:
        _cornered.remove(frame)
        for watch in _watches:
            watch(frame)


# The bytecode of `while True: pass` in Python 3.11. It fires no line event, so it needs opcodes.
_JUMP_TO_ITSELF = bytes([opmap["JUMP_BACKWARD"], 1])
_previous_tracers: list[Any] = []


class _Tracer:
    """Watches one frame. Python drops a tracer that raises, so each leaves a successor."""

    def __init__(self, frame: FrameType, position: int) -> None:
        frame.f_trace_opcodes = _JUMP_TO_ITSELF in frame.f_code.co_code
        self._position = position
        self._raised_in: FrameType | None = None

    def __call__(self, frame: FrameType, event: str, argument: object) -> Any:
        code, at = frame.f_code.co_code, frame.f_lasti
        if not (event == "line" or event == "opcode" and code.startswith(_JUMP_TO_ITSELF, at)):
            return self
        previous, self._position = self._position, at
        try:
            (_on_loop_or_call if at <= previous else _on_line)(frame)
        except BaseException:
            self._raised_in = frame
            del self  # or the traceback would keep this tracer alive
            raise
        return self

    def __del__(self) -> None:
        if self._raised_in and _watches:
            sys.settrace(_on_call)
            self._raised_in.f_trace = _Tracer(self._raised_in, self._position)


def _on_call(frame: FrameType, event: str, argument: object) -> Any:
    if _is_protected(frame):
        return None
    resuming = frame.f_lineno != frame.f_code.co_firstlineno
    return _Tracer(frame, frame.f_lasti if resuming else sys.maxsize)


def _start() -> None:
    _previous_tracers.append(sys.gettrace())
    frame: FrameType | None = sys._getframe()
    while frame:
        if not _is_protected(frame):
            frame.f_trace = _Tracer(frame, frame.f_lasti)
        frame = frame.f_back
    sys.settrace(_on_call)


def _stop() -> None:
    sys.settrace(_previous_tracers.pop())
