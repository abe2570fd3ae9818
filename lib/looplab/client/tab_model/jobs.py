"""Hands a job to the page's model, and turns its failures into an API's errors."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from looplab import hosts
from looplab.hosts.notes import Note
from looplab.http import Request
from looplab.http.errors import network_error
from looplab.http.json_values import as_dict, parse
from practice_model.api.errors import Refusal
from practice_model.api.reply import Json

# Failures that no provider has, and so no other explanation fits: a status and a title for each.
_FAILURES = {
    "model_not_found": (404, "That model is not in this tab"),
    "model_not_downloaded": (403, "The model was not downloaded"),
    "model_unusable": (422, "This model cannot run here"),
    "out_of_memory": (507, "There is too little memory for the model"),
    "engine_failed": (500, "The model in this tab failed"),
    "stopped": (499, "The model was stopped"),
    "no_page": (404, "The model in the tab needs the course's page"),
}


async def run(request: Request, job: Json, field: str = "input") -> AsyncGenerator[Json, None]:
    """The job's events, of which the last is `done`. `field` is blamed if the text is too long."""
    events = hosts.current().tab_model(job, request.timeout)
    if events is None:
        advice = "It runs only in a notebook of the course's site. Here, choose another model."
        raise _refusal("no_page", advice, field)
    async with aclosing(events):
        try:
            async for event in events:
                if event["type"] == "error":
                    raise _refusal(event["code"], event["message"], field)
                yield event
                if event["type"] == "done":
                    return
        except TimeoutError:
            raise network_error(request, "timeout") from None


async def result(request: Request, job: Json) -> Json:
    *_, done = [event async for event in run(request, job)]
    return as_dict(done["result"])


def explanation(body: bytes) -> Note | None:
    """A note for one of the failures above. `body` is a whole reply, or a stream so far."""
    last = body.strip().rpartition(b"\n")[2].removeprefix(b"data: ")
    error = as_dict(as_dict(parse(last)).get("error"))
    if error.get("code") not in _FAILURES:
        return None
    return Note(_FAILURES[error["code"]][1], error["message"], "bad")


def _refusal(code: str, message: str, field: str) -> Refusal:
    param = {"context_length_exceeded": field, "model_not_found": "model"}.get(code)
    return Refusal(message, param, code, _FAILURES[code][0] if code in _FAILURES else 400)
