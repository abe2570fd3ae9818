"""Values in a text, tied to fields by their shape and by the words next to them."""

import re
from dataclasses import replace
from typing import Any

from ...language.lexicon import GRAMMAR, RESERVED, pattern, table, word_set
from ...language.text import stem, terms
from ...language.tokens import Token, at, tokenise
from ...language.units import currency_of
from ...tools.signatures import Parameter
from ...tools.values import value_of
from ...types import Json

_SELF_EVIDENT = ("email", "url", "date", "time", "path")
_GENERIC = frozenset(map(stem, ("id", "number", "name", "address")))
_BEFORE_A_PLACE = ("in", "at", "near", "to", "from")
_PERSON_FOLLOWS = pattern("before_a_person")
_PERSON_ACTS = re.compile(table("skills", "patterns")["after_a_person"])
_MOST_TOKENS = 1500


def mentioned(fields: list[Parameter], text: str) -> Json:
    """Pairs fields with tokens, the best-supported pair first."""
    tokens = [_as_name(token, text) for token in tokenise(text)[:_MOST_TOKENS]] if fields else []
    pairs = [
        (support, one, token)
        for one in fields
        for place, token in enumerate(tokens)
        if token.kind != "mark" and token.word not in RESERVED
        if "not" not in (at(tokens, place - 1).word, at(tokens, place - 2).word)
        if (support := _support(one, tokens, place, text)) >= 1
    ]
    found: Json = {}
    taken: set[Token] = set()
    for _, one, token in sorted(pairs, key=lambda pair: -pair[0]):
        if one.name in found or token in taken:
            continue
        several = one.is_list or (not one.schema and re.search(r"[^su]s$", one.label))
        chosen = [t for _, p, t in pairs if p is one and t not in taken] if several else [token]
        values = [_value(one, t) for t in chosen]
        found[one.name] = values if several else values[0]
        taken.update(chosen)
    return found


def _value(one: Parameter, token: Token) -> Any:
    if token.kind == "number":
        return token.text if one.type == "string" else token.value
    return value_of(one, token) or token.value or token.text


def _as_name(token: Token, text: str) -> Token:
    """A name that opens a sentence, or that is typed in lower case where only a name stands."""
    if token.kind != "word" or token.word in RESERVED | word_set("look", "change") | {"bye"}:
        return token
    before, after = text[max(0, token.start - 20) : token.start], text[token.end : token.end + 12]
    introduced = _PERSON_FOLLOWS.search(before) and not re.search(r"\bi(?: a|')m $", before, re.I)
    acts = token.text[0].isupper() and _PERSON_ACTS.match(after)
    if acts or (introduced and re.match(r"[,.]| and\b|$", after)):
        return replace(token, kind="name", word="", value=token.text)
    return token


def _listed(one: Parameter, heading: str) -> set[str]:
    """The stems that the data file lists for a field of this name."""
    last = stem("".join(one.label.split()[-1:]))
    listed = table("skills", heading).items()
    cues = " ".join(cues for names, cues in listed if last in map(stem, names.split()))
    return set(map(stem, cues.split()))


def _near(tokens: list[Token], place: int, wanted: set[str]) -> float:
    """1 if a wanted word is beside a token, less if further off, and 0 if not in its sentence."""
    for step, reach in ((-1, 4), (1, 2)):
        for distance in range(1, reach + 1):
            other = at(tokens, place + step * distance)
            if other.word in (".", "!", "?", "\n") or (step > 0 and other.word == ","):
                break
            if (other.term or stem(other.text.lower())) in wanted:
                return 1 - (distance - 1) / 8 - (step > 0) / 16
            if other.kind == "number":
                break
    return 0


def _support(one: Parameter, tokens: list[Token], place: int, text: str) -> float:
    """How well a token fits a field. 1 is enough."""
    token, before, after = (at(tokens, place + step) for step in (0, -1, 1))
    label = set(one.name_terms - _GENERIC or one.name_terms)
    labelled, cued = _near(tokens, place, label), _near(tokens, place, _listed(one, "near"))
    support = 2 * labelled + 1.4 * cued
    kind = "email" if "email" in label else one.kind
    if kind in _SELF_EVIDENT:
        return (2 + support) * (token.kind == kind)
    if token.kind in ("number", "code"):
        if (token.kind == "code" and one.is_numeric) or (one.type == "integer" and token.value % 1):
            return 0
        if kind == "identifier":
            counts = len(token.text) < 3 and after.kind == "word" and after.word not in GRAMMAR
            return 0 if counts or currency_of(after.word) or token.text.isalpha() else support
        if kind == "year":
            return 2 * bool(re.fullmatch(r"(?:1[5-9]|20)\d\d", token.text))
        return 0 if kind in ("person", "place") or "nam" in one.name_terms else support
    if one.is_numeric or kind == "identifier" or token.term in label:
        return 0
    if token.term in _listed(one, "values"):
        return 2
    if token.kind == "name" and kind == "place":
        return support
    if token.kind == "name" and (kind == "person" or one.name_terms <= {"nam", "full", "sender"}):
        others = before.word in (*_BEFORE_A_PLACE, "dear", "hi", "hello") or token.text.isupper()
        introduced = bool(_PERSON_FOLLOWS.search(text[max(0, token.start - 20) : token.start]))
        return 0 if others or set(terms(token.text)) & label else 1 + support + 2 * introduced
    stated = before.word in ("is", "are", "was", "called", ":") and labelled > 0.7
    follows_cue = before.term in _listed(one, "near") and "nam" not in one.name_terms
    return 2.5 * stated + 1.2 * (follows_cue and token.word not in word_set("change"))
