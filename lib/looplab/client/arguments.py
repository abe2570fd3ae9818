"""Checks the arguments of `pyfetch`, and names the fix for habits from other libraries."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from looplab.http import Request

_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_BROWSER_OPTIONS = {"cache", "credentials", "mode", "redirect", "referrerPolicy", "signal"}
_HABITS = {
    "json": "Turn the data into text yourself: body=json.dumps(...)",
    "data": "What you send goes in body=, as text: body=json.dumps(...)",
    "content": "What you send goes in body=, as text: body=json.dumps(...)",
    "params": "Put the parameters in the address: f'{url}?{urllib.parse.urlencode(params)}'",
    "header": "It is spelled headers=",
    "auth": 'The key goes in headers={"Authorization": f"Bearer {LLM_API_KEY}"}',
    "api_key": 'The key goes in headers={"Authorization": f"Bearer {LLM_API_KEY}"}',
}
_BODY_FIELDS = {"model", "messages", "tools", "temperature", "stream"}


def build_request(
    url: object,
    method: object,
    headers: object,
    body: object,
    timeout: object,
    options: dict[str, Any],
) -> Request:
    for name in options.keys() - _BROWSER_OPTIONS:
        raise TypeError(f"pyfetch has no {name}= argument. {_advice_for(name)}")
    if not isinstance(timeout, int | float) or not 0 < timeout < 1e6:
        raise ValueError(f"timeout= must be a number of seconds, such as 30, not {timeout!r}.")
    verb = _method(method, has_body=body is not None)
    request = Request(_url(url), verb, _headers(headers), _body(body), timeout, options)
    if request.api and body is None:
        raise ValueError("This call to the model sends nothing. Add body=json.dumps(...)")
    return request


def _advice_for(option: str) -> str:
    if option in _BODY_FIELDS:
        return f'It belongs inside the body: body=json.dumps({{"{option}": ...}})'
    return _HABITS.get(option, "It takes the address, then method=, headers=, body= and timeout=.")


def _url(url: object) -> str:
    if not isinstance(url, str):
        raise TypeError(
            'The first argument of pyfetch is the address: f"{LLM_BASE_URL}/chat/completions"'
        )
    url = url.strip()
    if url.startswith("{"):
        raise ValueError(f'The address still has its braces. Put an f before the quote: f"{url}"')
    try:
        parts = urlsplit(url)
        complete = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        complete = False
    if not complete:
        raise ValueError(
            f"{url!r} is not a web address. It must start with http:// or https://, "
            'as f"{LLM_BASE_URL}/chat/completions" does.'
        )
    return url


def _method(method: object, *, has_body: bool) -> str:
    if not isinstance(method, str) or not re.fullmatch("[A-Za-z]+", method.strip()):
        raise ValueError(f'method= must be a word such as "POST" or "GET", not {method!r}.')
    verb = method.strip().upper()
    if has_body and verb in ("GET", "HEAD"):
        raise ValueError(f'A {verb} request cannot carry a body. Add method="POST" to pyfetch.')
    return verb


def _headers(headers: object) -> dict[str, str]:
    if headers is None:
        return {}
    if not isinstance(headers, Mapping):
        raise TypeError(
            f"headers= must be a dict, not a {type(headers).__name__}. "
            'For example: headers={"Content-Type": "application/json"}'
        )
    checked = {}
    for name, value in headers.items():
        if not isinstance(name, str) or not _HEADER_NAME.fullmatch(name):
            raise ValueError(f"{name!r} cannot be a header's name: it has no spaces or colon.")
        # The value may be a key, so no message quotes it.
        text = str(value).strip()
        if not (text.isascii() and text.isprintable()):
            raise ValueError(
                f"The {name} header has a line break, a curly quote or another character that "
                "cannot be sent. That often comes from pasting: type or copy the value again."
            )
        if "{LLM_API_KEY}" in text:
            raise ValueError(f'The {name} header needs an f before the quote: f"Bearer {{...}}"')
        checked[name.lower()] = text
    return checked


def _body(body: object) -> bytes:
    if body is None:
        return b""
    if isinstance(body, bytes | bytearray):
        return bytes(body)
    if not isinstance(body, str):
        raise TypeError(
            f"body= must be text, not a {type(body).__name__}. "
            "Turn it into JSON text with: body=json.dumps(...)"
        )
    if body.startswith("{'"):
        raise ValueError("This body is a printed Python dict, not JSON. Use json.dumps, not str.")
    return body.encode(errors="replace")
