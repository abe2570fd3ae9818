"""Turns a request's bytes into a JSON object, or refuses them."""

from practice_model import safe_json
from practice_model.api.errors import Refusal
from practice_model.api.reply import Json

MAX_BODY_BYTES = 4 * 1024 * 1024


def check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Refusal(
            "The request is larger than 4 MB, which is the most that is accepted here. "
            "Send fewer or shorter messages.",
            code="request_too_large",
            status=413,
        )


def parse_body(body: bytes) -> Json:
    check_size(len(body))
    if not body.strip():
        raise Refusal("The request has no body. Send one with body=json.dumps({...}).")
    try:
        value = safe_json.loads(body.decode("utf-8-sig"))
    except safe_json.TooDeep:
        raise Refusal(
            f"The request nests lists and objects more than {safe_json.MAX_DEPTH} levels deep. "
            "Flatten it.",
            code="request_too_deep",
        ) from None
    except UnicodeDecodeError:
        raise Refusal("The request's body is not UTF-8 text. Encode it as UTF-8.") from None
    except ValueError as error:
        raise Refusal(
            f"The request's body is not valid JSON ({error}). "
            "Build it with json.dumps(...); str(...) and f-strings do not make JSON."
        ) from None
    if not isinstance(value, dict):
        twice = " Was json.dumps called twice?" if isinstance(value, str) else ""
        raise Refusal(
            f'The body must be one JSON object, such as {{"model": ..., "messages": [...]}}.{twice}'
        )
    return value
