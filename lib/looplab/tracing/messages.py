"""Reads messages of every wire format. The input is whatever was sent, so nothing is assumed."""

import json
from dataclasses import dataclass, field
from typing import Any

from looplab.http.json_values import Json, as_dict, as_list, dicts_in, parse
from looplab.tracing.snapshot import dumps

_NOT_WORDS = ("tool_use", "tool_result", "thinking", "redacted_thinking")


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON text, or something that ought to have been
    # The call as a provider wrote it: some insist on seeing their own extra fields again.
    original: Json = field(default_factory=dict, compare=False)

    def written(self) -> str:
        """As Python would write it: ping(host="example.org")."""
        values = parse(self.arguments)
        if not isinstance(values, dict):
            return f"{self.name}({self.arguments})"
        pairs = (f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in values.items())
        return f"{self.name}({', '.join(pairs)})"


@dataclass(frozen=True)
class Message:
    role: str
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""  # for a tool result, the id of its call


def as_string(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else dumps(value)


def messages_in(body: Any) -> list[Any] | None:
    """A request's list of messages as it was sent, or None if it has none."""
    if not isinstance(body, dict):
        return None
    messages = body.get("messages", body.get("input"))
    if isinstance(messages, str) and "messages" not in body:
        return [{"role": "user", "content": messages}]
    return messages if isinstance(messages, list) else None


def read_message(item: Any) -> Message:
    """The message, or the first of those that it holds."""
    return read_messages(item)[0]


def read_messages(item: Any) -> list[Message]:
    """In Anthropic's format one message holds all of a turn's results, and perhaps words too."""
    results = [
        Message("tool", _text(block.get("content")), call_id=as_string(block.get("tool_use_id")))
        for block in _blocks(item, "tool_result")
    ]
    rest = _read_rest(item)
    return results if results and not rest.text else [*results, rest]


def _blocks(item: Any, kind: str) -> list[Json]:
    return [block for block in dicts_in(as_dict(item).get("content")) if block.get("type") == kind]


def _read_rest(item: Any) -> Message:
    if not isinstance(item, dict):
        return Message("", as_string(item))
    call_id = as_string(item.get("tool_call_id") or item.get("call_id"))
    if item.get("type") == "function_call":
        return Message("assistant", calls=(_tool_call(call_id, item, item),))
    if item.get("type") == "function_call_output":
        return Message("tool", _text(item.get("output")), call_id=call_id)
    if item.get("type") == "reasoning":
        return Message("assistant")
    calls = tuple(
        _tool_call(call.get("id"), as_dict(call.get("function")), call)
        for call in map(as_dict, as_list(item.get("tool_calls")))
    )
    calls += tuple(
        _tool_call(block.get("id"), {**block, "arguments": block.get("input")}, block)
        for block in _blocks(item, "tool_use")
    )
    text = _text(item.get("content") or item.get("refusal"))
    return Message(as_string(item.get("role")), text, calls, call_id)


def _tool_call(call_id: Any, function: Json, original: Json) -> ToolCall:
    name, arguments = as_string(function.get("name")), as_string(function.get("arguments"))
    return ToolCall(as_string(call_id), name, arguments, original)


def _text(content: Any) -> str:
    if not isinstance(content, list):
        return as_string(content)
    parts = (part for part in content if as_dict(part).get("type") not in _NOT_WORDS)
    return "".join(as_string(as_dict(part).get("text", part)) for part in parts)
