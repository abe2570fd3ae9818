"""The places in a question where a word may be left for the tool's result to account for."""

from ..language.clauses import Clause
from ..language.lexicon import AUXILIARIES, PREPOSITIONS, RESERVED
from ..language.tokens import Token
from .signatures import Signature

COMPARING = ("over", "above", "under", "below")


def asked_about(
    clause: Clause, signature: Signature, leftover: list[Token], placed: set[Token]
) -> list[Token]:
    """The tokens left over, if they are what the question wants to know about its subject."""
    if clause.is_polar and leftover and leftover == list(clause.tokens[-2:]):
        return leftover if leftover[0].word in COMPARING and leftover[-1].kind == "number" else []
    keyed = any(one.kind == "identifier" for one in signature.required)
    lists_fields = ":" in signature.summary and len(signature.parameters) == 1
    is_record = (keyed or lists_fields) and placed
    if not (is_record or signature.is_subject_of(clause)) or len(leftover) > 2:
        return []
    return leftover if all(_is_attribute(clause, token) for token in leftover) else []


def _is_attribute(clause: Clause, token: Token) -> bool:
    place = clause.tokens.index(token)
    before, after = clause.at(place - 1), clause.at(place + 1)
    if token.kind != "word" or token.word in RESERVED - {"down", "off", "total", "old"}:
        return False
    if place == 1 and clause.head in ("what", "which", "how", "who"):
        return True  # Which GATE is it at?
    if before.word == "the" and after.word in ("of", "for", "on"):
        return True  # What is the GATE of ...?
    if token.word.endswith(("ing", "ed")) and after.word in PREPOSITIONS:
        return before.is_value or before.word in AUXILIARIES  # Who is STAYING in ...?
    if after.text and after.word != "yet":
        return False
    if clause.is_polar or clause.head in ("when", "who"):
        return before.word not in PREPOSITIONS or token.word == "time"  # Has it ARRIVED?
    counts = clause.plain.startswith("how many") and not AUXILIARIES.isdisjoint(clause.words[-3:])
    return counts or before.word == "'s"  # How many have we SOLD? What is Rex's AGE?
