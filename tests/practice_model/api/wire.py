"""Requests for the API's tests, and a short way to send them."""

import json

from practice_model import handle

CHAT, RESPONSES = "/v1/chat/completions", "/v1/responses"
USER = {"role": "user", "content": "What is the weather in Oslo?"}
MANY_CITIES = USER | {"content": "What is the weather in Oslo, Lima, Paris and Rome?"}
PARAMETERS = {
    "type": "object",
    "properties": {"city": {"type": "string", "description": "The city"}},
    "required": ["city"],
    "additionalProperties": False,
}
FUNCTION = {
    "name": "weather",
    "description": "Get the weather in a city.",
    "parameters": PARAMETERS,
}
TOOL = {"type": "function", "function": FUNCTION}
FLAT_TOOL = {"type": "function", **FUNCTION}


def send(path=CHAT, entropy=0, **fields):
    return handle("POST", path, json.dumps({"model": "any", **fields}).encode(), entropy)


def body_of(reply):
    return json.loads(b"".join(reply.chunks))


def post(path=CHAT, entropy=0, **fields):
    reply = send(path, entropy, **fields)
    assert reply.status == 200, reply.chunks
    return body_of(reply)


def error_of(reply, status=400):
    assert reply.status == status, reply.chunks
    error = body_of(reply)["error"]
    assert list(error) == ["message", "type", "param", "code"]
    assert error["type"] == "invalid_request_error"
    return error


def events_of(reply):
    assert reply.headers["Content-Type"] == "text/event-stream"
    lines = b"".join(reply.chunks).decode().splitlines()
    return [json.loads(line[6:]) for line in lines if line.startswith("data: {")]
