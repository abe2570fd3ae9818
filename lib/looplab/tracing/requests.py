"""Stores a request so that a trace grows with the conversation, not with its square."""

import re
from collections.abc import Mapping
from typing import Any

from looplab.tracing.conversations import Edit
from looplab.tracing.recording import Recording
from looplab.tracing.snapshot import clean, clip, dumps, snapshot

MAX_TEXT = 100_000

_SECRET_HEADERS = ("authorization", "api-key", "x-api-key", "x-goog-api-key")
_SCHEME = re.compile(r"(Bearer|Basic)\b\s*", re.IGNORECASE)


def store_headers(recording: Recording, headers: Mapping[str, str], secret: str = "$TOKEN") -> int:
    """Keeps the headers, with the shell variable `secret` in place of any credential."""
    shown = {name: _header_value(name, value, secret) for name, value in headers.items()}
    return recording.store(clean(dumps(shown)))


def _header_value(name: str, value: str, secret: str) -> str:
    if name.lower() in ("cookie", "set-cookie"):
        return "(not recorded)"
    if name.lower() not in _SECRET_HEADERS:
        return value
    # Whatever stands here is a secret, also one that the library was never told about.
    scheme = _SCHEME.match(value)
    before = scheme[0] if scheme else ""
    return before + (secret if value != before else "")


def store_value(recording: Recording, value: Any, call: dict[str, Any]) -> int:
    # Cleaned again: JSON escapes and stream chunks can hide a key from a search of the raw body.
    text = clean(dumps(value))
    if len(text) > MAX_TEXT:
        call["clipped"] = True
        text = snapshot(value, MAX_TEXT)
    return recording.store(text)


def store_text(recording: Recording, text: str, call: dict[str, Any]) -> int:
    if len(text) > MAX_TEXT:
        call["clipped"] = True
    return recording.store(clip(text, MAX_TEXT))


def store_body(
    recording: Recording, body: dict[str, Any], edits: list[Edit], call: dict[str, Any]
) -> None:
    """Keeps the body's fields in their order, and of its messages only what has changed."""
    list_name = "messages" if "messages" in body else "input"
    call["fields"] = [
        [
            clean(name),
            None
            if name == list_name and isinstance(value, list)
            else store_value(recording, value, call),
        ]
        for name, value in body.items()
    ]
    call["edits"] = [
        [start, dropped, [store_value(recording, item, call) for item in added]]
        for start, dropped, added in edits
    ]
