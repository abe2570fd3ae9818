"""The host in use, which is the terminal unless another is installed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from looplab.hosts.base import Host
from looplab.hosts.terminal import TerminalHost

AnyHost = TypeVar("AnyHost", bound=Host)

_current: Host = TerminalHost()


def current() -> Host:
    return _current


def install(host: Host) -> None:
    global _current
    _current = host


@contextmanager
def using(host: AnyHost) -> Iterator[AnyHost]:
    previous = _current
    install(host)
    try:
        yield host
    finally:
        install(previous)
