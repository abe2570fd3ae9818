"""Picks the tool for a clause, and a second tool where the first needs a value from it."""

import random
from dataclasses import replace
from typing import Any

from ..conversation import Result, fields_of
from ..language.clauses import Clause
from ..language.lexicon import AUXILIARIES, GRAMMAR, LOOK, RESERVED, word_set
from ..language.text import as_sentence, terms, with_synonyms
from .matching import OBLIGING, Match, match
from .signatures import Parameter, Signature

_EVERY = ("all", "every", "each", "any")


class Toolbox:
    def __init__(self, signatures: list[Signature], chance: random.Random | None = None) -> None:
        self.signatures, self._chance = signatures, chance
        self.verbs = frozenset(verb for one in signatures for verb in one.verbs)
        self._topics = frozenset(term for one in signatures for term in one.name_terms)

    def matches(self, clause: Clause) -> list[Match]:
        return [match(clause, one, self._topics) for one in self.signatures]

    def choose(self, clause: Clause) -> Match | None:
        """The best tool that leaves no word over. It may still lack a value."""
        matches = [found for found in self.matches(clause) if found.topic]
        for found in matches:
            found.supplier = self._supplier(found)
        whole = [found for found in matches if found.supplier or not found.leftover]
        return self._best([one for one in whole if not (one.asked and _is_outdone(one, matches))])

    def choose_whole(self, clause: Clause) -> Match | None:
        """A search or a helper to hand the whole clause to."""
        found = list(filter(None, (_match_whole(clause, one) for one in self.signatures)))
        matches = self.matches(clause) if found else []
        return self._best([one for one in found if not _is_outdone(one, matches)])

    def nearest(self, clause: Clause) -> Match | None:
        """The tool that a clause is about, though it does not fit."""
        near = [found for found in self.matches(clause) if found.topic and found.leftover]
        verbed = [m for m in near if m.signature.changes and clause.head in m.signature.verbs]
        return min(verbed or near, key=lambda m: (len(m.leftover), len(m.missing)), default=None)

    def _best(self, matches: list[Match]) -> Match | None:
        top = max((found.rank for found in matches), default=None)
        if not (tied := [found for found in matches if found.rank == top]):
            return None
        best = tied.pop(self._chance.randrange(len(tied)) if self._chance else 0)
        return replace(best, rival=tied[0].signature.name if tied else "")

    def _supplier(self, found: Match) -> Match | None:
        """A look-up that takes the tokens left over, and gives the value that is missing."""
        if len(found.missing) != 1 or found.referring or found.clause.head == "list":
            return None
        clause, wanted, rest = found.clause, found.missing[0], tuple(found.leftover)
        if all(token.word in _EVERY for token in rest):
            several = rest or any(word.endswith("s") for word in set(clause.words) - RESERVED)
            return self._lister(wanted) if several and not found.signature.changes else None
        # The clause must speak of the missing thing, as "the tea in order 1" and "email Tom" do.
        if _names_of(wanted).isdisjoint(clause.terms) or clause.has("from"):
            return None
        if any(token.word in RESERVED or token is clause.at(0) for token in rest):
            return None
        for other in self.matches(Clause(clause.source, rest, question_mark=True)):
            whole = other.values and not (other.leftover or other.missing or other.asked)
            is_record = other.signature.name_terms & other.clause.terms
            gives = is_record or other.signature.terms & _names_of(wanted)
            new = all(one.label != wanted.label for one in other.values)
            if whole and gives and new and not other.signature.changes:
                return other
        return None

    def _lister(self, wanted: Parameter) -> Match | None:
        """A look-up with no arguments that lists the values for a parameter."""
        lists = [one for one in self.signatures if "list" in one.verbs and not one.required]
        fitting = (one for one in lists if one.terms & _names_of(wanted) and not one.changes)
        return next((Match(Clause("", ()), one) for one in fitting), None)

    def selection(self, clause: Clause) -> tuple[Match, Match] | None:
        """For "reboot the ones that are down": the test of each candidate, and the action."""
        link, verb = (clause.at(len(clause.tokens) - back).word for back in (3, 2))
        if link not in ("that", "which") or verb not in AUXILIARIES:
            return None
        main = tuple(token for token in clause.tokens[:-3] if token.word not in (*_EVERY, "ones"))
        tests = self.matches(Clause(clause.source, clause.tokens[-2:], question_mark=True))
        for action in self.matches(replace(clause, tokens=main)):
            for test in tests if len(action.missing) == 1 and not action.leftover else ():
                same = [one.label for one in test.missing] == [action.missing[0].label]
                if same and not test.leftover and (lister := self._lister(test.missing[0])):
                    return replace(test, supplier=lister), action
        return None


