"""The rule: a tool fits a clause only if every token of the clause is accounted for.

A token is accounted for as an argument, as one of the tool's own words, or as grammar. A tool that
changes something also needs an order that opens with its verb. A tool that only reads may leave
the word that a question asks about for its result to account for.
"""

from dataclasses import dataclass, field
from typing import Any

from ..language.clauses import STORING, Clause
from ..language.lexicon import ARTICLES, GRAMMAR, LOOK, PREPOSITIONS, RESERVED, REVERSING, word_set
from ..language.text import stem, terms
from ..language.tokens import Token, tokenise
from ..types import Json
from .arguments import Pairing
from .dictation import dictated, texts_in
from .placement import THINGS
from .questions import asked_about, names_record
from .signatures import Parameter, Signature
from .values import SCALES, is_unit

_MARKS = frozenset((",", ":", "=", "#", "'s", "(", ")", "[", "]", "°", "please"))
_IN_AN_ORDER = ARTICLES | PREPOSITIONS | _MARKS | {"me", "us", "and", "these", "named", "called"}
_IN_A_QUESTION = GRAMMAR - word_set("modal", "person_reference") - {"you", "your"}
_IN_A_QUESTION |= _MARKS | {"yet", "get", "find"}
OBLIGING = ("can", "must", "need", "allowed")
_PARTICLES = frozenset(("on", "off", "up", "down", "in", "out", "all"))


@dataclass
class Match:
    clause: Clause
    signature: Signature
    values: dict[Parameter, list[Any]] = field(default_factory=dict)
    asked: list[Token] = field(default_factory=list)  # For the result to account for.
    topic: list[str] = field(default_factory=list)  # The tool's own words that the clause used.
    leftover: list[Token] = field(default_factory=list)
    referring: list[Parameter] = field(default_factory=list)  # Given as "it", "her" and so on.
    placed: set[Token] = field(default_factory=set)  # The tokens that became arguments.
    firmness: float = 0
    supplier: "Match | None" = None  # Called first, for the one value that is missing.
    rival: str = ""  # Another tool that fits as well.

    @property
    def missing(self) -> list[Parameter]:
        wanted = dict.fromkeys([*self.signature.required, *self.referring])
        return [one for one in wanted if one not in self.values]

    @property
    def rank(self) -> tuple[float, ...]:
        """Of two matches with nothing left over, the greater is the better."""
        named, lacking = self.signature.name_terms, 0 if self.supplier else len(self.missing)
        share = len(named & self.clause.terms) / len(named) if named else 0
        exact = len(self.signature.words & {*self.clause.words} - GRAMMAR)
        whole = -lacking, -len(self.asked), not self.supplier
        topics = len(set(self.topic) - {""}) + bool(self.signature.idioms_in(self.clause))
        return *whole, topics, exact, share, self.firmness

    @property
    def reason(self) -> str:
        fit = "may answer the request" if self.asked else "accounts for every word of the request"
        return f"{self.signature.name} {fit}" + f", as {self.rival} would" * bool(self.rival)

    def arguments(self) -> list[Json]:
        """The arguments of each call: one for each of several values, unless it takes a list."""
        count = max((len(v) for one, v in self.values.items() if not one.is_list), default=1)
        given = [(one, self.values[one]) for one in self.signature.parameters if one in self.values]
        return [
            {one.name: v if one.is_list else v[min(index, len(v) - 1)] for one, v in given}
            for index in range(count)
        ]


def match(clause: Clause, signature: Signature, topics: frozenset[str]) -> Match:
    """`topics` are the words of the other tools' names, which are not taken for values."""
    pairing = Pairing(clause, signature, signature.parameters, topics)
    if (text := signature.text_parameter) and (places := dictated(clause, signature)):
        pairing.values[text] = texts_in(clause, places)
        pairing.used.update(places)
    pairing.pair()
    found = Match(clause, signature, pairing.values, firmness=pairing.firmness)
    found.placed = {clause.tokens[place] for place in pairing.used}
    _account(found, pairing)
    if not (_is_ordered if signature.changes else _is_asked)(found):
        found.leftover = list(dict.fromkeys([*clause.tokens[:1], *found.leftover]))
    several = [one for one, given in found.values.items() if len(given) > 1 and not one.is_list]
    amounts = signature.changes and any(one.is_numeric and not one.kind for one in found.values)
    if len(several) > 1 or (several and amounts):  # Is it 50 for each, or between them?
        found.leftover += [token for token in clause.tokens if token.word == "and"]
    return found


