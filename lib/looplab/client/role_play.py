"""`be_the_model`: the learner answers their own program's requests."""

import json
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from looplab.client import faults, practice, routing
from looplab.client.model_calls import Call, Json, ModelCall, Turn
from looplab.http import Request, Response
from looplab.http.request import ROUTES
from looplab.providers.endpoint import PRACTICE
from looplab.runtime import prompts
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
    chosen = await prompts.put(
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


def _suggestions(call: ModelCall, own: Turn) -> list[tuple[str, Turn]]:
    offered = [("Do as the practice model would", own)]
    if own.calls:
        guess = Turn("I have not checked, but I am sure that it is all fine.")
        offered.append(("Guess without checking", guess))
    elif any(turn.calls for turn in call.history()) and call.tools():
        again = Turn(calls=(faults.another_call(call),))
        offered.append(("Ask for the same thing again", again))
    else:
        offered.append(("Make something up", Turn("The answer is 42. I am certain of it.")))
    if call.tools():
        invented = Turn(calls=(Call(faults.invented_name(call), "{}"),))
        offered.append(("Ask for a tool that is not on offer", invented))
    return offered


def _messages(history: list[Turn]) -> list[Json]:
    names = {call.id: call.name for turn in history for call in turn.calls}
    return [
        {"role": turn.role, **_shown(turn), "result_of": names.get(turn.answers)}
        for turn in history
    ]


def _shown(turn: Turn) -> Json:
    calls = [{"name": call.name, "arguments": _parsed(call.arguments)} for call in turn.calls]
    return {"text": turn.text, "calls": calls}


def _parsed(arguments: str) -> object:
    try:
        return json.loads(arguments, parse_constant=str)  # a page cannot read NaN
    except ValueError:
        return arguments


def _turn_from(answer: Any) -> Turn:
    if isinstance(answer, str):
        return Turn(answer)
    calls = [
        Call(call["name"], _written(call.get("arguments", {}))) for call in answer.get("calls", ())
    ]
    return Turn(answer.get("text") or "", tuple(calls))


def _written(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def _recount(usage: Json, turn: Turn) -> None:
    name = "completion_tokens" if "completion_tokens" in usage else "output_tokens"
    written = count_tokens(turn.text + "".join(call.name + call.arguments for call in turn.calls))
    if "total_tokens" in usage:
        usage["total_tokens"] += written - usage[name]
    usage[name] = written
