"""The grammar of a message.

    message  = sentence...
    sentence = ["if" clause ","] clause [("and" | "then" | ",") clause]... | clause "if" clause
    clause   = [courtesy] (order | question | statement) [courtesy]

Only courtesies and joining words are dropped here. Every other token stays in its clause, for
something to account for.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from .lexicon import AUXILIARIES, GRAMMAR, LOOK, REVERSING, VERBS, phrases, word_set
from .text import straighten, terms, with_synonyms
from .tokens import Token, at, tokenise

Tokens = tuple[Token, ...]

STORING = ("remember", "note", "save", "store")
_ASKING = word_set("question", "auxiliary", "modal") - {"be", "been"} | {"why", "any"}
_FINITE = word_set("auxiliary", "modal") - {"be", "been", "do"}
_SUBJECTS = ("i", "we", "he", "she", "they", "it", "you", "this", "that", "there")
_EMBEDDING = word_set("question") | word_set("turn") | {"that", "saying", ":", "to"}
_CORRECTING = ("actually", "sorry", "oops")


@dataclass(frozen=True)
class Clause:
    """`source` is the whole message, which the tokens' positions refer to."""

    source: str
    tokens: Tokens
    opening: str = ""
    question_mark: bool = False
    sequel: bool = False  # It follows "then".
    condition: "Clause | None" = None
    otherwise: bool = False

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(token.word for token in self.tokens)

    @cached_property
    def plain(self) -> str:
        """In lower case, with contractions spelt out, for patterns to match in full."""
        return " ".join(token.spelt for token in self.tokens if token.word != ",")

    @property
    def text(self) -> str:
        return self.span(self.tokens)

    @property
    def head(self) -> str:
        return self.at(0).spelt

    @cached_property
    def terms(self) -> frozenset[str]:
        return with_synonyms(terms(self.plain))

    def at(self, index: int) -> Token:
        return at(self.tokens, index)

    def has(self, *words: str) -> bool:
        return any(word in self.words for word in words)

    def span(self, tokens: Tokens) -> str:
        return self.source[tokens[0].start : tokens[-1].end] if tokens else ""

    @cached_property
    def is_statement(self) -> bool:
        if self.question_mark or self.opening or self.head in _ASKING:
            return False
        if self.head in LOOK - {"work"} or self.head in STORING:
            return False
        main = self.words[: next((n for n, w in enumerate(self.words) if w in _EMBEDDING), None)]
        verb_from = 2 if self.head in word_set("article") else 1
        inflected = self.head not in word_set("change") and any(
            word.endswith(("s", "ed")) and word not in GRAMMAR and word != "'s"
            for word in self.words[verb_from:-1][: 3 if verb_from == 2 else 1]
        )
        named = at(self.tokens, 0).text[:1].isupper() or verb_from == 2
        return self.head in _SUBJECTS or not _FINITE.isdisjoint(main) or (inflected and named)

    @property
    def is_order(self) -> bool:
        doubts = self.question_mark and not (self.opening or ":" in self.words[:-2])
        asks = (self.head in _ASKING and self.words[:2] != ("do", "not")) or doubts
        return not (asks or self.is_statement)

    @property
    def is_question(self) -> bool:
        """Whether it seeks to know something. "Can I ...?" is an order and a question."""
        permission = self.opening in ("can i", "could i", "may i")
        wishes = self.is_wish and self.head not in ("a", "an")
        looks = wishes or self.head in word_set("look", "compute")
        return not self.is_statement and (not self.is_order or permission or looks)

    @property
    def is_wish(self) -> bool:
        return self.opening.split() in phrases("wishes")

    @property
    def is_polar(self) -> bool:
        """Whether yes or no would answer it."""
        return self.head in AUXILIARIES

    @property
    def reversing(self) -> list[Token]:
        return [token for token in self.tokens if token.word in REVERSING]


@lru_cache(maxsize=512)
def read_clauses(message: str, verbs: frozenset[str] = frozenset()) -> tuple[Clause, ...]:
    """`verbs` are the offered tools' own, which may open a clause as the listed ones do."""
    message = straighten(message)
    verbs = verbs | VERBS | {"double", "halve", "multiply", "divide"}
    clauses: list[Clause] = []
    for sentence, asks in _sentences(tokenise(message)):
        if not clauses and at(sentence, 0).word in _CORRECTING and len(sentence) > 1:
            sentence = sentence[1:]
        parts = [_clause(message, part, asks) for part in _split(sentence, verbs)]
        parts = [part for part in parts if part.tokens] or [Clause(message, sentence)]
        clauses += _with_conditions(parts)
    return tuple(clauses)


def _sentences(tokens: list[Token]) -> list[tuple[Tokens, bool]]:
    """Each sentence, and whether it ends in a question mark. What a colon announces is one."""
    found: list[tuple[list[Token], bool]] = [([], False)]
    listing = False
    for index, token in enumerate(tokens):
        current = found[-1][0]
        announces = at(tokens, index - 1).word in ("this", "following")
        listing |= token.word == ":" and (announces or at(tokens, index + 1).word == "\n")
        if token.word not in (".", "!", "?", "\n") or (listing and token.word != "?"):
            current.append(token)
        elif current:
            found[-1:] = [(current, token.word == "?"), ([], False)]
            listing = False
    return [(tuple(sentence), asks) for sentence, asks in found if sentence]


