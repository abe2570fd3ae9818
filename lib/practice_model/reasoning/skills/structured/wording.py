"""JSON that is asked for in words: the keys, their types, and complaints about an earlier try."""

import re
from dataclasses import dataclass

from ...language.lexicon import GRAMMAR
from ...language.text import sentences
from ...types import Json, Prompt
from ..classify import labels_in

_WANTS_JSON = re.compile(
    r"\b(?:as|in|into|to|with|return|output|extract|give|produce|only|make|write|send)"
    r" (?:(?:me|an?|the|one|valid|raw|plain|only|just|single) ){0,3}json\b(?!\.| file| schema)"
    r"|\bjson (?:only|with|object|keys)\b|\bjson\.(?:\s|$)",
    re.I,
)
_BARE = re.compile(
    r"\b(?:only|just|raw|bare|nothing but)(?: \w+){0,3} json|json(?: object)? (?:only|alone)"
    r"|nothing else|\b(?:no|without|not)(?: \w+){0,4} (?:fences?|markdown|backticks|prose|text)",
    re.I,
)
_COMPLAINT = re.compile(
    r"error|invalid|not valid|n[o']t (?:parse|json)|must|should be|missing|expect|required"
    r"|wrong|failed|try again|json (?:only|alone)|only (?:the )?json",
    re.I,
)
_LIST = re.compile(
    r"\b(?:keys?|fields?|properties)\b(?: are)?:?\s+(.+)|\bjson(?: object)? with (.+)"
    r"|\b(?:extract|pull out|pick out|return|give me) (.+?)(?= from\b| as\b| in\b|:|$)",
    re.I,
)
_TYPE_WORDS = {
    "array": "list|array",
    "integer": "int|integer|whole number",
    "number": "number|float|numeric",
    "boolean": "bool|boolean|true",
    "string": "str|string|text",
}
_MOST_KEYS = 30


@dataclass(frozen=True)
class Wish:
    keys: Json  # As the properties of a schema; a key of no stated type maps to {}.
    bare: bool
    corrected: bool
    end: int  # The messages from here on are failed tries and complaints about them.


def wish_in(prompt: Prompt) -> Wish | None:
    messages, end = prompt.messages, len(prompt.messages)
    complaints = []
    while (
        end > 2
        and (messages[end - 2].role, messages[end - 1].role) == ("assistant", "user")
        and "{" in messages[end - 2].text
        and _COMPLAINT.search(messages[end - 1].text[:600])
    ):
        complaints.append(messages[end - 1].text[:1500])
        end -= 2
    asking = [one.text for one in messages[:end] if one.role == "system"]
    asking += [one.text for one in messages[:end] if one.role == "user"][-1:]
    asking = [text if len(text) < 3000 else f"{text[:1500]}\n{text[-1500:]}" for text in asking]
    request = "\n".join(filter(_WANTS_JSON.search, asking))
    if not request and not (prompt.json_mode and complaints):
        return None
    keys = keys_in(request)
    for complaint in reversed(complaints):
        keys = _amended(keys, complaint)
    return Wish(keys, bool(complaints or _BARE.search(request)), bool(complaints), end)


def keys_in(request: str) -> Json:
    """From an example object, from bullets, or from a list such as "the keys a, b (int) and c"."""
    if example := re.search(r"\{([^{}]*:[^{}]*)\}", request):
        pairs = re.findall(r"[\"']?(\w+)[\"']?\s*:\s*(\[[^]]*\]|[^,]*)", example[1])
        return {key: _by_example(value.strip()) for key, value in pairs[:_MOST_KEYS]}
    bullets = re.findall(r"^\s*[-*] *[\"'`]?(\w+)[\"'`]?(.*)", request, re.M)
    if bullets and re.search(r"keys|fields|properties", request, re.I):
        return {key: _described(note) for key, note in bullets[:_MOST_KEYS]}
    found = [one for sentence in sentences(request) for one in _lists_in(sentence)]
    for listed in sorted(found, key=lambda one: one.lastindex or 0):
        if keys := _listed_keys(listed[listed.lastindex or 0]):
            return keys
    return {}


def _lists_in(sentence: str) -> list[re.Match[str]]:
    starts = (word.start() for word in re.finditer(r"\w+", sentence[:600]))
    return [found for start in starts if (found := _LIST.match(sentence, start))]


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
    for kind, signs in _TYPE_WORDS.items():
        if re.search(rf"\b(?:{signs})\b", note, re.I):
            return {"type": kind}
    return {}


def _by_example(value: str) -> Json:
    if value.startswith("["):
        return {"type": "array"}
    if re.fullmatch(r"-?\d+(\.\d+)?", value):
        return {"type": "number"}
    if value.lower() in ("true", "false"):
        return {"type": "boolean"}
    return _described(value) or ({"type": "string"} if value[:1] in ("'", '"') else {})


def _amended(keys: Json, complaint: str) -> Json:
    """The keys, with those that a complaint adds and the types that it demands."""
    named = re.findall(
        r"\b(?:key|field|property|missing):? [\"'`]?(?!(?:the|key|field|is|must|required)\b)(\w+)"
        r"|[\"'`](\w+)[\"'`] is (?:a required|missing)|^(\w+)\n\s+Field required",
        complaint,
        re.I | re.M,
    )
    keys = {"".join(groups): {} for groups in named} | keys if named else dict(keys)
    for key in keys:
        if about := re.search(rf"\b{re.escape(key)}\b\W+(.+)", complaint):
            demand = re.split(r"\b(?:not|got|but)\b|[;.] ", about[1])[0]
            keys[key] = _described(demand) or keys[key]
    return keys
