"""`be_the_model`: the learner answers their own program's requests."""

import json
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from looplab.client import faults, practice, routing
from looplab.client.model_calls import ModelCall
from looplab.http import Request, Response
from looplab.http.json_values import Json
from looplab.http.request import ROUTES
from looplab.providers.endpoint import PRACTICE
from looplab.runtime import prompts
from looplab.tracing.messages import Message, ToolCall
from practice_model import count_tokens


def be_the_model() -> AbstractContextManager[None]:
    """Inside this `with` block, each call to the model waits for you to answer it."""
    return routing.hand_to_person(_ask_learner)


async def _ask_learner(request: Request) -> Response:
    call = ModelCall.of(request)
    # The practice model sees it first: it refuses what a real API would, and suggests a reply.
    address = PRACTICE.base_url + ROUTES[request.api]
    answer = practice.answer_now(replace(call.unstreamed(), url=address))
    reply = await answer.json()
    own = call.read(reply)
    if own is None:
        return answer
    chosen = await prompts.answer_to(
        {
            "kind": "model",
            "messages": _messages(call.history()),
            "tools": call.tools(),
            "suggestions": [
                {"label": label, "reply": _shown(turn)} for label, turn in _suggestions(call, own)
            ],
        }
    )
    turn = _turn_from(chosen)
    _recount(reply["usage"], turn)
    return call.respond(reply, turn, {})


def _suggestions(call: ModelCall, own: Message) -> list[tuple[str, Message]]:
    offered = [("Do as the practice model would", own)]
    if own.calls:
        guess = Message("assistant", "I have not checked, but I am sure that it is all fine.")
        offered.append(("Guess without checking", guess))
    elif any(turn.calls for turn in call.history()) and call.tools():
        offered.append(("Ask for the same thing again", faults.calling(faults.another_call(call))))
    else:
        made_up = Message("assistant", "The answer is 42. I am certain of it.")
        offered.append(("Make something up", made_up))
    if call.tools():
        invented = faults.calling(ToolCall("", faults.invented_name(call), "{}"))
        offered.append(("Ask for a tool that is not on offer", invented))
    return offered


def _messages(history: list[Message]) -> list[Json]:
    names = {call.id: call.name for turn in history for call in turn.calls}
    return [
        {"role": turn.role, **_shown(turn), "result_of": names.get(turn.call_id)}
        for turn in history
    ]


def _shown(turn: Message) -> Json:
    calls = [{"name": call.name, "arguments": _parsed(call.arguments)} for call in turn.calls]
    return {"text": turn.text, "calls": calls}


def _parsed(arguments: str) -> object:
    try:
        return json.loads(arguments, parse_constant=str)  # a page cannot read NaN
    except ValueError:
        return arguments


def _turn_from(answer: Any) -> Message:
    if isinstance(answer, str):
        return Message("assistant", answer)
    calls = tuple(
        ToolCall("", call["name"], _written(call.get("arguments", {})))
        for call in answer.get("calls", ())
    )
    return Message("assistant", answer.get("text") or "", calls)


def _written(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def _recount(usage: Json, turn: Message) -> None:
    name = "completion_tokens" if "completion_tokens" in usage else "output_tokens"
    written = count_tokens(turn.text + "".join(call.name + call.arguments for call in turn.calls))
    if "total_tokens" in usage:
        usage["total_tokens"] += written - usage[name]
    usage[name] = written
