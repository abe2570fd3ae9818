"""Says why a call failed and what to do next. The wording and the signs are in problems.json."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from looplab.http import Request, Response, sse
from looplab.http.addresses import is_loopback
from looplab.http.json_values import as_dict, first_choice, parse
from looplab.providers import error_bodies
from looplab.providers.adapters import adapt
from looplab.providers.endpoint import PRACTICE_HOST, TAB_HOST, Endpoint
from looplab.providers.error_bodies import ServerError
from looplab.providers.keys import STAND_IN, belongs_to, with_key
from looplab.providers.presets import CUSTOM, preset_named, read_data
from looplab.providers.redaction import protect_typed_keys, redact

_BUILT_IN = {PRACTICE_HOST: "the practice model", TAB_HOST: "the model in this tab"}
# A page's words are no evidence of a cause, so its status alone decides.
_HTML_PAGE = ServerError("", "html_page")
_SEARCHED = 4000
# What a server that lacks Anthropic's format answers, and what a browser makes of that.
_NO_SUCH_FORMAT = ("wrong_address", "blocked_call")
_NOT_AN_ERROR_BODY = ("web_page", "not_a_reply", "broken_json", "thought_too_long")


@dataclass(frozen=True)
class Explanation:
    kind: str
    title: str
    text: str  # plain words, with `backticks` around code


def explain(request: Request, status: int, body: bytes, endpoint: Endpoint) -> Explanation | None:
    """What is wrong with this answer to a model call, if anything.

    `request` is as the learner sent it, with the stand-in. `body` may be a whole stream.
    """
    text = redact(body).decode("utf-8-sig", errors="replace")
    kind, said = _classify(status, text, wants_choices=request.api == "chat")
    if kind is None:
        return None
    if kind == "wrong_key":
        kind = _key_problem(request, endpoint) or kind
    explanation = _explanation(kind, request, endpoint, status=status)
    phrases = read_data("problems")["phrases"]
    hidden = status == 200 and kind not in _NOT_AN_ERROR_BODY
    parts = [phrases["inside_200"] if hidden else "", explanation.text]
    parts.append(phrases["said"].format(said=said) if said else "")
    return replace(explanation, text=" ".join(filter(None, parts)))


def _classify(status: int, text: str, wants_choices: bool) -> tuple[str | None, str]:
    if status == 0 or 300 <= status < 400:
        return "redirect", ""
    if (title := error_bodies.page_title(text)) is not None:
        return _kind_of(_HTML_PAGE, status) if status >= 400 else "web_page", title
    data = parse(text)
    streamed = data is None and sse.has_events(text)
    if streamed:
        error = error_bodies.error_in_stream(text)
    else:
        error = error_bodies.error_in(data, failed=status >= 400)
    if error or status >= 400:
        error = error or ServerError(text)
        return _kind_of(error, status), error_bodies.shorten(error.message)
    if data is None and not streamed and text.lstrip().startswith("{"):
        return "broken_json", error_bodies.shorten(text)
    if streamed or not wants_choices:
        return None, ""
    choice = first_choice(data)
    message = choice.get("message")
    if not isinstance(message, dict):
        return "not_a_reply", error_bodies.shorten(text)
    empty = not message.get("content") and not message.get("tool_calls")
    return "thought_too_long" if empty and choice.get("finish_reason") == "length" else None, ""


def _kind_of(error: ServerError, status: int) -> str:
    meant = status if status >= 400 else error.status or status
    words = f"{error.message[:_SEARCHED]} {error.labels}".lower()
    for sign in read_data("problems")["signs"]:
        if meant in sign.get("statuses", [meant]) and re.search(sign.get("words", ""), words):
            return str(sign["kind"])
    return "error_in_reply" if status < 400 else "refused" if status < 500 else "server_error"


def _key_problem(request: Request, endpoint: Endpoint) -> str | None:
    """Why no key arrived, or None if one did."""
    sent = " ".join(request.headers.values())
    if STAND_IN in sent and not belongs_to(request.url, endpoint.base_url):
        return "key_kept_back"
    if STAND_IN in sent and not endpoint.key and not endpoint.is_practice:
        return "no_key"
    if request.api == "messages" and re.match(r"[^{]", request.headers.get("x-api-key", "")):
        return None
    if not re.match(r"bearer [^{]", request.headers.get("authorization", ""), re.IGNORECASE):
        return "key_not_sent" if endpoint.key or endpoint.is_practice else "no_key"
    return None


async def explain_failure(
    request: Request,
    failure: str,
    endpoint: Endpoint,
    fetch: Callable[[Request], Awaitable[Response]],
    origin: str = "",
) -> Explanation:
    """Why a call got no answer. `failure` is unreachable, blocked, timeout or dropped.

    `fetch` sends one request as it is; `origin` is the page's, where there is a page.
    """
    kind = failure
    if failure == "blocked" and belongs_to(request.url, endpoint.base_url):
        kind = await _diagnose_by_listing_models(request, endpoint, fetch)
    elif failure == "unreachable" and is_loopback(urlsplit(request.url).hostname or ""):
        kind = "not_listening"
    elif failure == "unreachable" and origin.startswith("https:") and request.url[:5] == "http:":
        kind = "insecure"
    return _explanation(kind, request, endpoint, origin=origin or "*")


async def _diagnose_by_listing_models(
    request: Request, endpoint: Endpoint, fetch: Callable[[Request], Awaitable[Response]]
) -> str:
    """OpenAI refuses a wrong key without CORS headers on a POST, but with them on a GET."""
    headers = {"authorization": f"Bearer {STAND_IN}"}
    listing = replace(
        request, url=f"{endpoint.base_url}/models", method="GET", headers=headers, body=b""
    )
    try:
        response = await fetch(with_key(adapt(listing, endpoint)[0], endpoint))
        kind, _ = _classify(response.status, await response.text(), wants_choices=False)
    except OSError:
        return "blocked"
    if kind == "wrong_key":
        return _key_problem(request, endpoint) or "hidden_wrong_key"
    if kind in ("no_credit", "browsers_forbidden"):
        return kind
    return (_key_problem(request, endpoint) if endpoint.key else None) or "blocked_call"


def explain_typed_key(source: str) -> Explanation | None:
    """A warning if a cell's source holds a key. From then on that key is hidden in outputs."""
    if not protect_typed_keys(source):
        return None
    return Explanation("typed_key", **read_data("problems")["explanations"]["typed_key"])


def _explanation(kind: str, request: Request, endpoint: Endpoint, **more: object) -> Explanation:
    problems = read_data("problems")
    ours = belongs_to(request.url, endpoint.base_url)
    preset = preset_named(endpoint.preset if ours else CUSTOM)
    provider = request.server if preset["id"] == CUSTOM else preset["name"]
    details = {
        "provider": _BUILT_IN.get(request.server, provider),
        "model": as_dict(request.json()).get("model", endpoint.model),
        "url": request.url,
        "header": problems["phrases"]["x_api_key" if request.api == "messages" else "bearer"],
        **more,
    }

    def fill(text: str) -> str:
        return re.sub(r"\{([a-z]+)\}", lambda match: str(details.get(match[1], "")), text)

    for advice in ("start", "allow"):
        details[advice] = fill(preset.get(advice, problems["phrases"][advice]))
    if request.api == "messages" and preset["id"] != "anthropic" and kind in _NO_SUCH_FORMAT:
        kind = "no_messages_api"
    wording = problems["explanations"][kind]
    return Explanation(kind, wording["title"], redact(fill(wording["text"])))
