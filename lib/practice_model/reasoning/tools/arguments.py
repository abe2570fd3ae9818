"""Pairs the values in a clause with a tool's parameters. A pairing that is in doubt is not made."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..language.clauses import Clause
from ..language.lexicon import AUXILIARIES, LOOK, RESERVED, REVERSING, VERBS, word_set
from ..language.text import is_typo, stem, terms, with_synonyms, words
from ..language.units import currency_of
from .placement import POSSIBLE, ROLES, Placement
from .signatures import Parameter, Signature
from .values import is_unit, value_of

_BEFORE_A_NOUN = word_set("article", "preposition") | {"many", "much", "any", "and", ",", ":"}
_BEFORE_A_NOUN |= {"all", "using"}


@dataclass
class Value:
    """Tokens `first` to `last`, and the listed choice that they spell for each parameter."""

    first: int
    last: int
    choices: dict[Parameter, Any] = field(default_factory=dict)


@dataclass
class Pairing:
    """After `pair`, `values` holds what each parameter got and `used` the tokens accounted for."""

    clause: Clause
    signature: Signature
    parameters: tuple[Parameter, ...]
    topics: frozenset[str] = frozenset()
    values: dict[Parameter, list[Any]] = field(default_factory=dict)
    used: set[int] = field(default_factory=set)
    unplaced: set[int] = field(default_factory=set)  # Listed choices that went to no parameter.
    firmness: float = 0

    def pair(self) -> None:
        for one in self.parameters:
            if one.kind == "boolean":
                self._pair_boolean(one)
        waiting = [series for series in self._series(self._values()) if not self._spread(series)]
        while True:
            options = [(self._options(series), series) for series in waiting]
            clear = [(o[0], s) for o, s in options if o and (len(o) == 1 or o[0][0] > o[1][0])]
            if not clear:
                break
            (firmness, parameter), series = max(clear, key=lambda pair: pair[0][0])
            self._give(parameter, series)
            self.firmness += firmness
            waiting.remove(series)
        self.unplaced = {value.first for series in waiting for value in series if value.choices}

    def _pair_boolean(self, one: Parameter) -> None:
        said, label = self.clause.words, one.name_terms - {"includ", "use", "only"}
        named = [n for n, word in enumerate(said) if stem(word.removeprefix("un")) in label]
        switches = [n for n, word in enumerate(said) if word in ("on", "off")]
        if len(switches) == 1 and "off" in self.signature.terms | one.terms:
            self.values[one] = [said[switches[0]] == "on"]
            self.used.update(switches)
        elif named and len(named) == len(label):
            before = named[0] - 1 - (self.clause.at(named[0] - 1).word == "the")
            denied = self.clause.at(before).word == "without"
            self.values[one] = [denied == (stem(said[named[0]]) not in label)]
            self.used.update(named + [before] * denied)

    def _values(self) -> list[Value]:
        found: list[Value] = []
        own = self.signature.terms - self.signature.examples
        for index, token in enumerate(self.clause.tokens):
            if index in self.used or (found and index <= found[-1].last):
                continue
            is_own_name = token.kind == "name" and own.issuperset(terms(token.text))
            if choice := self._choice(index):
                found.append(choice)
            elif (token.is_value and not is_own_name) or self._is_noun(index):
                found.append(Value(index, index))
        return found

    def _choice(self, index: int) -> Value | None:
        """The longest listed choice that starts here, allowing for a typo."""
        tokens, listing = self.clause.tokens, [one for one in self.parameters if one.choices]
        ends = range(index, min(index + 4, len(tokens))) if listing else ()
        for last in reversed(() if tokens[index].word in REVERSING else ends):
            said = [word for t in tokens[index : last + 1] for word in words(t.spelt) or ["?"]]
            typed = " ".join(said)
            choices: dict[Parameter, str] = {}
            for one in listing:
                spelt = [choice for choice in one.choices if isinstance(choice, str)]
                same = [c for c in spelt if list(map(stem, words(c))) == list(map(stem, said))]
                if not same and typed not in RESERVED and stem(typed) not in self.signature.terms:
                    code = currency_of(typed)
                    same = [c for c in spelt if is_typo(typed, c.lower()) or c == code]
                choices |= {one: same[0]} if len(same) == 1 else {}
            if choices:
                return Value(index, last, choices)
        return None

    def _is_noun(self, index: int) -> bool:
        """Whether a plain word stands where a value would. Only one word can be such a value."""
        clause, signature = self.clause, self.signature
        labels = with_synonyms(signature.labels)
        earlier, before, token, after = (clause.at(index + step) for step in (-2, -1, 0, 1))
        if token.kind != "word" or token.word in RESERVED or token.word.endswith("-free"):
            return token.word == "back" and before.word == "the" and after.term in labels
        if is_unit(token.word) or any(token.term in one.examples for one in self.parameters):
            return True
        own = token.term in (signature.terms | self.topics | labels) - signature.examples
        describes = len(token.word) > 5 and token.word.endswith(("ly", "ed", "est"))
        if own or describes or after.kind in ("number", "code"):
            return False
        if token.word.endswith("ing") and after.kind == "word" and after.word not in RESERVED:
            return after.term in labels or (before.word == "my" and after.term in signature.terms)
        if before.term in labels or before.word == "called":
            return bool(after.text) or not clause.is_polar
        if before.term in signature.name_terms and labels & {"nam", "titl"}:  # "The book dune"
            return clause.is_order and not (after.text or signature.changes)
        if before.word in AUXILIARIES:
            asks = not word_set("question").isdisjoint(clause.words[:2])
            return asks or index == 1 or (earlier.word in ("you", "we") and before.word == "have")
        if index == 0:
            is_verb = token.word in VERBS | signature.verbs
            return not is_verb and (after.term in signature.terms or after.word == "'s")
        if (currency_of(before.word) or before.word == "'s") and after.term in signature.name_terms:
            return True  # "A 60 euro travel expense", "Mia's maths grade"
        follows_verb = index == 1 and before.word in signature.verbs | LOOK
        return follows_verb or before.word in _BEFORE_A_NOUN or before.kind == "number"

    def _series(self, values: list[Value]) -> list[list[Value]]:
        """Groups "a, b and c". Values that only commas part stay apart, unless in brackets."""
        tokens, at = self.clause.tokens, self.clause.at
        found: list[list[Value]] = []
        run: list[Value] = []
        closed = False
        for value, following in zip(values, [*values[1:], None], strict=False):
            run.append(value)
            repeated = {at(run[0].first - back).term for back in (1, 2)} - {",", "and", ""}
            between = tokens[value.last + 1 : following.first] if following else ()
            gap = [token.word for token in between if token.term not in repeated]
            numbers = {at(one.first).kind == "number" for one in (value, following or value)}
            if gap in ([","], ["and"], [",", "and"]) and len(numbers) == 1:
                closed = "and" in gap
            else:
                closed = closed or at(value.last + 1).word == "]"
                found += [run] if closed else [[one] for one in run]
                run, closed = [], False
        return found

    def _placement(self, series: list[Value]) -> Placement:
        places = range(series[0].first, series[-1].last + 1)
        return Placement(self.clause, self.signature, places, bool(series[0].choices))

    def _options(self, series: list[Value]) -> list[tuple[float, Parameter]]:
        free = [one for one in self.parameters if one not in self.values]
        free = [one for one in free if all(self._value(one, v) is not None for v in series)]
        scored = [(self._placement(series).firmness(one), one) for one in free]
        options = [(f + p.required / 4, p) for f, p in scored if f > POSSIBLE * (not p.required)]
        return sorted(options, key=lambda option: -option[0])

    def _spread(self, series: list[Value]) -> bool:
        """Gives "between a and b", or a row of numbers, to as many parameters in their order."""
        free = [p for p in self.parameters if p.required and self._value(p, series[0]) is not None]
        if not 1 < len(series) == len(free):
            return False
        numbers = all(one.is_numeric and not (one.kind or one.is_list) for one in free)
        pairs = list(zip(free, series, strict=True))
        fits = all(self._value(one, value) is not None for one, value in pairs)
        ways = numbers, self._placement(series).cue == "between"
        fits = fits and (all if self.signature.changes else any)(ways)
        for one, value in pairs if fits else ():
            self._give(one, [value])
        return fits

    def _value(self, one: Parameter, value: Value) -> Any:
        token, unit = self.clause.at(value.first), self.clause.at(value.last + 1).spelt
        if unit == "'s" and self.clause.at(value.first - 1).word == "at":  # "At Luigi's"
            token = replace(token, text=f"{token.text}'s")
        notes = self.signature.tool.description
        return value.choices.get(one) if value.choices else value_of(one, token, unit, notes)

    def _give(self, one: Parameter, series: list[Value]) -> None:
        self.values[one] = [self._value(one, value) for value in series]
        self.used.update(range(series[0].first, series[-1].last + 1))
        placement = self._placement(series)
        self.used.update([placement.cue_place] if placement.cue in ROLES else [])
