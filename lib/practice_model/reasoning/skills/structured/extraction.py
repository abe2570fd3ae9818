"""Finds each field's value in a text. A field with no evidence is left out, never guessed."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from ...conversation import fields_of, parse
from ...language.lexicon import table
from ...language.text import sentences, shorten, stem, straighten, terms, words
from ...language.tokens import tokenise
from ...schemas import resolve
from ...tools.signatures import Parameter, parameters_of
from ...types import Json
from ..classify import best_label, holds, labels_in
from ..summarise import choose
from .mentions import mentioned

_LONGEST_TEXT = 6000
_MOST_RECORDS = 12
_DEEPEST = 3
_ASKS_WHETHER = ("is", "has", "wants", "needs", "was", "can", "should")


@dataclass(frozen=True)
class Source:
    text: str
    data: list[Any] = field(default_factory=list)  # What tools returned, and were asked.
    answer: str = ""  # What it would have said in prose.
    instruction: str = ""
    declined: str = ""


def extract_fields(schema: Json, source: Source, root: Json | None = None, depth: int = 0) -> Json:
    root, text = root or schema, straighten(source.text[:_LONGEST_TEXT])
    found: Json = {}
    plain: list[Parameter] = []
    for one in parameters_of(resolve(schema, root), root):
        name, inner = one.name, one.schema
        value: Any = None
        if "properties" not in inner:
            value = _from_data(one, source)
            value = _judged(one, source, text) if value is None else value
        elif depth < _DEEPEST and name not in inner["properties"]:
            value = (_records if one.is_list else extract_fields)(inner, source, root, depth + 1)
        if value not in (None, {}, []):
            found[name] = value
        elif not ("properties" in inner or one.choices or one.type == "boolean"):
            plain.append(one)
    return mentioned(plain, text) | found


def _records(schema: Json, source: Source, root: Json, depth: int) -> list[Json]:
    """One object for each item of a result, or each part of the text, that has every value."""
    items = [item for data in source.data if isinstance(data, list) for item in data]
    needed = set(schema.get("required") or ())
    best: list[Json] = []
    for gap in (r"(?<=[.!?])\s+|\n", r"(?<=[.!?])\s+|\n|,? and |[,;] "):
        pieces = [Source("", [item]) for item in items if isinstance(item, dict)]
        pieces = pieces or [replace(source, text=part) for part in re.split(gap, source.text)]
        records = [extract_fields(schema, one, root, depth) for one in pieces[:_MOST_RECORDS]]
        best = max(best, [one for one in records if one and needed <= one.keys()], key=len)
    return best


def labelled_lines(text: str) -> Json:
    """`Colour: red` and the like, if the text has two or more."""
    pairs = re.findall(r"(?:^[-* ]*|, )(\w[\w ]{0,24}): *([^,\n]+)", text[:_LONGEST_TEXT], re.M)
    return dict(pairs) if len(pairs) > 1 else {}


def _from_data(one: Parameter, source: Source) -> Any:
    data = [*source.data, parse(source.text), labelled_lines(source.text)]
    values = [value for key, value in fields_of(data) if key and set(terms(key)) == one.name_terms]
    if one.is_numeric:
        values = [parse(value) if isinstance(value, str) else value for value in values]
    values = [str(v) if one.type == "string" else v for v in values if v is not None]
    return (values if one.is_list else values[0]) if values else None


def _has_role(one: Parameter, role: str) -> bool:
    return any(word in table("skills", "fields")[role].split() for word in words(one.label)[-1:])


def _judged(one: Parameter, source: Source, text: str) -> Any:
    """A value that is chosen or composed, and not copied."""
    if labels := _labels(one, source):
        said = source.answer if source.answer in labels else None
        chosen = labels.get(said or best_label(dict.fromkeys(labels, ""), text)[0] or "")
        return [chosen] if one.is_list and chosen is not None else chosen
    if one.type == "boolean" or (not one.schema and one.label.partition(" ")[0] in _ASKS_WHETHER):
        return _whether(one, source, text)
    if _has_role(one, "answer") and source.answer:
        if not one.is_numeric:
            return sentences(source.answer) if one.is_list else source.answer
        numbers = [t.value for t in tokenise(source.answer[:600]) if t.kind == "number"]
        return numbers[-1] if numbers and not source.declined else None
    if one.type == "string" and _has_role(one, "summary") and text and not one.is_list:
        troubles = [sentence for sentence in sentences(text) if holds("complaint", sentence)[0]]
        summary = shorten(choose(troubles or sentences(text) or [text], 1)[0], 200)
        return source.answer if source.data else summary
    return None


def _labels(one: Parameter, source: Source) -> dict[str, Any]:
    if one.choices:
        return {str(choice): choice for choice in one.choices}
    if one.type != "string" or not _has_role(one, "label"):
        return {}
    listed = labels_in(one.description) or labels_in(one.label) or labels_in(source.instruction)
    return {label: label for label in listed}


def _whether(one: Parameter, source: Source, text: str) -> bool | None:
    if verdict := re.match(r"(yes|true|pass)\b|(?:no|false|fail)\b", source.answer, re.I):
        return bool(verdict[1])
    about = [word for word in words(one.label) if word not in _ASKS_WHETHER]
    if holds(" ".join(about), text)[0]:
        return True
    return False if one.required or set(map(stem, about)) & set(terms(text)) else None
