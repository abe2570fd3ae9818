"""The providers that a learner can choose, read from the data file that the dialog also uses."""

import json
import pkgutil
from functools import cache
from urllib.parse import urlsplit

from looplab.http.addresses import is_loopback
from looplab.http.json_values import Json

CUSTOM = "custom"


@cache
def read_data(name: str) -> Json:
    data: Json = json.loads(pkgutil.get_data(__name__, f"{name}.json") or b"")
    return data


def all_presets() -> list[Json]:
    presets: list[Json] = read_data("presets")["presets"]
    return presets


def preset_named(preset_id: str) -> Json:
    """The preset with this id; any other id gets the custom one."""
    by_id = {preset["id"]: preset for preset in all_presets()}
    return by_id.get(preset_id, by_id[CUSTOM])


def preset_at(authority: str) -> Json:
    """The preset that usually lives at this `host[:port]`, or the custom one."""
    host, _, port = authority.rpartition(":")
    if is_loopback(host):
        authority = f"localhost:{port}"
    for preset in all_presets():
        if urlsplit(preset["base_url"]).netloc == authority:
            return preset
    return preset_named(CUSTOM)
