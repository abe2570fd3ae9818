"""Summaries, by choosing sentences: those with names, numbers and decisions come first."""

import re
from collections import Counter

from ..answers.recall import fact_in
from ..conversation import Result, parse
from ..language.clauses import read_clauses
from ..language.lexicon import table
from ..language.text import as_sentence, join_naturally, sentences, stem, terms
from ..language.tokens import tokenise
from ..types import Decision, Message, Prompt
from .facts import facts_in, statements
from .task import Task, commanding, find_task

_ASKS = commanding(
    r"summari[sz]e|sumari[sz]e|sum (?:\w+ )?up|recap|condense|tl;? ?dr"
    r"|(?:write|give|make|produce|provide|create)(?: me)? an? (?:[\w-]+ ){0,3}(?:summary|recap)"
)
_SPEAKER = re.compile(r"^(user|customer|human|assistant|agent|ai|tool|system): ?", re.I | re.M)
_ROLES = {"customer": "user", "human": "user", "agent": "assistant", "ai": "assistant"}
_NO_NEWS = re.compile(
    r"practice model|simulator|real model|^(?:nice to meet|got it|noted|you're welcome|hello|hi\b"
    r"|sorry|I (?:do not|don't|cannot|can't|can only|could not)|try\b|all right)",
    re.I,
)
_IS_QUESTION = re.compile(r"\?$|^(?:what|who|where|when|which|why|how|is|are|do|does|can)\b", re.I)
_EARLIER_SUMMARY = re.compile(r"summary[^:\n]{0,50}:\s*(.+)", re.I | re.S)
_MOST_SENTENCES = 8


def summarise(prompt: Prompt) -> Decision | None:
    task = find_task(prompt, _ASKS)
    if task is None:
        return None
    history = _conversation(task)
    points = _points_of(history) if history else statements(task.material)
    if task.standing and len(points) < 2:
        return None  # One sentence is a remark to answer, not a text to shorten.
    if not points:
        return Decision("Nothing of note has been said yet.", (), "There is nothing to summarise.")
    most_words = _limit(task.instruction, "word")
    most = _limit(task.instruction, "sentence|line|bullet|point")
    if most is None:
        brief = re.search(r"\b(?:brief|short|tl;? ?dr)", task.instruction, re.I)
        most = min(
            5 if brief else _MOST_SENTENCES, len(points) if history else len(points) // 3 + 1
        )
    kept = choose(points, len(points) if most_words and history else most, most_words)
    bullets = re.search(r"bullet|\blist\b", task.instruction, re.I)
    text = "\n".join(f"- {point}" for point in kept) if bullets else " ".join(kept)
    reason = (
        f"Asked for a summary, it kept {len(kept)} of {len(points)} statements, "
        "preferring names, numbers and decisions."
    )
    return Decision(text, (), reason, unfollowed=_unfollowed(task.instruction))


def _unfollowed(instruction: str) -> tuple[str, ...]:
    """The sentences that ask for more than a length and a format."""
    known = set(terms(table("skills", "instructions")["summary"]))
    return tuple(
        sentence
        for sentence in sentences(instruction)
        if not known.issuperset(term for term in terms(sentence) if not term.isdigit())
    )


def choose(points: list[str], most: int, most_words: int | None = None) -> list[str]:
    """The weightiest points that fit, in their original order."""
    points = list(dict.fromkeys(map(as_sentence, points)))
    held = {point: terms(point) for point in points}
    frequency = Counter(term for listed in held.values() for term in listed)
    decisive = set(map(stem, table("skills", "signs")["decision"].split()))

    def weight(point: str) -> float:
        own = held[point]
        central = sum(min(frequency[term] - 1, 3) for term in own) / (len(own) + 2)
        names = len(re.findall(r"(?<=[a-z,] )[A-Z][a-z]", point))
        numbers = len(re.findall(r"\d+(?:[.,:]\d+)*", point))
        about_user = 3 * point.startswith("The user") + 2 * (" name is " in point)
        decided = 2.5 * bool(decisive.intersection(own))
        return central + min(names, 2) + 1.5 * min(numbers, 2) + about_user + decided

    ranked = sorted(points, key=lambda point: -weight(point) - (point == points[0]) / 2)
    kept: list[str] = []
    room = most_words or 10**6
    for point in ranked:
        if len(kept) < most and len(point.split()) <= room:
            kept.append(point)
            room -= len(point.split())
    return [point for point in points if point in kept] or [
        " ".join(ranked[0].split()[:room]) + "…"
    ]


