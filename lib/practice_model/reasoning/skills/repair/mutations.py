"""The one-token changes to try on a line. Each undoes a mistake that programmers often make."""

import keyword
import re
from collections.abc import Iterator

from ...language.lexicon import table
from ...language.text import is_typo

_OPERATOR = r"\b(?:not in|is not)\b|\bnot |->|\*\*|//=?|[-+*/%<>=!]=|[-+*/%<>=]"
_TOKEN = re.compile(rf"""#.*|"[^"\n]*"|'[^'\n]*'|\d+\.\d+|{_OPERATOR}|\w+""")
_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,12})?")
_MAX_ALTERNATIVES = 12


def changes(line: str, names: list[str], around: list[str]) -> Iterator[tuple[str, str, float]]:
    """Each changed line, the change in words, and a rarity that is lower for commoner mistakes."""
    for found in _TOKEN.finditer(line):
        for new, rarity in _alternatives(found[0], names, around):
            shown = f"`{new}` in place of `{found[0]}`" if new else "doing without `not`"
            if new != found[0]:
                yield line[: found.start()] + new + line[found.end() :], shown, rarity


def literals(source: str) -> list[str]:
    """The numbers (those in comments and docstrings too) and the short strings of some source."""
    strings = [token for token in _TOKEN.findall(source) if token[0] in "\"'" and len(token) < 30]
    return list(dict.fromkeys(_NUMBER.findall(source) + strings))


def syntax_changes(line: str) -> list[str]:
    """For a line that does not parse: a lost or extra mark, or a mistyped keyword."""
    code = line.rstrip()
    fixed = [code + mark for mark in ":)]}\"',"] + [code[:-1], code[:-1] + "):"]
    fixed.append(re.sub(r"(?<![=!<>])=(?!=)", "==", code, count=1))
    for word in re.findall(r"\w+", code):
        fixed += [code.replace(word, meant, 1) for meant in keyword.kwlist if is_typo(word, meant)]
    return [text + line[len(code) :] for text in fixed if text != code]


def _alternatives(token: str, names: list[str], around: list[str]) -> Iterator[tuple[str, float]]:
    numbers = [one for one in around if one[0].isdigit()][:_MAX_ALTERNATIVES]
    for rank, other in enumerate(table("code", "confused").get(token, "").split(", ")):
        if other:
            yield other, 1 + rank / 2
    if token == "not ":
        yield "", 1.5
    elif _NUMBER.fullmatch(token):
        value = float(token)
        # A number that the comments or the tests mention is likelier than a neighbour.
        yield from ((other, 3) for other in numbers)
        near = [value + 1, abs(value - 1), value * 10, value / 10]
        near += [float(other) / 100 for other in numbers if "." in token]
        yield from ((f"{other:.12g}", 3.5) for other in near)
    elif token[0] in "\"'":
        yield from ((other, 5) for other in around[-_MAX_ALTERNATIVES:] if other[0] in "\"'")
    elif token.isidentifier() and not keyword.iskeyword(token):
        yield from ((name, 0.5) for name in names if is_typo(token, name))
        yield from ((name, 4) for name in names[:_MAX_ALTERNATIVES] if token in names)
