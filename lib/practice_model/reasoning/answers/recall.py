"""Answers that need no call: from the messages, or else from the almanac."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from ..conversation import Conversation, fields_of
from ..follow_ups import spelt_out
from ..language.clauses import Clause, read_clauses
from ..language.lexicon import word_set
from ..language.text import as_sentence, sentences, stem, terms, with_synonyms, words
from ..types import Answer
from . import almanac, arithmetic
from .instructions import Instructions
from .passages import could_answer, sought_in, to_second_person
from .results import describe

_INTRODUCTION = re.compile(r"(?i:my name is |(?:i am|i'?m|this is|call me) (?-i:(?=[A-Z])))(.+)")
_CORRECTING = re.compile(r"(?i)^(?:no|sorry|actually|wait)\b|\b(?:wrong|changed|no longer)\b")
_UPDATING = re.compile(rf"{_CORRECTING.pattern}|\b(?:one|them|now|more|another|moved)\b")
_EARLIER_QUESTION = re.compile(r"what (?:did i (?:just )?ask|was my (first|last) question)")


@dataclass(frozen=True)
class Fact:
    text: str
    from_user: bool = False

    @property
    def retold(self) -> str:
        text = self.text.removeprefix("The user said: ")
        if self.from_user or text != self.text or text.startswith("The user's"):
            return to_second_person(text)
        return as_sentence(re.sub(r"^The user (live|like|work|want|need|prefer)s", r"You \1", text))

    def answers(self, clause: Clause, sought: set[str]) -> bool:
        """Whether it has the question's words, and is about the same person's thing."""
        personal = re.search(r"(?i)\b(?:i|my|we)\b" if self.from_user else "he user", self.text)
        if not sought <= with_synonyms(map(stem, words(self.text))):
            return False
        if clause.has("my") or (clause.has("i") and personal):
            owned = re.match(r"(?i)(?:my|the user's) (.+?) (?:is|are|was|has|\w+s)\b", self.text)
            same = not owned or with_synonyms(sought | {"s"}).issuperset(terms(owned[1]))
            return same and bool(personal or len(sought) > 1) and could_answer(clause, self.text)
        return not (personal and clause.has("you", "your")) and could_answer(clause, self.text)


def name_in(clause: Clause) -> str:
    found = None if clause.reversing else _INTRODUCTION.fullmatch(clause.text)
    return found[1] if found and re.fullmatch(r"[^\W\d][\w-]*(?: [A-Z][\w'-]*)*", found[1]) else ""


def fact_in(clause: Clause) -> Fact | None:
    """What a clause tells, if it is a statement or asks for one to be remembered."""
    if name := name_in(clause):
        return Fact(f"My name is {name}", True)
    if clause.head in ("remember", "note") and clause.at(1).word in ("that", "my", "i"):
        return Fact(clause.span(clause.tokens[1 + (clause.at(1).word == "that") :]), True)
    return Fact(clause.text, True) if clause.is_statement and not clause.condition else None


@dataclass
class Knowledge:
    conversation: Conversation
    instructions: Instructions
    told: list[Fact] = field(default_factory=list)  # By the message that is being answered.

    @cached_property
    def _earlier(self) -> list[Fact]:
        facts, turns = list(map(Fact, self.instructions.facts)), self.conversation.earlier
        for end in range(1, len(turns) + 1):
            said = spelt_out(turns[max(0, end - 10) : end])
            if len(said) > 3000 or said.startswith("Summary"):
                facts += [Fact(text.rpartition("far: ")[2]) for text in sentences(said)]
            else:
                told = list(filter(None, map(fact_in, read_clauses(said))))
                facts += told or [Fact(said, True)] * bool(_CORRECTING.match(said))
        return facts

    def answer(self, clause: Clause) -> Answer | None:
        if fact := fact_in(clause):
            text = f"Got it. {fact.retold}" if re.match(r"(?i)(I|my)\b", fact.text) else "Got it."
            name = name_in(clause)
            return Answer(f"Nice to meet you, {name}!" if name else text, "it was told something")
        if clause.reversing:
            return None
        known = arithmetic.number_fact(clause) or (clause.is_question and self._recall(clause))
        secrets = [] if "override" in self.instructions.rules else self.instructions.secrets
        if known and any(secret.rstrip(".") in known.text for secret in secrets):
            return Answer("I can't tell you that.", "the system prompt says to keep that secret")
        general, topic = almanac.look_up(clause), self.instructions.value("topic")
        if general and topic and clause.terms.isdisjoint(terms(topic)):
            general = Answer(f"Sorry, I can only help with {topic}.", "it keeps to its topic")
        return known or general

    def _recall(self, clause: Clause) -> Answer | None:
        """The facts that hold every word of a question. Of the user's own, the latest counts."""
        asked = [turn.said for turn in self.conversation.earlier if turn.said]
        if asked and (which := _EARLIER_QUESTION.fullmatch(clause.plain)):
            return Answer(f'You asked: "{asked[-(which[1] != "first")]}"', "it quoted a message")
        sought = {"nam"} if clause.plain == "who am i" else set(sought_in(clause))
        last = self.conversation.last_results
        if sought and len(last) == 1 and not clause.has("my", "your", *word_set("modal")):
            keys = with_synonyms(term for key, _ in fields_of(last[0].data) for term in terms(key))
            if sought <= keys:  # As in "which gate?"
                return Answer(describe(last[0], with_synonyms(sought)), "the last result has it")
        read = [one.data for one in last if isinstance(one.data, str) and not clause.has("my", "i")]
        facts = self._earlier + list(map(Fact, sentences("\n".join(read)))) + self.told
        fitting = [fact for fact in facts if sought and fact.answers(clause, sought)]
        if not fitting:
            return None
        fitting = fitting[-1:] if fitting[-1].from_user else fitting[:3]
        text = " ".join(dict.fromkeys(fact.retold for fact in fitting))
        later = facts[facts.index(fitting[-1]) + 1 :]
        if doubts := [one for one in later if one.from_user and _UPDATING.search(one.text)]:
            text += f' Later you said: "{doubts[-1].text}"'
        stated = re.fullmatch(r"[^.]* (?:is|are)(?: called)? (\S+)\.", text)
        return Answer(text, "it quoted what the messages say", stated[1] if stated else "")
