"""Interrupts running code, even a loop that never yields.

A watch is a function that raises when the code has run long enough. It is called again and again,
so `except:` cannot swallow it for good. It is never called inside the standard library or an
installed package, which an exception at an arbitrary point would break.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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


def _on_turn(frame: FrameType) -> None:
    """A loop goes round or a function starts. Raising on just any line could skip a cleanup."""
    try:
        for watch in _watches:
            watch(frame)
    except BaseException:
        if (frame, frame.f_lasti) in _raised_at:
            _cornered.add(frame)
            _follow_lines()
        _raised_at.add((frame, frame.f_lasti))
        raise


def _on_line(frame: FrameType) -> None:
    if frame in _cornered:
        _cornered.remove(frame)
        for watch in _watches:
            watch(frame)


if sys.version_info >= (3, 12):
    _TOOL = 4  # 0 to 2 and 5 are reserved for debuggers, coverage, profilers and optimisers
    _events = sys.monitoring.events

    def _listener(action: Watch) -> Callable[..., object]:
        def listen(code: object, origin: int, destination: int = -1) -> object:
            frame = sys._getframe(1)
            if destination > origin or _is_protected(frame):
                return sys.monitoring.DISABLE
            action(frame)
            return None

        return listen

    def _start() -> None:
        if sys.monitoring.get_tool(_TOOL) is None:
            sys.monitoring.use_tool_id(_TOOL, "looplab")
            sys.monitoring.register_callback(_TOOL, _events.JUMP, _listener(_on_turn))
            sys.monitoring.register_callback(_TOOL, _events.PY_START, _listener(_on_turn))
            sys.monitoring.register_callback(_TOOL, _events.LINE, _listener(_on_line))
        sys.monitoring.set_events(_TOOL, _events.JUMP | _events.PY_START)

    def _follow_lines() -> None:
        sys.monitoring.set_events(_TOOL, _events.JUMP | _events.PY_START | _events.LINE)

    def _stop() -> None:
        sys.monitoring.set_events(_TOOL, 0)

else:
    from opcode import opmap

    # All that is left of `while True: pass`. It starts no new line, so it needs a closer look.
    _JUMP_TO_ITSELF = bytes([opmap["JUMP_BACKWARD"], 1])
    _displaced: list[Any] = []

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
                (_on_turn if at <= previous else _on_line)(frame)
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
        _displaced.append(sys.gettrace())
        frame: FrameType | None = sys._getframe()
        while frame:
            if not _is_protected(frame):
                frame.f_trace = _Tracer(frame, frame.f_lasti)
            frame = frame.f_back
        sys.settrace(_on_call)

    def _follow_lines() -> None:
        """A tracer sees every line already."""

    def _stop() -> None:
        sys.settrace(_displaced.pop())
