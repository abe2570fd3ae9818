"""Reads JSON of unknown shape without raising."""

import json
from typing import Any


def parse(text: str | bytes) -> Any:
    """The JSON value, or None for text that is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def first_choice(data: Any) -> dict[str, Any]:
    return as_dict(next(iter(as_list(as_dict(data).get("choices"))), None))
