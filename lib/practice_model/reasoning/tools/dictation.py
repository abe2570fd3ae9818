"""Finds the words that a tool should get as they were typed: a message, a fact or a command."""

import re
from itertools import pairwise

from ..language.clauses import STORING, Clause
from ..language.lexicon import PREPOSITIONS, RESERVED, word_set
from ..language.text import as_sentence
from ..language.tokens import at
from .signatures import Signature

_CONNECTING = word_set("article", "preposition") | {"me", "these", "this", "up", "new"}


def dictated(clause: Clause, signature: Signature) -> range:
    """The places of the dictated tokens, led by the mark that announces them if there is one."""
    parameter, said = signature.text_parameter, clause.words
    if parameter is None:
        return range(0)
    marks = [n for n, word in enumerate(said[:-1]) if word in (":", "saying", "that") and n]
    is_object = signature.required == [parameter] and clause.head in signature.verbs
    if not marks and (not is_object or any(token.kind == "quote" for token in clause.tokens)):
        return range(0)
    found = range(marks[0], len(said)) if marks else _object(clause, signature)
    # Outside quotation marks, "but not until Monday" may be about the request and not the text.
    doubtful = word_set("turn") if marks or clause.head in STORING else RESERVED - _CONNECTING
    if parameter.kind == "command" and not marks:
        doubtful = RESERVED
    if marks and said[marks[0]] == ":":
        doubtful = frozenset(("wait", "actually", "unless"))
    inner = [clause.tokens[place] for place in found]
    timed = not marks and any(token.kind in ("date", "time") for token in inner[-1:])
    if not marks and signature.name_terms.isdisjoint(clause.terms - {clause.at(0).term}):
        doubtful |= PREPOSITIONS if clause.head not in STORING else set()  # "Add Tom to the team"
    orders = word_set("change") if clause.head not in STORING and ":" not in said else ()
    goes_on = any(a.word in ("and", "then") and b.word in orders for a, b in pairwise(inner))
    no_text = not marks and all(token.kind in ("number", "code") for token in inner)
    no_text |= not marks and any(t.term in signature.name_terms for t in inner[1:])
    unclear = timed or goes_on or no_text or doubtful & {t.word for t in inner} - {"and"}
    return range(0) if unclear else found


def _object(clause: Clause, signature: Signature) -> range:
    """What is left of "add a task to X" or "add X to my list" without the tool's own words."""
    tokens = clause.tokens
    own = signature.terms.union(*(one.name_terms for one in signature.parameters), ["list"])
    graded = {(c, one.label) for one in signature.parameters for c in map(str, one.choices)}
    own |= {a.term for a, b in pairwise(tokens) if (a.word, b.word) in graded}  # "High priority"
    start, end = 1, len(tokens)
    if clause.head in STORING and at(tokens, 1).word in ("my", "i", "our", "we"):
        return range(start, end)
    while start < end and (tokens[start].term in own or tokens[start].word in _CONNECTING):
        start += 1
    for place in range(start + 1, end - 1):
        rest = [token for token in tokens[place + 1 :] if token.word not in _CONNECTING]
        if tokens[place].word in ("to", "on", "in", "into") and rest and rest[0].term in own:
            return range(start, place)
    if at(tokens, end - 1).kind in ("date", "time"):
        end -= 1 + (at(tokens, end - 2).word in PREPOSITIONS)
    return range(start, end)


def texts_in(clause: Clause, places: range) -> list[str]:
    """The dictated text. After "these tasks:", each item of the list is a text of its own."""
    tokens = clause.tokens[places.start : places.stop]
    announced = tokens[0].word in (":", "saying", "that")
    text = clause.span(tokens[announced:]).strip()
    if len(tokens) == 2 and announced and tokens[1].kind == "quote":
        return [tokens[1].value]
    if tokens[0].word == ":" and at(clause.tokens, places.start - 1).word.endswith("s"):
        items = re.split(r"[,;]\s+(?:and\s+)?|\s*\n", text)
        bare = (re.sub(r"^\s*(?:[-*•]|\d+[.)])\s+", "", item) for item in items)
        return [as_sentence(item) for item in bare if item.strip()]
    return [text]
