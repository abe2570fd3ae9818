"""Text as tokens: words, marks, and values that are known by their shape."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from .lexicon import RESERVED, table
from .text import QUOTED, stem

MONTHS = "january february march april may june july august september october november december"
_MONTH = f"(?:{MONTHS.replace('may ', '').replace(' ', '|')}|(?-i:(?<=\\w )May)|(?<=in )may)"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_SHAPES = {
    "quote": QUOTED.pattern,
    "url": r"https?://[^\s\"'<>]*[\w/]",
    "email": r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
    "date": rf"(?:\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{4}}|{_DAY}(?: of)? {_MONTH}(?:,? \d{{4}})?"
    rf"|{_MONTH} {_DAY}\b(?:,? \d{{4}})?|today|tonight|tomorrow|yesterday"
    r"|(?:next |last |this )?(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b",
    "month": rf"(?:(?:19|20)\d\d-[01]\d|{_MONTH}(?: \d{{4}})?)\b",
    "time": r"(?:\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d|noon|midnight)\b",
    "host": r"(?:[\w-]{1,63}\.){2,8}[\w-]+|[\w-]{1,63}\.(?:com|org|net|io|example)\b|localhost\b",
    "path": r"[~.]{0,2}/[a-z_.][\w./-]*\w|[a-z_][\w-]{0,63}/[\w./-]*\w"
    r"|[\w-]{1,63}\.[a-z]\w{0,4}\b",
    "code": r"[a-z]{1,20}[-_]?\d[\w-]*|\d{3,5}-\d{3,}[\d-]*|0\d+\b|[a-z]{1,30}_\w+|#[a-z][\w-]*",
    "name": r"(?-i:\d{1,5} (?:[A-Z]\w{1,30} ){1,3}(?:Street|Road|Avenue|Lane|Drive|Way)\b)",
    "number": r"[$£€]?(?:(?<![\w)])(?<![\d)] )-)?"
    r"(?:\d{1,3}(?:,\d{3}){1,5}\b|\d{1,30})(?:\.\d{1,30})?",
    "word": r"(?<=[a-z] )no\.(?= ?\d)|[^\W\d_]+(?:['-][^\W\d_]+)*|%|°[cf]\b",
    "mark": r"\*\*|(?<=\w)'s\b|\n|\S",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{shape})" for kind, shape in _SHAPES.items()), re.I)
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
_SMALL += "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {word: at for at, word in enumerate(_SMALL.split())}
_NUMBER_WORDS |= {word: 20 + 10 * at for at, word in enumerate(_TENS.split())}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6}
_CONTRACTIONS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'d": "would"}
_CONTRACTIONS |= {"'ll": "will", "'s": "'s"}


@dataclass(frozen=True)
class Token:
    """`word` is set for words and marks, in lower case. `value` is set for the other kinds."""

    kind: str
    text: str
    start: int
    end: int
    word: str = ""
    value: Any = None

    @property
    def term(self) -> str:
        return stem(self.word)

    @property
    def spelt(self) -> str:
        return self.word or self.text.lower()

    @property
    def is_value(self) -> bool:
        return self.kind not in ("word", "mark")


NOTHING = Token("mark", "", 0, 0)


def at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def tokenise(text: str) -> list[Token]:
    tokens: list[Token] = []
    shouted = text.isupper() and len(text.split()) > 2
    for found in _TOKEN.finditer(text):
        for token in _read(found):
            previous = at(tokens, len(tokens) - 1)
            if token.kind == "word" and not shouted and _is_name(token, previous):
                token = replace(token, kind="name", word="", value=token.text)
            if token.word == "one" and previous.word not in ("which", "the", "this", "that"):
                token = replace(token, kind="number", word="", value=1)
            if joined := _joined(previous, token, text[previous.start : token.end]):
                tokens[-1] = joined
            else:
                tokens.append(token)
    return tokens


def _read(found: re.Match[str]) -> Iterator[Token]:
    kind, text = found.lastgroup or "mark", found[0]
    token = Token(kind, text, *found.span())
    spellings = table("tables", "spellings")
    if kind == "number":
        digits = text.lstrip("$£€").replace(",", "")
        yield replace(token, value=float(digits) if "." in digits else int(digits))
        if text[0] in spellings:
            yield replace(token, kind="word", word=spellings[text[0]])
    elif kind == "word":
        yield from _words(token, spellings.get(text.lower(), text.lower()))
    elif kind == "mark":
        yield replace(token, word=text)
    else:
        yield replace(token, value=text.strip(text[0]) if kind == "quote" else text)


def _words(token: Token, spelt: str) -> Iterator[Token]:
    parts = spelt.split("-")
    if spelt != "one" and all(part in _NUMBER_WORDS for part in parts):
        yield replace(token, kind="number", value=sum(map(_NUMBER_WORDS.__getitem__, parts)))
    elif ending := next(filter(spelt.endswith, _CONTRACTIONS), ""):
        head, cut = spelt.removesuffix(ending), token.end - len(ending)
        if ending == "'s" and head not in RESERVED:
            yield Token("word", token.text[:-2], token.start, cut, head)
            yield Token("mark", ending, cut, token.end, ending)
        else:
            yield replace(token, word=head)
            yield replace(token, word="is" if ending == "'s" else _CONTRACTIONS[ending])
    else:
        yield from (replace(token, word=word) for word in spelt.split())


def _is_name(token: Token, previous: Token) -> bool:
    opens = previous.word in (".", "!", "?", "\n", ":") or previous is NOTHING
    courtesy = token.word in ("please", "thanks")
    common = token.word in RESERVED and (token.word, previous.kind) != ("new", "word")
    return token.text[0].isupper() and not (opens or common or courtesy)


def _joined(first: Token, second: Token, text: str) -> Token | None:
    """Two tokens as one: a longer name, a longer number, or a pair such as "more than"."""
    both = replace(first, text=text, end=second.end)
    if first.kind == second.kind == "name" and second.start == first.end + 1:
        return replace(both, value=text)
    if first.kind == "number" and second.word in _SCALES:
        return replace(both, value=first.value * _SCALES[second.word])
    pair = table("tables", "pairs").get(f"{first.word} {second.word}")
    return replace(both, word=pair) if pair else None


def month_of(text: str) -> int | None:
    named = [n for n, month in enumerate(MONTHS.split(), 1) if month in text.lower()]
    return named[0] if named else None


def iso_date(token: Token) -> str | None:
    """A date as YYYY-MM-DD or a month as YYYY-MM, if the token gives all of it."""
    if re.fullmatch(r"\d{4}(?:-\d\d)+", token.text):
        return token.text
    year, month = re.search(r"\d{4}", token.text), month_of(token.text)
    day = re.search(r"(?<!\d)\d\d?(?!\d)", token.text)
    with suppress(ValueError):
        if year and month:
            return str(date(int(year[0]), month, int(day[0]) if day else 1))[: 10 if day else 7]
    return None


def clock_time(token: Token) -> str:
    """A time as HH:MM."""
    text = {"noon": "12:00", "midnight": "0:00"}.get(token.text.lower(), token.text.lower())
    hour, minute = map(int, [*re.findall(r"\d+", text), "0"][:2])
    if text.endswith("m"):
        hour = hour % 12 + 12 * text.endswith("pm")
    return f"{hour:02}:{minute:02}"