def _limit(instruction: str, units: str) -> int | None:
    text = re.sub(r"\b(?:a single|a(?= (?:sentence|line)))", "one", instruction, flags=re.I)
    for numeral in (token for token in tokenise(text) if token.kind == "number"):
        if re.match(rf"[ -](?:short )?(?:{units})", text[numeral.end :], re.I):
            below = re.search(r"(?:under|(?:less|fewer) than) $", text[: numeral.start], re.I)
            return max(1, int(min(numeral.value, 10**6)) - bool(below))
    return None


def _conversation(task: Task) -> list[Message]:
    """The messages to summarise, whether they came as messages, as JSON or as a transcript."""
    if task.history:
        about_one = re.search(r"\b(?:that|it|above|text|last \w+)\b", task.instruction, re.I)
        about_all = re.search(r"conversation|chat|so far|\bwe\b|\bour\b", task.instruction, re.I)
        return [] if about_one and not about_all else list(task.history)
    data = parse(task.text)
    if isinstance(data, list) and all(isinstance(one, dict) and "role" in one for one in data):
        turns = [(str(one["role"]), str(one.get("content") or "")) for one in data]
    else:
        parts = _SPEAKER.split(task.text)[1:]
        turns = list(zip(map(str.lower, parts[::2]), parts[1::2], strict=True))
    roles = {
        "user": Message("user", ""),
        "tool": Message("tool", ""),
        "system": Message("system", ""),
    }
    return [
        Message(roles.get(_ROLES.get(role, role), Message("assistant", "")).role, text)
        for role, text in turns
    ]


def _points_of(history: list[Message]) -> list[str]:
    calls = {call.id: call for message in history for call in message.calls}
    points = []
    for at, message in enumerate(history):
        if message.role != "tool" and (earlier := _EARLIER_SUMMARY.search(message.text)):
            points += sentences(earlier[1])
        elif message.role == "user":
            points += _retold(message.text)
        elif message.role == "assistant" and not _only_acknowledges(history, at):
            said = sentences(message.text)
            points += [one for one in said if not (_NO_NEWS.search(one) or one.endswith("?"))]
        elif message.role == "tool" and not any(map(_is_answer, history[at + 1 :])):
            call = calls.get(message.call_id)
            if call and not (result := Result(call, message.text)).error:
                facts = join_naturally(facts_in([call.arguments, result.data]))
                points.append(f"{call.name} showed that {facts}")
    return [point for point in points if terms(point)]


def _is_answer(message: Message) -> bool:
    return message.role == "assistant" and bool(message.text) and not message.calls


def _only_acknowledges(history: list[Message], at: int) -> bool:
    """Whether a reply adds nothing to the statement before it."""
    before = history[at - 1] if at else None
    if before is None or before.role != "user" or _IS_QUESTION.search(before.text.strip()):
        return False
    return len(set(terms(history[at].text)) - set(terms(before.text))) < 3 and not (
        set(re.findall(r"\d+", history[at].text)) - set(re.findall(r"\d+", before.text))
    )


def _retold(message: str) -> list[str]:
    """A user's statements, in words that still say who made them. Questions are left to answers."""
    told = [fact.text for clause in read_clauses(message[:3000]) if (fact := fact_in(clause))]
    return [
        f"The user's {text[3:]}" if text.lower().startswith("my ") else f"The user said: {text}"
        for text in told
    ]