def _match_whole(clause: Clause, signature: Signature) -> Match | None:
    text = signature.text_parameter
    unclear = clause.is_statement or clause.reversing or clause.has(*word_set("person_reference"))
    if unclear or text is None or signature.required not in ([text], []):
        return None
    content = [t for t in clause.tokens if t.kind != "mark" and t.word not in GRAMMAR - {"called"}]
    content = content[clause.head in LOOK :]
    topic = [token.term for token in content if token.term in signature.terms - text.name_terms]
    opening = f"{clause.opening} " * clause.opening.startswith(("i ", "can i"))
    whole = as_sentence(opening + clause.text + "?" * clause.question_mark)
    if signature.relays:
        helps = signature.verbs & {"ask", "delegate", "consult", clause.head}
        fits = helps or len(topic) + (clause.head in ("talk", "speak")) > 1
        return Match(clause, signature, {text: [whole]}, [], topic) if fits else None
    general = signature.is_document or signature.name_words in (["search"], ["recall"])
    fits = general or (bool(topic) and len(signature.parameters) == 1)
    fits = fits and ("user" not in signature.terms or clause.has("i", "my", "me"))
    asks = clause.is_question and clause.head not in word_set("change")
    if not (fits and content and signature.searches and asks):
        return None
    if clause.head == "search" and clause.has("for"):  # "Search the web for ..."
        content = content[content[0].spelt in signature.words and len(content) > 1 :]
    query = whole if text.label == "question" else " ".join(dict.fromkeys(t.text for t in content))
    return Match(clause, signature, {text: [query]}, content, topic)


def _is_outdone(found: Match, matches: list[Match]) -> bool:
    """Whether a question put to a text is really for a tool that could not follow all of it."""
    past = found.clause.has("did", "was", "were", "has")
    rivals = [one for one in matches if one.topic and (found.topic or past or not one.missing)]
    if not (past or found.clause.head in LOOK or found.clause.has(*word_set("measure"))):
        # A listed choice alone, as in "what is the hotel cap?", does not point to a record.
        topical = [one for one in rivals if any(one.topic) and not found.clause.has(*OBLIGING)]
        rivals = topical + [one for one in rivals if any(t.is_value for t in one.placed)]
    near = [one.signature for one in rivals]
    near = [one for one in near if not (one.changes or one.is_document or one.text_parameter)]
    shared = all(any(term in one.terms for one in near) for term in found.topic)
    reads_text = found.signature.is_document or found.signature.text_parameter
    return bool(reads_text and near and shared)


def _names_of(parameter: Parameter) -> frozenset[str]:
    return with_synonyms([*parameter.name_terms - {"nam", "id", "number"}, *terms(parameter.kind)])


def values_in(results: list[Result], parameter: Parameter) -> list[Any]:
    """The values that results hold for a parameter: by its name, or as the items of a list."""
    found: list[Any] = []
    for result in results:
        fields = [(set(terms(key)), value) for key, value in fields_of(result.data)]
        names: list[Any] = [parameter.name_terms, {parameter.kind}]
        if isinstance(result.data, list):
            names += [{"id"} if parameter.kind == "identifier" else {"nam"}, set()]
        found += next(filter(None, ([v for key, v in fields if key == name] for name in names)), [])
    wanted = (int, float) if parameter.is_numeric else (str, int)
    found = [str(v) if parameter.type == "string" else v for v in found if type(v) in wanted]
    return [one for one in dict.fromkeys(found) if one in (parameter.choices or [one])]
