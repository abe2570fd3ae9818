"""Sends the requests of `httpx2`, on which `openai` is built, through `pyfetch`."""

import warnings
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager

import httpx2

from looplab import hosts
from looplab.client import fetching
from looplab.http import DEFAULT_TIMEOUT, NetworkError, Request, Response
from looplab.packages import chosen_model
from looplab.packages.blocking import require_blocking, run_sync
from looplab.providers import STAND_IN

# The host sets the first five itself. The SDK's x-stainless-* headers describe this computer, and
# a browser would need each provider's CORS rules to allow them.
_NOT_SENT = ("host", "connection", "content-length", "accept-encoding", "user-agent", "x-stainless")
# These describe the body as it travelled, not as `pyfetch` hands it over.
_NOT_RETURNED = ("content-encoding", "content-length", "transfer-encoding")


def patch() -> None:
    """Frameworks make clients of their own, so the default transports are changed for all."""
    # In a browser, every openai client would warn about a setting of its own.
    warnings.filterwarnings("ignore", "The following transport option.* ignored: limits[.]")
    send = httpx2.HTTPTransport.handle_request
    send_async = httpx2.AsyncHTTPTransport.handle_async_request

    def handle_request(self: httpx2.HTTPTransport, request: httpx2.Request) -> httpx2.Response:
        if not _goes_through_pyfetch(request):
            return send(self, request)
        require_blocking()
        with _httpx_errors():
            response = run_sync(fetching.start(_converted(request, request.read())))
        return _returned(response, _SyncBody(response))

    async def handle_async_request(
        self: httpx2.AsyncHTTPTransport, request: httpx2.Request
    ) -> httpx2.Response:
        if not _goes_through_pyfetch(request):
            return await send_async(self, request)
        with _httpx_errors():
            response = await fetching.start(_converted(request, await request.aread()))
        return _returned(response, _AsyncBody(response))

    httpx2.HTTPTransport.handle_request = handle_request  # type: ignore[method-assign]
    httpx2.AsyncHTTPTransport.handle_async_request = handle_async_request  # type: ignore[method-assign]


def _goes_through_pyfetch(request: httpx2.Request) -> bool:
    """Everything in a browser. In another notebook, what is for the course's model."""
    host, url = hosts.current(), chosen_model.resolve(str(request.url))
    return host.hides_key and (
        bool(host.origin)
        or chosen_model.is_course_model(url)
        or any(STAND_IN in value for value in request.headers.values())
    )


def _converted(request: httpx2.Request, body: bytes) -> Request:
    headers = {k: v for k, v in request.headers.items() if not k.startswith(_NOT_SENT)}
    headers.pop("transfer-encoding", None)
    timeout = request.extensions.get("timeout", {}).get("read") or DEFAULT_TIMEOUT
    return Request(chosen_model.resolve(str(request.url)), request.method, headers, body, timeout)


def _returned(
    response: Response, body: httpx2.SyncByteStream | httpx2.AsyncByteStream
) -> httpx2.Response:
    headers = [(k, v.encode()) for k, v in response.headers.items() if k not in _NOT_RETURNED]
    return httpx2.Response(response.status, headers=headers, stream=body)  # type: ignore[arg-type]


@contextmanager
def _httpx_errors() -> Iterator[None]:
    """An SDK decides by these classes whether to retry, and which error of its own to raise."""
    try:
        yield
    except NetworkError as error:
        kinds = {"timeout": httpx2.ReadTimeout, "dropped": httpx2.ReadError}
        raise kinds.get(error.kind, httpx2.ConnectError)(str(error)) from None


class _AsyncBody(httpx2.AsyncByteStream):
    def __init__(self, response: Response) -> None:
        self._chunks = response.chunks()

    async def read_next(self) -> bytes | None:
        with _httpx_errors():
            return await anext(self._chunks, None)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while (chunk := await self.read_next()) is not None:
            yield chunk


class _SyncBody(httpx2.SyncByteStream):
    def __init__(self, response: Response) -> None:
        self._body = _AsyncBody(response)

    def __iter__(self) -> Iterator[bytes]:
        while (chunk := run_sync(self._body.read_next())) is not None:
            yield chunk
