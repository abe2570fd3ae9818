"""What https://tab.invalid/v1 answers. /tokenize and /apply-template are as in llama.cpp."""

import os
import struct
from base64 import b64encode
from urllib.parse import unquote, urlsplit

from looplab.client.tab_model import jobs, replies
from looplab.http import Request, Response
from looplab.providers.endpoint import TAB_HOST
from practice_model.api.body import parse_body
from practice_model.api.chat import ChatCompletion
from practice_model.api.errors import Refusal, shown
from practice_model.api.fields import Fields, typed
from practice_model.api.options import read_model
from practice_model.api.reply import Json
from practice_model.api.routes import FORMATS, error_body, model_entry, require_method, route_of

_MAX_TEXTS = 2048


def is_tab(url: str) -> bool:
    return urlsplit(url).hostname == TAB_HOST


async def answer(request: Request) -> Response:
    path = urlsplit(request.url).path
    try:
        return await _answer(request, route_of(path))
    except Refusal as refused:
        body = error_body(path, refused)
        body["error"]["code"] = refused.code  # every format gets it, for `explanation`
        return Response.of(refused.status, body)


async def _answer(request: Request, route: str) -> Response:
    if route in FORMATS:
        require_method(request.method, "POST", route)
        wire = FORMATS[route](parse_body(request.body), int.from_bytes(os.urandom(4)))
        return await replies.reply(request, wire)
    if route in _POSTS:
        require_method(request.method, "POST", route)
        return Response.of(200, await _POSTS[route](request, Fields(parse_body(request.body))))
    if route == "/models" or route.startswith("/models/"):
        require_method(request.method, "GET", "/models")
        return Response.of(200, await _models(request, unquote(route[len("/models/") :])))
    raise Refusal(
        f"The model in this tab has nothing at {shown(route)}. Under /v1 it answers GET /models, "
        f"and POST {', '.join([*FORMATS, *_POSTS])}.",
        code="unknown_url",
        status=404,
    )


async def _models(request: Request, wanted: str) -> Json:
    names = (await jobs.result(request, {"kind": "list", "model": ""}))["names"]
    if not wanted:
        return {"object": "list", "data": [model_entry(name, 0) for name in names]}
    if wanted not in names:
        problem = f"This tab has no model named {shown(wanted)}."
        raise Refusal(problem, "model", "model_not_found", 404)
    return model_entry(wanted, 0)


async def _embeddings(request: Request, body: Fields) -> Json:
    model = read_model(body)
    body.allow_only(("model", "input", "encoding_format", "dimensions", "user"), {})
    if body.has("dimensions"):
        problem = "'dimensions' is not supported here: a model's vectors have one length."
        raise Refusal(problem, "dimensions", "unsupported_parameter")
    packed = body.has("encoding_format") and (
        body.choice("encoding_format", ("float", "base64")) == "base64"
    )
    done = await jobs.result(request, {"kind": "embed", "model": model, "texts": _texts(body)})
    data = [
        {"object": "embedding", "index": index, "embedding": _base64(vector) if packed else vector}
        for index, vector in enumerate(done["vectors"])
    ]
    usage = {"prompt_tokens": done["tokens"], "total_tokens": done["tokens"]}
    return {"object": "list", "data": data, "model": model, "usage": usage}


def _texts(body: Fields) -> list[str]:
    given = body.required("input", str, list, advice="Send a string, or a list of strings.")
    texts = [given] if isinstance(given, str) else given
    if not 0 < len(texts) <= _MAX_TEXTS:
        problem = f"'input' has {len(texts)} texts. Send from 1 to {_MAX_TEXTS}."
        raise Refusal(problem, "input", "invalid_value")
    for index, text in enumerate(texts):
        if not typed(text, f"input[{index}]", str):
            raise Refusal(f"input[{index}] is an empty string. Leave it out.", "input")
    return texts


def _base64(vector: list[float]) -> str:
    return b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode()


async def _tokenize(request: Request, body: Fields) -> Json:
    job = {"kind": "tokenize", "model": read_model(body)}
    body.allow_only(("model", "content", "with_pieces"), {})
    job["text"] = body.required("content", str, advice="It is the text to cut into tokens.")
    with_pieces = body.optional("with_pieces", bool)
    tokens = (await jobs.result(request, job))["tokens"]
    if not with_pieces:
        return {"tokens": [token["id"] for token in tokens]}
    return {"tokens": [{"id": token["id"], "piece": _piece(token["bytes"])} for token in tokens]}


def _piece(values: list[int]) -> str | list[int]:
    """A token's text, or its bytes where it holds only part of a character."""
    try:
        return bytes(values).decode()
    except UnicodeDecodeError:
        return values


async def _apply_template(request: Request, body: Fields) -> Json:
    job = ChatCompletion(body.values, 0).job
    asked = {"kind": "template", "model": job.model, **replies.conversation(job.prompt)}
    return await jobs.result(request, asked)


_POSTS = {"/embeddings": _embeddings, "/tokenize": _tokenize, "/apply-template": _apply_template}
