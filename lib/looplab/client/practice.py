"""The practice model in this process: the same `handle` that serves it over HTTP."""

import asyncio
import os
from collections.abc import AsyncIterator
from urllib.parse import urlsplit

import practice_model
from looplab import hosts
from looplab.client.practice_notes import notes_on
from looplab.hosts.notes import Note
from looplab.http import Request, Response
from looplab.runtime import cell

# Between a cell's calls: long enough to see the diagram move, and only at first, so that long
# runs stay quick.
_PAUSE = 0.15
_PAUSED_CALLS = 12
_PAUSE_PER_CHUNK = 0.03
_LONGEST_STREAM = 3.0


async def answer(request: Request) -> Response:
    running = cell.current()
    if request.api and (missing := _missing_header(request)):
        running.note_once(missing)
    paced = hosts.current().paced and running.calls <= _PAUSED_CALLS
    # Even with no pause this yields, so that a press of Stop is heard.
    await asyncio.sleep(_PAUSE if paced and running.calls > 1 else 0)
    reply = _handle(request)
    for note in notes_on(reply.headers):
        running.note_once(note)
    return Response(reply.status, reply.headers, trickle(reply.chunks, paced))


def answer_now(request: Request) -> Response:
    """With no pause and no notes."""
    reply = _handle(request)
    return Response(reply.status, reply.headers, trickle(reply.chunks, paced=False))


def _handle(request: Request) -> practice_model.Reply:
    path = urlsplit(request.url).path
    entropy = int.from_bytes(os.urandom(4))
    return practice_model.handle(request.method, path, request.body, entropy=entropy)


async def trickle(chunks: list[bytes], paced: bool) -> AsyncIterator[bytes]:
    for position, chunk in enumerate(chunks):
        if paced and position:
            await asyncio.sleep(min(_PAUSE_PER_CHUNK, _LONGEST_STREAM / len(chunks)))
        yield chunk


def _missing_header(request: Request) -> Note | None:
    needed = []
    if request.api == "messages":
        if not {"x-api-key", "authorization"} & request.headers.keys():
            needed.append('`"x-api-key": LLM_API_KEY`')
        if "anthropic-version" not in request.headers:
            needed.append('`"anthropic-version": "2023-06-01"`')
    elif not request.headers.get("authorization", "").lower().startswith("bearer "):
        needed.append('`"Authorization": f"Bearer {LLM_API_KEY}"`')
    if "json" not in request.headers.get("content-type", ""):
        needed.append('`"Content-Type": "application/json"`')
    if not needed:
        return None
    return Note(
        "A real provider would refuse this request",
        f"The practice model lets it pass, but `headers=` lacks {' and '.join(needed)}.",
    )
