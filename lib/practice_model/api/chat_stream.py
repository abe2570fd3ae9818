"""A chat completion as server-sent events: while it is written, or replayed from any provider."""

import json
from collections.abc import Iterator

from practice_model.api.reply import Json
from practice_model.api.wire_format import Splitter, Stream, event


class ChatStream(Stream):
    def __init__(self, split: Splitter, include_usage: bool) -> None:
        super().__init__(split)
        self._include_usage = include_usage

    def chunks(self, body: Json, finished: bool) -> list[bytes]:
        head: Json = {key: body[key] for key in ("id", "created", "model") if key in body}
        head["object"] = "chat.completion.chunk"
        if self._include_usage:
            head["usage"] = None
        chunks = [
            event(head | {"choices": [piece]})
            for index, choice in enumerate(body.get("choices") or [])
            for piece in self._pieces(index, choice, finished)
        ]
        if finished and self._include_usage:
            chunks.append(event(head | {"choices": [], "usage": body.get("usage")}))
        return [*chunks, b"data: [DONE]\n\n"] if finished else chunks

    def _pieces(self, index: int, choice: Json, finished: bool) -> Iterator[Json]:
        message = choice.get("message") or {}
        finish = choice.get("finish_reason") or ("stop" if finished else None)
        if not (finish or message.get("content") or message.get("tool_calls")):
            return  # The first delta says whether there are words, which is not known yet.
        pieces: list[Json] = [
            {"index": index, "delta": delta, "finish_reason": None}
            for delta in self._deltas(index, message)
        ]
        if finish and self._first(index, "finish"):
            pieces.append({"index": index, "delta": {}, "finish_reason": finish})
        if pieces and (logprobs := (choice.get("logprobs") or {}).get("content")):
            new = logprobs[self._advance(len(logprobs), index, "logprobs") :]
            pieces[-1]["logprobs"] = {"content": new, "refusal": None}
        yield from pieces

    def _deltas(self, choice: int, message: Json) -> Iterator[Json]:
        content = message.get("content")
        text = content if isinstance(content, str) else ""
        if self._first(choice, "opening"):
            opening = {key: value for key, value in message.items() if key != "tool_calls"}
            yield opening | {"role": "assistant", "content": "" if text else content}
        for piece in self._new_pieces(text, choice, "content"):
            yield {"content": piece}
        for index, call in enumerate(message.get("tool_calls") or []):
            function = call.get("function") or {}
            if self._first(choice, "call", index):
                opened = call | {"index": index, "function": function | {"arguments": ""}}
                yield {"tool_calls": [opened]}
            arguments = function.get("arguments") or ""
            if not isinstance(arguments, str):
                arguments = json.dumps(arguments)
            for piece in self._new_pieces(arguments, choice, "arguments", index):
                yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}
