"""Normalises a pasted address, key or model name.

lib/web/src/model/pasted.ts has the same rules for the dialog; one table of cases tests both.
"""

import re
from urllib.parse import urlsplit

from looplab.http.addresses import is_loopback
from looplab.providers.keys import looks_like_key
from looplab.providers.presets import Json, all_presets, preset_at, read_data

_LIMITS = {"address": 2000, "key": 8000, "model's name": 300}
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_WRAPPING = " \t\r\n\u00a0\u202f\u3000\"'`“”‘’„«»<>,;"
_LABEL = re.compile(
    r"^(?:(?:export |set |\$env:)?[\w -]{0,40}(?:key|token|url|base|model|authorization)"
    r"[\"']?\s*(?:=(?!=|$)|:\s)|authorization:|bearer(?:\s|$))",
    re.IGNORECASE,
)
_ADDRESS = re.compile(
    r"(\[[0-9a-f:]+\]|[a-z0-9_-]+(?:\.[a-z0-9_-]+)*)(?::([0-9]+))?(/[\w.~%@:+=/-]*)?",
    re.IGNORECASE | re.ASCII,
)
_ROUTE = re.compile(r"(/(chat|completions?|responses|models|messages))+$", re.IGNORECASE)

_NEARBY = re.compile(r"[^.]+|.+\.local|(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+")


class InvalidSetting(ValueError):
    """A value that cannot be used. The message names the problem and never quotes the value."""

    def __init__(self, kind: str, **details: object) -> None:
        super().__init__(read_data("problems")["pasted"][kind].format(**details))
        self.kind = kind


def _unwrap(text: str, what: str) -> str:
    if len(text) > _LIMITS[what]:
        raise InvalidSetting("too_long", what=what, limit=_LIMITS[what])
    text = _INVISIBLE.sub("", text).strip(_WRAPPING)
    while (bare := _LABEL.sub("", text).strip(_WRAPPING)) != text:
        text = bare
    return text


def normalize_url(pasted: str) -> str:
    """The base URL that was meant: with a scheme and a path, and no route or slash on the end."""
    text = _unwrap(pasted, "address").partition("#")[0].rstrip(".")
    if not text:
        raise InvalidSetting("url_missing")
    if looks_like_key(text):
        raise InvalidSetting("url_is_key")
    scheme, host, port, path = _split(text)
    for preset in all_presets():
        if host.removeprefix("www.") in preset.get("sites", []):
            raise InvalidSetting("url_site", provider=preset["name"], base_url=preset["base_url"])
    if preset_at(host)["where"] == "hosted" and not port:
        scheme = "https"
    elif not scheme:
        nearby = is_loopback(host) or _NEARBY.fullmatch(host)
        scheme = "http" if port == 80 or (nearby and port != 443) else "https"
    authority = host if port in (0, 443 if scheme == "https" else 80) else f"{host}:{port}"
    return f"{scheme}://{authority}{_normalize_path(path, preset_at(authority))}"


def _split(text: str) -> tuple[str, str, int, str]:
    start = re.match(r"(https?)(?::/*|//)|([a-z][a-z0-9+.-]*)://|//|", text, re.IGNORECASE)
    assert start  # The last alternative matches anything.
    rest = text[start.end() :]
    if start[2]:
        raise InvalidSetting("url_scheme")
    if "@" in rest.partition("/")[0]:
        raise InvalidSetting("url_login")
    if "?" in rest:
        raise InvalidSetting("url_query")
    parts = _ADDRESS.fullmatch(rest)
    if not parts or ".." in rest:
        raise InvalidSetting("url_invalid")
    host, port = parts[1].lower(), int(parts[2] or 0)
    if parts[2] and not 0 < port < 65536:
        raise InvalidSetting("url_port")
    if host.isdigit() or not (start[1] or port or "." in host or is_loopback(host)):
        raise InvalidSetting("url_invalid")
    # Servers print 0.0.0.0 when they start, but browsers refuse to call it.
    host = "localhost" if host == "0.0.0.0" else host
    return (start[1] or "").lower(), host, port, parts[3] or ""


def _normalize_path(path: str, preset: Json) -> str:
    path = _ROUTE.sub("", re.sub("/+", "/", path).rstrip("/"))
    path = re.sub(r"(/v1)+$", "/v1", path, flags=re.IGNORECASE)
    usual: str = urlsplit(preset["base_url"]).path or "/v1"
    native = preset["where"] == "local" and re.fullmatch(r"/api(/generate|/tags)?", path)
    return usual if native or path == "/v1" or f"{usual}/".startswith(f"{path}/") else path


def preset_for(base_url: str) -> str:
    """The id of the preset that a normalised address belongs to."""
    return str(preset_at(urlsplit(base_url).netloc)["id"])


def normalize_key(pasted: str, base_url: str = "") -> str:
    """The key alone, or "" for none. With a normalised address, also checks that the two fit."""
    key = re.sub(r"[ \t]*[\r\n][ \t\r\n]*", "", _unwrap(pasted, "key"))
    if re.search(r"\*\*\*|\.\.\.|[…•]", key):
        raise InvalidSetting("key_masked")
    if re.match(r"https?://", key, re.IGNORECASE):
        raise InvalidSetting("key_is_url")
    if re.search(r"\s", key):
        raise InvalidSetting("key_spaces")
    if odd := re.search(r"[^!-~]", key):
        raise InvalidSetting("key_characters", position=odd.start() + 1)
    preset = preset_at(urlsplit(base_url).netloc)
    if preset["where"] == "hosted":
        if not key:
            raise InvalidSetting(
                "key_missing", provider=preset["name"], key_page=preset["key_page"]
            )
        for other in all_presets():
            if other is not preset and key.startswith(tuple(other.get("key_prefixes", []))):
                raise InvalidSetting("key_elsewhere", provider=preset["name"], other=other["name"])
    return key


def normalize_model(pasted: str) -> str:
    model = _unwrap(pasted, "model's name")
    if not model:
        raise InvalidSetting("model_missing")
    if looks_like_key(model):
        raise InvalidSetting("model_is_key")
    if re.search(r"[\x00-\x1f]", model):
        raise InvalidSetting("model_invalid")
    return model
