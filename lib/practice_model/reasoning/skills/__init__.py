"""Jobs done on material that the request supplies: summaries, labels, drafts, JSON and repairs."""

from ..types import Decision, Prompt
from .classify import classify, judge
from .draft import draft
from .repair import repair
from .structured import extract, shape
from .structured.extraction import Source, extract_fields
from .summarise import summarise

__all__ = ["Source", "attempt", "extract_fields", "shape"]


def attempt(prompt: Prompt) -> Decision | None:
    """The decision of the first skill that the prompt asks for, if it asks for one."""
    for skill in (repair, summarise, draft, judge, classify, extract):
        if decision := skill(prompt):
            return decision
    return None
