"""What every wire format provides, so that any model can be put behind it.

A format reads a request into a `Job`. A model fills one `Generation` for each reply that the job
asks for. The format then writes those as one JSON body, or as a stream while they grow.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from practice_model.api.errors import Refusal
from practice_model.api.reply import Json
from practice_model.reasoning.types import Prompt

# Cuts text that is new to a stream into the pieces in which it is sent.
Splitter = Callable[[str], Iterable[str]]
# The name and the fields of each event.
Events = Iterator[tuple[str, Json]]


@dataclass(frozen=True)
class Job:
    """A valid request, free of its format."""

    model: str
    prompt: Prompt
    limit: int | None
    stream: bool
    stops: tuple[str, ...] = ()
    count: int = 1
    top_logprobs: int | None = None  # None when no log probabilities are wanted
    sampling: Json = field(default_factory=dict)  # top_p, penalties and logit_bias, where given


@dataclass
class WrittenCall:
    id: str
    name: str
    arguments: str


@dataclass
class Generation:
    """What the model has written of one reply."""

    id: str
    text: str | None = None
    calls: list[WrittenCall] = field(default_factory=list)
    logprobs: list[Json] | None = None
    tokens: int = 0
    finished: bool = False
    cut_off: bool = False
    stopped_at: str | None = None  # the job's stop text that ended the reply


@dataclass
class Answer:
    created: int
    prompt_tokens: int
    choices: list[Generation]
    cached_tokens: int | None = None  # None for a model that keeps nothing between requests


class Stream(ABC):
    """Writes a growing body as server-sent events. Each call gives only what is new."""

    def __init__(self, split: Splitter) -> None:
        self._split = split
        self._sent: dict[tuple[object, ...], int] = {}

    @abstractmethod
    def chunks(self, body: Json, finished: bool) -> list[bytes]: ...

    def _first(self, *key: object) -> bool:
        """True the first time that it is asked about `key`."""
        new = key not in self._sent
        self._sent[key] = 0
        return new

    def _advance(self, length: int, *key: object) -> int:
        """How much of `key` had been sent. From now on, `length` has."""
        sent, self._sent[key] = self._sent.get(key, 0), length
        return sent

    def _new_pieces(self, text: str, *key: object) -> Iterator[str]:
        return filter(None, self._split(text[self._advance(len(text), *key) :]))


def event(data: Json, name: str = "") -> bytes:
    heading = f"event: {name}\n" if name else ""
    return f"{heading}data: {json.dumps(data)}\n\n".encode()


class WireFormat(ABC):
    """One request. Making it raises a Refusal if a real API would refuse it."""

    # The field that holds the conversation, for errors about its size.
    conversation_field: ClassVar[str]
    job: Job

    @abstractmethod
    def __init__(self, request: Json, entropy: int) -> None:
        """`entropy` stands in for the seed of a request that has a temperature and no seed."""

    @abstractmethod
    def body(self, answer: Answer) -> Json:
        """The reply, as far as it is written."""

    @abstractmethod
    def stream(self, split: Splitter) -> Stream: ...

    @staticmethod
    def error(refused: Refusal) -> Json:
        """The body of a refusal."""
        return {"error": refused.error()}
