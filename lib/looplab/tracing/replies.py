"""Reads a model's reply: whole or streamed, in any wire format, or an error."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from looplab.http import sse
from looplab.http.json_values import as_dict, as_list, first_choice, parse
from looplab.tracing.messages import Message, as_string, read_message

_LAST_EVENT = re.compile(
    rb'^data: ?(\[DONE\]|.*"type": ?"(message_stop|response\.(completed|incomplete|failed))".*\n)',
    re.MULTILINE,
)
_CACHE_COUNTS = ("cache_read_input_tokens", "cache_creation_input_tokens")


@dataclass
class Reply:
    items: list[Any] = field(default_factory=list)
    id: str = ""
    error: str = ""
    cut_off: bool = False
    tokens_in: int | None = None
    tokens_out: int | None = None
    pieces: int = 0

    @cached_property
    def message(self) -> Message:
        """The reply as one message. The Responses API gives text and calls as separate items."""
        parts = [read_message(item) for item in self.items]
        calls = tuple(call for part in parts for call in part.calls)
        return Message("assistant", "".join(part.text for part in parts), calls)


def ends_stream(tail: bytes) -> bool:
    return _LAST_EVENT.search(tail) is not None


def read_reply(body: str) -> Reply:
    if not sse.has_events(body):
        return read_whole(parse(body))
    events = sse.events(body)
    kinds = [as_string(event.get("type")) for event in events]
    if "message_start" in kinds:
        reply = read_whole(_join_anthropic_events(events))
    elif any(kind.startswith("response.") for kind in kinds):
        reply = read_whole(_join_responses_events(events))
    else:
        reply = read_whole(_join_chat_chunks(events))
    reply.pieces = len(events)
    return reply


def read_whole(value: Any) -> Reply:
    # Gemini wraps its errors in a list.
    data = as_dict(value[0] if isinstance(value, list) and value else value)
    if data.get("type") == "message" and isinstance(data.get("content"), list):
        return _read_anthropic(data)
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


def _read_anthropic(data: dict[str, Any]) -> Reply:
    """A reply of Anthropic's, whose `input_tokens` leave out those that the cache took."""
    usage = as_dict(data.get("usage"))
    sent = _count(usage.get("input_tokens"))
    cached = sum(_count(usage.get(name)) or 0 for name in _CACHE_COUNTS)
    return Reply(
        items=[{"role": "assistant", "content": data["content"]}],
        error=as_string(as_dict(data.get("error")).get("message")),
        cut_off=data.get("stop_reason") == "max_tokens",
        tokens_in=None if sent is None else sent + cached,
        tokens_out=_count(usage.get("output_tokens")),
    )


def _count(value: Any) -> int | None:
    return value if type(value) is int and 0 <= value < 2**40 else None


def _join_chat_chunks(chunks: list[dict[str, Any]]) -> dict[str, Any]:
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


def _join_anthropic_events(events: list[dict[str, Any]]) -> dict[str, Any]:
    """The message that a stream of Anthropic's adds up to."""
    whole: dict[str, Any] = {"type": "message", "usage": {}}
    blocks: dict[str, dict[str, Any]] = {}
    for event in events:
        delta, index = as_dict(event.get("delta")), as_string(event.get("index"))
        whole["usage"] |= as_dict(as_dict(event.get("message", event)).get("usage"))
        if event.get("type") == "content_block_start":
            blocks[index] = dict(as_dict(event.get("content_block")))
        elif event.get("type") == "message_delta":
            whole["stop_reason"] = delta.get("stop_reason")
        elif event.get("type") == "error":
            whole["error"] = event.get("error")
        elif index in blocks:
            for name in delta.keys() - {"type"}:
                blocks[index][name] = as_string(blocks[index].get(name)) + as_string(delta[name])
    for block in blocks.values():
        if written := block.pop("partial_json", ""):
            block["input"] = written if (value := parse(written)) is None else value
    return whole | {"content": list(blocks.values())}


def _join_responses_events(events: list[dict[str, Any]]) -> dict[str, Any]:
    """The final response of a Responses stream, or as much text as has arrived."""
    for event in reversed(events):
        if event.get("type") in ("response.completed", "response.incomplete", "response.failed"):
            return as_dict(event.get("response"))
        if event.get("type") == "error":
            return {"error": event.get("error") or event.get("message")}
    deltas = (e.get("delta") for e in events if e.get("type") == "response.output_text.delta")
    text = "".join(map(as_string, deltas))
    return {"output": [{"type": "message", "role": "assistant", "content": text}] if text else []}
