"""Finds the error in a body. problems.json lists where providers put it, under `error_body`."""

import json
import re
from dataclasses import dataclass
from typing import Any

from looplab.http import sse
from looplab.http.json_values import as_dict, first_choice
from looplab.providers.presets import read_data


@dataclass(frozen=True)
class ServerError:
    message: str
    labels: str = ""  # its type and code, which are steadier than its wording
    status: int | None = None  # where the body names one of its own


def _rule(name: str) -> Any:
    return read_data("problems")["error_body"][name]


def _values(data: Any, rule: str) -> list[Any]:
    """The values that are not empty at a rule's paths, such as `choices.0.error`."""
    found = []
    for path in _rule(rule):
        value = data
        for part in path.split("."):
            value = (
                value[0]
                if part == "0" and isinstance(value, list) and value
                else as_dict(value).get(part)
            )
        found.append(value)
    return list(filter(None, found))


def shorten(text: str) -> str:
    limit = _rule("longest_quote")
    text = " ".join(text[: limit * 10].split())
    return text if len(text) <= limit else f"{text[:limit]}…"


def page_title(text: str) -> str | None:
    """The title of an HTML page ("" if it has none), or None if this is no page."""
    if not re.match(_rule("html"), text.replace("\ufeff", ""), re.I):
        return None
    title = re.search(_rule("html_title"), text[:20_000], re.I)
    return shorten(title[1]) if title else ""


def error_in(data: Any, failed: bool) -> ServerError | None:
    """The error in parsed JSON. Unless the status has `failed`, only a clear one counts."""
    if isinstance(data, list) and data:
        data = data[0]
    if not isinstance(data, dict):
        return None
    error = next(iter(_values(data, "error")), None)
    if not error and first_choice(data).get("finish_reason") == "error":
        return ServerError("")
    if not error and not failed and "error" not in _values(data, "type"):
        return None
    if isinstance(error, str):
        return ServerError(error)
    fields = as_dict(error) or data
    message = ": ".join(
        part
        if isinstance(part, str)
        else json.dumps(part, ensure_ascii=False, separators=(",", ":"))
        for part in (
            next(iter(_values(fields, "message")), fields),
            *_values(fields, "upstream_message"),
        )
    )
    labels = " ".join(map(str, _values(fields, "labels")))
    code = fields.get("code")
    status = code if isinstance(code, int) and 400 <= code < 600 else None
    return ServerError(message, labels, status)


def error_in_stream(text: str) -> ServerError | None:
    if '"error"' not in text:
        return None
    return next(filter(None, (error_in(each, failed=False) for each in sse.events(text))), None)
