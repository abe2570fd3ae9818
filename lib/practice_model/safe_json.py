"""Reads untrusted JSON, refusing deep nesting and numbers that are not finite."""

import json
import math
from itertools import accumulate
from typing import Any

MAX_DEPTH = 64

_STEPS = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in _STEPS)


class TooDeep(ValueError):
    """The text nests lists and objects past MAX_DEPTH."""


def loads(text: str) -> Any:
    """Like `json.loads`, but NaN, infinities and deep nesting raise ValueError."""
    if _too_deep(text):
        raise TooDeep
    return json.loads(text, parse_constant=_finite, parse_float=_finite)


def as_object(text: str) -> dict[str, Any] | None:
    """The JSON object in the text, or None if it holds anything else."""
    try:
        value = loads(text)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text[:20]} is not a number that JSON can hold")
    return number


def _too_deep(text: str) -> bool:
    # Measured before parsing: in a browser, overflowing the parser's stack kills Python.
    unescaped = text.encode("ascii", "replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = b"".join(unescaped.split(b'"')[::2]).translate(None, _NOT_BRACKETS)
    return any(map(MAX_DEPTH.__lt__, accumulate(map(_STEPS.__getitem__, brackets))))
