"""The ways in which a cell ends early without a fault in its code."""

import asyncio


class NotYet(BaseException):
    """Ends a cell quietly with its message: no traceback, and Run All goes on."""

    title = "Not yet"


class Stopped(asyncio.CancelledError):
    """Stop was pressed. A cancellation, so that tasks end on it without a complaint."""


class TooManyCalls(BaseException):
    """Not an Exception, so that a retry loop does not swallow it."""
