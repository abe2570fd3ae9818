"""Greetings, thanks, and what the simulator is."""

import re

from ..language.clauses import Clause
from ..language.lexicon import table
from ..language.text import join_naturally
from ..types import Answer

_MOST_TOOLS_NAMED = 20


def _reply(heading: str, clause: Clause) -> str:
    listed = table("chat", heading).items()
    return next((reply for pattern, reply in listed if re.fullmatch(pattern, clause.plain)), "")


def is_courtesy(clause: Clause) -> bool:
    return bool(_reply("courtesies", clause))


def small_talk(clause: Clause, tools: list[str]) -> Answer | None:
    reply = _reply("courtesies", clause) or _reply("small_talk", clause)
    named = f" I can also call {join_naturally(tools[:_MOST_TOOLS_NAMED])}." if tools else ""
    return Answer(reply.replace("{tools}", named), "this is small talk") if reply else None
