"""Questions and their answers as plain text."""

import json
from typing import Any


def describe(request: dict[str, Any]) -> str:
    """The request as plain text, for wherever a card cannot be drawn."""
    if request["kind"] == "ask":
        return str(request["prompt"])
    if request["kind"] == "approve":
        return "\n".join(filter(None, [request["question"], request["details"]]))
    lines = ["You are the model. This is all that you know:"]
    lines += [f"  {m['role']}: {describe_reply(m)}" for m in request["messages"]]
    lines += [
        f"  You may call {tool['name']}({', '.join(tool['parameters'].get('properties') or ())}): "
        f"{tool['description']}"
        for tool in request["tools"]
    ]
    return "\n".join(lines)


def describe_answer(answer: Any) -> str:
    if isinstance(answer, bool):
        return "Allowed" if answer else "Refused"
    return describe_reply(answer) if isinstance(answer, dict) else str(answer)


def describe_reply(reply: dict[str, Any]) -> str:
    calls = [f"{c['name']}({readable(c['arguments'], None)})" for c in reply.get("calls", ())]
    return " ".join(filter(None, [reply.get("text"), *calls]))


def readable(value: object, indent: int | None = 2) -> str:
    try:
        return json.dumps(value, indent=indent, ensure_ascii=False, default=repr)
    except (TypeError, ValueError):
        return repr(value)
