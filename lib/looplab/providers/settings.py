"""Which model is in use, and the three `LLM_*` names that follow it."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from looplab import exports, hosts
from looplab.hosts.notes import note
from looplab.http import Request
from looplab.http.addresses import is_loopback
from looplab.providers.endpoint import PRACTICE, Endpoint, is_practice
from looplab.providers.keys import STAND_IN
from looplab.providers.normalize import (
    InvalidSetting,
    normalize_key,
    normalize_model,
    normalize_url,
    preset_for,
)
from looplab.providers.redaction import protect

_chosen: Endpoint | None = None
# Each value that a name has had: only such a value is replaced when the model changes.
_exported: dict[str, list[str]] = {name: [] for name in exports.SETTINGS}
_notebook: dict[str, Any] = {}


def current() -> Endpoint:
    return _chosen or _from_environment(
        *(os.environ.get(name, "").strip() for name in exports.SETTINGS)
    )


def choose(endpoint: Endpoint | None) -> None:
    """Use this endpoint from now on. None leaves the choice to the environment variables."""
    global _chosen
    _chosen = endpoint
    if endpoint:
        protect(endpoint.key)


@contextmanager
def using(endpoint: Endpoint) -> Iterator[None]:
    previous = _chosen
    choose(endpoint)
    try:
        yield
    finally:
        choose(previous)


def connect(base_url: str, model: str, api_key: str | None = None) -> None:
    """Choose the model from code. A key is kept only while the address stays the same."""
    for name, value in (("base_url", base_url), ("model", model), ("api_key", api_key or "")):
        if not isinstance(value, str):
            raise TypeError(f"connect needs {name} as text, not a {type(value).__name__}.")
    if api_key in (None, STAND_IN):
        same_address = _chosen and _chosen.base_url == normalize_url(base_url)
        api_key = _chosen.key if _chosen and same_address else _environment_key_for(base_url)
    endpoint = _normalized(base_url, model, api_key or "")
    choose(endpoint)
    _rebind(_notebook)
    _rebind(sys._getframe(1).f_globals)
    if _notebook:
        note(
            f"This notebook now uses {endpoint.model}",
            f"Its calls go to `{endpoint.base_url}` until Python restarts or you choose again.",
        )


def exported_value(name: str) -> str:
    """The present value of one of the `LLM_*` names."""
    endpoint = current()
    key = STAND_IN if hosts.current().hides_key else endpoint.key or STAND_IN
    value = dict(zip(exports.SETTINGS, (endpoint.base_url, endpoint.model, key), strict=True))[name]
    if value not in _exported[name]:
        _exported[name].append(value)
    return value


def with_stand_in(request: Request) -> Request:
    """Takes a real LLM_API_KEY back out of the headers, so that it too stays with its endpoint."""
    keys = _exported["LLM_API_KEY"]
    headers = dict(request.headers)
    for name, value in headers.items():
        scheme, space, credential = value.rpartition(" ")
        if credential in keys:
            headers[name] = scheme + space + STAND_IN
    return replace(request, headers=headers)


def follow(namespace: dict[str, Any]) -> None:
    """Bring a notebook's imported `LLM_*` names up to date, now and at each `connect`."""
    global _notebook
    _notebook = namespace
    _rebind(_notebook)


def _rebind(namespace: dict[str, Any]) -> None:
    for name in exports.SETTINGS:
        value = namespace.get(name)
        if isinstance(value, str) and value in _exported[name]:
            namespace[name] = exported_value(name)


def _normalized(base_url: str, model: str, key: str) -> Endpoint:
    url = normalize_url(base_url)
    if is_practice(url):
        return PRACTICE
    model, key = normalize_model(model), normalize_key(key, url)
    return Endpoint(url, model, preset_for(url), key)


def _environment_key_for(base_url: str) -> str:
    named = os.environ.get("LLM_BASE_URL", "").strip()
    same_address = named and normalize_url(named) == normalize_url(base_url)
    return os.environ.get("LLM_API_KEY", "") if same_address else ""


@lru_cache(maxsize=1)
def _from_environment(base_url: str, model: str, key: str) -> Endpoint:
    if not base_url:
        if model or key:
            warnings.warn("LLM_BASE_URL is not set, so the practice model answers.", stacklevel=1)
        return PRACTICE
    try:
        # `looplab model` takes any name, so on this computer the name may be left out.
        if not model and is_loopback(urlsplit(normalize_url(base_url)).hostname or ""):
            model = PRACTICE.model
        endpoint = _normalized(base_url, model, key)
    except InvalidSetting as problem:
        raise ValueError(
            f"Check the environment variables {', '.join(exports.SETTINGS)}. {problem}"
        ) from None
    protect(endpoint.key)
    return endpoint
