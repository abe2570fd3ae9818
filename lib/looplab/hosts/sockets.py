"""HTTP outside a browser: urllib in a thread, so that the event loop stays free."""

import asyncio
import contextlib
import threading
import urllib.error
import urllib.request
from collections.abc import AsyncIterator, Callable
from http.client import HTTPException, IncompleteRead
from typing import Any
from urllib.parse import quote, urlsplit

from looplab.http import Failure, NetworkError, Request, Response, network_error
from looplab.http.addresses import is_loopback


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *details: Any, **more: Any) -> None:
        return None


async def fetch(request: Request) -> Response:
    loop = asyncio.get_running_loop()
    # In order: the status and headers, each chunk, then b"". An exception may come at any point.
    arrivals: asyncio.Queue[Any] = asyncio.Queue()
    abandoned = threading.Event()

    def deliver(item: object) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(arrivals.put_nowait, item)

    async def next_arrival(failure: Failure) -> Any:
        try:
            item = await arrivals.get()
        except asyncio.CancelledError:
            abandoned.set()
            raise
        if isinstance(item, Exception):
            raise _classify(item, request, failure)
        return item

    async def body() -> AsyncIterator[bytes]:
        while chunk := await next_arrival("dropped"):
            yield chunk

    # A daemon, so that a stopped request does not keep Python from exiting.
    threading.Thread(target=_exchange, args=(request, deliver, abandoned), daemon=True).start()
    status, headers = await next_arrival("unreachable")
    return Response(status, headers, body(), request.url)


def _exchange(
    request: Request, deliver: Callable[[object], None], abandoned: threading.Event
) -> None:
    try:
        with _open(request) as reply:
            deliver((reply.status, dict(reply.headers.items())))
            while not abandoned.is_set() and (chunk := reply.read1(65536)):
                deliver(chunk)
            if reply.length:
                raise IncompleteRead(b"", reply.length)
        deliver(b"")
    except (OSError, HTTPException, ValueError) as error:
        deliver(error)


def _open(request: Request) -> Any:
    parts = urlsplit(request.url)
    escaped = parts._replace(
        path=quote(parts.path, safe="%/:@!$&'()*+,;="),
        query=quote(parts.query, safe="%/:@!$&'()*+,;=?"),
    )
    outgoing = urllib.request.Request(escaped.geturl(), request.body or None, method=request.method)
    # Some providers' firewalls refuse urllib's own name.
    outgoing.add_header("User-Agent", "looplab")
    for name, value in request.headers.items():
        # A redirect must not carry the key to another server.
        outgoing.add_unredirected_header(name, value)
    handlers: list[urllib.request.BaseHandler] = []
    if is_loopback(parts.hostname or ""):
        handlers.append(urllib.request.ProxyHandler({}))
    if request.options.get("redirect") == "manual":
        handlers.append(_NoRedirects())
    try:
        return urllib.request.build_opener(*handlers).open(outgoing, timeout=request.timeout)
    except urllib.error.HTTPError as refusal:
        return refusal


def _classify(error: Exception, request: Request, kind: Failure) -> NetworkError:
    cause = error.reason if isinstance(error, urllib.error.URLError) else error
    if isinstance(cause, TimeoutError):
        return network_error(request, "timeout")
    if isinstance(cause, HTTPException | ConnectionResetError):
        kind = "dropped"
    return network_error(request, kind, str(cause))
