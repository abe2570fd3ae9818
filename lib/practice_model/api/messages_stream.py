"""A message as Anthropic's named events: while it is written, or replayed from any provider."""

import json

from practice_model.api.reply import Json
from practice_model.api.wire_format import Events, Splitter, Stream, event


class MessagesStream(Stream):
    def __init__(self, split: Splitter) -> None:
        super().__init__(split)
        self._index = -1
        self._in_text = False

    def chunks(self, body: Json, finished: bool) -> list[bytes]:
        return [event({"type": kind, **rest}, kind) for kind, rest in self._events(body, finished)]

    def _events(self, message: Json, finished: bool) -> Events:
        usage = message.get("usage") or {}
        ending = {key: message.get(key) for key in ("stop_reason", "stop_sequence")}
        if self._first("start"):
            unwritten: Json = {"content": [], "usage": usage | {"output_tokens": 0}}
            yield "message_start", {"message": message | dict.fromkeys(ending) | unwritten}
            yield "ping", {}
        blocks = message["content"]
        for position, block in enumerate(blocks):
            # A call's input is an object, so it cannot be sent until it is whole.
            whole = finished or position + 1 < len(blocks)
            if block.get("type") == "text":
                yield from self._text_events(block["text"], position)
            elif whole and self._first("block", block.get("id", position)):
                yield from self._whole_block_events(block)
        if finished:
            yield from self._close()
            yield "message_delta", {"delta": ending, "usage": usage}
            yield "message_stop", {}

    def _text_events(self, text: str, position: int) -> Events:
        for piece in self._new_pieces(text, position, "text"):
            if not self._in_text:
                yield from self._open({"type": "text", "text": ""})
            yield self._delta({"type": "text_delta", "text": piece})

    def _whole_block_events(self, block: Json) -> Events:
        if block.get("type") != "tool_use":
            yield from self._open(block)
            return
        yield from self._open(block | {"input": {}})
        for piece in self._split(json.dumps(block["input"], ensure_ascii=False)):
            yield self._delta({"type": "input_json_delta", "partial_json": piece})

    def _open(self, block: Json) -> Events:
        yield from self._close()
        self._index, self._in_text = self._index + 1, block.get("type") == "text"
        yield "content_block_start", {"index": self._index, "content_block": block}

    def _delta(self, delta: Json) -> tuple[str, Json]:
        return "content_block_delta", {"index": self._index, "delta": delta}

    def _close(self) -> Events:
        if self._index >= 0:
            yield "content_block_stop", {"index": self._index}
