"""Says what the simulator could not follow."""

from collections.abc import Iterable

from ..language.clauses import Clause
from ..language.lexicon import GRAMMAR, RESERVED, word_set
from ..language.text import in_quotes, words
from ..language.tokens import Token
from ..tools.matching import Match
from ..types import Answer
from .passages import sought_in

_WHAT_I_AM = "I am the practice model, a rule-based simulator. A real model could do more."


class Declined(Exception):
    """Ends a request. The kind "words" was not followed, and "unknown" has no answer here."""

    def __init__(self, text: str, what: str, kind: str = "unknown") -> None:
        reason = f"it could not follow {what}" if kind == "words" else what
        self.answer = Answer(text, reason, declined=kind and f"{kind}: {what}")


def cannot_follow(clause: Clause, tokens: Iterable[Token] = (), hint: str = "") -> Declined:
    """Quotes the tokens as they were typed, with neighbours joined, or else the whole clause."""
    spans: list[list[int]] = []
    for token in sorted(tokens, key=lambda token: token.start):
        start = spans.pop()[0] if spans and token.start <= spans[-1][1] + 1 else token.start
        spans.append([start, token.end])
    shown = in_quotes([clause.source[start:end] for start, end in spans] or [clause.text])
    outcome = "I can't answer" if clause.is_question else "I did nothing"
    return Declined(f"I could not follow {shown}, so {outcome}. {hint}{_WHAT_I_AM}", shown, "words")


def not_followed(clause: Clause, nearest: Match | None, has_tools: bool) -> Declined:
    """`nearest` is the tool that left the fewest words over."""
    if nearest and nearest.leftover:
        return cannot_follow(clause, nearest.leftover, _hint(nearest))
    shown = in_quotes(sought_in(clause).values())
    if clause.reversing or not (clause.is_question and shown):
        unknown = [token for token in clause.tokens if token.word not in GRAMMAR]
        return cannot_follow(clause, clause.reversing or unknown)
    text = f"I don't know. I looked for {shown} in the messages I was sent and found no answer, "
    text += "and none of my tools fits." if has_tools else "and I have no tool to look it up."
    if has_tools and not clause.has("my"):
        return Declined(text, shown, "words")
    if not clause.has("my") and all(token.kind != "number" for token in clause.tokens):
        text += " (I am a simulator: for general knowledge, connect a real model.)"
    return Declined(text, f"no message answers for {shown}")


def _hint(found: Match) -> str:
    signature, leftover = found.signature, found.leftover
    unfilled = {one.kind for one in signature.parameters if one not in found.values}
    after_word = {token.end + 1 for token in found.placed if token.kind == "word"}
    if signature.changes and found.clause.at(0) in leftover:
        return f"{signature.name} may change something, so it needs an order with its own verb. "
    if any(token.kind in unfilled & {"date", "month"} for token in leftover):
        return "I have no calendar, so give a date in full, with its year. "
    if any(token.start in after_word and token.word not in RESERVED for token in leftover):
        return "A value of several words needs capitals or quotation marks. "
    return ""


def other_language(message: str) -> Answer | None:
    """For a message that was not followed: whether that is because it is not English."""
    said = words(message[:1000])
    letters = [letter for letter in "".join(said) if letter.isalpha()]
    other_script = sum(letter > "\u024f" for letter in letters) > len(letters) / 2
    typed = (message[:1].lower() + message[1:1000]).split()  # The "Los" of a name is left out.
    foreign = sum(word.strip("?!.,") in word_set("foreign") for word in typed)
    if not (other_script or foreign > sum(word in GRAMMAR and len(word) > 1 for word in said)):
        return None
    text = f"I read only English, and this does not look like English to me. {_WHAT_I_AM}"
    return Declined(text, "it reads only English", "language").answer
