"""Hides a key that arrives in pieces: cut by the network, or spread over a stream's events."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from looplab.http import sse
from looplab.providers.redaction import key_spans, protected_keys, redact

# The fields of an event that a client joins to those of the events before it.
_JOINED = {
    *("content", "arguments", "delta", "text", "refusal", "reasoning", "reasoning_content"),
    *("partial_json", "thinking"),
}
# A reader may stop at one of these, so nothing can be held past it.
_FINAL_EVENT = re.compile(
    rb'\[DONE\]|"error"|"finish_reason": ?"|\.done\b|response\.completed|"content_block_stop"'
)


@dataclass
class _Line:
    raw: bytes
    event: Any = None
    # (what it is joined with, the object that holds it, its name there)
    pieces: list[tuple[str, dict[str, Any], str]] = field(default_factory=list)

    def rewrite(self) -> None:
        ending = self.raw[len(self.raw.rstrip(b"\r\n")) :]
        self.raw = b"data: " + json.dumps(self.event).encode() + ending


def _pieces(value: Any, path: str = "") -> Iterator[tuple[str, dict[str, Any], str]]:
    if isinstance(value, list):
        for item in value:
            yield from _pieces(item, path)
    elif isinstance(value, dict):
        for name, item in value.items():
            place = f"{path}/{value.get('index', '')}/{name}"
            if name in _JOINED and isinstance(item, str) and item:
                yield place, value, name
            else:
                yield from _pieces(item, place)


def _read(raw: bytes) -> _Line:
    line = _Line(raw)
    for event in sse.events(raw.decode(errors="replace")):
        with suppress(RecursionError):
            line.event, line.pieces = event, list(_pieces(event))
    return line


def _may_start_key(text: str) -> bool:
    return any(
        text.endswith(key[:length]) for key in protected_keys() for length in range(1, len(key))
    )


class StreamRedactor:
    """Passes a body on as it arrives, holding back only what could still turn out to be a key."""

    def __init__(self) -> None:
        self._partial = bytearray()
        self._held: list[_Line] = []

    def feed(self, chunk: bytes) -> bytes:
        """Takes the next bytes, and returns those that are now safe (perhaps none)."""
        if not protected_keys() and not self._partial:
            return redact(chunk)
        whole, newline, rest = chunk.rpartition(b"\n")
        if not newline:
            self._partial += rest
            return b""
        block = bytes(self._partial) + whole + newline
        self._partial[:] = rest
        if not self._held and b"data:" not in block:
            return redact(block)
        return b"".join(map(self._take, block.splitlines(keepends=True)))

    def flush(self) -> bytes:
        """Returns what is left, once the body has ended."""
        self._held.append(_read(bytes(self._partial)))
        self._partial.clear()
        return self._release()

    def _take(self, raw: bytes) -> bytes:
        line = _read(raw)
        self._held.append(line)
        if line.pieces:
            waiting = any(_may_start_key(self._joined(place)) for place, _, _ in line.pieces)
        else:
            waiting = len(self._held) > 1 and not _FINAL_EVENT.search(raw)
        return b"" if waiting else self._release()

    def _places(self) -> set[str]:
        return {place for line in self._held for place, _, _ in line.pieces}

    def _at(self, wanted: str) -> Iterator[tuple[_Line, dict[str, Any], str]]:
        for line in self._held:
            for place, holder, name in line.pieces:
                if place == wanted:
                    yield line, holder, name

    def _joined(self, place: str) -> str:
        return "".join(holder[name] for _, holder, name in self._at(place))

    def _release(self) -> bytes:
        for place in self._places():
            if key_spans(joined := self._joined(place)):
                # The first event takes the whole text, so that the number of events is the same.
                text = redact(joined)
                for line, holder, name in self._at(place):
                    holder[name], text = text, ""
                    line.rewrite()
        held, self._held = self._held, []
        return b"".join(redact(line.raw) for line in held)


def redact_body(body: bytes) -> bytes:
    """A whole response body, plain or streamed, with every protected key hidden."""
    redactor = StreamRedactor()
    return redactor.feed(body) + redactor.flush()
