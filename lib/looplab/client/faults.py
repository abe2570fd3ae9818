"""`faults`: injects failures on a schedule, in front of any endpoint."""

import asyncio
import json
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from looplab import hosts
from looplab.client import routing
from looplab.client.model_calls import ModelCall
from looplab.hosts.notes import Note
from looplab.http import Request, Response, Timeout
from looplab.http.json_values import Json
from looplab.runtime import cell
from looplab.tracing.messages import Message, ToolCall
from practice_model.api.errors import Refusal
from practice_model.api.messages import Messages

_VISIBLE_TIMEOUT = 1.0


class _Refusal(NamedTuple):
    status: int  # 0 for no answer at all
    type: str
    code: str | None
    message: str


# These never reach the endpoint.
REFUSALS = {
    "rate_limit": _Refusal(
        429, "requests", "rate_limit_exceeded", "Rate limit reached. Please try again in 1s."
    ),
    "server_error": _Refusal(
        500, "server_error", None, "The server had an error. It is worth trying again."
    ),
    "timeout": _Refusal(0, "", None, "The model did not answer in time."),
    "bad_key": _Refusal(
        401, "invalid_request_error", "invalid_api_key", "The API key is not valid."
    ),
    "no_credit": _Refusal(
        429, "insufficient_quota", "insufficient_quota", "The account has run out of credit."
    ),
}


@dataclass(frozen=True)
class _Schedule:
    entries: deque[str | None]
    # It applies only as long as the same script, or none, is answering.
    script: routing.Handler | None


_schedule: ContextVar[_Schedule | None] = ContextVar("looplab_faults", default=None)


def faults(*names: str | None) -> AbstractContextManager[None]:
    """Stage one fault per model call inside a `with` block, in order. None leaves a call alone.

    The faults: rate_limit, server_error, timeout, bad_key, no_credit, broken_arguments,
    invented_tool, cut_off, and never_stops, which lasts for the rest of the block.
    """
    known = [*REFUSALS, *_REWRITES]
    for name in names:
        if isinstance(name, list | tuple):
            raise TypeError("Give faults one by one, or put a * before a list: faults(*names)")
        if name is not None and name not in known:
            raise ValueError(f"There is no fault {name!r}. Choose from: {', '.join(known)}.")
    return _scheduled(names)


@contextmanager
def _scheduled(names: tuple[str | None, ...]) -> Iterator[None]:
    schedule = _Schedule(deque(names), routing.script_in_use())
    token = _schedule.set(schedule)
    try:
        yield
    finally:
        schedule.entries.clear()
        _schedule.reset(token)


def next_fault(request: Request) -> str | None:
    """Takes this request's entry off the schedule."""
    schedule = _schedule.get()
    if not (request.api and schedule and schedule.entries):
        return None
    if schedule.script is not routing.script_in_use():
        return None
    name = schedule.entries[0]
    if name != "never_stops":
        schedule.entries.popleft()
    if name in ("broken_arguments", "never_stops") and not ModelCall.of(request).tools():
        if not schedule.script:
            why = "That fault needs a tool to call, and a request offered none."
            cell.current().note_once(Note(f"{name} was skipped", why, "info"))
        return None
    return name


def explanation(fault: str | None) -> Note | None:
    """The note for a fault that makes the call fail."""
    if fault not in REFUSALS:
        return None
    text = f"{REFUSALS[fault].message} This failure came from `faults(...)`, not from the model."
    return Note(f"A staged fault: {fault}", text)


async def send(request: Request, fault: str | None, endpoint: routing.Handler) -> Response:
    if fault is None:
        return await endpoint(request)
    if fault in REFUSALS:
        return await _refuse(REFUSALS[fault], request)
    call = ModelCall.of(request)
    answer = await endpoint(call.unstreamed())
    try:
        reply = await answer.json() if answer.ok else None
    except ValueError:
        reply = None
    if not isinstance(reply, dict) or (turn := call.read(reply)) is None:
        return answer
    # The practice model's reason was for the reply that it really gave.
    headers = {name: value for name, value in answer.headers.items() if name != "x-practice-reason"}
    return call.respond(reply, _REWRITES[fault](call, turn), headers, fault == "cut_off")


async def _refuse(refusal: _Refusal, request: Request) -> Response:
    watched = hosts.current().paced and not routing.script_in_use()
    waits = watched and not refusal.status
    await asyncio.sleep(min(_VISIBLE_TIMEOUT, request.timeout) if waits else 0)
    if not refusal.status:
        raise Timeout(refusal.message, "timeout")
    error = {"message": refusal.message, "type": refusal.type, "param": None, "code": refusal.code}
    headers = {"retry-after": "1"} if refusal.code == "rate_limit_exceeded" else {}
    body: Json = {"error": error}
    if request.api == "messages":
        body = Messages.error(Refusal(refusal.message, status=refusal.status))
    return Response.of(refusal.status, body, headers)


def _broken_arguments(call: ModelCall, turn: Message) -> Message:
    first, *others = turn.calls or [another_call(call)]
    # An object that is never closed is invalid whatever it held.
    unclosed = "{" + first.arguments.strip().removeprefix("{").removesuffix("}")
    return calling(replace(first, arguments=unclosed), *others)


def _invented_tool(call: ModelCall, turn: Message) -> Message:
    first, *others = turn.calls or [ToolCall("", "", "{}")]
    return calling(replace(first, name=invented_name(call)), *others)


def _cut_off(call: ModelCall, turn: Message) -> Message:
    if not turn.calls:
        return replace(turn, text=_first_half(turn.text))
    *whole, last = turn.calls
    return replace(turn, calls=(*whole, replace(last, arguments=_first_half(last.arguments))))


def _never_stops(call: ModelCall, turn: Message) -> Message:
    return turn if turn.calls else calling(another_call(call))


_REWRITES: dict[str, Callable[[ModelCall, Message], Message]] = {
    "broken_arguments": _broken_arguments,
    "invented_tool": _invented_tool,
    "cut_off": _cut_off,
    "never_stops": _never_stops,
}


def _first_half(text: str) -> str:
    return text[: max(1, len(text) // 2)]


def calling(*calls: ToolCall) -> Message:
    return Message("assistant", calls=calls)


def invented_name(call: ModelCall) -> str:
    """A tool that sounds real, and was not offered."""
    name, offered = "search_the_web", {tool["name"] for tool in call.tools()}
    while name in offered:
        name += "_v2"
    return name


def another_call(call: ModelCall) -> ToolCall:
    """The latest call to an offered tool once more, or else a call to the first tool."""
    tools = call.tools()
    offered = {tool["name"] for tool in tools}
    made = [each for turn in call.history() for each in turn.calls if each.name in offered]
    if made:
        return replace(made[-1], id="")
    example = _example({**tools[0]["parameters"], "type": "object"})
    return ToolCall("", tools[0]["name"], json.dumps(example))


def _example(schema: Any) -> object:
    if not isinstance(schema, dict):
        return None
    if isinstance(schema.get("enum"), list) and schema["enum"]:
        return schema["enum"][0]
    kind = schema.get("type")
    if kind == "object":
        properties: Json = schema.get("properties") or {}
        return {name: _example(properties.get(name)) for name in schema.get("required") or ()}
    return {"number": 1, "integer": 1, "boolean": True, "array": []}.get(str(kind), "example")
