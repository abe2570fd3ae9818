"""Reads messages of both wire formats. The input is whatever was sent, so nothing is assumed."""

import json
from dataclasses import dataclass
from typing import Any

from looplab.http.json_values import as_dict, as_list, parse
from looplab.tracing.snapshot import dumps


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str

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
    call_id: str = ""


def as_string(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else dumps(value)


def read_message(item: Any) -> Message:
    if not isinstance(item, dict):
        return Message("", as_string(item))
    call_id = as_string(item.get("tool_call_id") or item.get("call_id"))
    if item.get("type") == "function_call":
        return Message("assistant", calls=(_tool_call(call_id, item),))
    if item.get("type") == "function_call_output":
        return Message("tool", _text(item.get("output")), call_id=call_id)
    if item.get("type") == "reasoning":
        return Message("assistant")
    calls = tuple(
        _tool_call(as_string(call.get("id")), as_dict(call.get("function")))
        for call in map(as_dict, as_list(item.get("tool_calls")))
    )
    text = _text(item.get("content") or item.get("refusal"))
    return Message(as_string(item.get("role")), text, calls, call_id)


def _tool_call(call_id: str, function: dict[str, Any]) -> ToolCall:
    return ToolCall(call_id, as_string(function.get("name")), as_string(function.get("arguments")))


def _text(content: Any) -> str:
    if not isinstance(content, list):
        return as_string(content)
    return "".join(as_string(as_dict(part).get("text", part)) for part in content)
