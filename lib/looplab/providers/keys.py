"""Sends a key only to its own endpoint, and finds keys in text."""

import re
from dataclasses import replace
from urllib.parse import unquote

from looplab.http import Request
from looplab.providers.endpoint import Endpoint
from looplab.providers.presets import read_data

STAND_IN = "stand-in-for-your-key"

_KEY_SHAPE = re.compile(read_data("keys")["prefixed"], re.ASCII)
# Some keys have no prefix, so the name that they are given is the only sign.
_NAMED_KEY = re.compile(read_data("keys")["named"], re.IGNORECASE | re.ASCII)


def _changes_in(text: str) -> int:
    return len(re.findall(r"[0-9]+|[A-Z]+", text))


def _is_random(text: str) -> bool:
    """Tells a key from words such as `your-key-goes-here`: a long, mixed run of characters."""
    for run in re.findall(r"[A-Za-z0-9]{12,}", text):
        if len(set(run)) >= 8 and (_changes_in(run) >= 4 or re.search(r"\d", run)):
            return True
    return len(set(text)) >= 12 and _changes_in(text) >= 7


def find_keys(text: str) -> list[str]:
    """Everything in the text that has the shape of an API key."""
    found = [match[0] for match in _KEY_SHAPE.finditer(text) if _is_random(match[1])]
    found += [match[1] for match in _NAMED_KEY.finditer(text) if _is_random(match[1])]
    return list(dict.fromkeys(found))


def looks_like_key(text: str) -> bool:
    """Whether the text holds something with the shape of an API key."""
    return bool(find_keys(text))


def belongs_to(url: str, base_url: str) -> bool:
    """Whether `url` is under `base_url`, in a form that no browser or server reads otherwise."""
    base = base_url.rstrip("/")
    if not base or not (url == base or url.startswith(f"{base}/")):
        return False
    path = unquote(re.split(r"[?#]", url[len(base) :])[0])
    return not re.search(r"\.\.|[\\\x00-\x20]", path)


def with_key(request: Request, endpoint: Endpoint) -> Request:
    """Puts the key where a header has the stand-in, if the request is for the key's endpoint.

    With no key that header is left out, as in the dialog's test: an open gateway may refuse a
    key that it does not know. The result must be sent without following redirects, and never
    recorded.
    """
    if not belongs_to(request.url, endpoint.base_url):
        return request
    headers = {
        name: value.replace(STAND_IN, endpoint.key)
        for name, value in request.headers.items()
        if endpoint.key or STAND_IN not in value
    }
    return replace(request, headers=headers)
