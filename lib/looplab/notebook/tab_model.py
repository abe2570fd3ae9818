"""Runs a job on the model in the page. The page's tab-model/protocol.ts lists jobs and events."""

from collections.abc import AsyncGenerator

from looplab.notebook.link import Message, PageLink, new_id
from looplab.notebook.timers import time_limit


async def events(link: PageLink, job: Message, silence: float) -> AsyncGenerator[Message, None]:
    """Raises TimeoutError after `silence` seconds with no event. Closing it stops the model."""
    stream = new_id()
    start: Message = {"job": job}
    try:
        while True:
            async with time_limit(silence):
                batch = await link.request("tab-model", stream=stream, **start)
            start = {}
            for event in batch:
                yield event
    finally:
        link.post("tab-model-closed", stream=stream)