def _split(sentence: Tokens, verbs: frozenset[str]) -> list[Tokens]:
    """Cuts before a joining word that a new clause follows. Dictated text is never cut."""
    openers = verbs | _ASKING - {"any"} | {"if", "otherwise", "please", "just", "i", "my"}
    cuts = [0]
    for index, token in enumerate(sentence):
        stores = token.word == "that" and at(sentence, index - 1).word in STORING
        if stores or token.word in (":", "saying"):
            break
        opening = [one.word for one in sentence[cuts[-1] : index] if one.word not in ("and", ",")]
        after_state = at(sentence, index - 1).word not in GRAMMAR - {"up", "on"} | {"not", ","}
        if opening[:1] == ["if"] and len(opening) > 1 and token.word in verbs and after_state:
            is_subject = at(sentence, index + 1).is_value and len(opening) < 3
            cuts += [] if is_subject or at(sentence, index + 1).word in _FINITE else [index]
        if token.word not in ("and", "then", ",", ";") or index == 0:
            continue
        following, value = at(sentence, index + 1), at(sentence, index + 2)
        # In "order 1 and order 2", the second "order" is a label like the first.
        repeated = value.is_value and following.word in [t.word for t in sentence[1:index]]
        repeated = repeated and sentence[cuts[-1]].word != "if"
        if token.word in ("then", ";") or (following.word in openers and not repeated):
            cuts.append(index)
    return [sentence[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]


def _opens_with(tokens: Tokens, name: str) -> list[str]:
    said = [token.spelt for token in tokens[:5]]
    return next((phrase for phrase in phrases(name) if said[: len(phrase)] == phrase), [])


def _clause(source: str, tokens: Tokens, asks: bool) -> Clause:
    opening, sequel = "", False
    while tokens:
        polite = _opens_with(tokens, "polite_openings") or _opens_with(tokens, "wishes")
        dropped = len(polite or _opens_with(tokens, "openings"))
        if not dropped and tokens[0].word not in (",", ";", ":"):
            break
        opening, sequel = " ".join(polite) or opening, sequel or tokens[0].word == "then"
        tokens = tokens[dropped or 1 :]
    while tokens:
        said = [token.word for token in tokens[-3:]]
        closings = [*phrases("closings"), [","], ["and"], ["\n"], ["."]]
        closing = next((one for one in closings if said[-len(one) :] == one), None)
        if closing is None:
            break
        tokens = tokens[: -len(closing)]
    if tokens and tokens[0].kind == "name" and tokens[0].text.lower() in VERBS:
        tokens = (replace(tokens[0], kind="word", word=tokens[0].text.lower()), *tokens[1:])
    return Clause(source, _without_whether(tokens), opening, asks, sequel)


def _without_whether(tokens: Tokens) -> Tokens:
    """ "Check whether it is up" as "is it up"."""
    said = [token.word for token in tokens]
    start = 2 if said[1:2] in (["me"], ["out"]) else 1
    if at(tokens, 0).word in LOOK and at(tokens, start).word in ("if", "whether"):
        return _as_question(tokens[start + 1 :]) or tokens
    return tokens


def _as_question(tokens: Tokens) -> Tokens:
    """A statement with its auxiliary moved to the front, or nothing if it has none."""
    verbs = [token for token in tokens if token.word in AUXILIARIES]
    return (verbs[0], *(token for token in tokens if token is not verbs[0])) if verbs else ()


def _with_conditions(parts: list[Clause]) -> list[Clause]:
    """An "if" or "otherwise" governs the rest of its sentence, or up to the next one."""
    clauses: list[Clause] = []
    condition, otherwise = None, False
    for index, part in enumerate(parts):
        is_last = index == len(parts) - 1
        if part.head == "if" and not is_last and (condition is None or clauses):
            condition, otherwise = replace(part, tokens=part.tokens[1:]), False
            continue
        if part.head == "otherwise" and not (is_last and len(part.tokens) == 1):
            condition, otherwise = None, True
            part = _clause(part.source, part.tokens[1:], part.question_mark)
        if condition is None and not otherwise and (cut := _trailing_if(part)):
            trailing = replace(part, tokens=part.tokens[cut + 1 :])
            clauses.append(replace(part, tokens=part.tokens[:cut], condition=trailing))
        elif part.tokens:
            clauses.append(replace(part, condition=condition, otherwise=otherwise))
    return clauses


def _trailing_if(clause: Clause) -> int:
    """Where "if" stands in an order such as "cancel it if it is late", or 0."""
    cut = clause.words.index("if") if "if" in clause.words[:-1] else 0
    dictates = not {":", "saying", "that"}.isdisjoint(clause.words[:cut])
    return cut if clause.is_order and not dictates and clause.head not in STORING else 0


def question_of(condition: Clause) -> tuple[Clause, bool]:
    """A condition as a yes-or-no question, and the answer that meets it."""
    tokens = tuple(token for token in condition.tokens if token.word != "not")
    question = Clause(condition.source, _as_question(tokens) or tokens, question_mark=True)
    return question, (len(condition.tokens) - len(tokens)) % 2 == 0


def with_it_named(clause: Clause, other: Clause | None) -> Clause:
    """The clause with "it" replaced by the one thing that another clause names."""
    places = [n for n, token in enumerate(other.tokens) if token.is_value and n] if other else []
    if other is None or len(places) != 1:
        return clause
    labelled = other.at(places[0]).kind == "number" and places[0] > 1
    name = other.span(other.tokens[places[0] - labelled : places[0] + 1])
    text = re.sub(r"\bit('s)?\b", lambda it: name + " is" * bool(it[1]), clause.text, count=1)
    return replace(clause, source=text, tokens=tuple(tokenise(text)))
