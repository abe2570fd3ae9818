"""Words, stems and sentences."""

import re
from collections.abc import Iterable
from functools import lru_cache

from .lexicon import GRAMMAR, entries, table

QUOTED = re.compile(r"""`+[^`]{1,2000}`+|"[^"]{1,2000}"|(?<![\w'])'\S.{0,500}?'(?!\w)""")
_STRAIGHT_QUOTES = str.maketrans("‘’“”\u00a0", "''\"\" ")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])")
_SHORT = ("e.g", "i.e", "Mr", "Mrs", "Ms", "Dr", "St", "v", "vs", "Inc", "Jr", "(?<!°)[A-Z]")
_WHOLE = "".join(rf"(?<!\b{short}\.)" for short in _SHORT)
_SENTENCE_END = re.compile(rf"(?<=[.!?]){_WHOLE}\s+|(?<=[.!?][\"')])\s+")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")


def straighten(text: str) -> str:
    return text.translate(_STRAIGHT_QUOTES)


def words(text: str) -> list[str]:
    """Lower-case words, with snake_case and camelCase names taken apart."""
    return re.findall(r"[^\W_]+", _CAMEL_HUMP.sub(" ", text).lower().replace("to-do", "todo"))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """A root that a word shares with its -s, -ed and -ing forms. It need not be a word."""
    word = table("tables", "irregular").get(word, word)
    word = re.sub(r"(?<=\w\w)ie[sd]$", "y", word)
    word = re.sub(r"(?<=\w\w[^su])(?<![sh]i)s$", "", word)
    word = re.sub(r"(?<=\w{3}at)ion$", "", word)
    word = re.sub(r"(?<=\w\w[^e])ed$|(?<=\w{3})ing$|(?<=\w{3})e$", "", word)
    return re.sub(r"(?<=\w\w)([a-z])\1$", r"\1", word)


def terms(text: str) -> list[str]:
    """The stems of the words that are not grammar, in order and without repeats."""
    return list(dict.fromkeys(stem(word) for word in words(text) if word not in GRAMMAR))


_TOPICS = [set(map(stem, line.split())) for line in entries("tables", "same_topic")]


def with_synonyms(stems: Iterable[str]) -> frozenset[str]:
    own = frozenset(stems)
    return own.union(*(group for group in _TOPICS if group & own))


def asked_as(stems: Iterable[str]) -> frozenset[str]:
    """With synonyms, and with the everyday words that ask for them, as "old" does for "age"."""
    own, listed = with_synonyms(stems), table("tables", "asks_for").items()
    return own.union(*(terms(everyday) for topic, everyday in listed if stem(topic) in own))


def is_typo(typed: str, meant: str) -> bool:
    """Whether a word of four letters or more has one letter dropped or added, or two swapped."""
    shorter, longer = sorted((typed, meant), key=len)
    if len(shorter) < 4 or len(longer) - len(shorter) > 1 or typed[0] != meant[0] or typed == meant:
        return False
    at = next((i for i, letter in enumerate(shorter) if letter != longer[i]), len(shorter))
    if len(shorter) < len(longer):
        return shorter[at:] == longer[at + 1 :]
    return shorter[at:] == longer[at : at + 2][::-1] + longer[at + 2 :]


def sentences(text: str) -> list[str]:
    """Sentences and lines, without their bullets."""
    lines = (_BULLET.sub("", line.strip()) for line in text.splitlines())
    return [piece for line in lines for piece in _SENTENCE_END.split(line) if piece]


def mask_quotes(text: str) -> str:
    """The text with quoted parts blanked out, so that a search keeps its positions."""
    return QUOTED.sub(lambda quoted: '"' + "_" * (len(quoted[0]) - 2) + '"', text)


def join_naturally(items: Iterable[str], last: str = "and") -> str:
    """`a, b and c`."""
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def in_quotes(items: Iterable[str]) -> str:
    """The first few items, each in quotation marks."""
    shown = dict.fromkeys(shorten(item.strip("\"'`") or item, 40) for item in items)
    return join_naturally(f'"{item}"' for item in list(shown)[:6])


def as_sentence(text: str) -> str:
    """With a capital and a full stop. A leading address or file name keeps its case."""
    text = text.strip()
    if re.match(r"[a-z]+(?:[ ,:']|[.!?]?$)", text):
        text = text[0].upper() + text[1:]
    return text if not text or text.rstrip("\"')")[-1:] in (".", "!", "?") else text + "."


def shorten(text: str, limit: int = 80) -> str:
    text = " ".join(text[: limit * 4].split())
    return text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0] + "…"
