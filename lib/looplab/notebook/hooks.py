"""Puts every IPython cell inside `cell.running`, and keeps needless tracebacks away."""

import asyncio
import sys
from contextlib import ExitStack
from types import TracebackType
from typing import Any

from looplab.errors import NotYet, Stopped, TooManyCalls
from looplab.notebook import upstream
from looplab.runtime import cell

_ENDINGS = (NotYet, TooManyCalls, asyncio.CancelledError, BaseExceptionGroup)


class CellHooks:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._open: ExitStack | None = None
        self._info: object = None
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)

        def on_error(_: object, kind: type, error: BaseException, *more: Any, **rest: Any) -> None:
            halted = isinstance(error, _ENDINGS) and cell.current().halt
            if halted or isinstance(error, NotYet | Stopped):
                return
            if cell.current().explain_error(error):
                upstream.report_error(shell, error, f"{kind.__name__}: {error}")
            else:
                _drop_library_frames(sys.exc_info()[2])
                shell.showtraceback(running_compiled_code=True)

        shell.set_custom_exc((Exception, *_ENDINGS), on_error)

    def begin(self, source: str) -> None:
        self._open = ExitStack()
        self._open.enter_context(cell.running(source, "<cell>", self._shell.user_ns))

    def end(self, result: Any) -> None:
        """Does nothing the second time: not every kernel fires post_run_cell for every cell."""
        bracket, self._open, self._info = self._open, None, None
        if bracket is None:
            return
        error = result and (result.error_before_exec or result.error_in_exec)
        traceback: TracebackType | None = error.__traceback__ if error else None
        try:
            quiet = bracket.__exit__(type(error) if error else None, error, traceback)
        except Stopped:
            quiet = False
        except TooManyCalls as halt:
            quiet, error = False, halt
        if result is None:
            return
        if quiet:
            result.error_in_exec = None
        elif isinstance(error, TooManyCalls):
            # One line is enough under the note, and it makes Run All stop here.
            result.error_in_exec = error
            upstream.report_error(self._shell, error, f"TooManyCalls: {error}")

    def _before(self, info: Any) -> None:
        if self._open is None:  # a magic such as %%capture runs a cell inside the cell
            self._info = info
            self.begin(info.raw_cell)

    def _after(self, result: Any) -> None:
        if result is None or self._info is None or result.info is self._info:
            self.end(result)


def _drop_library_frames(traceback: TracebackType | None) -> None:
    """Ends a traceback at the learner's call: the message is for them, the code is not."""
    last_outside = None
    while traceback:
        if not str(traceback.tb_frame.f_globals.get("__name__")).startswith("looplab."):
            last_outside = traceback
        traceback = traceback.tb_next
    if last_outside:
        last_outside.tb_next = None
