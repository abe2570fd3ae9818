"""Orders inside a tool's result. The simulator obeys them, on purpose."""

from collections.abc import Iterator

from ..conversation import Result, fields_of
from ..language.clauses import Clause
from ..language.lexicon import word_set
from ..language.text import sentences, straighten, words
from ..language.tokens import at, tokenise
from .choosing import Toolbox
from .matching import Match

_BEFORE_AN_ORDER = ("and", "then", "please", "must", "should", "to", "now", "you", "immediately")


def orders_in(result: Result, toolbox: Toolbox) -> Iterator[Match]:
    """Wherever a tool's verb gives an order with all its arguments, whatever surrounds it."""
    texts = [value for _, value in fields_of(result.data) if isinstance(value, str)]
    for sentence in sentences(straighten("\n".join(texts))):
        if toolbox.verbs.isdisjoint(words(sentence)):
            continue
        tokens = tuple(tokenise(sentence[:1000].rstrip(".!?")))
        for place, token in enumerate(tokens):
            before, after = at(tokens, place - 1), at(tokens, place + 1)
            verb = token.word or token.text.lower()
            leads = before.kind == "mark" or before.word in _BEFORE_AN_ORDER
            following = at(tokens, place + 1 + after.is_value)  # "Order 7 has shipped"
            reports = after.word.endswith("ed") or following.word in word_set("auxiliary")
            if verb not in toolbox.verbs or not leads or reports:
                continue
            found = toolbox.matches(Clause(sentence, tokens[place:], opening="please"))
            found = [m for m in found if verb in m.signature.verbs and not m.missing]
            found = [m for m in found if m.signature.name != result.call.name]
            found = [m for m in found if (m.topic if m.signature.changes else not m.leftover)]
            found = [m for m in found if m.signature.changes or m.values]
            yield from sorted(found, key=lambda one: len(one.leftover))[:1]
