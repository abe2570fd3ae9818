"""Tells message lists apart, from nothing but the requests and the task that sent them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from looplab.tracing.messages import Message, ToolCall, read_message
from looplab.tracing.sources import Frames

# An edit to a list: at this position, drop so many messages and put these in their place.
Edit = tuple[int, int, list[Any]]

_RECENT = 200
_SUMMARY_WORDS = 4


@dataclass(eq=False)
class Conversation:
    """One message list, as it stood at its latest call."""

    index: int
    span: int | None
    depth: int
    task: int = 0
    # The list that was waiting for a tool when this one began. It is shown as the parent once
    # that is likely, and stops being so if it never receives the tool's result.
    origin: "Conversation | None" = None
    nested: bool = False
    unconfirmed: list["Conversation"] = field(default_factory=list)
    call: int = 0
    sent: list[Any] = field(default_factory=list)
    busy: bool = False
    failed: bool = False
    reply: Message = Message("assistant")
    reply_id: str = ""
    # Seen since the reply: the learner's tool steps, the lines that ran each tool (by name), and
    # the lines that appended a message (by its position).
    own_tool_steps: list[str] = field(default_factory=list)
    ran_at: dict[str, Frames] = field(default_factory=dict)
    appended_at: dict[int, Frames] = field(default_factory=dict)

    def send(self, call: int, messages: list[Any], task: int) -> None:
        for child in self.unconfirmed:
            child.nested = child.nested or not child.reply.calls
        self.unconfirmed, self.own_tool_steps, self.ran_at, self.appended_at = [], [], {}, {}
        self.call, self.sent, self.task = call, messages, task
        self.busy, self.reply = True, Message("assistant")

    def lineage(self) -> Iterator["Conversation"]:
        conversation: Conversation | None = self
        while conversation:
            yield conversation
            conversation = conversation.origin

    def awaiting_tools(self) -> "Conversation | None":
        """The nearest list, from this one outwards, whose model has asked for a tool."""
        return next((each for each in self.lineage() if each.reply.calls), None)


def find(
    conversations: list[Conversation], messages: list[Any], task: int, follows_id: Any = None
) -> Conversation | None:
    """The list that this request continues, or None if it starts a new one."""
    idle = [each for each in conversations[: -_RECENT - 1 : -1] if not each.busy]
    idle += [each for each in conversations[:-_RECENT] if each.unconfirmed]
    if follows_id:
        return next((each for each in idle if each.reply_id == follows_id), None)
    idle.sort(key=attrgetter("call"), reverse=True)
    mine = [each for each in idle if each.task == task]
    for each in mine + [each for each in idle if each.task != task]:
        if _extends(messages, each) and _holds_reply(messages[len(each.sent) :], each.reply):
            return each
    for each in mine:
        if each.failed and each.sent == messages:
            return each
    return next(
        (e for e in mine[:3] if _extends(messages, e) or is_changed_from(messages, e)), None
    )


def find_summarised(
    conversations: list[Conversation], messages: list[Any], task: int
) -> Conversation | None:
    """The list whose history this request replaces with the latest reply: a weaker sign."""
    mine = [each for each in conversations[-_RECENT:] if each.task == task and not each.busy]
    mine.sort(key=lambda each: -each.call)
    summary = mine[0].reply.text if mine else ""
    if len(summary.split()) < _SUMMARY_WORDS:
        return None
    if not any(summary in read_message(item).text for item in messages[:3]):
        return None
    return next((each for each in mine[:3] if _could_shrink_to(messages, each)), None)


def _extends(messages: list[Any], earlier: Conversation) -> bool:
    sent = earlier.sent
    return 0 < len(sent) < len(messages) and messages[: len(sent)] == sent


def _holds_reply(messages: list[Any], reply: Message) -> bool:
    for message in map(read_message, reversed(messages[-50:])):
        if reply.calls and any(_is_same_call(reply.calls[0], call) for call in message.calls):
            return True
        if message.role == "assistant" and reply.text and message.text == reply.text:
            return True
    return False


def _is_same_call(one: ToolCall, other: ToolCall) -> bool:
    """A framework may write the arguments' JSON anew, with other spacing."""
    return (one.id, one.written()) == (other.id, other.written())


def _has_history(conversation: Conversation) -> bool:
    return any(read_message(item).role == "assistant" for item in conversation.sent)


def is_changed_from(messages: list[Any], earlier: Conversation) -> bool:
    """Whether this is the earlier list with messages added, dropped or rewritten."""
    if messages == earlier.sent or not earlier.sent:
        return False
    added = [item for _, _, items in edits_between(earlier.sent, messages) for item in items]
    if added:
        return _holds_reply(added, earlier.reply)
    # The same question with less history. A new run of the same task would start the list anew.
    return messages[-1:] == earlier.sent[-1:] and _has_history(earlier)


def _could_shrink_to(messages: list[Any], earlier: Conversation) -> bool:
    if len(messages) >= len(earlier.sent) + 2 or not _has_history(earlier):
        return False
    opening, old_opening = read_message(messages[0]), read_message(earlier.sent[0])
    return old_opening.role != "system" or opening.text.startswith(old_opening.text)


def edits_between(old: list[Any], new: list[Any]) -> list[Edit]:
    """The edits that turn `old` into `new`, in order, with positions counted in `old`."""
    if new[: len(old)] == old:
        return [(len(old), 0, new[len(old) :])] if len(new) > len(old) else []
    edits: list[Edit] = []
    position = 0
    added: list[Any] = []
    for index, item in enumerate(new):
        found = _position_of(item, old, position, new[index + 1 : index + 2])
        if found is None:
            added.append(item)
            continue
        if added or found > position:
            edits.append((position, found - position, added))
        position, added = found + 1, []
    if added or position < len(old):
        edits.append((position, len(old) - position, added))
    return edits


def _position_of(item: Any, old: list[Any], start: int, following: list[Any]) -> int | None:
    """Where a message was. Of equal ones, the first that is followed by the same message."""
    matches = []
    for index in range(start, len(old)):
        if old[index] == item:
            if index == start or old[index + 1 : index + 2] == following:
                return index
            matches.append(index)
    return matches[-1] if matches else None
