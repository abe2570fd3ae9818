"""JSON that is asked for in words: the keys, their types, and complaints about an earlier try."""

import re
from dataclasses import dataclass

from ...language.lexicon import GRAMMAR, pattern, table
from ...types import Json, Prompt
from ..classify import labels_in

_MOST_KEYS = 30
_LISTS = ("keys_named", "keys_wanted")


@dataclass(frozen=True)
class JsonRequest:
    keys: Json  # As the properties of a schema; a key of no stated type maps to {}.
    bare: bool
    corrected: bool
    end: int  # The messages from here on are failed tries and complaints about them.


def json_request_in(prompt: Prompt) -> JsonRequest | None:
    messages, end = prompt.messages, len(prompt.messages)
    complaints = []
    for said, tried in zip(messages[:1:-2], messages[-2::-2], strict=False):
        follows_try = (tried.role, said.role) == ("assistant", "user") and "{" in tried.text
        if not (follows_try and pattern("complaint").search(said.text[:600])):
            break
        complaints.append(said.text[:1500])
        end -= 2
    asking = [one.text for one in messages[:end] if one.role == "system"]
    asking += [one.text for one in messages[:end] if one.role == "user"][-1:]
    asking = [text if len(text) < 3000 else f"{text[:1500]}\n{text[-1500:]}" for text in asking]
    request = "\n".join(filter(pattern("wants_json").search, asking))
    if not request and not (prompt.json_mode and complaints):
        return None
    keys = keys_in(request)
    for complaint in reversed(complaints):
        keys = _amended(keys, complaint)
    bare = bool(complaints or pattern("bare").search(request))
    return JsonRequest(keys, bare, bool(complaints), end)


def keys_in(request: str) -> Json:
    """From an example object, from bullets, or from a list such as "the keys a, b (int) and c"."""
    if example := re.search(r"\{([^{}]*:[^{}]*)\}", request):
        pairs = re.findall(r"[\"']?(\w+)[\"']?\s*:\s*(\[[^]]*\]|[^,]*)", example[1])
        return {key: _by_example(value.strip()) for key, value in pairs[:_MOST_KEYS]}
    bullets = re.findall(r"^\s*[-*] *[\"'`]?(\w+)[\"'`]?(.*)", request, re.M)
    if bullets and re.search(r"keys|fields|properties", request, re.I):
        return {key: _described(note) for key, note in bullets[:_MOST_KEYS]}
    lists = [listed for name in _LISTS for listed in pattern(name).findall(request)]
    return next(filter(None, map(_listed_keys, lists)), {})


def _listed_keys(text: str) -> Json:
    keys: Json = {}
    text = re.split(r" from\b| for th|: (?=[A-Z\"'])", text)[0]
    for item in re.split(r"(?:,? and |, ?)(?![^()]*\))", text)[:_MOST_KEYS]:
        name, _, note = item.replace(":", "(").replace(" as ", "(").partition("(")
        name = re.sub(r"^(?:the|an?|all(?: the)?|their|its) |'s\b", "", name.strip(" .\"'`"))
        is_name = " " not in name or GRAMMAR.isdisjoint(name.lower().split())
        if is_name and re.fullmatch(r"\w+(?: \w+){0,2}", name) and "json" not in name.lower():
            keys[name.replace(" ", "_")] = _described(note)
    return {} if keys.keys() <= {"details", "information", "data", "it", "this"} else keys


def _described(note: str) -> Json:
    if re.search(r"one of|either|\bor\b|\|", note) and not re.search(r"null|none|true", note, re.I):
        labels = labels_in(f"one of: {note.rpartition('one of')[2].strip(' :()')}")
        if len(labels) > 1:
            return {"type": "string", "enum": list(labels)}
    for kind, signs in table("skills", "types").items():
        if re.search(rf"\b(?:{signs})\b", note, re.I):
            return {"type": kind}
    return {}


def _by_example(value: str) -> Json:
    shapes = {"array": r"\[.*", "number": r"-?\d+(\.\d+)?", "string": r"[\"'].*"}
    kinds = [kind for kind, shape in shapes.items() if re.fullmatch(shape, value)]
    described = {} if "array" in kinds else _described(value)
    return described or ({"type": kinds[0]} if kinds else {})


def _amended(keys: Json, complaint: str) -> Json:
    """The keys, with those that a complaint adds and the types that it demands."""
    named = pattern("names_a_key").findall(complaint)
    keys = {"".join(groups): {} for groups in named} | keys if named else dict(keys)
    for key in keys:
        if about := re.search(rf"\b{re.escape(key)}\b\W+(.+)", complaint):
            demand = re.split(r"\b(?:not|got|but)\b|[;.] ", about[1])[0]
            keys[key] = _described(demand) or keys[key]
    return keys
