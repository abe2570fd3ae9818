"""The paths that every model here answers."""

from practice_model.api.chat import ChatCompletion
from practice_model.api.errors import Refusal, shown
from practice_model.api.messages import Messages
from practice_model.api.reply import Json
from practice_model.api.responses import Response
from practice_model.api.wire_format import WireFormat

FORMATS: dict[str, type[WireFormat]] = {
    "/chat/completions": ChatCompletion,
    "/responses": Response,
    "/messages": Messages,
}


def route_of(path: str) -> str:
    """The path without /v1, its query or spare slashes."""
    parts = path.partition("?")[0].split("/")
    return ("/" + "/".join(filter(None, parts))).removeprefix("/v1")


def error_body(path: str, refused: Refusal) -> Json:
    """A refusal in the envelope of the path's format."""
    return FORMATS.get(route_of(path), WireFormat).error(refused)


def require_method(method: str, wanted: str, route: str) -> None:
    if (method := method.upper()) != wanted:
        message = f'{route} takes a {wanted} request, not {shown(method)}. Pass method="{wanted}".'
        raise Refusal(message, code="method_not_supported", status=405)


def model_entry(name: str, created: int) -> Json:
    return {"id": name, "object": "model", "created": created, "owned_by": "looplab"}
