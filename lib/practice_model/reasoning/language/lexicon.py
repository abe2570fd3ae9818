"""The lists in `data/`: plain text, with a [heading] above each list."""

import pkgutil
import re
from functools import cache

_PACKAGE = __name__.rsplit(".", 2)[0]


@cache
def sections(file: str) -> dict[str, list[str]]:
    """The lines under each heading of a data file."""
    text = (pkgutil.get_data(_PACKAGE, f"data/{file}.txt") or b"").decode().replace("\r", "")
    lists = re.findall(r"(?m)^\[(\w+)\]\n((?:(?!\[).*\n)*)", text)
    return {name: re.findall(r"(?m)^[^#\n].*", lines) for name, lines in lists}


def entries(file: str, name: str) -> list[str]:
    return " ; ".join(sections(file)[name]).split(" ; ")


@cache
def word_set(*names: str) -> frozenset[str]:
    return frozenset(" ".join(line for name in names for line in sections("words")[name]).split())


@cache
def table(file: str, name: str) -> dict[str, str]:
    """A list of `key = value`, with " ; " between those that share a line."""
    return dict(entry.split(" = ", 1) for entry in entries(file, name))


def pattern(name: str) -> re.Pattern[str]:
    return re.compile(table("skills", "patterns")[name], re.I)


@cache
def phrases(name: str) -> list[list[str]]:
    """The words of each phrase in a list that commas part."""
    return [phrase.split() for phrase in ",".join(sections("tables")[name]).split(",")]


ARTICLES, PREPOSITIONS = word_set("article"), word_set("preposition")
AUXILIARIES, LOOK = word_set("auxiliary"), word_set("look")
VERBS = word_set("look", "compute", "change")
GRAMMAR = ARTICLES | PREPOSITIONS | AUXILIARIES | word_set("modal", "question", "pronoun", "filler")
REVERSING = word_set("negation", "turn", "report")
RESERVED = GRAMMAR | REVERSING | word_set("qualifier")
