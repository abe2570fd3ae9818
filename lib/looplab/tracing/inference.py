"""Works out what the program did between two calls, from what the second one sends."""

from itertools import takewhile
from typing import Any

from looplab.tracing import sources
from looplab.tracing.active import Position
from looplab.tracing.conversations import Conversation
from looplab.tracing.messages import Message, ToolCall, read_message, read_messages
from looplab.tracing.snapshot import one_line, snapshot
from looplab.tracing.text import counted

ToolRun = tuple[ToolCall, Message]

_USER_MESSAGE = {"type": "user", "text": "A user message goes into the list"}
# To a sub-agent the "user" is its parent, so no person is drawn.
_TASK = {"type": "task", "text": "Your program gives a sub-agent its task"}


def add_steps(
    here: Position,
    conversation: Conversation,
    sent: list[Any],
    added: list[Any],
    frames: sources.Frames,
) -> None:
    """Adds the steps that must have come before the next call, which sends `added` anew."""
    recording, call = here.recording, len(here.recording.calls)
    messages = [message for item in added for message in read_messages(item)]
    runs = _tool_runs(messages, conversation.reply.calls)
    own_steps = conversation.own_tool_steps
    if runs and not conversation.sent:
        since = takewhile(lambda step: step["type"] != "request", reversed(recording.steps))
        own_steps = [step.get("detail", "") for step in since if step["type"] == "tool"]
    for tool, result in _not_traced(runs, own_steps):
        recording.add(
            "tool",
            "Your program runs the tool",
            conversation.ran_at.get(tool.name) or sources.definition_of(tool.name),
            detail=one_line(tool.written()),
            result=one_line(result.text, 120),
            data=recording.store(snapshot(result.text)),
            inferred=True,
            call=conversation.call,
            span=here.span,
        )
    place = {"call": call, "span": here.span}
    if runs:
        text = f"Your program adds {counted(len(runs), 'tool result')} to the list"
        appended_at = _where_appended(conversation, sent)
        recording.add("observe", text, appended_at or frames, late=not appended_at, **place)
    if not messages or messages[-1].role != "user":
        return
    if here.user_step is not None:
        here.user_step["call"] = call
        if conversation.nested:
            here.user_step.update(_TASK)
            here.user_step.pop("kind", None)
        return
    about = _TASK if conversation.nested else _USER_MESSAGE
    words = one_line(messages[-1].text)
    recording.add(about["type"], about["text"], frames, detail=words, late=True, **place)


def _where_appended(conversation: Conversation, sent: list[Any]) -> sources.Frames:
    for position, frames in conversation.appended_at.items():
        if position < len(sent) and read_message(sent[position]).role == "tool":
            return frames
    return []


def _tool_runs(messages: list[Message], asked: tuple[ToolCall, ...]) -> list[ToolRun]:
    """Pairs the results at the end of the list with the calls that they answer."""
    newest_first = messages[::-1]
    latest = list(takewhile(lambda message: message.role != "assistant", newest_first))[::-1]
    if not asked:
        # The model asked in an earlier cell. Results with a later question are old history.
        if any(message.role != "tool" for message in latest):
            return []
        echoed = takewhile(lambda message: message.calls, newest_first[len(latest) :])
        asked = tuple(call for message in list(echoed)[::-1] for call in message.calls)
    left = list(asked)
    runs = []
    for result in latest:
        if result.role == "tool" and left:
            # An id may be wrong, or rewritten for a provider. The tool ran all the same.
            tool = next((call for call in left if call.id == result.call_id), left[0])
            left.remove(tool)
            runs.append((tool, result))
    return runs


def _not_traced(runs: list[ToolRun], own_steps: list[str]) -> list[ToolRun]:
    """The runs that the learner has not shown with a `trace("tool", ...)` of their own."""
    left = list(runs)
    unnamed = 0
    for words in own_steps:
        named = [run for run in left if run[0].name in words]
        if named:
            left.remove(max(named, key=lambda run: len(run[0].name)))
        elif not any(tool.name in words for tool, _ in runs):
            unnamed += 1
    return left[unnamed:]
