"""Hides keys in whatever is shown, saved or returned to the learner's code."""

import json
import re
from collections.abc import Iterator
from typing import Any, AnyStr
from urllib.parse import quote

from looplab.providers.keys import find_keys

HIDDEN = "[key hidden]"

# Shorter keys are fillers such as "x" or "ollama": hiding them would damage ordinary text.
_SHORTEST = 8
_FILLERS = {"anything", "whatever", "not-needed", "lm-studio", "placeholder", "practice"}
# A part of a key is hidden too, from this length on: longer than any provider's prefix.
_PART = 16
_MASKED = re.compile(r"(?<![\w-])([\w+/-]{3,24})(?:\*{3,}|\.{3}|…)([\w+/=-]{2,8})(?![\w-])")

# Whatever its shape, this is a key: the third argument of `connect`, or its `api_key`.
_GIVEN_TO_CONNECT = re.compile(
    r"""\bconnect\((?:[^,()]+,[^,()]+,|[^()]*?\bapi_key\s*=)\s*["']([^"'\s]+)["']"""
)

_protected: dict[str, None] = {}
_short: dict[str, None] = {}


def protect(key: str) -> None:
    """Hides this key from now on, also after the learner has moved to another one."""
    if len(key) < _SHORTEST or key in _FILLERS:
        if key:
            _short[key] = None
        return
    escaped = json.dumps(key)[1:-1]
    for form in (key, escaped, escaped.replace("/", "\\/"), quote(key, safe="")):
        _protected[form] = None


def protect_typed_keys(source: str) -> bool:
    """Protects each key that is written into source code. Returns whether it holds any key."""
    for key in (*find_keys(source), *_GIVEN_TO_CONNECT.findall(source)):
        protect(key)
    return bool(key_spans(source))


def holds_key(text: str) -> bool:
    """Whether the text has a key in any form, even masked, and so must not be stored or shared."""
    return protect_typed_keys(text) or redact(text) != text


def protected_keys() -> list[str]:
    return list(_protected)


def key_spans(text: str) -> list[tuple[int, int]]:
    """Where the text has a protected key or a long part of one: in order, without overlaps."""
    spans: list[tuple[int, int]] = []
    for start, end in sorted(span for key in _protected for span in _parts_of(key, text)):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def _parts_of(key: str, text: str) -> Iterator[tuple[int, int]]:
    """Any long part holds one of the key's blocks, so a few fast searches find them all."""
    size = _PART // 2
    for offset in range(0, len(key) - size + 1, size):
        block = key[offset : offset + size]
        at = text.find(block)
        while at >= 0:
            shift, start, end = at - offset, at, at + size
            while start > max(shift, 0) and text[start - 1] == key[start - 1 - shift]:
                start -= 1
            while end < min(len(text), shift + len(key)) and text[end] == key[end - shift]:
                end += 1
            if end - start >= min(_PART, len(key)):
                yield start, end
            at = text.find(block, at + 1)


def _hide_if_protected(match: re.Match[str]) -> str:
    ours = any(key.startswith(match[1]) and key.endswith(match[2]) for key in _protected)
    return HIDDEN if ours else match[0]


def redact(text: AnyStr) -> AnyStr:
    """The text with every protected key hidden. JSON stays valid."""
    if not _protected and not _short:
        return text
    if isinstance(text, bytes):
        return redact(text.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    pieces, done = [], 0
    for start, end in key_spans(text):
        pieces += [text[done:start], HIDDEN]
        done = end
    text = "".join(pieces) + text[done:]
    if "***" in text or "..." in text or "…" in text:
        text = _MASKED.sub(_hide_if_protected, text)
    for key in _short:
        if f"Bearer {key}" in text:
            text = re.sub(rf"Bearer {re.escape(key)}(?![\w-])", f"Bearer {HIDDEN}", text)
    return text


def redact_data(value: Any) -> Any:
    """A copy of JSON-like data with every protected key hidden."""
    if not _protected and not _short:
        return value
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, dict):
        return {redact_data(name): redact_data(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact_data(item) for item in value]
    return value
