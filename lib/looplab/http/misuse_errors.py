"""Error messages for a misused response: a missing `await`, or a name from `requests`."""

from collections.abc import AsyncIterator, Callable, Coroutine, Generator
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")

BODY_FIRST = (
    "This is the whole response, not the data in it. "
    "Read the data first, with: data = await response.json()"
)

_INSTEAD = {
    "status_code": "response.status",
    "code": "response.status",
    "reason": "response.status_text",
    "content": "await response.bytes()",
    "body": "await response.string()",
    "read": "await response.bytes()",
    "iter_lines": "async for line in response.lines()",
    "aiter_lines": "async for line in response.lines()",
    "iter_content": "async for line in response.lines()",
    "js_response": "async for line in response.lines()",
    "choices": 'data = await response.json(), then data["choices"]',
    "usage": 'data = await response.json(), then data["usage"]',
    "get": "data = await response.json(), then data.get(...)",
}


def missing_attribute(name: str) -> str:
    if name in _INSTEAD:
        return f"A pyfetch response has no .{name}. Write this instead: {_INSTEAD[name]}"
    return (
        f"A pyfetch response has no .{name}. It has .status, .ok, .headers, "
        ".raise_for_status(), .json(), .string(), .bytes() and .lines()."
    )


class Pending(Coroutine[Any, Any, T]):
    """A coroutine that, used as if it were its own result, says where the `await` goes."""

    def __init__(self, coroutine: Coroutine[Any, Any, T], method: str) -> None:
        # The name in Python's own "never awaited" warning.
        coroutine.__qualname__ = f"response.{method}"  # type: ignore[attr-defined]
        self._coroutine = coroutine
        self._call = f"response.{method}()"

    def __await__(self) -> Generator[Any, None, T]:
        return self._coroutine.__await__()

    def send(self, value: Any) -> Any:
        return self._coroutine.send(value)

    def throw(self, *error: Any) -> Any:
        return self._coroutine.throw(*error)

    def close(self) -> None:
        self._coroutine.close()

    def _advice(self) -> str:
        return (
            f"{self._call} is still a coroutine: it needs await before you can use it. "
            f"Put it on a line of its own: data = await {self._call}"
        )

    def __getitem__(self, key: object) -> NoReturn:
        raise TypeError(self._advice())

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("cr_", "__")):
            return getattr(self._coroutine, name)
        raise AttributeError(self._advice())

    def __repr__(self) -> str:
        return f"<coroutine {self._call}: write await in front of it>"


class TextMethod:
    """`response.text`, which `requests` users print without calling it."""

    def __init__(self, read: Callable[[], Coroutine[Any, Any, str]]) -> None:
        self._read = read

    def __call__(self) -> Pending[str]:
        return Pending(self._read(), "text")

    def __await__(self) -> Generator[Any, None, str]:
        return self._read().__await__()

    def __getitem__(self, key: object) -> NoReturn:
        raise TypeError("response.text is a method here. Write: await response.text()")

    def __repr__(self) -> str:
        return "<response.text is a method here. Write: await response.text()>"


class AsyncOnly(AsyncIterator[T]):
    """An async iterator that names the right spelling when given a plain `for` or an `await`."""

    def __init__(self, source: AsyncIterator[T], spelling: str) -> None:
        self._source = source
        self._spelling = spelling

    async def __anext__(self) -> T:
        return await anext(self._source)

    def __iter__(self) -> NoReturn:
        raise TypeError(f"The lines arrive one at a time. Write: {self._spelling}")

    __await__ = __iter__
