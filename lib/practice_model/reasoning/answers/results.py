"""Puts a result into words. What fits no plain pattern is read out as it came."""

import json
import re
from typing import Any

from ..conversation import Result, fields_of
from ..language.text import as_sentence, asked_as, in_quotes, join_naturally, shorten, terms, words
from ..language.units import plain_number
from ..tools.matching import Match
from ..tools.values import is_unit
from ..types import Answer, Call
from .passages import answer_from, could_answer, sought_in
from .verdicts import verdict

_LONGEST = 1200
_MOST_FIELDS = 12


def shown(value: Any) -> str:
    if isinstance(value, float) and abs(value) < 1e15:
        return str(plain_number(value))
    if isinstance(value, dict) and value:
        return ", ".join(f"{' '.join(words(str(k)))}: {_item(v)}" for k, v in value.items())
    if isinstance(value, list | tuple) and value:
        return join_naturally(map(_item, value))
    return (value or '""') if isinstance(value, str) else json.dumps(value, default=str)


def _item(value: Any) -> str:
    if isinstance(value, dict | list):
        return f"({shown(value)})"
    is_phrase = isinstance(value, str) and " " in value and not value.istitle()
    return f'"{value}"' if is_phrase else shown(value)


def _subject(call: Call) -> str:
    """What a call was about: "order 1042", "4 cups" or "sencha"."""
    parts = []
    for name, value in call.arguments.items():
        label, text = re.sub(" (id|number)$", "", " ".join(words(name))), shorten(_item(value))
        if label != " ".join(words(name)) or (isinstance(value, int | float) and len(label) > 1):
            text = f"{text} {label}" if label.endswith("s") else f"{label} {text}"
        parts += [] if value is None else [text]
    return join_naturally(parts)


def describe(result: Result, first: frozenset[str] = frozenset()) -> str:
    """A look-up's result. The fields that are named in `first` lead."""
    data, subject = result.data, _subject(result.call)
    about, text = f" for {subject}" * bool(subject), shorten(shown(data), _LONGEST)
    if result.error:
        said = as_sentence(re.sub(r"(?i)^\W*error:\s*", "", text))
        return f"I could not use {result.call.name}{about}. The tool said: {said}"
    if data in ([], {}, "", None):
        return f"I found nothing{about}."
    if isinstance(data, dict) and len(data) <= _MOST_FIELDS:
        return _record(result, subject, first)
    if isinstance(data, list):
        return as_sentence(f"I found {len(data)} item{'s' * (len(data) > 1)}{about}: {text}")
    if isinstance(data, str) and re.fullmatch(r"\S+\.\w+", subject):
        return f'{subject} says: "{text}"'
    return text if _is_sentence(data) else as_sentence(f"The result{about} is: {text}")


def _is_sentence(data: Any) -> bool:
    return isinstance(data, str) and data.count(" ") > 1 and data.rstrip()[-1:] in ".!?"


def _record(result: Result, subject: str, first: frozenset[str]) -> str:
    sent = result.call.arguments
    fields = [(str(k), v) for k, v in result.data.items() if (k, v) not in sent.items()]
    fields.sort(key=lambda field: (first.isdisjoint(terms(field[0])), field[0] != "status"))
    said: list[str] = []
    plain: list[str] = []
    for key, value in fields or result.data.items():
        label, text = " ".join(words(key)), shorten(shown(value), _LONGEST // 2)
        counts, own = type(value) in (int, float), len(sent) == 1 and subject and not plain
        if own and label == "status" and value and re.fullmatch(r"[a-z ]+", text):
            said.append(f"{subject} {'has' if text in ('passed', 'failed') else 'is'} {text}")
        elif own and counts and re.match(r"[a-z]+[^su]s (?:in|left|sold|available)\b", label):
            said.append(f"{subject} has {text} {label}")
        elif own and isinstance(value, bool) and re.fullmatch(r"is .+|\w+(?:ed|id|able)", label):
            said.append(f"{subject} is {'not ' * (not value)}{label.removeprefix('is ')}")
        elif counts and len(fields) == 1 and is_unit(label):
            plain.append(f"the result is {text} {label}")
        elif isinstance(value, bool) or re.fullmatch(r"|due|.*[^e]ed|(?:in|on|to|from)\b.*", label):
            plain.append(f'"{label}" is {text}')
        else:
            several = re.search(r"[^sui]s$", label)
            plain.append(f"the {label} {'are' if several else 'is'} {text}")
    said += [f"for {subject}, " * bool(subject and not said) + join_naturally(plain)] * bool(plain)
    return " ".join(map(as_sentence, said))


def report_change(result: Result) -> Answer:
    """Says what was called and what came back, and claims nothing more."""
    sent = result.call.arguments
    text = f"I called {result.call.name}{f' ({shorten(shown(sent), 300)})' * bool(sent)}."
    if result.error or _is_sentence(result.data):
        text = describe(result)
    elif isinstance(result.data, dict) and 0 < len(result.data) <= _MOST_FIELDS:
        text += " " + _record(result, "", frozenset())
    elif result.data not in ("", None):
        text += " " + as_sentence(f'The tool said: "{shorten(shown(result.data), _LONGEST)}"')
    return Answer(text, f"it passed on what {result.call.name} returned")


def report_lookup(found: Match, result: Result, alone: bool) -> Answer:
    """Answers a matched question. Yes or no is said only for a result that is `alone`."""
    clause, signature, sought = found.clause, found.signature, sought_in(found.clause)
    text, reason = describe(result, clause.terms), f"it read out the result of {result.call.name}"
    fields = [(k, v) for k, v in fields_of(result.data) if k not in result.call.arguments]
    if result.error or result.data == []:
        return Answer(text, reason)
    is_prose = any(isinstance(value, str) and value.count(" ") > 2 for _, value in fields)
    is_text = is_prose and (signature.is_document or signature.searches)
    if is_text and sought.keys() - signature.name_terms:
        return answer_from(result.data, clause, signature.terms)
    if clause.is_polar and (holds := verdict(found, result)) is not None:
        word = "Yes" if holds else "No"
        return Answer(f"{word}. " * alone + text, reason, word)
    sifts = re.search(r"^how much|\b(?:done|left)$", clause.plain)
    if sifts and isinstance(result.data, list) and result.data[1:]:
        text = f"I can't add up a list or pick from it, so here is all of it. {text}"
        return Answer(text, reason, "", f'words: "{sifts[0]}" for a list')
    held = asked_as(terms(result.text[:20_000]))
    unseen = in_quotes(t.text for t in found.asked if not held.issuperset(terms(t.text)))
    if unseen or (clause.head in ("when", "who") and not could_answer(clause, result.text)):
        gap = "the result does not " + (f"mention {unseen}" if unseen else f"say {clause.head}")
        return Answer(f"{as_sentence(gap)} {text}", reason, "", f"unknown: {gap}")
    asked = [v for k, v in fields if len(fields) == 1 or sought.keys() & terms(k)]
    return Answer(text, reason, shown(asked[0]) if len(asked) == 1 else "")
