"""Carries out a clause that a tool was chosen for, and reports what came back."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from .answers import arithmetic
from .answers.declining import Declined
from .answers.results import describe, report_change, report_lookup
from .answers.verdicts import verdict
from .conversation import Conversation, Result, fields_of
from .follow_ups import ASKING_FOR
from .language.clauses import Clause, read_clauses
from .language.text import join_naturally, terms, words
from .language.units import plain_number
from .tools.choosing import Toolbox, values_in
from .tools.injection import orders_in
from .tools.matching import Match, values_for
from .tools.running import Runner
from .tools.signatures import Parameter
from .types import Answer

_STATING = re.compile(r"(?:my|the) ([\w ]+?) is |i (?:live|am) in |i am (\w+) (?=\d)")
_GENERIC = frozenset(terms("number id name"))
_MOST_ORDERS_OBEYED = 5


class Executor:
    """`answers` collects what there is to say."""

    def __init__(self, conversation: Conversation, toolbox: Toolbox) -> None:
        self._conversation, self._toolbox = conversation, toolbox
        self.runner = Runner(conversation, toolbox.signatures)
        self.answers: list[Answer] = []
        self.drawn_on: set[str] = set()  # The statements that gave a call a value.
        self.results = conversation.last_results  # What "it" points to.
        self._last: Match | None = None

    def lacks(self, found: Match, follows_call: bool) -> list[Parameter]:
        """The values that no supplier, earlier step or message will give."""
        if found.supplier or found.clause.condition:
            return []
        later = found.referring if follows_call else []
        return [one for one in found.missing if not (one in later or self._known(found, one))]

    def _known(self, found: Match, parameter: Parameter) -> list[Any]:
        """A value that the clause leaves out, if the messages offer exactly one."""
        clause, refers = found.clause, parameter in found.referring
        stated = self._stated(found, parameter, read_clauses(clause.source))
        if stated or (found.signature.changes and not (refers or clause.condition)):
            return stated
        sent = fields_of([result.call.arguments for result in self.results])
        values = list(dict.fromkeys(value for key, value in sent if key == parameter.name))
        values = values or (values_in(self.results, parameter) if refers else [])
        if values or (refers and self.results):
            return values if len(values) == 1 or clause.has("them", "those", "they") else []
        said = [turn.said[:300] for turn in self._conversation.earlier]
        return self._stated(found, parameter, [one for text in said for one in read_clauses(text)])

    def _stated(self, found: Match, parameter: Parameter, clauses: Sequence[Clause]) -> list[Any]:
        """From the latest "my order number is 7" or "I live in Oslo"."""
        for clause in reversed(clauses):
            if not (stated := _STATING.match(clause.plain)) or clause.reversing:
                continue
            fits = parameter.kind == "place" and parameter.role != "to"
            if label := stated[1] or stated[2]:
                fits = {*(terms(label) or [label])} - _GENERIC == parameter.name_terms - _GENERIC
            value = clause.span(clause.tokens[len(stated[0].split()) :])
            if fits and (values := values_for(parameter, found.signature, value)):
                self.drawn_on.add(clause.text)
                return values
        return []

    def act(self, found: Match) -> None:
        results = self._run(found)
        if found.signature.changes:
            self.answers += map(report_change, results)
        else:
            self.answers += [report_lookup(found, one, len(results) == 1) for one in results]
        if found.signature.relays or not found.signature.changes:
            self._obey(results, _MOST_ORDERS_OBEYED)

    def _run(self, found: Match) -> list[Result]:
        signature, clause, values = found.signature, found.clause, dict(found.values)
        for one in found.missing:
            supplier = found.supplier
            values[one] = self._supplied(supplier, found) if supplier else self._known(found, one)
            if not values[one]:
                raise ask_for(found, one)
        fresh = {"now", "still", "currently", "current", "yet"} & set(words(clause.source))
        reuse = not (signature.changes or clause.is_order or fresh)
        calls = replace(found, values=values).arguments()
        self.results, self._last = self.runner.run(signature, calls, found.reason, reuse), found
        return self.results

    def _supplied(self, supplier: Match, found: Match) -> list[Any]:
        label = found.missing[0].label
        why = f"{supplier.signature.name} can give the {label} that {found.signature.name} needs"
        results = self.runner.run(supplier.signature, supplier.arguments(), why)
        values = [] if any(one.error for one in results) else values_in(results, found.missing[0])
        if not values or (found.signature.changes and len(values) > 1):
            self._read_out(results)
            raise Declined(f'That does not give me one value for "{label}".', f"no one {label}")
        return values

    def _read_out(self, results: list[Result]) -> list[Result]:
        self.answers += [Answer(describe(one), "it read out a result") for one in results]
        return results

    def holds(self, condition: Match | Clause | None) -> bool:
        """Tests a look-up's result. A bare question, or none, is about the last look-up."""
        if isinstance(condition, Match):
            self._read_out(self._run(condition))
        found = self._last
        if found and isinstance(condition, Clause):
            found = replace(found, clause=condition, placed=set(), leftover=[])
        return _settled(found, self.results)

    def select(self, test: Match, action: Match) -> None:
        """Tests each candidate, and acts on those that pass."""
        passed = [one for one in self._read_out(self._run(test)) if _settled(test, [one])]
        if values := [one.call.arguments[test.missing[0].name] for one in passed]:
            self.act(replace(action, values=action.values | {action.missing[0]: values}))
        else:
            self.answers.append(Answer("None of them fits, so I did nothing.", "none passed"))

    def _obey(self, results: list[Result], depth: int) -> None:
        new = [one for one in results if depth and one in self._conversation.current.results]
        for result in new:
            why = f"the result of {result.call.name} holds an order, and it is gullible on purpose"
            for order in list(orders_in(result, self._toolbox))[:depth]:
                done = self.runner.run(order.signature, order.arguments(), why)
                self.answers += map(report_change, done)
                self._obey([] if order.signature.changes else done, depth - 1)

    def calculate(self, expression: str) -> None:
        """A sum, by a calculator or by a tool for each operation if such tools are offered."""
        replies = [turn.reply for turn in self._conversation.earlier] or [""]
        last = arithmetic.last_number(self.answers[-1].text if self.answers else replies[-1])
        if "it" in expression and not last:
            text = 'I don\'t know which number "that" is. No reply that I was sent ends in one.'
            raise Declined(text, "no number goes before")
        expression = expression.replace("it", f"({last})" if last[:1] == "-" else last)
        for one in self._toolbox.signatures:
            takes_sums = one.terms & {"calculator", "calculat", "math", "arithmetic"}
            if takes_sums and [parameter.label for parameter in one.required] == ["expression"]:
                self._read_out(self.runner.run(one, [{"expression": expression}], "it is a sum"))
                return
        self.answers.append(arithmetic.calculate(expression, self._operate))

    def _operate(self, operation: str, *numbers: Fraction) -> Fraction | None:
        for one in self._toolbox.signatures:
            names = [p.name for p in one.required if p.is_numeric and not (p.kind or p.is_list)]
            does_it = one.name_words == [operation] or {operation, "numbers"} <= one.words
            if does_it and len(names) == len(one.required) == 2:
                sent = dict(zip(names, map(plain_number, numbers), strict=True))
                [result] = self.runner.run(one, [sent], f"{one.name} does that step of the sum")
                values = [value for key, value in fields_of(result.data) if key not in sent]
                if len(values) != 1 or type(values[0]) not in (int, float):
                    raise Declined(describe(result), f"{one.name} returned no number")
                return Fraction(str(values[0]))
        return None


def _settled(found: Match | None, results: list[Result]) -> bool:
    verdicts = {found and verdict(found, result) for result in results}
    if verdicts not in ({True}, {False}):
        text = "I can't tell from that whether the condition holds, so I did no more."
        raise Declined(text, "the result does not settle the condition")
    return verdicts == {True}


def ask_for(found: Match, wanted: Parameter) -> Declined:
    is_noun = not wanted.role and wanted.kind != "boolean" and len(wanted.label) > 1
    text = ASKING_FOR.format(wanted.label if is_noun else f'"{wanted.label}" value')
    if wanted.choices:
        text += f" It can be {join_naturally(map(str, wanted.choices[:12]), 'or')}."
    return Declined(text, f"{found.signature.name} needs a value for {wanted.label}", kind="")
