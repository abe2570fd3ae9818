"""Redacts keys from what a cell prints, and limits how much reaches the page."""

import asyncio
import time
from collections.abc import Callable
from itertools import groupby

from looplab import providers

# Each write is a message to the page. After this many in a cell, they are sent in batches.
_WRITES_AT_ONCE = 400
_INTERVAL = 0.25
_MAX_CHARACTERS = 200_000
_ENOUGH = f"\n[This cell has printed {_MAX_CHARACTERS:,} characters. The rest is not shown.]\n"


class Printer:
    """Stands between one cell's stdout and stderr and the page."""

    def __init__(self, publish: Callable[[str, str], None]) -> None:
        self._publish = publish
        self._held: list[tuple[str, str]] = []
        self._writes = self._characters = 0
        self._flushed_at = 0.0

    def write(self, stream: str, text: str) -> None:
        room = _MAX_CHARACTERS - self._characters
        if room < 0:
            return
        text = providers.redact(text)
        self._writes += 1
        self._characters += len(text)
        self._held.append((stream, text[:room]))
        if len(text) > room:
            self._held.append(("stderr", _ENOUGH))
        due = time.monotonic() > self._flushed_at + _INTERVAL
        if self._writes <= _WRITES_AT_ONCE or due or len(text) > room:
            self.flush()
        elif len(self._held) == 1:
            asyncio.get_event_loop().call_later(_INTERVAL, self.flush)

    def flush(self) -> None:
        held, self._held = self._held, []
        self._flushed_at = time.monotonic()
        for stream, writes in groupby(held, key=lambda write: write[0]):
            self._publish(stream, "".join(text for _, text in writes))
