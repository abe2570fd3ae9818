"""Notices the lines at which the learner's code runs a tool and appends its result.

Requests show what happened between two calls, but not where. So from a model's tool request to
the next call, a profile function watches for those two moments. It adds no step of its own.
"""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from looplab.tracing import sources
from looplab.tracing.conversations import Conversation

# After this many calls and returns it gives up, so that a busy tool is never slowed for long.
MAX_EVENTS = 10_000


class _Profiler:
    def __init__(self, awaiting_tools: Callable[[], Conversation | None]) -> None:
        self._awaiting_tools = awaiting_tools
        self._events_left = MAX_EVENTS

    def __call__(self, frame: FrameType, event: str, function: Any) -> None:
        self._events_left -= 1
        if self._events_left <= 0:
            stop()
        elif event == "call":
            if sources.is_learners(frame):
                self._on_call(frame.f_code.co_name)
        elif event == "c_call" and _grows_messages(function) and sources.is_learners(frame):
            self._on_append(len(function.__self__))

    def _on_call(self, name: str) -> None:
        waiting = self._awaiting_tools()
        if waiting and any(call.name == name for call in waiting.reply.calls):
            waiting.ran_at.setdefault(name, sources.running_now())

    def _on_append(self, position: int) -> None:
        if waiting := self._awaiting_tools():
            waiting.appended_at[position] = sources.running_now()


def _grows_messages(function: Any) -> bool:
    if getattr(function, "__name__", "") not in ("append", "extend"):
        return False
    items = getattr(function, "__self__", None)
    first = items[0] if type(items) is list and items else None
    return type(first) is dict and "role" in first


def start(awaiting_tools: Callable[[], Conversation | None]) -> None:
    """Profiles until `stop`, unless another profiler is running."""
    stop()
    if sys.getprofile() is None and awaiting_tools():
        sys.setprofile(_Profiler(awaiting_tools))


def stop() -> None:
    if isinstance(sys.getprofile(), _Profiler):
        sys.setprofile(None)
