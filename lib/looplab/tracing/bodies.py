"""Parses request bodies without parsing again the messages that the last one also began with."""

import json
import re
from typing import Any

from looplab.http.json_values import as_dict, as_list, parse

_LIST_START = re.compile(r'"(messages|input)":\s*\[')
_KNOWN = "\x00known messages"
_DECODER = json.JSONDecoder()


class BodyParser:
    """Repeated messages come back as the same objects, which also makes comparing them quick."""

    def __init__(self) -> None:
        self._known_text = ""  # The last body, up to the end of its last message.
        self._known: list[Any] = []

    def parse(self, text: str) -> Any:
        found = _LIST_START.search(text)
        if not found:
            return parse(text)
        name, start = found[1], found.end()
        repeats = bool(self._known) and text.startswith(self._known_text)
        short = text
        if repeats:
            short = text[:start] + json.dumps(_KNOWN) + text[len(self._known_text) :]
        body = parse(short)
        items = as_list(as_dict(body).get(name))
        if not items or (repeats and items[0] != _KNOWN):
            self._known = []
            return parse(text) if repeats else body
        try:
            listed, end = _DECODER.raw_decode(short, start - 1)
        except (ValueError, RecursionError):
            listed, end = None, 0
        is_the_list = listed == items  # The name may have matched deeper in the body.
        if repeats:
            body[name] = self._known + items[1:]
        self._known = body[name] if is_the_list else []
        self._known_text = text[: end - 1 + len(text) - len(short)]
        return body
