"""Summaries, by choosing sentences: those with names, numbers and decisions come first."""

import re

from ..answers.recall import fact_in
from ..conversation import parse
from ..language.clauses import read_clauses
from ..language.lexicon import pattern, table
from ..language.text import as_sentence, sentences, terms
from ..language.tokens import tokenise
from ..types import Decision, Prompt
from .task import Task, commanding, find_task, statements

_ASKS = commanding(table("skills", "patterns")["asks_for_summary"])
_SPEAKER = re.compile(r"^(user|customer|human|assistant|agent|ai|tool|system): ?", re.I | re.M)
_DECISIVE = frozenset(terms(table("skills", "signs")["decision"]))
_FOLLOWED = frozenset(terms(table("skills", "instructions")["summary"]))


def summarise(prompt: Prompt) -> Decision | None:
    if (task := find_task(prompt, _ASKS)) is None:
        return None
    turns, order = _conversation(task), task.instruction
    points = [p for turn in turns for p in _points(*turn)] if turns else statements(task.material)
    if task.standing and len(points) < 2:
        return None  # One sentence is a remark to answer, not a text to shorten.
    if not points:
        return Decision("Nothing of note has been said yet.", (), "There is nothing to summarise.")
    usual = min(8, len(points) // (1 if turns else 3) + 1)
    kept = choose(points, _limit(order, "sentence|line|bullet") or usual, _limit(order, "word"))
    bullets = re.search(r"bullet|\blist\b", order, re.I)
    text = "\n".join(f"- {point}" for point in kept) if bullets else " ".join(kept)
    reason = f"It kept {len(kept)} of {len(points)} statements: names, numbers and decisions first."
    beyond = [one for one in sentences(order) if set(terms(re.sub(r"\d", "", one))) - _FOLLOWED]
    return Decision(text, (), reason, unfollowed=tuple(beyond))


def choose(points: list[str], most: int, most_words: int | None = None) -> list[str]:
    """The weightiest points that fit, in their original order."""
    held = {point: terms(point) for point in map(as_sentence, points)}

    def weight(point: str) -> float:
        names = min(2, len(re.findall(r"(?<=[a-z,] )[A-Z][a-z]", point)))
        numbers = min(2, len(re.findall(r"\d+(?:[.,:]\d+)*", point)))
        about_user = 3 * point.startswith("The user") + 2 * (" name is " in point)
        return names + 1.5 * numbers + about_user + 2.5 * bool(_DECISIVE & {*held[point]})

    ranked, room = sorted(held, key=weight, reverse=True), most_words or 10**6
    kept: list[str] = []
    for point in ranked:
        if len(kept) < most and len(point.split()) <= room:
            kept.append(point)
            room -= len(point.split())
    return [point for point in held if point in kept] or [" ".join(ranked[0].split()[:room]) + "…"]


def _limit(instruction: str, units: str) -> int | None:
    text = re.sub(r"(?i)\b(?:a single|a(?= (?:sentence|line)))", "one", instruction)
    for token in (token for token in tokenise(text) if token.kind == "number"):
        if re.match(rf"[ -](?:short )?(?:{units})", text[token.end :], re.I):
            below = re.search(r"(?:under|(?:less|fewer) than) $", text[: token.start], re.I)
            return max(1, int(min(token.value, 10**6)) - bool(below))
    return None


def _conversation(task: Task) -> list[tuple[str, str]]:
    """Who said what, whether it came as messages, as JSON or as a transcript."""
    if task.history:
        about_one = re.search(r"\b(?:that|it|above|text|last \w+)\b", task.instruction, re.I)
        about_all = re.search(r"conversation|chat|so far|\bwe\b|\bour\b", task.instruction, re.I)
        return [(one.role, one.text) for one in task.history if about_all or not about_one]
    data, parts = parse(task.text), _SPEAKER.split(task.text)[1:]
    if isinstance(data, list) and all(isinstance(one, dict) and "role" in one for one in data):
        return [(str(one["role"]), str(one.get("content") or "")) for one in data]
    return list(zip(map(str.lower, parts[::2]), parts[1::2], strict=True))


def _points(role: str, text: str) -> list[str]:
    """What a message adds. A user's statement is put in words that still say who made it."""
    if role != "tool" and (earlier := re.search(r"(?is)summary[^:\n]{0,50}:\s*(.+)", text)):
        return sentences(earlier[1])
    if role in ("user", "customer", "human"):
        told = [fact.text for clause in read_clauses(text[:3000]) if (fact := fact_in(clause))]
        return ["The user" + re.sub(r"(?i)^ said: my ", "'s ", f" said: {t}") for t in told]
    said = [] if role in ("tool", "system") or pattern("no_news").match(text) else sentences(text)
    return [one for one in said if terms(one) and not pattern("no_news").search(one)]
