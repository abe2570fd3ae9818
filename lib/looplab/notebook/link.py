"""The message channel from Python to its page. The page's protocol.ts lists the messages.

The kernel's usual messages wait while a cell runs, so a click could never reach it that way.
"""

import asyncio
import json
import os
from collections.abc import Callable
from typing import Any

from looplab.runtime import cell

Message = dict[str, Any]


class PageLink:
    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send
        self._replies: dict[str, asyncio.Future[Any]] = {}

    def post(self, kind: str, **fields: Any) -> None:
        self._send(json.dumps({"type": kind, **fields}))

    async def request(self, kind: str, request_id: str = "", **fields: Any) -> Any:
        request_id = request_id or new_id()
        self._replies[request_id] = asyncio.get_running_loop().create_future()
        try:
            self.post(kind, id=request_id, **fields)
            return await self._replies[request_id]
        finally:
            del self._replies[request_id]

    def receive(self, text: str) -> None:
        message = json.loads(text)
        if message["type"] == "ping":
            self.post("pong")
        elif message["type"] == "stop":
            cell.stop()
        elif (waiting := self._replies.get(message["id"])) and not waiting.done():
            waiting.set_result(message["value"])


def new_id() -> str:
    """Random, so that a card saved before a reload never answers a later question."""
    return os.urandom(8).hex()
