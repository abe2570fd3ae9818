"""Reads the `system` and `messages` of Anthropic's format: each block's shape, then the order."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from practice_model.api.content import read_text
from practice_model.api.errors import Refusal, shown
from practice_model.api.fields import Fields
from practice_model.reasoning.types import Call, Message

_MESSAGE = 'Send "messages": one flat list of dicts such as {"role": "user", "content": "Hello"}.'
_BLOCKS = 'Content is a string, or one flat list of blocks such as {"type": "text", "text": "Hi"}.'
_RESULT = '{"type": "tool_result", "tool_use_id": ..., "content": ...}'
_ECHO = "Send the model's blocks back exactly as they arrived."
_WHOLE_REPLY = (
    "A message has only 'role' and 'content'. To keep the model's reply, append "
    '{"role": "assistant", "content": reply["content"]}.'
)
_MISPLACED = {
    **dict.fromkeys(("id", "type", "model", "stop_reason", "usage"), _WHOLE_REPLY),
    "tool_calls": "That belongs to Chat Completions. Here a call is a 'tool_use' block.",
    "tool_call_id": "That belongs to Chat Completions. Here a result has a 'tool_use_id'.",
}
_BLOCK_TYPES = {
    "system": ("text",),
    "user": ("text", "tool_result"),
    "assistant": ("text", "tool_use", "thinking", "redacted_thinking"),
}
_BLOCK_KEYS = {
    "text": "type text citations cache_control",
    "tool_use": "type id name input caller toolset_name cache_control",
    "tool_result": "type tool_use_id content is_error status toolset_name cache_control",
    "thinking": "type thinking signature",
    "redacted_thinking": "type data",
}
_ID = re.compile(r"[A-Za-z0-9_-]+")


@dataclass
class _Turn:
    """Neighbouring messages of one role, which the API reads as one."""

    role: str
    path: str
    texts: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    results: list[Message] = field(default_factory=list)
    text_before_result: bool = False


def read_conversation(body: Fields) -> tuple[Message, ...]:
    listed = body.children("messages", _MESSAGE, if_empty="Send at least one message.")
    turns = [_read_turn(role, list(same)) for role, same in groupby(listed, _read_role)]
    _check_system_turns(turns)
    _check_pairs(turns)
    if turns[-1].role == "assistant":
        raise Refusal(
            "The conversation ends with an assistant message, which current Claude models refuse "
            "to continue. End it with a user message.",
            "messages",
        )
    system = read_text(body, "system", ("text",)) if body.values.get("system") else ""
    messages = [Message("system", system)] if system else []
    for turn in turns:
        text = "\n".join(turn.texts)
        messages += turn.results
        if turn.role == "assistant":
            messages.append(Message("assistant", text, tuple(turn.calls)))
        elif text:
            messages.append(Message("user" if turn.role == "user" else "system", text))
    return tuple(messages)


def _read_role(message: Fields) -> str:
    if message.values.get("role") == "tool":
        raise Refusal(
            f"{message.path} has the role 'tool', which this format lacks. A result goes into a "
            f"user message's 'content', as the block {_RESULT}.",
            message.at("role"),
        )
    role = message.choice("role", _BLOCK_TYPES)
    message.allow_only(("role", "content"), _MISPLACED)
    return role


def _read_turn(role: str, messages: list[Fields]) -> _Turn:
    turn = _Turn(role, messages[0].path)
    for message in messages:
        if isinstance(message.required("content", str, list, advice=_BLOCKS), str):
            turn.texts.append(_read_words(message, "content"))
            continue
        for block in message.children("content", _BLOCKS, if_empty="Leave the message out."):
            _read_block(block, turn)
    return turn


def _read_words(holder: Fields, key: str) -> str:
    text: str = holder.required(key, str)
    if not text.strip():
        raise Refusal(f"'{holder.at(key)}' is blank. Give it words, or leave it out.", holder.path)
    return text


def _read_block(block: Fields, turn: _Turn) -> None:
    advice = f"Those are the blocks that are read here in a message with the role {turn.role!r}."
    kind = block.choice("type", _BLOCK_TYPES[turn.role], advice)
    block.allow_only(_BLOCK_KEYS[kind].split(), {"tool_call_id": _MISPLACED["tool_call_id"]})
    if kind == "text":
        turn.texts.append(_read_words(block, "text"))
    elif kind == "tool_use":
        arguments = block.required("input", dict, advice=_ECHO)
        turn.calls.append(Call(block.name(_ECHO), arguments, _read_id(block, "id")))
    elif kind == "tool_result":
        turn.text_before_result |= bool(turn.texts)
        turn.results.append(_read_result(block))
    else:
        block.required("signature" if kind == "thinking" else "data", str, advice=_ECHO)


def _read_id(block: Fields, key: str) -> str:
    value: str = block.required(key, str, advice="It is the 'id' of the model's 'tool_use' block.")
    if not _ID.fullmatch(value):
        message = f"'{block.at(key)}' cannot be {shown(value)}. Use only letters, digits, _ and -."
        raise Refusal(message, block.at(key))
    return value


def _read_result(block: Fields) -> Message:
    call_id = _read_id(block, "tool_use_id")
    empty = block.values.get("content") in (None, [])
    text = "" if empty else read_text(block, "content", ("text",))
    if block.optional("is_error", bool):
        if not text:
            message = f"{block.path} has 'is_error' and no 'content'. Say what went wrong."
            raise Refusal(message, block.at("content"))
        # The models behind this API are shown text alone, so the flag becomes a word.
        text = text if text.startswith("Error") else f"Error: {text}"
    return Message("tool", text, call_id=call_id)


def _check_system_turns(turns: list[_Turn]) -> None:
    roles = ["", *(turn.role for turn in turns), "assistant"]
    for turn, before, after in zip(turns, roles, roles[2:], strict=False):
        if turn.role == "system" and (before, after) != ("user", "assistant"):
            advice = (
                "A later one must follow a user message, and be last or precede the model's."
                if before
                else "The system prompt goes in the request's own 'system' field."
            )
            raise Refusal(f"{turn.path} cannot be a system message. {advice}", turn.path)


def _check_pairs(turns: list[_Turn]) -> None:
    used: set[str] = set()
    asked: list[Call] = []
    for turn in [*turns, _Turn("user", "messages")]:
        waiting = {call.id: call for call in asked}
        for result in turn.results:
            if waiting.pop(result.call_id, None) is None:
                raise _unmatched(turn, result.call_id, asked)
        if turn.text_before_result:
            message = f"{turn.path} has a 'tool_result' after some text. Put the results first."
            raise Refusal(message, turn.path)
        if waiting:
            missing = ", ".join(f"{c.id[:70]} ({c.name})" for c in list(waiting.values())[:20])
            raise Refusal(
                f"These 'tool_use' blocks have no result: {missing}. The very next message must "
                f"be a user message with one {_RESULT} for each.",
                turn.path,
            )
        asked = turn.calls
        for call in asked:
            if call.id in used:
                message = f"Two 'tool_use' blocks have the id {shown(call.id)}. Send each once."
                raise Refusal(message, turn.path)
            used.add(call.id)


def _unmatched(turn: _Turn, call_id: str, asked: list[Call]) -> Refusal:
    if not asked:
        fault = "no 'tool_use' block comes just before it. Keep the model's reply in the list"
    elif any(call.id == call_id for call in asked):
        fault = "that call has been answered already. Answer each call once"
    else:
        fault = "no 'tool_use' block in the message before it has that 'id'"
    return Refusal(f"{turn.path} has a result for {shown(call_id)}, but {fault}.", turn.path)
