"""Reads server-sent events. Model APIs put each event's JSON on one `data:` line."""

import re
from typing import Any

from looplab.http.json_values import parse

_DATA = re.compile(r"^data:(.*)", re.MULTILINE)


def has_events(text: str) -> bool:
    return _DATA.search(text) is not None


def events(text: str) -> list[dict[str, Any]]:
    """The events that are JSON objects, which leaves out `[DONE]` and a half-received line."""
    return [event for event in map(parse, _DATA.findall(text)) if isinstance(event, dict)]
