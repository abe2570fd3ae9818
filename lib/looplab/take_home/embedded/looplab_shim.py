"""Copied into agent.py, where it takes the place of `looplab`. Standard library only."""

import contextlib
import http.client
import json
import os
import sqlite3
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any, TextIO


def _setting(name: str, default: str) -> str:
    # Taken out of the environment, so that the commands that the agent runs are not handed the key.
    return os.environ.pop(name, "").strip().strip("\"'") or default


LLM_BASE_URL = _setting("LLM_BASE_URL", "http://127.0.0.1:8001/v1").rstrip("/")
LLM_BASE_URL = LLM_BASE_URL.removesuffix("/chat/completions")
LLM_MODEL = _setting("LLM_MODEL", "practice")
LLM_API_KEY = _setting("LLM_API_KEY", "no-key").removeprefix("Bearer ").strip()
_REASONING_EFFORT = _setting("LLM_REASONING_EFFORT", "")
_SCREEN: TextIO | None = None  # None is standard output.


class _Response:
    def __init__(self, status: int, headers: Any, body: bytes) -> None:
        self.status, self.ok, self.headers = status, 200 <= status < 300, headers
        self._text = body.decode("utf-8-sig", errors="replace")

    async def string(self) -> str:
        return self._text

    text = string

    async def lines(self) -> AsyncIterator[str]:
        """A stream's lines, though only once all of it has arrived."""
        for line in self._text.replace("\r\n", "\n").removesuffix("\n").split("\n"):
            yield line

    async def json(self) -> Any:
        try:
            data = json.loads(self._text)
        except ValueError:
            raise OSError(f"The reply is not JSON. It begins: {self._text[:200]}") from None
        if self.ok and isinstance(data, dict) and data.get("error"):
            raise OSError(f"The server reported an error: {self._text[:600]}")
        return data

    def raise_for_status(self) -> None:
        if not self.ok:
            raise OSError(f"The server answered {self.status}: {self._text.strip()[:600]}")


async def pyfetch(
    url: str, method: str = "GET", headers: Any = None, body: Any = None, timeout: float = 180
) -> _Response:
    """Send one HTTP request. Like Looplab's, it returns the response whatever the status."""
    if _REASONING_EFFORT and url == f"{LLM_BASE_URL}/chat/completions":
        body = json.dumps({"reasoning_effort": _REASONING_EFFORT, **json.loads(body)})
    data = body.encode() if isinstance(body, str) else body
    request = urllib.request.Request(url, data, {"User-Agent": "agent.py"}, method=method)
    for name, value in (headers or {}).items():
        request.add_unredirected_header(name, value)  # A redirect must not carry the key away.
    is_local = urllib.parse.urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if is_local else None))
    try:
        with opener.open(request, timeout=timeout) as response:
            return _Response(response.status, response.headers, response.read())
    except urllib.error.HTTPError as error:
        return _Response(error.code, error.headers, error.read())
    except (OSError, http.client.HTTPException) as error:
        advice = "Start it with: python practice_model.pyz" if is_local else "Is the address right?"
        raise OSError(f"No answer from {url} ({error}). {advice}") from None


def open_db(name: str) -> sqlite3.Connection:
    """A database in a file beside this one."""
    return sqlite3.connect(Path(__file__).resolve().with_name(f"{name}.sqlite3"))


def _show(text: str) -> None:
    """Print text from a model or a server, which must not steer the terminal or show the key."""
    if len(LLM_API_KEY) > 8:
        text = text.replace(LLM_API_KEY, "[your key]")
    safe = (c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)
    print("".join(safe), file=_SCREEN)


async def ask(prompt: str = "Your message", suggestions: Any = ()) -> str:
    _show(prompt)
    return input("> ")


async def approve(question: str, details: object = None) -> bool:
    _show(question if details is None else f"{question}\n    {details}")
    try:
        return input("Allow it? [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, OSError):  # Nobody is there, as in a test.
        return False


def trace(kind: str, label: object, data: object = None) -> None:
    if kind not in ("user", "answer"):  # The chat shows those already.
        _show(f"  [{kind}] {label}" + ("" if data is None else f" {data}"))


@contextlib.contextmanager
def span(label: str) -> Iterator[None]:
    trace("start", label)
    yield
