"""Data as plain sentences."""

from typing import Any

from ..conversation import fields_of, parse
from ..language.text import as_sentence, join_naturally, sentences, words

_MOST_FACTS = 12


def statements(text: str) -> list[str]:
    """The sentences of a text, with any line that is JSON put into words."""
    whole = parse(text)
    if isinstance(whole, dict | list):
        return list(map(as_sentence, facts_in(whole)))
    found: list[str] = []
    for line in filter(str.strip, text.splitlines()):
        data = parse(line)
        if isinstance(data, dict | list):
            found += map(as_sentence, facts_in(data))
        else:
            found += sentences(data if isinstance(data, str) else line)
    return found


def facts_in(data: Any) -> list[str]:
    """`the status is sent`, for each key."""
    values: dict[str, list[str]] = {}
    for key, value in fields_of(data):
        if value is not None:
            values.setdefault(key, []).append(str(value))
    facts = []
    for key, listed in list(values.items())[:_MOST_FACTS]:
        label = " ".join(words(key))
        facts += [f"the {label} is {join_naturally(listed)}"] if label else listed
    return facts