def values_for(parameter: Parameter, signature: Signature, text: str) -> list[Any]:
    """The values in a text that is nothing but a value for this parameter."""
    source = f"{parameter.label} {text}"
    pairing = Pairing(Clause(source, tuple(tokenise(source))), signature, (parameter,))
    pairing.pair()
    rest = [token for n, token in enumerate(pairing.clause.tokens) if n not in pairing.used]
    whole = all(token.end <= len(parameter.label) or is_unit(token.word) for token in rest)
    return pairing.values.get(parameter, []) if whole else []


def _account(found: Match, pairing: Pairing) -> None:
    signature = found.signature
    filled = [one.terms for one in signature.parameters if one in found.values or one.required]
    own = (signature.terms - (signature.labels - signature.name_terms)).union(*filled)
    grammar = _IN_AN_ORDER if signature.changes else _IN_A_QUESTION
    barred = REVERSING | ({"was", "were"} if {"current", "forecast"} & signature.words else set())
    for place, token in enumerate(found.clause.tokens):
        stems = terms(token.text) if token.kind == "name" or "-" in token.word[1:] else [token.term]
        stray_choice = place in pairing.unplaced and token.term not in signature.name_terms
        if place in pairing.used or _refers(found, place):
            continue
        is_barred = token.word in barred and (place or token.word not in signature.verbs)
        if stray_choice or is_barred or _is_contrary(found, place):
            found.leftover.append(token)
        elif token.word in grammar:
            found.topic += [token.term] * (token.term in signature.name_terms)
        elif own.issuperset(stems) and token.word not in word_set("auxiliary", "modal", "pronoun"):
            found.topic += [term for term in stems if term in signature.topics]
        elif not _is_implied(found, place):
            found.leftover.append(token)


def _is_contrary(found: Match, place: int) -> bool:
    """A word that asks for the other way: "on" for a turn_off, or "to miles" for a miles_to_km."""
    before, token, after = (found.clause.at(place + step) for step in (-1, 0, 1))
    if token.word == "like" and after in found.placed:  # Books like Dune are not Dune.
        return True
    if found.signature.changes:
        return token.word in _PARTICLES - found.signature.words and after.spelt in ("", "and")
    converts = f" {stem(token.spelt)} to " in f" {' '.join(map(stem, found.signature.name_words))} "
    return converts and before.word in ("to", "in", "into", "many")


def _refers(found: Match, place: int) -> bool:
    """Whether a pronoun stands for a parameter that has no value. Notes the parameter."""
    word, after = found.clause.at(place).word, found.clause.at(place + 1)
    free = [one for one in found.signature.parameters if one not in found.values]
    people = [one for one in free if one.kind == "person"]
    if word in ("i", "my") and not found.signature.changes:
        found.referring += people[:1]
    if word not in word_set("reference"):
        return False
    free = [one for one in free if one.required]
    if word in word_set("person_reference"):
        free = people + [one for one in free if one.kind in ("", "email")]
    found.referring += free[:1]
    return bool(free) or (word == "this" and after.term in found.signature.terms | {":"})


def _is_implied(found: Match, place: int) -> bool:
    """Words that the grammar allows in one place only."""
    clause, signature = found.clause, found.signature
    before, token, after, further = (clause.at(place + step) for step in (-1, 0, 1, 2))
    if is_unit(token.spelt) and token.spelt not in SCALES:
        asked = clause.plain.startswith("how many") and place < 4
        is_argument = any(map(is_unit, signature.labels))
        return (asked and not is_argument) or (before.kind == "number" and before in found.placed)
    if token.word in ("number", "id", "word", "text"):
        return after in found.placed
    if place == 0 and token.word in signature.verbs.union(() if signature.changes else LOOK):
        return True
    if signature.changes:
        return token.word == "new" and signature.creates
    allowed = {
        "today": bool(signature.terms & {"current", "now", "today", "weather", "latest", "rate"}),
        "next": after.kind == "number" and after in found.placed,
        "will": clause.head == "when" or any(one.kind == "date" for one in found.values),
        "you": before.word in ("do", "are"),
        "your": after.term in signature.name_terms,
        "all": not found.values or "list" in signature.verbs or after in found.placed,
    } | dict.fromkeys(signature.idioms_in(clause), True)
    # In "a parcel of 300 grams", the parcel is the thing that an argument measures.
    measure = further in found.placed and is_unit(clause.at(place + 3).word)
    framed = before.word in ("a", "an") and after.word == "of" and token.word not in RESERVED
    return allowed.get(token.spelt, measure and framed and signature.is_subject_of(clause))


