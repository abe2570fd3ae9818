"""Printed text and values as outputs, the way that a notebook would show them."""

import base64
import io

from looplab import hosts
from looplab.hosts import Bundle

from .results import STREAM

_WIDTH = 79
_RICH = {
    "html": "text/html",
    "svg": "image/svg+xml",
    "png": "image/png",
    "markdown": "text/markdown",
}


class Stream(io.TextIOBase):
    def __init__(self, name: str, outputs: list[Bundle]) -> None:
        self._name = name
        self._outputs = outputs

    def write(self, text: str) -> int:
        if self._outputs and self._outputs[-1].get(STREAM) == self._name:
            self._outputs[-1]["text/plain"] += text
        elif text:
            self._outputs.append({STREAM: self._name, "text/plain": text})
        return len(text)


def display(*values: object) -> None:
    for value in values:
        hosts.current().show(bundle_of(value))


def bundle_of(value: object) -> Bundle:
    bundle: Bundle = {"text/plain": _pretty(value)}
    for name, mime in _RICH.items():
        if (draw := getattr(type(value), f"_repr_{name}_", None)) and (data := draw(value)):
            bundle[mime] = base64.b64encode(data).decode() if isinstance(data, bytes) else data
    if draw := getattr(type(value), "_repr_mimebundle_", None):
        drawn = draw(value, include=None, exclude=None) or {}
        bundle.update(drawn[0] if isinstance(drawn, tuple) else drawn)
    return bundle


def _pretty(value: object, column: int = 0) -> str:
    """One item a line when a list or dict is too wide. Unlike pprint, it keeps strings whole."""
    flat = repr(value)
    if column + len(flat) <= _WIDTH or column > _WIDTH:
        return flat
    if type(value) is dict:
        items = [f"{key!r}: {_pretty(item, column + 1)}" for key, item in value.items()]
    elif type(value) is list:
        items = [_pretty(item, column + 1) for item in value]
    else:
        return flat
    return flat[0] + (",\n" + " " * (column + 1)).join(items) + flat[-1]
