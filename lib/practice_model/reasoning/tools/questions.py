"""The places in a question where a word may be left for the tool's result to account for."""

from ..language.clauses import Clause
from ..language.lexicon import AUXILIARIES, LOOK, PREPOSITIONS, RESERVED
from ..language.tokens import Token
from .signatures import Signature

COMPARING = ("over", "above", "under", "below")
Tokens = list[Token]
_NAMING = ("name", "quote")


def asked_about(clause: Clause, tool: Signature, leftover: Tokens, placed: set[Token]) -> Tokens:
    """The tokens left over, if they are what the question wants to know about its subject."""
    if clause.is_polar and leftover and leftover == list(clause.tokens[-2:]):
        return leftover if leftover[0].word in COMPARING and leftover[-1].kind == "number" else []
    keyed = any(one.kind == "identifier" for one in tool.required)
    lists_fields = ":" in tool.summary and len(tool.parameters) == 1
    is_record = ((keyed or lists_fields) and placed) or names_record(clause, tool, placed)
    if not (is_record or tool.is_subject_of(clause)) or len(leftover) > 2:
        return []
    return leftover if all(_is_attribute(clause, token) for token in leftover) else []


def names_record(clause: Clause, tool: Signature, placed: set[Token]) -> bool:
    """Whether a name is the subject, as in "how old is Rex?" and not in "the capital of Peru"."""
    before = [clause.at(clause.tokens.index(t) - 1).word for t in placed if t.kind in _NAMING]
    leads = AUXILIARIES | LOOK | {"about", "up"}
    return tool.is_record and len(before) == len(placed) == 1 and before[0] in leads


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
