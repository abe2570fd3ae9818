"""Answers a question from a text, by quoting the sentences that hold the question's words."""

import re
from collections import Counter
from typing import Any

from ..language.clauses import Clause
from ..language.lexicon import GRAMMAR, LOOK, table
from ..language.text import as_sentence, in_quotes, sentences, shorten, stem, terms, with_synonyms
from ..types import Answer

_SOURCE_KEYS = ("source", "file", "path", "url", "title", "id")
_QUALIFIES = re.compile(r"(?:but|however|except|unless|only|this|these|that|it|they)\b", re.I)
_SECOND_PERSON = table("tables", "second_person")
_FIRST_PERSON = re.compile(rf"\b(?:{'|'.join(_SECOND_PERSON)})\b", re.I | re.A)
_NOT_SOUGHT = GRAMMAR - {"called", "named"} | {"within", "long", "often", "time", "remember"}
_WORD = re.compile(r"[^\W_]+(?:-in\b)?")  # "Check-in" is not "check" and a preposition.
_MOST_SENTENCES = 4


def to_second_person(text: str) -> str:
    """The user's words, as said back to them. A text that also says "you" is quoted."""
    if re.search(r"\b(?:you|your|we|our)\b", text, re.I):
        return f'You said: "{text}"'
    return as_sentence(_FIRST_PERSON.sub(lambda found: _SECOND_PERSON[found[0].lower()], text))


def sought_in(clause: Clause) -> dict[str, str]:
    """The stems that an answer must hold, each with the word as it was typed."""
    tokens = [token for token in clause.tokens[clause.head in LOOK :] if token.kind != "mark"]
    said = _WORD.findall(" ".join(token.word or token.text for token in tokens))
    return {stem(word.lower()): word for word in said if word.lower() not in _NOT_SOUGHT}


def could_answer(clause: Clause, text: str) -> bool:
    """Whether a text has the kind of thing that "when", "who" and so on ask for."""
    shapes = table("tables", "answer_shapes").items()
    return all(re.search(shape, text) for asks, shape in shapes if re.match(asks, clause.plain))


def _passages(data: Any, source: str = "") -> list[tuple[str, str]]:
    """Each sentence of a result, with its source if its record names one."""
    if isinstance(data, dict):
        source = next((str(data[key]) for key in _SOURCE_KEYS if key in data), source)
        data = [value for key, value in data.items() if key not in (*_SOURCE_KEYS, "type")]
    if isinstance(data, list):
        return [passage for item in data for passage in _passages(item, source)]
    return [(sentence, source) for sentence in sentences(data)] if isinstance(data, str) else []


def answer_from(data: Any, clause: Clause, own: frozenset[str]) -> Answer:
    """`own` are the tool's own words, which the text need not repeat."""
    passages, sought = _passages(data), sought_in(clause)
    held = [{*sought} & with_synonyms(map(stem, _WORD.findall(t.lower()))) for t, _ in passages]
    rarity = Counter(term for found in held for term in found)
    chosen: list[int] = []
    lacking = set(sought)
    while len(chosen) < _MOST_SENTENCES and any(found & lacking for found in held):
        gains = [sum(1 + 1 / rarity[term] for term in found & lacking) for found in held]
        chosen.append(gains.index(max(gains)))
        lacking -= held[chosen[-1]]
    if not chosen:
        text = f"The result does not mention {in_quotes(sought.values())}."
        text += "".join(f' It begins: "{shorten(first, 200)}"' for first, _ in passages[:1])
        return Answer(text, "the result has none of the words", declined="unknown: not found")
    # A sentence that carries on, or one with the same words, may hold an exception.
    sequels = [n for n in range(len(held)) if n - 1 in chosen and _QUALIFIES.match(passages[n][0])]
    alike = [n for n, found in enumerate(held) if found >= held[chosen[0]]]
    places = [*dict.fromkeys(chosen + sequels + alike)][:_MOST_SENTENCES]
    kept = [(shorten(passages[n][0], 400), passages[n][1]) for n in sorted(places)]
    retell = to_second_person if clause.has("my", "i") else as_sentence
    text = " ".join((retell if _FIRST_PERSON.match(t) else as_sentence)(t) for t, _ in kept)
    if sources := ", ".join(dict.fromkeys(source for _, source in kept if source)):
        text += f" (Source: {sources})"
    lacking -= own.union(terms(" ".join(re.findall(r"(?:what|which|how) (\w+)", clause.plain))))
    if unseen := in_quotes(word for term, word in sought.items() if term in lacking):
        text = f"The result does not mention {unseen}. The closest that it has is this: {text}"
    reason = "it quoted the sentences of the result that hold the question's words"
    return Answer(text, reason, declined=unseen and f"unknown: {unseen}")
