"""Normalises a pasted address, key or model name, by the steps in normalize.json.

The model dialog runs the same steps in lib/web/src/model/normalize.ts.
"""

import re
from urllib.parse import urlsplit

from looplab.http.addresses import is_local, is_loopback
from looplab.providers.keys import looks_like_key
from looplab.providers.presets import all_presets, preset_at, read_data

# With these, a pattern means the same as in JavaScript.
_FLAGS = re.IGNORECASE | re.ASCII


class InvalidSetting(ValueError):
    """A value that cannot be used. The message names the problem and never quotes the value."""

    def __init__(self, kind: str, **details: object) -> None:
        super().__init__(read_data("normalize")["messages"][kind].format(**details))
        self.kind = kind


def _apply(steps: str, text: str) -> str:
    """Each step replaces its pattern or refuses it. A step with no pattern refuses a key."""
    for step in read_data("normalize")["steps"][steps]:
        if "replacement" in step:
            replacement = step["replacement"].replace("$", "\\")
            text = re.sub(step["pattern"], replacement, text, flags=_FLAGS)
        elif "pattern" not in step:
            if looks_like_key(text):
                raise InvalidSetting(step["problem"])
        elif found := re.search(step["pattern"], text, _FLAGS):
            raise InvalidSetting(step["problem"], position=found.start() + 1)
    return text


def _unwrap(text: str, what: str) -> str:
    if len(text) > (limit := read_data("normalize")["limits"][what]):
        raise InvalidSetting("too_long", what=what, limit=limit)
    while (bare := _apply("unwrap", text)) != text:
        text = bare
    return text


def normalize_url(pasted: str) -> str:
    """The base URL that was meant: with a scheme and a path, and no route or slash on the end."""
    text = _apply("url", _unwrap(pasted, "address"))
    if not (parts := re.match(read_data("normalize")["url_parts"], text, _FLAGS)):
        raise InvalidSetting("url_invalid")
    scheme, host, port = parts[1].lower(), parts[2].lower(), int(parts[3] or 0)
    if parts[3] and not 0 < port < 65536:
        raise InvalidSetting("url_port")
    if not (scheme or port or "." in host or is_loopback(host)):
        raise InvalidSetting("url_invalid")
    for preset in all_presets():
        if host.removeprefix("www.") in preset.get("sites", []):
            raise InvalidSetting("url_site", provider=preset["name"], base_url=preset["base_url"])
    if preset_at(host)["where"] == "hosted" and not port:
        scheme = "https"
    scheme = scheme or ("http" if port == 80 or (is_local(host) and port != 443) else "https")
    authority = host if port in (0, 443 if scheme == "https" else 80) else f"{host}:{port}"
    return f"{scheme}://{authority}{_base_path(_apply('path', parts[4] or ''), authority)}"


def _base_path(path: str, authority: str) -> str:
    """The preset's own path, if this one is the start of it or a local server's native API."""
    preset = preset_at(authority)
    usual: str = urlsplit(preset["base_url"]).path or "/v1"
    native = preset["where"] == "local" and re.match(read_data("normalize")["native_path"], path)
    return usual if native or path == "/v1" or f"{usual}/".startswith(f"{path}/") else path


def preset_for(base_url: str) -> str:
    """The id of the preset that a normalised address belongs to."""
    return str(preset_at(urlsplit(base_url).netloc)["id"])


def normalize_key(pasted: str, base_url: str = "") -> str:
    """The key alone, or "" for none. With a normalised address, also checks that the two fit."""
    key = _apply("key", _unwrap(pasted, "key"))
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
    return _apply("model", _unwrap(pasted, "model's name"))
