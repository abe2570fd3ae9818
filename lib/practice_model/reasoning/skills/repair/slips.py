"""The one-token slips that programmers make, and so the changes worth trying on a line."""

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...language.lexicon import table
from ...language.text import is_slip

_TOKEN = re.compile(
    r"""\#.*|"[^"\n]*"|'[^'\n]*'|\d+\.\d+|\b(?:not\ in|is\ not)\b|\bnot\ |\w+
    |->|\*\*|//=?|[-+*/%<>=!]=|[-+*/%<>=]""",
    re.X,
)
_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,12})?")
_MAX_ALTERNATIVES = 12


@dataclass(frozen=True)
class Surroundings:
    """What a wrong name, number or string may have been meant to be."""

    names: list[str]
    numbers: list[str]
    strings: list[str]


@dataclass(frozen=True)
class Change:
    line: str
    old: str
    new: str
    rarity: float  # Lower for commoner slips.


def literals(source: str) -> tuple[list[str], list[str]]:
    """The numbers (those in comments and docstrings too) and the short strings of some source."""
    strings = [token for token in _TOKEN.findall(source) if token[0] in "\"'" and len(token) < 30]
    return list(dict.fromkeys(_NUMBER.findall(source))), list(dict.fromkeys(strings))


def changes(line: str, around: Surroundings) -> Iterator[Change]:
    for found in _TOKEN.finditer(line):
        old = found[0]
        for new, rarity in _alternatives(old, around):
            if new != old:
                changed = line[: found.start()] + new + line[found.end() :]
                if not new:
                    yield Change(changed, line.strip(), changed.strip(), rarity)
                else:
                    yield Change(changed, old, new, rarity)


def syntax_changes(line: str) -> Iterator[Change]:
    """For a line that does not parse: a lost or extra mark, or a mistyped keyword."""
    code = line.rstrip()
    mended = [code + mark for mark in ":)]}\"',"] + [code[:-1], code[:-1] + "):"]
    mended.append(re.sub(r"(?<![=!<>])=(?!=)", "==", code, count=1))
    for word in re.findall(r"\w+", code):
        mended += [code.replace(word, meant, 1) for meant in keyword.kwlist if is_slip(word, meant)]
    for text in mended:
        if text != code:
            yield Change(text + line[len(code) :], code.strip(), text.strip(), 0)


def _alternatives(token: str, around: Surroundings) -> Iterator[tuple[str, float]]:
    for rank, other in enumerate(table("code", "confused").get(token, "").split(", ")):
        if other:
            yield other, 1 + rank / 2
    if token == "not ":
        yield "", 1.5
    elif _NUMBER.fullmatch(token):
        value = float(token)
        # A number that the comments or the tests mention is likelier than a neighbour.
        yield from ((other, 3) for other in around.numbers[:_MAX_ALTERNATIVES])
        near = [value + 1, abs(value - 1), value * 10, value / 10]
        near += [float(other) / 100 for other in around.numbers[:_MAX_ALTERNATIVES] if "." in token]
        yield from ((f"{other:.12g}", 3.5) for other in near)
    elif token[0] in "\"'":
        yield from ((other, 5) for other in around.strings[:_MAX_ALTERNATIVES])
    elif token.isidentifier() and not keyword.iskeyword(token):
        yield from ((name, 0.5) for name in around.names if name != token and is_slip(token, name))
        if token in around.names:
            yield from ((name, 4) for name in around.names[:_MAX_ALTERNATIVES])
