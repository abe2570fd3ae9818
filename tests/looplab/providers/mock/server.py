"""A loopback server that plays one provider, and records what reaches it."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import practice_model
from practice_model.api.chat_stream import ChatStream
from practice_model.tokens import split_tokens
from tests.looplab.providers.cases import KEY, RESPONSES, body_of
from tests.looplab.providers.mock.quirks import QUIRKS, Refused


@dataclass
class Answer:
    status: int
    chunks: list[bytes]
    headers: dict = field(default_factory=dict)
    silent: bool = False  # says nothing until the server is closed


@dataclass
class Received:
    method: str
    path: str
    headers: dict
    body: dict | None


def json_answer(status, data):
    return Answer(status, [json.dumps(data).encode()])


def stream_answer(events):
    lines = [event if isinstance(event, str) else f"data: {json.dumps(event)}" for event in events]
    chunks = [f"{line}\n\n".encode() for line in [*lines, "data: [DONE]"]]
    return Answer(200, chunks, {"Content-Type": "text/event-stream"})


def answer_named(name):
    """One of the cases in answers.json."""
    return Answer(RESPONSES[name]["status"], [body_of(RESPONSES[name])])


class MockProvider:
    """Use in `with`. Answers put in `staged` go to the next POSTs; `cors=False` turns CORS off."""

    def __init__(self, preset="custom", quirks=None, key=KEY, cors=True):
        self.preset, self.key, self.cors = preset, key, cors
        self.quirks = (quirks or QUIRKS[preset])()
        self.model = self.quirks.model
        self.staged: list[Answer] = []
        self.received: list[Received] = []
        self.refusals: list[str] = []
        self.closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.base_url = self.origin + self.quirks.path

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def posts(self):
        return [request for request in self.received if request.method == "POST"]

    def answer(self, request):
        self.received.append(request)
        if request.method == "POST" and self.staged:
            return self.staged.pop(0)
        route = request.path.removeprefix(self.quirks.path)
        try:
            if (request.method, route) == ("GET", "/models"):
                self._check_key(request, self.quirks.may_list(request.headers, self.key))
                return json_answer(200, {"data": [{"id": id} for id in self.quirks.listed()]})
            if request.method != "POST" or route == request.path:
                return Answer(404, [b"404 page not found"])
            self._check_key(request, request.headers.get("authorization") == f"Bearer {self.key}")
            return self._complete(route, json.loads(json.dumps(request.body)), request.headers)
        except Refused as refusal:
            self.refusals.append(str(refusal))
            return json_answer(refusal.status, self.quirks.error(str(refusal), refusal.status))

    def _check_key(self, request, accepted):
        if self.key and not accepted:
            given = request.headers.get("authorization", "").removeprefix("Bearer ")
            raise Refused(f"Invalid API key: {given}", self.quirks.wrong_key_status)

    def _complete(self, route, body, headers):
        if body.get("model") != self.model:
            raise Refused(f"The model {body.get('model')} does not exist.", 404)
        if route != "/chat/completions":
            reply = practice_model.handle("POST", route, json.dumps(body).encode())
            return Answer(reply.status, reply.chunks)
        self.quirks.check(body, headers)
        streamed, options = body.pop("stream", False), body.pop("stream_options", {})
        reply = practice_model.handle("POST", route, json.dumps(body).encode())
        data = json.loads(b"".join(reply.chunks))
        if reply.status != 200:
            raise Refused(data["error"]["message"], reply.status)
        choice = data["choices"][0]
        choice["message"].pop("refusal", None)
        choice["message"].pop("annotations", None)
        self.quirks.dress(choice)
        if not streamed:
            return Answer(200, [self.quirks.padding + json.dumps(data).encode()])
        stream = ChatStream(split_tokens, options.get("include_usage", False))
        chunks = stream.chunks(data, finished=True)[:-1]
        return stream_answer(self.quirks.restream([json.loads(chunk[5:]) for chunk in chunks]))


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_OPTIONS(self):
        provider = self.server.provider
        allowed = {"Access-Control-Allow-Headers": ", ".join(provider.quirks.allowed_headers)}
        self._send(Answer(204, [], allowed), provider.cors)

    def do_POST(self):
        provider = self.server.provider
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        request = Received(self.command, self.path, headers, json.loads(body or "null"))
        answer = provider.answer(request)
        if answer.silent:
            provider.closed.wait()
            return
        readable = provider.quirks.readable(self.command, answer.status, headers)
        self._send(answer, provider.cors and readable)

    do_GET = do_HEAD = do_POST

    def _send(self, answer, readable):
        headers = {"Content-Type": "application/json", **answer.headers}
        if readable:
            headers["Access-Control-Allow-Origin"] = "*"
        with suppress(ConnectionError):
            self.send_response(answer.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in answer.chunks:
                self.wfile.write(chunk)
