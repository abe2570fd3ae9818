"""Reads a model call and rewrites its reply, the same way for every wire format."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from looplab import hosts
from looplab.client import practice
from looplab.http import Request, Response
from looplab.http.json_values import as_dict, as_list
from practice_model.api.chat_stream import chat_chunks
from practice_model.api.messages import tool_input
from practice_model.api.messages_stream import message_chunks
from practice_model.api.responses_stream import response_chunks

Json = dict[str, Any]


@dataclass(frozen=True)
class Call:
    name: str
    arguments: str  # JSON text, or something that ought to have been
    id: str = ""
    # The call as a provider wrote it: some insist on seeing their own extra fields again.
    original: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Turn:
    """One message: what the model wrote, or what it was sent."""

    text: str = ""
    calls: tuple[Call, ...] = ()
    role: str = "assistant"
    answers: str = ""  # for a tool result, the id of its call
    cut_off: bool = False


def _dicts(value: object) -> list[Json]:
    return [item for item in as_list(value) if isinstance(item, dict)]


def _text(content: object) -> str:
    if isinstance(content, str):
        return content
    return "".join(str(part.get("text", "")) for part in _dicts(content))


def _call(function: Json, call_id: object, original: Json) -> Call:
    arguments = function.get("arguments") or "{}"
    written = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return Call(str(function.get("name", "")), written, str(call_id or ""), original)


class ModelCall(ABC):
    """A request to a model. It need not be valid: what is unreadable counts as absent."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self.body = as_dict(request.json())

    @staticmethod
    def of(request: Request) -> "ModelCall":
        if request.api == "messages":
            return _Messages(request)
        return _Chat(request) if request.api == "chat" else _Responses(request)

    @abstractmethod
    def history(self) -> list[Turn]: ...

    @abstractmethod
    def read(self, reply: Json) -> Turn | None:
        """What the model wrote, or None if this is an error or no reply at all."""

    @abstractmethod
    def _write(self, reply: Json, turn: Turn) -> Json: ...

    @abstractmethod
    def _stream(self, reply: Json) -> list[bytes]: ...

    def tools(self) -> list[Json]:
        """The tools that the model may call, each with a name, description and parameters."""
        choice = self.body.get("tool_choice")
        if "none" in (choice, as_dict(choice).get("type")):
            return []
        functions = [as_dict(tool.get("function", tool)) for tool in _dicts(self.body.get("tools"))]
        return [
            {
                "name": str(function["name"]),
                "description": str(function.get("description") or ""),
                "parameters": as_dict(function.get("parameters") or function.get("input_schema")),
            }
            for function in functions
            if "name" in function
        ]

    def unstreamed(self) -> Request:
        """The same request, but for the whole reply at once."""
        if not self.body.get("stream"):
            return self._request
        kept = {k: v for k, v in self.body.items() if k not in ("stream", "stream_options")}
        return replace(self._request, body=json.dumps(kept).encode())

    def respond(self, reply: Json, turn: Turn, headers: Mapping[str, str]) -> Response:
        """`reply` with `turn` as what the model wrote, streamed if the request asked for that."""
        calls = [replace(call, id=call.id or self._new_id(n)) for n, call in enumerate(turn.calls)]
        reply = self._write(reply, replace(turn, calls=tuple(calls)))
        kept = {name: value for name, value in headers.items() if not name.startswith("content-")}
        if not self.body.get("stream"):
            return Response.of(200, reply, kept)
        chunks = practice.trickle(self._stream(reply), hosts.current().paced)
        return Response(200, {**kept, "content-type": "text/event-stream"}, chunks)

    def _new_id(self, position: int) -> str:
        # Nine letters or digits: the only form that every provider accepts.
        return hashlib.sha256(b"%d" % position + self._request.body).hexdigest()[:9]


class _Chat(ModelCall):
    def history(self) -> list[Turn]:
        return [self._turn(message) for message in _dicts(self.body.get("messages"))]

    def read(self, reply: Json) -> Turn | None:
        choices = _dicts(reply.get("choices"))
        return self._turn(as_dict(choices[0].get("message"))) if choices else None

    @staticmethod
    def _turn(message: Json) -> Turn:
        calls = _dicts(message.get("tool_calls"))
        return Turn(
            _text(message.get("content")),
            tuple(_call(as_dict(call.get("function")), call.get("id"), call) for call in calls),
            str(message.get("role", "assistant")),
            str(message.get("tool_call_id", "")),
        )

    def _write(self, reply: Json, turn: Turn) -> Json:
        first, *others = _dicts(reply["choices"])
        message = {**as_dict(first.get("message")), "role": "assistant"}
        message["content"] = turn.text or (None if turn.calls else "")
        message.pop("tool_calls", None)
        if turn.calls:
            message["tool_calls"] = [
                {
                    **call.original,
                    "id": call.id,
                    "type": "function",
                    "function": {"name": call.name, "arguments": call.arguments},
                }
                for call in turn.calls
            ]
        finish = "length" if turn.cut_off else "tool_calls" if turn.calls else "stop"
        choice = {**first, "message": message, "finish_reason": finish}
        return {**reply, "choices": [choice, *others]}

    def _stream(self, reply: Json) -> list[bytes]:
        return chat_chunks(
            reply, bool(as_dict(self.body.get("stream_options")).get("include_usage"))
        )


