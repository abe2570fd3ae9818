"""Keeps a cell's output up to date without letting the updates slow the cell down."""

import asyncio
import time
from typing import Any

from looplab import hosts
from looplab.tracing.recording import Recording

MIME_TYPE = "application/vnd.looplab.trace+json"

# The first few changes go out at once: a tool that blocks gives a timer no chance to fire.
_BURST = 4
_INTERVAL = 0.1
# Every update carries the whole trace, so a long one is sent less often: they may take a
# twentieth of the cell's time, but a slow moment never holds the next one back for long.
_WAIT_PER_COST = 20
_LONGEST_INTERVAL = 2.0


class LiveDisplay:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._host = hosts.current()
        self._id: Any = None
        self._allowance = float(_BURST)
        self._interval = _INTERVAL
        self._checked_at = time.monotonic()
        self._timer: asyncio.TimerHandle | None = None

    def changed(self) -> None:
        now = time.monotonic()
        earned = (now - self._checked_at) / self._interval
        self._allowance = min(_BURST, self._allowance + earned)
        self._checked_at = now
        if self._allowance >= 1:
            self._allowance -= 1
            self.publish()
            cost = time.monotonic() - now
            self._interval = min(max(_INTERVAL, cost * _WAIT_PER_COST), _LONGEST_INTERVAL)
        elif self._timer is None:
            self._retry_in((1 - self._allowance) * self._interval)

    def _retry_in(self, seconds: float) -> None:
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            return  # With no event loop, the next change or the end of the cell publishes.
        self._timer = loop.call_later(seconds, self._retry)

    def _retry(self) -> None:
        self._timer = None
        self.changed()

    def publish(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if not self._recording.steps:
            return
        bundle = {MIME_TYPE: self._recording.to_json(), "text/plain": self._recording.to_text()}
        if self._id is None:
            self._id = self._host.show(bundle)
        else:
            self._host.update(self._id, bundle)
