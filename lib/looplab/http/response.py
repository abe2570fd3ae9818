"""The response that `pyfetch` returns, on every platform."""

import json
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Mapping
from http import HTTPStatus
from typing import Any, NoReturn

from looplab.http import misuse_errors


class HttpStatusError(OSError):
    """What `raise_for_status` raises. An OSError, as in Pyodide."""

    def __init__(self, message: str, response: "Response") -> None:
        super().__init__(message)
        self.response = response
        self.status = response.status


class Headers(dict[str, str]):
    """Response headers, which can be looked up in any letter case."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        super().__init__({name.lower(): value for name, value in headers.items()})

    def __getitem__(self, name: str) -> str:
        return super().__getitem__(name.lower())

    def __contains__(self, name: object) -> bool:
        return super().__contains__(str(name).lower())

    def get(self, name: str, default: Any = None) -> Any:
        return super().get(name.lower(), default)


class Response:
    """A status and headers, and a body that may still be arriving. It can be read again."""

    def __init__(
        self, status: int, headers: Mapping[str, str], source: AsyncIterator[bytes], url: str = ""
    ) -> None:
        self.status = status
        self.headers = Headers(headers)
        self.url = url
        # Why the request failed, in plain words, where that is known.
        self.problem = ""
        self._source = source
        self._received: list[bytes] = []
        self._failure: BaseException | None = None

    @classmethod
    def of(
        cls,
        status: int,
        body: bytes | str | dict[str, Any] | list[bytes],
        headers: Mapping[str, str] | None = None,
    ) -> "Response":
        """A finished response. A dict becomes JSON, and a list is the chunks of a stream."""
        if isinstance(body, dict):
            kind, chunks = "application/json", [json.dumps(body).encode()]
        elif isinstance(body, list):
            kind, chunks = "text/event-stream", body
        else:
            kind, chunks = "text/plain", [body.encode() if isinstance(body, str) else body]
        return cls(status, {"content-type": kind, **Headers(headers or {})}, _one_by_one(chunks))

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def status_text(self) -> str:
        try:
            return HTTPStatus(self.status).phrase
        except ValueError:
            return ""

    @property
    def is_stream(self) -> bool:
        return self.ok and "text/event-stream" in self.headers.get("content-type", "").lower()

    def raise_for_status(self) -> None:
        if self.status >= 400:
            summary = f"{self.status} {self.status_text}".strip()
            raise HttpStatusError(f"{summary}: {self.problem or self.url}", self)

    async def chunks(self) -> AsyncIterator[bytes]:
        """The body from its start, in the pieces in which it arrives."""
        position = 0
        while position < len(self._received) or await self._receive():
            yield self._received[position]
            position += 1

    def lines(self) -> AsyncIterator[str]:
        """The body line by line as it arrives, without the line endings."""
        return misuse_errors.AsyncOnly(self._lines(), "async for line in response.lines():")

    async def _receive(self) -> bool:
        # A body that broke off must not look complete to a second reader.
        if self._failure:
            raise self._failure
        try:
            self._received.append(await anext(self._source))
        except StopAsyncIteration:
            return False
        except BaseException as error:
            self._failure = error
            raise
        return True

    async def _lines(self) -> AsyncIterator[str]:
        async for block in _whole_lines(self.chunks()):
            for line in block.splitlines():
                yield line.decode("utf-8-sig", errors="replace")

    async def _read(self) -> bytes:
        return b"".join([chunk async for chunk in self.chunks()])

    async def _read_text(self) -> str:
        return (await self._read()).decode("utf-8-sig", errors="replace")

    async def _read_json(self, **options: Any) -> Any:
        text = await self._read_text()
        try:
            return json.loads(text, **options)
        except json.JSONDecodeError as error:
            if self.is_stream:
                advice = "This reply is a stream. Read it with: async for line in response.lines()"
            else:
                advice = f"The reply (status {self.status}) is not JSON. It begins {text[:80]!r}"
            raise json.JSONDecodeError(advice, text, error.pos) from None

    def json(self, **options: Any) -> Coroutine[Any, Any, Any]:
        return misuse_errors.Pending(self._read_json(**options), "json")

    def string(self) -> Coroutine[Any, Any, str]:
        return misuse_errors.Pending(self._read_text(), "string")

    @property
    def text(self) -> Callable[[], Coroutine[Any, Any, str]]:
        return misuse_errors.TextMethod(self._read_text)

    def bytes(self) -> Coroutine[Any, Any, bytes]:
        return misuse_errors.Pending(self._read(), "bytes")

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(misuse_errors.missing_attribute(name))

    def __getitem__(self, key: object) -> NoReturn:
        raise TypeError(misuse_errors.BODY_FIRST)

    def __repr__(self) -> str:
        return f"<Response {self.status} {self.status_text}>"


async def _one_by_one(chunks: Iterable[bytes]) -> AsyncIterator[bytes]:
    for chunk in chunks:
        yield chunk


async def _whole_lines(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """The same bytes, cut only at line ends, so that no character or word is split."""
    partial = bytearray()
    async for chunk in chunks:
        end = chunk.rfind(b"\n") + 1
        if end:
            yield bytes(partial) + chunk[:end]
            partial.clear()
        partial += chunk[end:]
    if partial:
        yield bytes(partial)
