"""Waits for a coroutine from a plain function, although the notebook's event loop is running."""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

from looplab import hosts
from looplab.errors import NotYet

Result = TypeVar("Result")


class CannotBlock(NotYet):
    title = "This browser needs AsyncOpenAI"


def require_blocking() -> None:
    """Raises CannotBlock before anything is sent, if this Python has no way to wait."""
    if not hosts.current().can_block():
        raise CannotBlock(
            "A client without `await`, such as `OpenAI()`, needs a browser feature (JSPI) that is "
            "missing here. Write `from openai import AsyncOpenAI` and `client = AsyncOpenAI()`, "
            "and put `await` before each call: `await client.chat.completions.create(...)`."
        )


def run_sync(coroutine: Coroutine[Any, Any, Result]) -> Result:
    outcome: list[Any] = []

    async def keep_outcome() -> None:
        # A future would turn Stopped into a plain cancellation.
        try:
            outcome.append(await coroutine)
        except BaseException as error:
            outcome.append(error)

    if sys.platform == "emscripten":
        # Pyodide's loop lets this be called while it runs, by switching stacks.
        asyncio.get_event_loop().run_until_complete(keep_outcome())
    else:
        future = asyncio.run_coroutine_threadsafe(keep_outcome(), _background_loop())
        try:
            future.result()
        finally:
            future.cancel()  # after a KeyboardInterrupt
    if isinstance(outcome[0], BaseException):
        raise outcome[0]
    result: Result = outcome[0]
    return result


@cache
def _background_loop() -> asyncio.AbstractEventLoop:
    """One for all calls, as a stream must be read on the loop that opened it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
