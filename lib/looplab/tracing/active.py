"""Which recording is being made, where in it the running task is, and the learner's own steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from looplab.tracing import history, sources, tool_lines
from looplab.tracing.conversations import Conversation
from looplab.tracing.display import LiveDisplay
from looplab.tracing.recording import Recording, Step, task_id, without_empty
from looplab.tracing.snapshot import as_text, one_line, snapshot

_SENTENCES = {
    "user": "The user says",
    "tool": "Your program runs a tool",
    "answer": "Your program hands the answer to the user",
}


@dataclass(frozen=True)
class Position:
    """Where a task has got to. A new task starts from where its creator was."""

    recording: Recording
    span: int | None = None
    conversation: Conversation | None = None
    # A `trace("user", ...)` step, which belongs to the call that has yet to be made.
    user_step: Step | None = None

    def awaiting_tools(self) -> Conversation | None:
        return self.conversation.awaiting_tools() if self.conversation else None

    def is_in_sub_agent(self) -> bool:
        latest = self.conversation
        return latest is not None and latest.nested and self.fields()["call"] == latest.call

    def fields(self, conversation: Conversation | None = None) -> dict[str, Any]:
        """Ties a step to its span, and to the latest call of the list that it is part of."""
        conversation = conversation or self.conversation
        around = self.recording.span_chain(self.span)
        lineage = conversation.lineage() if conversation else ()
        inside = next((each for each in lineage if each.span in around), None)
        return {"span": self.span, "call": inside.call if inside else None}


# A global, because a kernel starts and ends a cell from hooks that need not share its context.
_cell: Recording | None = None
_captured: ContextVar[Recording | None] = ContextVar("captured", default=None)
_position: ContextVar[Position | None] = ContextVar("position", default=None)


def position() -> Position | None:
    """Where the running task is, or None when nothing is being recorded."""
    recording = _captured.get() or _cell
    if recording is None:
        return None
    known = _position.get()
    return known if known and known.recording is recording else Position(recording)


def awaiting_tools() -> Conversation | None:
    here = position()
    return here.awaiting_tools() if here else None


def move(to: Position) -> None:
    _position.set(to)


@contextmanager
def _until_the_end(recording: Recording) -> Iterator[None]:
    error: BaseException | None = None
    try:
        yield
    except BaseException as raised:
        error = raised
        raise
    finally:
        here = position()
        recording.end(error, **(here.fields() if here and here.recording is recording else {}))
        tool_lines.stop()


@contextmanager
def cell_trace(source: str, filename: str) -> Iterator[Recording]:
    """Records one cell, and shows the trace under it from the first step on."""
    global _cell
    sources.register(filename, source)
    recording = Recording(source)
    display = LiveDisplay(recording)
    recording.on_change = display.changed
    outer, _cell = _cell, recording
    try:
        with _until_the_end(recording):
            yield recording
    finally:
        _cell = outer
        history.keep(recording.conversations)
        _position.set(None)
        recording.on_change = lambda: None
        display.publish()


@contextmanager
def capture() -> Iterator[Recording]:
    """Records the block, and tasks started in it, as a separate trace that is not shown."""
    recording = Recording()
    outer, resume_at = _captured.get(), _position.get()
    _captured.set(recording)
    try:
        with _until_the_end(recording):
            yield recording
    finally:
        _captured.set(outer)
        _position.set(resume_at)


def trace(kind: object, label: object, data: object = None) -> None:
    """Adds a step of your own to the diagram under the cell.

    The kinds "user", "tool" and "answer" light that part of the diagram, and any other kind is
    shown too. `data` can be any value: it is kept as it is at this moment.
    `trace("grade", question, passed)` after each run of an eval gives a table of its cases.
    """
    here = position()
    if here is None or not here.recording.has_room():
        return
    name, words = one_line(as_text(kind), 40), one_line(as_text(label))
    known = name.lower() if name.lower() in _SENTENCES else None
    if known == "user" and data is None and _just_said(here, words):
        return
    waiting = here.awaiting_tools() if known == "tool" else None
    fields = here.fields(waiting)
    if data is not None:
        value = snapshot(data)
        fields.update(data=here.recording.store(value), result=one_line(value, 120))
    if name.lower() == "grade" and (verdict := _verdict(data)):
        fields.update(verdict=verdict, task=here.recording.task_number(task_id()))
    if known:
        fields["detail"] = words
    if waiting:
        waiting.own_tool_steps.append(f"{words} {fields.get('result', '')}")
    text = _SENTENCES[known] if known else words
    if known == "answer" and here.is_in_sub_agent():
        known, text = "return", "The sub-agent's answer goes back to the code that asked for it"
    step = here.recording.add(
        known or "note", text, sources.running_now(), kind=name or "step", **fields
    )
    if known == "user":
        move(replace(here, user_step=step))
    here.recording.on_change()


def _verdict(data: object) -> str | None:
    """Only a plain yes or no is one: a score of 0.3 or the word "no" would be true in Python."""
    # numpy's bool has this name too.
    if type(data).__name__ == "bool" or (isinstance(data, int | float) and data in (0, 1)):
        return "pass" if data else "fail"
    return None


def _just_said(here: Position, words: str) -> bool:
    """`ask` records the user's words, and then the learner's agent often does too."""
    step = here.user_step
    return step is not None and step is here.recording.steps[-1] and step.get("detail") == words


@contextmanager
def span(label: object) -> Iterator[None]:
    """Groups the steps inside the `with` block under a label."""
    here = position()
    if here is None or not here.recording.has_room():
        yield
        return
    spans = here.recording.spans
    spans.append(
        without_empty({"label": one_line(as_text(label), 80) or "span", "parent": here.span})
    )
    move(replace(here, span=len(spans) - 1))
    try:
        yield
    finally:
        inside = position()
        if inside and inside.recording is here.recording:
            move(replace(inside, span=here.span))
