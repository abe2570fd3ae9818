"""The practice model over HTTP, with CORS, on the standard library's server."""

import secrets
import socket
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer

from practice_model.api.body import MAX_BODY_BYTES, check_size
from practice_model.api.errors import Refusal
from practice_model.api.reply import DECISION_HEADERS, Reply
from practice_model.api.router import error_reply, handle

# Told the method, path, body and reply of each request, before the reply is sent.
OnRequest = Callable[[str, str, bytes, Reply], None]

_MAX_DRAINED_BYTES = 16 * MAX_BODY_BYTES


def make_server(host: str, port: int, on_request: OnRequest | None = None) -> ThreadingHTTPServer:
    """A bound server; call its `serve_forever`. Port 0 picks a free one."""
    return _Server(host, port, on_request)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # A whole class, or one `asyncio.gather`, may connect at once.

    def __init__(self, host: str, port: int, on_request: OnRequest | None) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.on_request = on_request
        super().__init__((host, port), _Handler)

    def server_bind(self) -> None:
        # HTTPServer would look up the host's name here, which can stall with no network.
        TCPServer.server_bind(self)
        self.server_port = self.server_address[1]


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 30

    def handle(self) -> None:
        with suppress(ConnectionError):  # A client may hang up at any point.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Silent: `on_request` is the log."""

    def do_OPTIONS(self) -> None:
        asked = self.headers.get("Access-Control-Request-Headers", "Authorization, Content-Type")
        headers = {
            "Access-Control-Allow-Methods": "GET, POST, OPTIONS",
            "Access-Control-Allow-Headers": " ".join(asked.split()),
            "Access-Control-Allow-Private-Network": "true",
            "Access-Control-Max-Age": "600",
        }
        self._send(Reply(204, headers, []))

    def _answer(self) -> None:
        try:
            body = self._read_body()
        except Refusal as refusal:
            self.close_connection = True
            self._send(error_reply(self.path, refusal))
            self._drain()
            return
        reply = handle(self.command, self.path, body, entropy=secrets.randbits(32))
        if self.server.on_request:
            self.server.on_request(self.command, self.path, body, reply)
        self._send(reply)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = _answer

    def _read_body(self) -> bytes:
        if self.headers.get("Transfer-Encoding", "").lower() != "chunked":
            return self._read(_length(self.headers.get("Content-Length", "0"), 10), 0)
        body = bytearray()
        while size := _length(self.rfile.readline(100).decode("latin-1").partition(";")[0], 16):
            body += self._read(size, len(body))
            self.rfile.readline(2)
        self.rfile.readline(2)
        return bytes(body)

    def _read(self, size: int, so_far: int) -> bytes:
        check_size(so_far + size)
        return self.rfile.read(size)

    def _drain(self) -> None:
        """Closing with a body unread resets the connection, and the client loses our refusal."""
        self.connection.settimeout(2)
        with suppress(OSError):
            for _ in range(_MAX_DRAINED_BYTES // 65536):
                if not self.rfile.read(65536):
                    break

    def _send(self, reply: Reply) -> None:
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Expose-Headers", ", ".join(DECISION_HEADERS))
        self.send_header("Content-Length", str(sum(map(len, reply.chunks))))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        if self.command != "HEAD":
            for chunk in reply.chunks:
                self.wfile.write(chunk)


def _length(text: str, base: int) -> int:
    with suppress(ValueError):
        if (length := int(text, base)) >= 0:
            return length
    raise Refusal("The request does not state its body's length as a whole number of bytes.")
