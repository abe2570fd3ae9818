"""The model that a check puts in place of every endpoint."""

import json
from collections.abc import Callable, Sequence
from itertools import count
from urllib.parse import urlsplit

import practice_model
from looplab.http import Request, Response
from looplab.http.json_values import Json
from looplab.http.request import ROUTES

# An assistant message, or a whole response such as an error status or a stream.
Turn = Json | Response
# Turns in order, or a function of the request's body. None is the practice model.
Script = Sequence[Turn] | Callable[[Json], Turn] | None

MOST_CALLS = 40
_call_numbers = count(1)


class Overrun(BaseException):
    """The code went on calling. Not an Exception, so that its own handlers let it through."""


def saying(text: str) -> Json:
    """A reply with an answer in it."""
    return {"role": "assistant", "content": text}


def tool_call(name: str, arguments: Json | str) -> Json:
    """One tool call. Arguments given as text are sent as they are, broken or not."""
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    function = {"name": name, "arguments": text}
    return {"id": f"call_{next(_call_numbers):04}", "type": "function", "function": function}


def calling(*calls: Json, text: str | None = None) -> Json:
    """A reply that asks for tools."""
    return {"role": "assistant", "content": text, "tool_calls": list(calls)}


class ScriptedModel:
    """Refuses what a real API refuses, and otherwise follows its script."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self.sent: list[Request] = []
        self.refusal = ""

    async def __call__(self, request: Request) -> Response:
        self.sent.append(request)
        if len(self.sent) > MOST_CALLS:
            raise Overrun
        # The learner's endpoint may have any base path, such as /openai/v1.
        sent = (request.method, ROUTES.get(request.api, urlsplit(request.url).path), request.body)
        if refused := practice_model.refusal(*sent):
            self.refusal = self.refusal or json.loads(refused.chunks[0])["error"]["message"]
        if refused or self._script is None:
            real = refused or practice_model.handle(*sent)
            return Response.of(real.status, real.chunks, real.headers)
        if callable(self._script):
            turn = self._script(request.json())
        elif len(self.sent) <= len(self._script):
            turn = self._script[len(self.sent) - 1]
        else:
            raise Overrun
        return turn if isinstance(turn, Response) else _completion(turn, request)


def _completion(message: Json, request: Request) -> Response:
    ending = "tool_calls" if message.get("tool_calls") else "stop"
    sent = practice_model.count_tokens(request.body.decode(errors="replace"))
    received = practice_model.count_tokens(json.dumps(message))
    usage = {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received}
    choice = {"index": 0, "message": message, "finish_reason": ending}
    # With every field, since Pydantic AI refuses a reply that lacks one.
    about = {"id": "scripted", "object": "chat.completion", "created": 1, "model": "scripted"}
    return Response.of(200, {**about, "choices": [choice], "usage": usage})
