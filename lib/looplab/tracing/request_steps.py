"""Places a request to the model in its conversation, and adds the steps that lead up to it."""

from dataclasses import replace
from typing import Any

from looplab.http.json_values import as_dict
from looplab.tracing import active, conversations, history, inference, requests, sentences
from looplab.tracing.active import Position
from looplab.tracing.conversations import Conversation
from looplab.tracing.messages import messages_in
from looplab.tracing.recording import task_id
from looplab.tracing.sources import Frames


def record_request(here: Position, body: Any, call: dict[str, Any], frames: Frames) -> Conversation:
    """Fills in `call`, which is about to become the recording's next one."""
    recording, index, task = here.recording, len(here.recording.calls), task_id()
    listed = messages_in(body)
    messages = listed or []
    follows_id = as_dict(body).get("previous_response_id")

    known = conversations.find(recording.conversations, messages, task, follows_id)
    if known and known.sent == messages and here.user_step is not None:
        known = None  # The user asked anew, so this is no retry.
    before = history.earlier_form(messages) if known is None and recording.is_of_cell else []
    if before:
        call["earlier"] = [requests.store_value(recording, item, call) for item in before]
    elif not follows_id:
        known = known or conversations.find_summarised(recording.conversations, messages, task)
        if known:
            call["base"], before = known.call, known.sent
    conversation = known or _begin_conversation(here, len(frames), task)
    call["list"] = conversation.index

    edits = conversations.edits_between(before, messages)
    if isinstance(body, dict):
        requests.store_body(recording, body, edits, call)
    added = [item for _, _, items in edits for item in items]
    inference.add_steps(here, conversation, messages, added, frames)
    dropped = sum(count for _, count, _ in edits)
    sentence = sentences.about_request(body, listed, dropped, again=bool(before) and not edits)
    recording.add("request", sentence, frames, call=index, span=here.span)

    # The list belongs to the innermost span that holds all of its calls.
    around = recording.span_chain(here.span)
    conversation.span = next(s for s in recording.span_chain(conversation.span) if s in around)
    conversation.send(index, messages, task)
    active.move(replace(here, conversation=conversation, user_step=None))
    return conversation


def _begin_conversation(here: Position, depth: int, task: int) -> Conversation:
    def runs_inside(other: Conversation) -> bool:
        return depth > other.depth or task != other.task

    known = here.recording.conversations
    conversation = Conversation(len(known), here.span, depth, call=len(here.recording.calls))
    origin = here.awaiting_tools()
    # Neighbours that each left a tool request unanswered are not each other's sub-agents.
    while origin and origin.origin and not runs_inside(origin):
        origin = origin.origin.awaiting_tools()
    if origin:
        conversation.origin, conversation.nested = origin, runs_inside(origin)
        origin.unconfirmed.append(conversation)
    known.append(conversation)
    return conversation
