"""Decides who answers a request: a script, a person, a model in the page or the network."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Literal

from looplab import hosts, providers
from looplab.client import practice, tab_model
from looplab.http import Request, Response
from looplab.providers.endpoint import Endpoint, is_practice

Handler = Callable[[Request], Awaitable[Response]]


@dataclass(frozen=True)
class Route:
    answered_by: Literal["script", "human", "practice", "tab", "network"]
    send: Handler


_script: ContextVar[Handler | None] = ContextVar("looplab_intercept", default=None)
_person: ContextVar[Handler | None] = ContextVar("looplab_person", default=None)


def route(request: Request, endpoint: Endpoint) -> Route:
    if script := _script.get():
        return Route("script", script)
    if request.api and (person := _person.get()):
        return Route("human", person)
    if is_practice(request.url):
        return Route("practice", practice.answer)
    if tab_model.is_tab(request.url):
        return Route("tab", tab_model.answer)
    return Route("network", lambda each: over_network(providers.with_key(each, endpoint)))


async def over_network(request: Request) -> Response:
    if any(providers.redact(value) != value for value in request.headers.values()):
        # It carries a key, which a redirect would take to another address.
        request = replace(request, options={**request.options, "redirect": "manual"})
    return await hosts.current().fetch(request)


def script_in_use() -> Handler | None:
    return _script.get()


@contextmanager
def intercept(handler: Handler) -> Iterator[None]:
    """Have `handler` answer every request in this block, and in the tasks started from it.

    Its calls do not count towards the cell's limit, and faults scheduled outside are ignored.
    """
    over = False

    async def answer(request: Request) -> Response:
        await asyncio.sleep(0)  # as any real call does, so that Stop and other tasks get a turn
        if over:
            raise asyncio.CancelledError  # ends a task that outlived the block
        return await handler(request)

    token = _script.set(answer)
    try:
        yield
    finally:
        over = True
        _script.reset(token)


@contextmanager
def hand_to_person(handler: Handler) -> Iterator[None]:
    token = _person.set(handler)
    try:
        yield
    finally:
        _person.reset(token)
