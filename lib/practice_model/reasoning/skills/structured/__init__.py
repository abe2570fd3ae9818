"""JSON replies. What each way of asking guarantees is what it guarantees with a real model."""

import json
import re
from typing import Any

from ...answers.results import shown
from ...conversation import fields_of, parse
from ...language.text import join_naturally, words
from ...schemas import conform
from ...types import Decision, Json, Prompt
from ..task import commanding, find_task, split
from .extraction import Source, extract_fields, labelled_lines
from .wording import JsonRequest, json_request_in, keys_in

_ASKS = commanding(r"extract|pull out|pick out")
_ASKS_OR_FORMATS = re.compile(rf"{_ASKS.pattern}|\bjson\b", re.I | re.M)


def extract(prompt: Prompt) -> Decision | None:
    """ "Extract the name and the date from ...", answered in plain lines. `shape` does JSON."""
    if (task := find_task(prompt, _ASKS)) and (prompt.json_mode or json_request_in(prompt)):
        return Decision("", (), "")
    if task is None or not (keys := keys_in(task.instruction)):
        return None
    found = extract_fields({"properties": keys}, Source(task.material))
    lines = [f"{' '.join(words(key))}: {shown(found.get(key, 'not given'))}" for key in keys]
    text = shown(*found.values()) if len(keys) == len(found) == 1 else "\n".join(lines)
    return Decision(text, (), "It picked each value out by its shape and its neighbours.")


def shape(prompt: Prompt, decision: Decision) -> Decision:
    """Puts a decision into the form that the prompt asks for."""
    asked = json_request_in(prompt)
    if decision.calls or not (asked or prompt.json_mode or prompt.schema is not None):
        return decision
    source, keys = _source(prompt, decision, asked), asked.keys if asked else {}
    if prompt.schema is not None:
        value, reason = _to_schema(prompt.schema, source)
    elif prompt.json_mode or keys or not decision.text or _data_in(source.text):
        value, reason = _to_keys(keys, source)
    else:
        return decision
    if prompt.json_mode or asked is None or asked.bare:
        told = "Told what was wrong, it sent the JSON alone. " * bool(asked and asked.corrected)
        # An answer that it could not give is still a decline when it is wrapped in JSON.
        is_decline = any(one == decision.text for _, one in fields_of(value))
        text = json.dumps(value, ensure_ascii=False)
        return Decision(text, (), told + reason, decision.declined * is_decline)
    fenced = json.dumps(value, indent=2, ensure_ascii=False)
    staged = "Staged: asked in words only, it wraps JSON in prose, as chat models often do. "
    text = f"Here is the JSON you asked for:\n\n```json\n{fenced}\n```"
    return Decision(text, (), staged + reason)


def _source(prompt: Prompt, decision: Decision, asked: JsonRequest | None) -> Source:
    messages = prompt.messages[: asked.end] if asked else prompt.messages
    last = max((at for at, one in enumerate(messages) if one.role == "user"), default=0)
    said = "".join(one.text for one in messages[last : last + 1])
    instruction, text = split(said, _ASKS_OR_FORMATS)
    if instruction and not text:
        earlier = [one.text for one in messages[:last] if one.role == "user"]
        text = "\n".join(reversed(earlier)) or said
    results = [parse(one.text) for one in messages[last:] if one.role == "tool"]
    arguments = [call.arguments for one in messages[last:] for call in one.calls]
    system = "\n".join(one.text for one in messages if one.role == "system")
    instruction = f"{system[:1500]}\n{instruction}"
    return Source(text, [*results, *arguments], decision.text or "", instruction, decision.declined)


def _to_schema(schema: Json, source: Source) -> tuple[Any, str]:
    value, invented = conform(extract_fields(schema, source), schema)
    reason = "It filled the schema with values from the conversation."
    if invented:
        reason += f" It found no {join_naturally(invented[:5], 'or')}, and the schema forbids "
        reason += "leaving a gap, so that is a placeholder and not a fact."
        reason += " It need not fit a `pattern`." * ('"pattern"' in json.dumps(schema))
    return value, reason


def _to_keys(keys: Json, source: Source) -> tuple[Any, str]:
    if keys:
        found = extract_fields({"properties": keys}, source)
        return {key: found.get(key) for key in keys}, "It filled the named keys from the text."
    if data := _data_in(source.text):
        return data, "It took the keys from the labels in the text."
    usual: Json = {"properties": dict.fromkeys(("name", "email", "date", "time", "url"), {})}
    found = {} if source.answer else extract_fields(usual, source)
    return found or {"answer": source.answer}, "No keys were named, so it chose its own."


def _data_in(text: str) -> Json:
    data = parse(text)
    return data if isinstance(data, dict) else labelled_lines(text)
