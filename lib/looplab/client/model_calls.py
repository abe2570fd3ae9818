"""Reads a model call and rewrites its reply, the same way for every wire format."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace

from looplab import hosts
from looplab.client import practice
from looplab.http import Request, Response
from looplab.http.json_values import Json, as_dict, dicts_in
from looplab.tracing.messages import Message, messages_in, read_messages
from looplab.tracing.replies import read_whole
from practice_model.api.chat_stream import ChatStream
from practice_model.api.messages import tool_input
from practice_model.api.messages_stream import MessagesStream
from practice_model.api.responses_stream import ResponsesStream
from practice_model.api.wire_format import Stream
from practice_model.tokens import split_tokens


class ModelCall(ABC):
    """A request to a model. It need not be valid: what is unreadable counts as absent."""

    # The field of a reply that holds what the model wrote.
    _output_field: str

    def __init__(self, request: Request) -> None:
        self._request = request
        self.body = as_dict(request.json())

    @staticmethod
    def of(request: Request) -> "ModelCall":
        if request.api == "messages":
            return _Messages(request)
        return _Chat(request) if request.api == "chat" else _Responses(request)

    @abstractmethod
    def _write(self, reply: Json, turn: Message, cut_off: bool) -> Json: ...

    @abstractmethod
    def _stream(self) -> Stream: ...

    def history(self) -> list[Message]:
        items = [
            each for each in dicts_in(messages_in(self.body)) if each.get("type") != "reasoning"
        ]
        if system := self.body.get("system") or self.body.get("instructions"):
            items.insert(0, {"role": "system", "content": system})
        return [_with_arguments(message) for item in items for message in read_messages(item)]

    def read(self, reply: Json) -> Message | None:
        """What the model wrote, or None if this is an error or no reply at all."""
        found = read_whole(reply)
        if reply.get("error") or self._output_field not in reply or not found.items:
            return None
        return _with_arguments(found.message)

    def tools(self) -> list[Json]:
        """The tools that the model may call, each with a name, description and parameters."""
        choice = self.body.get("tool_choice")
        if "none" in (choice, as_dict(choice).get("type")):
            return []
        functions = [
            as_dict(tool.get("function", tool)) for tool in dicts_in(self.body.get("tools"))
        ]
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

    def respond(
        self, reply: Json, turn: Message, headers: Mapping[str, str], cut_off: bool = False
    ) -> Response:
        """`reply` with `turn` as what the model wrote, streamed if the request asked for it."""
        calls = [replace(c, id=c.id or self._new_id(n)) for n, c in enumerate(turn.calls)]
        reply = self._write(reply, replace(turn, calls=tuple(calls)), cut_off)
        kept = {name: value for name, value in headers.items() if not name.startswith("content-")}
        if not self.body.get("stream"):
            return Response.of(200, reply, kept)
        chunks = self._stream().chunks(reply, finished=True)
        body = practice.trickle(chunks, hosts.current().paced)
        return Response(200, {**kept, "content-type": "text/event-stream"}, body)

    def _new_id(self, position: int) -> str:
        # Nine letters or digits: the only form that every provider accepts.
        return hashlib.sha256(b"%d" % position + self._request.body).hexdigest()[:9]


def _with_arguments(message: Message) -> Message:
    """Some providers send "" as the arguments of a call that has none."""
    calls = tuple(replace(call, arguments=call.arguments or "{}") for call in message.calls)
    return replace(message, calls=calls)


class _Chat(ModelCall):
    _output_field = "choices"

    def _write(self, reply: Json, turn: Message, cut_off: bool) -> Json:
        first, *others = dicts_in(reply["choices"])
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
        finish = "length" if cut_off else "tool_calls" if turn.calls else "stop"
        choice = {**first, "message": message, "finish_reason": finish}
        return {**reply, "choices": [choice, *others]}

    def _stream(self) -> Stream:
        options = as_dict(self.body.get("stream_options"))
        return ChatStream(split_tokens, bool(options.get("include_usage")))


class _Responses(ModelCall):
    _output_field = "output"

    def _write(self, reply: Json, turn: Message, cut_off: bool) -> Json:
        items = dicts_in(reply["output"])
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
        if cut_off:
            written[-1]["status"] = "incomplete"
        others = [item for item in items if item.get("type") not in ("message", "function_call")]
        return {
            **reply,
            "output": others + written,
            "status": "incomplete" if cut_off else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if cut_off else None,
        }

    def _stream(self) -> Stream:
        return ResponsesStream(split_tokens)


class _Messages(ModelCall):
    _output_field = "content"

    def _write(self, reply: Json, turn: Message, cut_off: bool) -> Json:
        blocks = [
            b for b in dicts_in(reply["content"]) if b.get("type") not in ("text", "tool_use")
        ]
        if turn.text:
            blocks.append({"type": "text", "text": turn.text})
        for call in turn.calls:
            fields = {"id": call.id, "name": call.name, "input": tool_input(call.arguments)}
            blocks.append({**call.original, "type": "tool_use", **fields})
        reason = "max_tokens" if cut_off else "tool_use" if turn.calls else "end_turn"
        return {**reply, "content": blocks, "stop_reason": reason, "stop_sequence": None}

    def _stream(self) -> Stream:
        return MessagesStream(split_tokens)
