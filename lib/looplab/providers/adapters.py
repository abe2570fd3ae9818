"""Applies a preset's fixes to a request, and lists what changed."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from looplab.http import Request
from looplab.http.json_values import Json
from looplab.providers.endpoint import Endpoint
from looplab.providers.keys import STAND_IN, belongs_to
from looplab.providers.presets import preset_named, read_data
from looplab.providers.request_fixes import FIXES


def adapt(request: Request, endpoint: Endpoint) -> tuple[Request, list[str]]:
    """The request as the endpoint's provider needs it, and a sentence for each change."""
    if endpoint.is_practice or not belongs_to(request.url, endpoint.base_url):
        return request, []
    preset = preset_named(endpoint.preset)
    path = request.url[len(endpoint.base_url.rstrip("/")) :].partition("?")[0]

    needed = dict(preset.get("headers", {}))
    if path == "/models" and "list_key_header" in preset:
        needed |= {**preset["list_headers"], preset["list_key_header"]: STAND_IN}
    added = {name: value for name, value in needed.items() if name not in request.headers}
    changes = [f"Added the header `{name}`: {preset['name']} needs it." for name in added]
    if added:
        request = replace(request, headers={**request.headers, **added})

    body = request.json()
    if not isinstance(body, dict):
        return request, changes
    edits = [
        f"{edit}: {rule['why']}."
        for rule in (*read_data("presets")["rules_for_all"], *preset.get("rules", []))
        if _applies(rule, path, body)
        for edit in _apply(rule, body)
    ]
    if edits:
        request = replace(request, body=json.dumps(body).encode())
    return request, changes + edits


def _applies(rule: Json, path: str, body: Json) -> bool:
    model = str(body.get("model"))
    return (
        path in rule.get("paths", ["/chat/completions"])
        and bool(re.search(rule.get("models", ""), model))
        and not ("except_models" in rule and re.search(rule["except_models"], model))
        and not any(body.get(name) == value for name, value in rule.get("unless", {}).items())
    )


def _apply(rule: Json, body: Json) -> Iterator[str]:
    for name, value in rule.get("set", {}).items():
        if name not in body:
            body[name] = value
            yield f"Set `{name}` to `{json.dumps(value)}`"
    for name in rule.get("drop", []):
        if name in body:
            del body[name]
            yield f"Left out `{name}`"
    for old, new in rule.get("rename", {}).items():
        if old in body:
            body.setdefault(new, body.pop(old))
            yield f"Renamed `{old}` to `{new}`"
    if "fix" in rule and (done := FIXES[rule["fix"]](body)):
        yield done
