"""Finds the error in a body, in any of the shapes that providers give it."""

import json
import re
from dataclasses import dataclass
from typing import Any

from looplab.http import sse
from looplab.http.json_values import first_choice

_LONGEST_QUOTE = 400


@dataclass(frozen=True)
class Complaint:
    message: str
    labels: str = ""  # its type and code, which are steadier than its wording
    status: int | None = None  # where the body names one of its own


def shorten(text: str) -> str:
    text = " ".join(text[: _LONGEST_QUOTE * 10].split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def page_title(text: str) -> str | None:
    """The title of an HTML page ("" if it has none), or None if this is no page."""
    if not re.match(r"[\s\ufeff]*<(!|\?xml|html|head|body|title|h1|meta|div|p>)", text, re.I):
        return None
    title = re.search(r"<(?:title|h1)[^<>]*>([^<]*)", text[:20_000], re.I)
    return shorten(title[1]) if title else ""


def complaint_in(data: Any, failed: bool) -> Complaint | None:
    """The error in parsed JSON. Unless the status has `failed`, only a clear one counts."""
    if isinstance(data, list) and data:
        data = data[0]
    if not isinstance(data, dict):
        return None
    choice = first_choice(data)
    response = data.get("response")
    error = data.get("error") or choice.get("error")
    error = error or (response.get("error") if isinstance(response, dict) else None)
    if not error and choice.get("finish_reason") == "error":
        return Complaint("")
    if not error and not failed and "error" not in (data.get("object"), data.get("type")):
        return None
    if isinstance(error, str):
        return Complaint(shorten(error))
    fields = error if isinstance(error, dict) else data
    message = fields.get("message") or fields.get("detail") or fields
    if not isinstance(message, str):
        message = json.dumps(message, ensure_ascii=False, separators=(",", ":"))
    metadata = fields.get("metadata")
    if isinstance(metadata, dict) and isinstance(metadata.get("raw"), str):
        message = f"{message}: {metadata['raw']}"
    labels = " ".join(str(fields.get(name) or "") for name in ("type", "code", "param"))
    code = fields.get("code")
    status = code if isinstance(code, int) and 400 <= code < 600 else None
    return Complaint(shorten(message), labels, status)


def complaint_in_stream(text: str) -> Complaint | None:
    if '"error"' not in text:
        return None
    return next(filter(None, (complaint_in(each, failed=False) for each in sse.events(text))), None)
