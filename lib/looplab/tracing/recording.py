"""One trace: its steps, and the tables that they point into."""

import asyncio
import os
from collections.abc import Callable
from typing import Any, Protocol

from looplab.tracing.bodies import BodyParser
from looplab.tracing.conversations import Conversation
from looplab.tracing.snapshot import as_text, one_line
from looplab.tracing.sources import Frames, Sources, raised_at
from looplab.tracing.text import plain_text

VERSION = 1
MAX_STEPS = 10_000
MAX_STORED_CHARACTERS = 10_000_000

Step = dict[str, Any]


class OpenCall(Protocol):
    def abandon(self, interrupted: bool) -> None: ...


class Recording:
    def __init__(self, cell_source: str = "") -> None:
        self.id = os.urandom(6).hex()
        self.status = "running"
        self.steps: list[Step] = []
        self.calls: list[dict[str, Any]] = []
        self.spans: list[dict[str, Any]] = []
        self.conversations: list[Conversation] = []
        self.open_calls: list[OpenCall] = []
        self.stores: dict[tuple[str, str], dict[str, int]] = {}
        self.bodies = BodyParser()
        self.omitted = 0
        self.is_of_cell = bool(cell_source)
        self.on_change: Callable[[], None] = lambda: None
        self._sources = Sources(cell_source)
        self._texts: dict[str, int] = {}
        self._stored_characters = 0
        self._tasks: dict[int, int] = {}

    def store(self, text: str) -> int:
        """Keeps a text once, however often it is sent, and gives its index."""
        if text not in self._texts:
            self._stored_characters += len(text)
        return self._texts.setdefault(text, len(self._texts))

    def has_room(self) -> bool:
        """Whether to record one more event. One that is left out is counted."""
        if self.status != "running":
            return False
        if len(self.steps) < MAX_STEPS and self._stored_characters < MAX_STORED_CHARACTERS:
            return True
        self.omitted += 1
        return False

    def add(self, type: str, text: str, frames: Frames, **fields: Any) -> Step:
        step: Step = {"type": type, "text": text}
        if frames:
            step["at"] = self._sources.place(frames)
        step.update(without_empty(fields))
        self.steps.append(step)
        return step

    def task_number(self, task: int) -> int | None:
        """A small number for each task but the first. It ties a grade to its run."""
        return self._tasks.setdefault(task, len(self._tasks)) or None

    def span_chain(self, span: int | None) -> list[int | None]:
        """The span, those around it, and last None for the cell itself."""
        chain = [span]
        while span is not None:
            span = self.spans[span].get("parent")
            chain.append(span)
        return chain

    def end(self, error: BaseException | None, **place: Any) -> None:
        for call in list(self.open_calls):
            call.abandon(interrupted=error is not None)
        if error is None:
            self.status = "done"
            for conversation in self.conversations:
                for child in conversation.unconfirmed:
                    child.nested = False
            return
        self.status = "failed" if isinstance(error, Exception) else "stopped"
        if not self.steps:
            return
        message = as_text(error)
        if self.status == "failed":
            detail = one_line(f"{type(error).__name__}: {message}".removesuffix(": "))
            text = "Your program stops with an error"
            self.add("error", text, raised_at(error), detail=detail, failed=True, **place)
        else:
            text = "The run is stopped here"
            self.add("stop", text, raised_at(error), detail=one_line(message), **place)

    def to_json(self) -> dict[str, Any]:
        """A copy that later steps do not change."""
        return {
            "version": VERSION,
            "id": self.id,
            "status": self.status,
            "steps": [dict(step) for step in self.steps],
            "calls": [dict(call) for call in self.calls],
            "lists": self._lists(),
            "spans": list(self.spans),
            "sources": list(self._sources.entries),
            "texts": list(self._texts),
            "omitted": self.omitted,
        }

    def to_text(self) -> str:
        return plain_text(self.steps, self.calls, self._lists(), self.spans, self.omitted)

    def _lists(self) -> list[dict[str, Any]]:
        lists = []
        counts = {"Conversation": 0, "Sub-agent": 0}
        for each in self.conversations:
            parent = each.origin.index if each.origin and each.nested else None
            noun = "Conversation" if parent is None else "Sub-agent"
            counts[noun] += 1
            label = f"{noun} {counts[noun]}"
            place = {"parent": parent, "span": each.span, "task": self.task_number(each.task)}
            lists.append(without_empty({"label": label, **place}))
        return lists


def task_id() -> int:
    try:
        return id(asyncio.current_task())
    except RuntimeError:
        return 0


def without_empty(fields: dict[str, Any]) -> dict[str, Any]:
    """The trace format leaves out fields that are null, false or empty."""
    return {
        name: value
        for name, value in fields.items()
        if value is not None and value is not False and value != "" and value != []
    }
