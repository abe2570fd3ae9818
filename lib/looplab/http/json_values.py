"""Reads JSON of unknown shape without raising."""

import json
from typing import Any

Json = dict[str, Any]


def parse(text: str | bytes) -> Any:
    """The JSON value, or None for text that is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def as_dict(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def dicts_in(value: Any) -> list[Json]:
    return [item for item in as_list(value) if isinstance(item, dict)]


def first_choice(data: Any) -> Json:
    return as_dict(next(iter(as_list(as_dict(data).get("choices"))), None))
