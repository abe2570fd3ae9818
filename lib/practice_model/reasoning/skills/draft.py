"""Drafting a short message from facts that the request gives. It adds no facts of its own."""

import re

from ..language.lexicon import table
from ..language.text import as_sentence
from ..types import Decision, Prompt
from .classify import holds
from .task import Task, commanding, find_task, statements

_ASKS = commanding(table("skills", "patterns")["asks_for_draft"])
_SECTION = re.compile(r"(?:^|(?<=[.?!] ))([A-Za-z][\w' ]{0,24}):\s+", re.M)
_INCOMING = re.compile(r"message|email|customer|question|wrote|complaint|review", re.I)
_SAYING = re.compile(r"\b(?:saying|explaining|to confirm|[Ff]acts?:)(?: that)?\s+(.+)", re.S)
_NAME = re.compile(r"\b(?:to|for|name is|I am|I'm|[Tt]his is) ([A-Z][a-z]+)\b")


def draft(prompt: Prompt) -> Decision | None:
    task, said = find_task(prompt, _ASKS), "".join(one.text for one in prompt.messages[-1:])
    if not (task or prompt.tools) and _ASKS.search(said[:300]) and _SAYING.search(said):
        task = Task(said, "")  # "Write a note to Sam saying that ..." carries its own facts.
    if task is None:
        return None
    incoming, *parts = _SECTION.split(task.material)
    facts = statements("".join(_SAYING.findall(task.instruction)))
    if re.search(r"(?i)facts?:\s*$", task.instruction):
        incoming, facts = "", statements(incoming)
    for label, text in zip(parts[::2], parts[1::2], strict=True):
        is_value = len(text.split()) <= 3 and not re.search("(?i)fact|note|{", label + text)
        if _INCOMING.search(label):
            incoming += text
        else:
            facts += [f"The {label.lower()} is {text.strip()}"] if is_value else statements(text)
    if not facts:
        text = "What should it say? Give me the facts, as in 'Facts: ...', and I'll word them."
        return None if task.standing else Decision(text, (), "With no facts, it invents none.")
    name = "".join(f" {name}" for name in _NAME.findall(f"{task.instruction}\n{incoming}")[:1])
    upset = holds("complaint", incoming)[0] or re.search("apolog|sorry", task.instruction, re.I)
    opening = "I'm sorry for the trouble." if upset else "Thank you for your message."
    body = " ".join([opening] * bool(incoming or upset) + list(map(as_sentence, facts)))
    return Decision(f"Hello{name},\n\n{body}\n\nBest wishes", (), "It set the facts in a letter.")
