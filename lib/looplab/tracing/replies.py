"""Reads a model's reply: whole or streamed, Chat Completions or Responses, or an error."""

import re
from dataclasses import dataclass, field
from typing import Any

from looplab.http import sse
from looplab.http.json_values import as_dict, as_list, first_choice, parse
from looplab.tracing.messages import as_string

_LAST_EVENT = re.compile(
    rb'^data: ?(\[DONE\]|.*"type": ?"response\.(completed|incomplete|failed)".*\n)', re.MULTILINE
)


@dataclass
class Reply:
    items: list[Any] = field(default_factory=list)
    id: str = ""
    error: str = ""
    cut_off: bool = False
    tokens_in: int | None = None
    tokens_out: int | None = None
    pieces: int = 0


def ends_stream(tail: bytes) -> bool:
    return _LAST_EVENT.search(tail) is not None


def read_reply(body: str) -> Reply:
    if not sse.has_events(body):
        return _read_whole(parse(body))
    events = sse.events(body)
    of_responses = any(as_string(event.get("type")).startswith("response.") for event in events)
    reply = _read_whole(_join_events(events) if of_responses else _join_chunks(events))
    reply.pieces = len(events)
    return reply


def _read_whole(value: Any) -> Reply:
    # Gemini wraps its errors in a list.
    data = as_dict(value[0] if isinstance(value, list) and value else value)
    choice = first_choice(data)
    usage = as_dict(data.get("usage"))
    error = data.get("error") or choice.get("error") or data.get("message") or data.get("detail")
    return Reply(
        items=[choice["message"]] if choice.get("message") else as_list(data.get("output")),
        id=as_string(data.get("id")),
        error=as_string(as_dict(error).get("message") or error),
        cut_off=choice.get("finish_reason") == "length" or data.get("status") == "incomplete",
        tokens_in=_count(usage.get("prompt_tokens", usage.get("input_tokens"))),
        tokens_out=_count(usage.get("completion_tokens", usage.get("output_tokens"))),
    )


def _count(value: Any) -> int | None:
    return value if type(value) is int and 0 <= value < 2**40 else None


def _join_chunks(chunks: list[dict[str, Any]]) -> dict[str, Any]:
    """The completion that these chunks add up to."""
    whole: dict[str, Any] = {}
    text = ""
    calls: dict[str, dict[str, Any]] = {}
    finish_reason = None
    for chunk in chunks:
        whole.update({key: chunk[key] for key in ("usage", "error") if chunk.get(key)})
        choice = first_choice(chunk)
        finish_reason = choice.get("finish_reason") or finish_reason
        delta = as_dict(choice.get("delta"))
        text += as_string(delta.get("content"))
        for piece in map(as_dict, as_list(delta.get("tool_calls"))):
            _add_piece(calls, piece)
    message: dict[str, Any] = {"role": "assistant", "content": text or None}
    if calls:
        message["tool_calls"] = list(calls.values())
    if text or calls or finish_reason:
        whole["choices"] = [{"message": message, "finish_reason": finish_reason}]
    return whole


def _add_piece(calls: dict[str, dict[str, Any]], piece: dict[str, Any]) -> None:
    # Some providers leave out the index, or give every call index 0: a new id means a new call.
    index, call_id = as_string(piece.get("index")), piece.get("id")
    if index in calls and call_id and call_id != calls[index]["id"]:
        calls[f"done {len(calls)}"] = calls.pop(index)
    empty = {"id": call_id, "type": "function", "function": {"name": "", "arguments": ""}}
    function = calls.setdefault(index, empty)["function"]
    added = as_dict(piece.get("function"))
    function["name"] = function["name"] or as_string(added.get("name"))
    function["arguments"] += as_string(added.get("arguments"))


def _join_events(events: list[dict[str, Any]]) -> dict[str, Any]:
    """The final response of a Responses stream, or as much text as has arrived."""
    for event in reversed(events):
        if event.get("type") in ("response.completed", "response.incomplete", "response.failed"):
            return as_dict(event.get("response"))
        if event.get("type") == "error":
            return {"error": event.get("error") or event.get("message")}
    deltas = (e.get("delta") for e in events if e.get("type") == "response.output_text.delta")
    text = "".join(map(as_string, deltas))
    return {"output": [{"type": "message", "role": "assistant", "content": text}] if text else []}
