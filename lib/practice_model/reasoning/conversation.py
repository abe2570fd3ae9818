"""The message list read as turns: what the user said, what was called, and what was replied."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .. import safe_json
from .types import Call, Message

_FAILURE = r"\w*(?:error|exception)\b\s*(?::|$)|error\b|failed\b|traceback"
_REFUSAL = r"the \w+ (?:said no|declined|refused)|(?:permission |access )?denied|not allowed"
_ERROR = re.compile(rf"\W*(?:{_FAILURE}|{_REFUSAL})", re.I)


def parse(text: str) -> Any:
    """JSON or a printed Python value as data. Any other text stays as it is."""
    with suppress(ValueError):
        return safe_json.loads(text)
    if text[:1] in ("{", "[") and len(text) < 5000 and text.count("[") + text.count("{") < 50:
        with suppress(ValueError, SyntaxError, TypeError):
            return ast.literal_eval(text)
    return text


def fields_of(data: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value in some data, with the nearest key above it."""
    if isinstance(data, dict):
        for name, inner in data.items():
            yield from fields_of(inner, str(name))
    elif isinstance(data, list | tuple):
        for inner in data:
            yield from fields_of(inner, key)
    else:
        yield key, data


@dataclass(frozen=True)
class Result:
    """A call, and what came back."""

    call: Call
    text: str

    @cached_property
    def data(self) -> Any:
        return parse(self.text)

    @cached_property
    def error(self) -> str:
        """What the tool said, if it failed or refused."""
        if isinstance(self.data, dict):
            failed = self.data.get("error") or self.data.get("isError")
            failed = failed or any(self.data.get(key) is False for key in ("ok", "success"))
            return self.text if failed else ""
        text = self.data if isinstance(self.data, str) else ""
        return text if _ERROR.match(text) else ""


@dataclass
class Turn:
    said: str
    results: list[Result] = field(default_factory=list)
    reply: str = ""


@dataclass(frozen=True)
class Conversation:
    system: str
    earlier: list[Turn]
    current: Turn

    @classmethod
    def read(cls, messages: tuple[Message, ...]) -> "Conversation":
        turns = [Turn("")]
        waiting: list[Call] = []
        for message in messages:
            if message.role == "user":
                turns.append(Turn(message.text))
            elif message.role == "assistant":
                waiting = list(message.calls) or waiting
                turns[-1].reply = "" if message.calls else message.text
            elif message.role == "tool":
                call = next((call for call in waiting if call.id == message.call_id), Call("", {}))
                waiting = [other for other in waiting if other is not call]
                turns[-1].results.append(Result(call, message.text))
        system = "\n".join(message.text for message in messages if message.role == "system")
        earlier = [turn for turn in turns[:-1] if turn.said or turn.reply or turn.results]
        return cls(system, earlier, turns[-1])

    @property
    def last_results(self) -> list[Result]:
        """What "it" can point to: the latest results, unless something was named since."""
        for turn in reversed(self.earlier[-3:]):
            if turn.results or re.search(r"\d|\w [A-Z]\w|\w\.\w|[\"`]", turn.said):
                return [one for one in turn.results if not one.error]
        return []