def _is_ordered(found: Match) -> bool:
    """A change needs its own verb, as an order, and any "on", "off" or "all" in its name."""
    clause, signature = found.clause, found.signature
    wished = clause.is_wish and clause.head in ("a", "an") and bool(found.topic)
    wished = wished and (signature.creates or clause.at(1).word in signature.verbs)
    particles = _PARTICLES.intersection(signature.name_words[1:])
    if not (clause.is_order and (wished or clause.head in signature.verbs)):
        return False
    own = clause.head in (signature.verb, *signature.name_words, *STORING)
    if not found.topic and ((own and found.values) or _is_telling(found) or found.referring):
        found.topic = [clause.head]
    # "Lock the car" is not for lock_door: a common verb does not say what kind of thing is meant.
    things = signature.name_terms - {*map(stem, signature.verbs | _PARTICLES)} - THINGS
    article, thing = (clause.at(n + (clause.at(1).word in _PARTICLES)) for n in (1, 2))
    is_plain = thing.word or (thing.kind == "name" and thing.text.isupper())
    listed = any(thing.word in one.choices for one in found.values)
    free = is_plain and thing in found.placed and not listed
    if clause.head in word_set("change") - {*STORING} and article.word in ARTICLES and free:
        found.leftover += [thing] * bool(things and things.isdisjoint(clause.terms))
    unsaid = things - clause.terms if clause.head in ("add", "set", "change", "update") else None
    if any(one.name_terms == unsaid and not one.kind for one in found.values):
        found.leftover += [token for token in found.placed if token.kind in ("word", "name")]
    # With no value to go by, "start the car" is not start_charging.
    in_part = not (signature.required or found.values) and things - clause.terms
    if in_part and not signature.is_subject_of(clause):
        found.leftover += [token for token in clause.tokens[1:] if token.term in found.topic]
    return particles.issubset(clause.words)


def _is_telling(found: Match) -> bool:
    """Whether its values could hardly be meant for another kind of tool."""
    kinds = [one.kind for one in found.values]
    shaped = any(token.kind in ("path", "url", "host", "code") for token in found.placed)
    paired = kinds.count("currency") > 1 or {"date", "time"} <= {*kinds}
    return shaped or paired or not {"identifier", "choice"}.isdisjoint(kinds)


def _is_asked(found: Match) -> bool:
    """A look-up needs a word of the tool's own, or a value that only it could take."""
    clause, signature = found.clause, found.signature
    about_it = any(one.kind == "identifier" for one in found.referring)
    about_it = about_it and clause.head in ("where", "look", "check")
    if about_it or ((signature.idioms_in(clause) or _is_telling(found)) and not found.missing):
        found.topic = found.topic or [""]
    if {*found.topic} == {"tim"} and not signature.is_subject_of(clause):
        found.topic = []  # "What time is it?" is not for wait_time.
    if not clause.terms.union(["count"] * clause.has("many", "number")) >= signature.measures:
        found.topic = []
    if signature.is_document and not signature.text_parameter and clause.is_question:
        about_rules = clause.has(*OBLIGING) or clause.opening == "can i"
        found.topic = found.topic or ["rule"] * about_rules
        has_filter = signature.parameters and not signature.required
        found.asked = [t for t in found.leftover if not (has_filter or t.word in REVERSING)]
    elif clause.is_question:
        found.asked = asked_about(clause, signature, found.leftover, found.placed)
    found.leftover = [token for token in found.leftover if token not in found.asked]
    if (found.asked or clause.head in LOOK) and names_record(clause, signature, found.placed):
        found.topic = found.topic or [""] * (not found.leftover)
    asks_how = clause.plain.startswith(("how do i", "how can i", "how to"))
    # In "order status for 7", the first word is a noun. In "order a kettle", it asks for a change.
    is_noun = clause.at(0).term in signature.name_terms and clause.at(1).word not in GRAMMAR
    changes = clause.head in word_set("change") - signature.verbs and clause.is_order
    changes = changes and (not is_noun or clause.at(1).kind == "name")
    return not (clause.is_statement or changes) and (signature.is_document or not asks_how)
