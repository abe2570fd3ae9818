"""A timeout that does not keep its context in memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import Context


@asynccontextmanager
async def time_limit(seconds: float) -> AsyncIterator[None]:
    """`asyncio.timeout`, but with its timer in an empty context.

    Pyodide keeps even a cancelled timer until it is due, and with it the context in which it was
    set, which holds the cell's whole trace.
    """
    async with asyncio.timeout(None) as limit:
        Context().run(limit.reschedule, asyncio.get_running_loop().time() + seconds)
        yield