class _Responses(ModelCall):
    def history(self) -> list[Turn]:
        instructions, sent = self.body.get("instructions"), self.body.get("input")
        items = [{"role": "user", "content": sent}] if isinstance(sent, str) else _dicts(sent)
        if instructions:
            items.insert(0, {"role": "system", "content": instructions})
        return self._turns(items)

    def read(self, reply: Json) -> Turn | None:
        if reply.get("error") or not isinstance(reply.get("output"), list):
            return None
        turns = self._turns(_dicts(reply["output"]))
        calls = tuple(call for turn in turns for call in turn.calls)
        return Turn("".join(turn.text for turn in turns), calls)

    @staticmethod
    def _turns(items: list[Json]) -> list[Turn]:
        turns = []
        for item in items:
            if item.get("type") == "function_call":
                turns.append(Turn(calls=(_call(item, item.get("call_id"), item),)))
            elif item.get("type") == "function_call_output":
                turns.append(Turn(_text(item.get("output")), (), "tool", str(item.get("call_id"))))
            elif "role" in item:
                turns.append(Turn(_text(item.get("content")), role=str(item["role"])))
        return turns

    def _write(self, reply: Json, turn: Turn) -> Json:
        items = _dicts(reply["output"])
        written: list[Json] = []
        if turn.text or not turn.calls:
            message = next((item for item in items if item.get("type") == "message"), {})
            part = {"type": "output_text", "text": turn.text, "annotations": []}
            blank = {"type": "message", "id": f"msg_{self._new_id(0)}", "role": "assistant"}
            written.append({**blank, **message, "content": [part], "status": "completed"})
        for call in turn.calls:
            same_call = call.original.get("call_id") == call.id
            fields = {"call_id": call.id, "name": call.name, "arguments": call.arguments}
            blank = {"type": "function_call", "id": f"fc_{call.id}"}
            written.append({**(call.original if same_call else blank), **fields})
            written[-1]["status"] = "completed"
        if turn.cut_off:
            written[-1]["status"] = "incomplete"
        others = [item for item in items if item.get("type") not in ("message", "function_call")]
        return {
            **reply,
            "output": others + written,
            "status": "incomplete" if turn.cut_off else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if turn.cut_off else None,
        }

    def _stream(self, reply: Json) -> list[bytes]:
        return response_chunks(reply)


class _Messages(ModelCall):
    def history(self) -> list[Turn]:
        system = _text(self.body.get("system"))
        turns = [Turn(system, role="system")] if system else []
        for message in _dicts(self.body.get("messages")):
            results = [
                Turn(_text(block.get("content")), (), "tool", str(block.get("tool_use_id")))
                for block in self._blocks(message, "tool_result")
            ]
            rest = self._turn(message)
            turns += results if results and not rest.text else [*results, rest]
        return turns

    def read(self, reply: Json) -> Turn | None:
        return self._turn(reply) if isinstance(reply.get("content"), list) else None

    @staticmethod
    def _blocks(message: Json, kind: str) -> list[Json]:
        return [block for block in _dicts(message.get("content")) if block.get("type") == kind]

    def _turn(self, message: Json) -> Turn:
        calls = tuple(
            _call({**block, "arguments": block.get("input")}, block.get("id"), block)
            for block in self._blocks(message, "tool_use")
        )
        return Turn(_text(message.get("content")), calls, str(message.get("role", "assistant")))

    def _write(self, reply: Json, turn: Turn) -> Json:
        blocks = [b for b in _dicts(reply["content"]) if b.get("type") not in ("text", "tool_use")]
        if turn.text:
            blocks.append({"type": "text", "text": turn.text})
        for call in turn.calls:
            fields = {"id": call.id, "name": call.name, "input": tool_input(call.arguments)}
            blocks.append({**call.original, "type": "tool_use", **fields})
        reason = "max_tokens" if turn.cut_off else "tool_use" if turn.calls else "end_turn"
        return {**reply, "content": blocks, "stop_reason": reason, "stop_sequence": None}

    def _stream(self, reply: Json) -> list[bytes]:
        return message_chunks(reply)
