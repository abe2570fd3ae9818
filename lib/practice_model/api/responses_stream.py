"""A response as named events: while it is written, or replayed from any provider."""

from itertools import count

from practice_model.api.reply import Json
from practice_model.api.wire_format import Events, Splitter, Stream, event

_UNWRITTEN: dict[str, Json] = {
    "message": {"content": [], "status": "in_progress"},
    "function_call": {"arguments": "", "status": "in_progress"},
}


class ResponsesStream(Stream):
    def __init__(self, split: Splitter) -> None:
        super().__init__(split)
        self._numbers = count()

    def chunks(self, body: Json, finished: bool) -> list[bytes]:
        return [
            event({"type": kind, "sequence_number": next(self._numbers), **fields}, kind)
            for kind, fields in self._events(body, finished)
        ]

    def _events(self, response: Json, finished: bool) -> Events:
        if self._first("created"):
            started: Json = response | {
                "status": "in_progress",
                "incomplete_details": None,
                "output": [],
                "usage": None,
            }
            yield "response.created", {"response": started}
            yield "response.in_progress", {"response": started}
        items = response.get("output") or []
        for index, item in enumerate(items):
            yield from self._item_events(index, item, finished or index + 1 < len(items))
        if finished:
            yield f"response.{response.get('status') or 'completed'}", {"response": response}

    def _item_events(self, index: int, item: Json, whole: bool) -> Events:
        if self._first(index, "added"):
            opened = item | _UNWRITTEN.get(item.get("type", ""), {})
            yield "response.output_item.added", {"output_index": index, "item": opened}
        closing = whole and self._first(index, "done")
        place = {"item_id": item.get("id"), "output_index": index}
        if item.get("type") == "function_call":
            yield from self._call_events(item, place, closing)
        elif item.get("type") == "message":
            for position, part in enumerate(item.get("content") or []):
                yield from self._part_events(part, place | {"content_index": position}, closing)
        if closing:
            yield "response.output_item.done", {"output_index": index, "item": item}

    def _part_events(self, part: Json, place: Json, closing: bool) -> Events:
        text, logprobs = part.get("text") or "", part.get("logprobs") or []
        key = (place["output_index"], place["content_index"])
        if self._first(*key, "added"):
            empty = {"text": "", "logprobs": []} if logprobs else {"text": ""}
            yield "response.content_part.added", place | {"part": part | empty}
        for piece in self._new_pieces(text, *key, "text"):
            new = logprobs[self._advance(len(logprobs), *key, "logprobs") :]
            yield "response.output_text.delta", place | {"delta": piece, "logprobs": new}
        if closing:
            yield "response.output_text.done", place | {"text": text, "logprobs": logprobs}
            yield "response.content_part.done", place | {"part": part}

    def _call_events(self, item: Json, place: Json, closing: bool) -> Events:
        arguments = item.get("arguments") or ""
        for piece in self._new_pieces(arguments, place["output_index"], "arguments"):
            yield "response.function_call_arguments.delta", place | {"delta": piece}
        if closing:
            whole = {"name": item.get("name"), "arguments": arguments}
            yield "response.function_call_arguments.done", place | whole
