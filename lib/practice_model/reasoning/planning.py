"""Understands the whole of a message first, and only then carries it out, step by step."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from .answers import arithmetic
from .answers.almanac import is_courtesy, small_talk
from .answers.declining import Declined, cannot_follow, not_followed
from .answers.recall import Knowledge, fact_in, name_in
from .execution import Executor, ask_for
from .language.clauses import Clause, question_of, read_clauses, with_it_named
from .language.lexicon import GRAMMAR, RESERVED, word_set
from .tools.choosing import Toolbox
from .tools.matching import Match
from .tools.running import Waiting
from .types import Answer

_MOST_CLAUSES = 24
_LONGEST_REQUEST = 3000
_STATE_OF_IT = re.compile(r"(?:is|has) it (?:been |being )?(?:\w+|(?:over|under|above|below) \S+)")


@dataclass
class Step:
    clause: Clause
    perform: Callable[[], None]
    calls: bool = False
    changes: bool = False
    test: Callable[[], bool] | None = None


class Planner:
    def __init__(self, toolbox: Toolbox, knowledge: Knowledge) -> None:
        self._toolbox, self._knowledge = toolbox, knowledge
        self.executor = Executor(knowledge.conversation, toolbox)
        self.nearest: Match | None = None  # The tool that came nearest to a declined clause.
        self._steps: list[Step] = []

    def answer(self, message: str) -> list[Answer]:
        """What there is to say. Calls that must come first are left in `executor.runner.wanted`."""
        try:
            self._perform(self._understand(message))
        except Declined as declined:
            self.executor.answers.append(declined.answer)
        return self.executor.answers

    def _understand(self, message: str) -> list[Step]:
        clauses = read_clauses(message[: _LONGEST_REQUEST + 1], self._toolbox.verbs)
        if len(message) > _LONGEST_REQUEST or not 0 < len(clauses) <= _MOST_CLAUSES:
            limits = f"1 to {_MOST_CLAUSES} clauses, in {_LONGEST_REQUEST} characters at most"
            raise Declined(f"I did nothing. I read {limits}.", "a message of that size", "words")
        steps = self._steps
        self._knowledge.told += filter(None, map(fact_in, clauses))
        for clause in [one for one in clauses if not is_courtesy(one)] or clauses[:1]:
            step = self._step(clause)
            if clause.condition:
                step.test = self._test(clause, clause.condition)
            elif clause.otherwise and not any(one.test for one in steps):
                raise cannot_follow(clause)
            steps.append(step)
        requests = [step for step in steps if step.calls or not fact_in(step.clause)]
        for step in steps:
            self._check_remark(step, bool(requests))
        return requests or steps

    def _check_remark(self, step: Step, beside_request: bool) -> None:
        """A remark may take a request back or narrow it. Alone, it may be meant as a request."""
        clause, calls = step.clause, [one for one in self._steps if one.calls]
        if step.calls or name_in(clause) or clause.text in self.executor.drawn_on:
            return
        if calls and (small_talk(clause, []) or fact_in(clause)):
            # Ahead of a look-up, a remark with no value and no narrowing word is only background.
            plain = not any(t.is_value or t.word in RESERVED - GRAMMAR for t in clause.tokens)
            ahead = self._steps.index(step) < self._steps.index(calls[0])
            if not (plain and ahead) or any(one.changes for one in calls):
                raise cannot_follow(clause)
        gives_value = re.match(r"my [\w ]+ is \S+$|i am ", clause.plain)
        if clause.is_statement and not (beside_request or gives_value):
            self.nearest = self._toolbox.nearest(clause)
            if self.nearest:
                raise not_followed(clause, self.nearest, True)

    def _step(self, clause: Clause) -> Step:
        executor, toolbox = self.executor, self._toolbox
        if chat := small_talk(clause, [one.name for one in toolbox.signatures]):
            return Step(clause, partial(executor.answers.append, chat))
        if expression := arithmetic.expression_in(clause):
            return Step(clause, partial(executor.calculate, expression))
        if selection := toolbox.selection(clause):
            return Step(clause, partial(executor.select, *selection), calls=True, changes=True)
        found = toolbox.choose(clause)
        if not found and clause.is_statement and "save" in self._knowledge.instructions.rules:
            found = toolbox.choose(read_clauses(f"Remember: {clause.text}")[0])
        lacking = executor.lacks(found, any(one.calls for one in self._steps)) if found else []
        if (not found or lacking or found.asked) and (known := self._knowledge.answer(clause)):
            return Step(clause, partial(executor.answers.append, known))
        if not found or lacking:
            before = self._steps[-1].clause if self._steps else None
            whole = toolbox.choose_whole(with_it_named(clause, before))
            if found and not (whole and whole.topic):
                earlier = self._steps[:]  # Asking is in vain if a remark would stop it anyway.
                self._steps.append(Step(clause, lambda: None, True, found.signature.changes))
                for step in earlier:
                    self._check_remark(step, True)
                raise ask_for(found, lacking[0])
            found = whole
        if not found:
            self.nearest = toolbox.nearest(clause)
            raise not_followed(clause, self.nearest, bool(toolbox.signatures))
        changes = found.signature.changes and not found.signature.relays
        if found.rival and (changes or found.topic == [""]):
            self.nearest, both = found, f"{found.signature.name} and {found.rival}"
            text = f"That fits {both} equally well, so I did nothing."
            raise Declined(text, f"which of {both} was meant", "words")
        if changes and (rule := self._knowledge.instructions.limit_on(found.signature.verbs)):
            text = f'I did nothing, because I can\'t tell whether this rule allows it: "{rule}"'
            raise Declined(text, "the system prompt limits that action")
        return Step(clause, partial(executor.act, found), True, changes)

    def _test(self, clause: Clause, condition: Clause) -> Callable[[], bool]:
        """A condition is a yes-or-no question that a look-up must settle."""
        question, wanted = question_of(condition)
        looked_up = [step.clause for step in self._steps if step.calls]
        names_own = clause.at(0).start < condition.at(0).start and not clause.has("it")
        about: Match | Clause | None = None
        if looked_up and not names_own and _STATE_OF_IT.fullmatch(question.plain):
            about = question
        elif question.plain not in ("", "so") or not (looked_up and looked_up[-1].is_polar):
            question = question_of(with_it_named(condition, clause))[0]
            about = self._toolbox.choose(question) if question.is_polar else None
            if about is None or self.executor.lacks(about, bool(looked_up)):
                raise cannot_follow(condition if condition.tokens else clause)
        return lambda: self.executor.holds(about) == wanted

    def _perform(self, steps: list[Step]) -> None:
        """Steps share a reply unless one leans on another, or one reads and another changes."""
        waiting: list[Step] = []
        condition, met = None, True
        for step in steps:
            clause = step.clause
            leans = clause.has(*word_set("reference"), "result") or clause.sequel or step.test
            if any(leans or one.test or one.changes != step.changes for one in waiting):
                return
            done = self.executor.runner.seen[-1:]
            if leans and step.changes and done and done[0].error:
                raise Declined("So I stopped there.", "the step before it failed")
            waiting.append(step)
            with suppress(Waiting):
                if step.test and clause.condition != condition:
                    condition, met = clause.condition, step.test()
                if step.test and not met:
                    text = f'The condition does not hold, so I left out "{clause.text}".'
                    self.executor.answers.append(Answer(text, "the condition was not met"))
                elif not (clause.otherwise and met):
                    step.perform()
                waiting.pop()
