"""Yes or no, where a field of a result settles it."""

import re

from ..conversation import Result, fields_of
from ..language.lexicon import GRAMMAR, entries, word_set
from ..language.text import stem, terms, with_synonyms, words
from ..language.tokens import Token
from ..tools.matching import Match
from ..tools.questions import COMPARING

_STOCK = with_synonyms(["stock"])


def verdict(found: Match, result: Result) -> bool | None:
    """The answer to a matched yes-or-no question, or None if the result does not settle it."""
    signature = found.signature
    labels = with_synonyms(signature.labels)
    said = [t for t in found.clause.tokens if t not in found.placed and t not in found.leftover]
    idle = GRAMMAR - {"up", "out", "need", "like", "know"}
    claims = [t for t in said if t.word not in idle or (t.word == "on" and t is said[-1])]
    claims = [t for t in claims if t.term not in labels and t.kind != "mark"]
    if result.error or isinstance(result.data, list):
        return None
    if len(claims) > 1 and claims[-1].kind == "number":
        return _compared(claims, result, signature.terms)
    if isinstance(result.data, bool):
        return result.data if claims and {t.term for t in claims} <= signature.name_terms else None
    if [token.word for token in claims[-2:]] == ["out", "stock"]:
        in_stock = _holds("stock", result)
        return None if in_stock is None else not in_stock
    keys = {term for key, _ in fields_of(result.data) for term in terms(key)}
    verdicts = [(token.term, _holds(token.term, result)) for token in claims]
    if any(holds is None and term not in signature.name_terms | keys for term, holds in verdicts):
        return None
    settled = [holds for _, holds in verdicts if holds is not None]
    return all(settled) if settled else None


def _compared(claims: list[Token], result: Result, own: frozenset[str]) -> bool | None:
    *named, relation, limit = claims
    numbers = [(key, v) for key, v in fields_of(result.data) if type(v) in (int, float)]
    numbers = [(key, value) for key, value in numbers if key not in result.call.arguments]
    about = {token.term for token in named}
    meant = [value for key, value in numbers if not key or about.intersection(terms(key))]
    meant = meant or [value for _, value in numbers if about <= own]
    if len(meant) != 1 or relation.word not in COMPARING:
        return None
    excess = meant[0] - limit.value
    return bool(excess > 0 if relation.word in ("over", "above") else excess < 0)


def _states(term: str) -> tuple[set[str], set[str]]:
    """The words for a state, and those for the states that rule it out."""
    for line in entries("tables", "states"):
        states = [set(map(stem, state.split())) for state in line.split(",")]
        if same := next((state for state in states if term in state), None):
            return same, set().union(*states) - same
    return {term}, set()


def _holds(term: str, result: Result) -> bool | None:
    same, contrary = _states(term)
    for key, value in fields_of(result.data):
        named = {stem(word) for word in words(key)} - {"is", "has", "in"}
        if word_set("qualifier").intersection(words(key)) - {"down", "off"}:
            continue  # A "previous status" settles nothing.
        if isinstance(value, bool) and len(named) == 1 and named <= same | contrary:
            return value == (named <= same)
        counts = type(value) in (int, float) or isinstance(value, bool)
        if counts and term in _STOCK and named & _STOCK and not re.search("out|low", key):
            return bool(value > 0)
        stated = terms(value) if isinstance(value, str) else []
        stated = stated or [str(value).lower()]
        if len(stated) == 1 and stated[0] in same | contrary:
            return stated[0] in same
    return None
