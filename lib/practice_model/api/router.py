"""The simulator's entry point: a method, a path and a body in, a reply out."""

from collections.abc import Callable
from urllib.parse import unquote

from practice_model.api.body import parse_body
from practice_model.api.errors import Refusal, shown
from practice_model.api.generation import CREATED, measure, simulate
from practice_model.api.reply import Reply, json_reply
from practice_model.api.routes import FORMATS, error_body, model_entry, require_method, route_of

MODEL_NAME = "practice"


def handle(method: str, path: str, body: bytes = b"", entropy: int = 0) -> Reply:
    """Answers one request. `path` may start with /v1.

    The same arguments always give the same reply. `entropy` stands in for the seed of a request
    that has a temperature and no seed of its own.
    """
    try:
        return _accept(method, path, body, entropy)()
    except Refusal as refused:
        return error_reply(path, refused)


def refusal(method: str, path: str, body: bytes = b"") -> Reply | None:
    """The error that `handle` would give, or None, without the cost of working out an answer."""
    try:
        _accept(method, path, body, 0)
    except Refusal as refused:
        return error_reply(path, refused)
    return None


def error_reply(path: str, refused: Refusal) -> Reply:
    return json_reply(error_body(path, refused), refused.status)


def _accept(method: str, path: str, body: bytes, entropy: int) -> Callable[[], Reply]:
    """Refuses a bad request at once. For a good one, returns the work of answering it."""
    path = path.partition("?")[0]
    route = route_of(path)
    if route in FORMATS:
        require_method(method, "POST", route)
        request = FORMATS[route](parse_body(body), entropy)
        prompt_tokens = measure(request.job.prompt, request.conversation_field)
        return lambda: simulate(request, prompt_tokens)
    if route == "/models":
        require_method(method, "GET", route)
        return lambda: json_reply({"object": "list", "data": [model_entry(MODEL_NAME, CREATED)]})
    if route.startswith("/models/"):
        require_method(method, "GET", "/models")
        return lambda: json_reply(model_entry(unquote(route.removeprefix("/models/")), CREATED))
    raise Refusal(
        f"The practice model, a rule-based simulator, has nothing at {shown(path)}. It answers "
        "POST /v1/chat/completions, POST /v1/responses, POST /v1/messages and GET /v1/models.",
        code="unknown_url",
        status=404,
    )
