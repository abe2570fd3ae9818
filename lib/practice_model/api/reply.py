"""An HTTP reply, independent of any server."""

import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from practice_model.reasoning.types import Decision

Json = dict[str, Any]

REASON_HEADER = "X-Practice-Reason"
DECLINED_HEADER = "X-Practice-Declined"
SUGGESTION_HEADER = "X-Practice-Suggestion"
UNFOLLOWED_HEADER = "X-Practice-Unfollowed"
DECISION_HEADERS = (REASON_HEADER, DECLINED_HEADER, SUGGESTION_HEADER, UNFOLLOWED_HEADER)
_MAX_HEADER = 600


@dataclass(frozen=True)
class Reply:
    """A status, headers and a body in chunks: one chunk for JSON, one per event for a stream."""

    status: int
    headers: dict[str, str]
    chunks: list[bytes]


def json_reply(body: Json, status: int = 200, headers: dict[str, str] | None = None) -> Reply:
    headers = {"Content-Type": "application/json", **(headers or {})}
    return Reply(status, headers, [json.dumps(body).encode()])


def stream_reply(chunks: list[bytes], headers: dict[str, str]) -> Reply:
    return Reply(200, {"Content-Type": "text/event-stream", **headers}, chunks)


def decision_headers(decision: Decision) -> dict[str, str]:
    """What the simulator says about its reply. It travels outside the message."""
    unfollowed = "\n".join(decision.unfollowed)
    values = (decision.reason, decision.declined, decision.suggestion, unfollowed)
    return {
        name: quote(value[:_MAX_HEADER], errors="replace")
        for name, value in zip(DECISION_HEADERS, values, strict=True)
        if value
    }
