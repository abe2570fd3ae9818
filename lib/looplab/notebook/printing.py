"""Redacts keys from what a cell prints, and limits how much reaches the page."""

import asyncio
import io
import sys
import time
from itertools import groupby
from typing import TextIO

from looplab import providers

# Each write is a message to the page. After this many in a cell, they are sent in batches.
_WRITES_AT_ONCE = 400
_INTERVAL = 0.25
_MAX_CHARACTERS = 200_000
_CUT_OFF = f"\n[This cell has printed {_MAX_CHARACTERS:,} characters. The rest is not shown.]\n"


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, printer: "Printer") -> None:
        self.name, self._printer = name, printer

    def write(self, text: str) -> int:
        self._printer.write(self.name, text)
        return len(text)


class Printer:
    """Replaces `sys.stdout` and `sys.stderr`, so that all that is printed passes through it."""

    def __init__(self) -> None:
        self._originals: dict[str, TextIO] = {}
        self._held: list[tuple[str, str]] = []
        self._writes = self._characters = 0
        self._flushed_at = 0.0

    def start_cell(self) -> None:
        self._writes = self._characters = 0
        # Not at start-up, because the kernel installs its streams after that.
        if not self._originals:
            self._originals = {"stdout": sys.stdout, "stderr": sys.stderr}
            sys.stdout, sys.stderr = _Stream("stdout", self), _Stream("stderr", self)

    def write(self, stream: str, text: str) -> None:
        room = _MAX_CHARACTERS - self._characters
        if room < 0:
            return
        text = providers.redact(text)
        self._writes += 1
        self._characters += len(text)
        self._held.append((stream, text[:room]))
        if len(text) > room:
            self._held.append(("stderr", _CUT_OFF))
        due = time.monotonic() > self._flushed_at + _INTERVAL
        if self._writes <= _WRITES_AT_ONCE or due or len(text) > room:
            self.flush()
        elif len(self._held) == 1:
            asyncio.get_event_loop().call_later(_INTERVAL, self.flush)

    def flush(self) -> None:
        held, self._held = self._held, []
        self._flushed_at = time.monotonic()
        for stream, writes in groupby(held, key=lambda write: write[0]):
            self._originals[stream].write("".join(text for _, text in writes))
