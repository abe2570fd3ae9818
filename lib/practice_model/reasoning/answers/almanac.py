"""What the simulator knows without being told. Each pattern must match a whole clause."""

import re
from fractions import Fraction
from functools import cache

from ..language.clauses import Clause
from ..language.lexicon import table
from ..language.text import stem, terms, words
from ..language.tokens import Token
from ..language.units import plain_number, unit_of
from ..types import Answer

_ASKS = r"(?:(?:what|which city) is |(?:tell|give) me |name )?(?:the )?"
_CAPITAL = re.compile(rf"{_ASKS}(?:capital(?: city)? of (.+)|(.+) 's capital)")
_TERM = re.compile(r"(?:what (?:is|are)|define|explain|tell me about) (.+)|what does (.+) mean")
_UNIT = r"(?:° ?|degrees )?(\w+)"
_CONVERSION = re.compile(rf"(?:convert |what is |how much is )?N {_UNIT} (?:to|in|into) {_UNIT}")
_HOW_MANY = re.compile(rf"how many {_UNIT} (?:is|are|in|are in|are there in) (?:N|an?) {_UNIT}")
_SCALES = {"c": "Celsius", "celsius": "Celsius", "f": "Fahrenheit", "fahrenheit": "Fahrenheit"}
_REASON = "its almanac has the answer"


def look_up(clause: Clause) -> Answer | None:
    if clause.reversing or clause.is_statement:
        return None
    return _capital(clause) or _term(clause) or _conversion(clause) or _fact(clause)


def _key(name: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in words(name) if word not in ("a", "an", "the", "of"))


@cache
def _index(heading: str) -> dict[tuple[str, ...], tuple[str, str]]:
    """Each entry's first name and its value, under each of its names."""
    entries = [(names.split(", "), value) for names, value in table("almanac", heading).items()]
    return {_key(name): (names[0], value) for names, value in entries for name in names}


def _capital(clause: Clause) -> Answer | None:
    found = _CAPITAL.fullmatch(clause.plain)
    entry = found and _index("capitals").get(_key(found[1] or found[2]))
    return (
        Answer(f"The capital of {entry[0]} is {entry[1].rstrip('.')}.", _REASON, entry[1])
        if entry
        else None
    )


def _term(clause: Clause) -> Answer | None:
    found = _TERM.fullmatch(clause.plain)
    if not found or found[0].startswith("what is the "):
        found = found if found and len(_key(found[1])) > 1 else None
    entry = found and _index("terms").get(_key(found[1] or found[2]))
    return Answer(entry[1], _REASON) if entry else None


def _fact(clause: Clause) -> Answer | None:
    asked = set(terms(clause.plain))
    for question, answer in table("almanac", "facts").items():
        if not clause.is_polar and any(asked == set(terms(one)) for one in question.split(", ")):
            text, gist = answer.split(" | ")
            return Answer(text, _REASON, gist)
    return None


def _conversion(clause: Clause) -> Answer | None:
    numbers: list[Token] = [token for token in clause.tokens if token.kind == "number"]
    said = " ".join("N" if t.kind == "number" else t.word or t.text.lower() for t in clause.tokens)
    if found := _CONVERSION.fullmatch(said):
        source, target = found.groups()
    elif found := _HOW_MANY.fullmatch(said):
        target, source = found.groups()
    else:
        return None
    amount = Fraction(str(numbers[0].value)) if numbers else Fraction(1)
    old, new = unit_of(source), unit_of(target)
    if {_SCALES.get(source), _SCALES.get(target)} == {"Celsius", "Fahrenheit"}:
        result = amount * 9 / 5 + 32 if source[0] == "c" else (amount - 32) * 5 / 9
        source, target = f"degrees {_SCALES[source]}", f"degrees {_SCALES[target]}"
    elif old and new and old.measures == new.measures:
        result, target = amount * old.size / new.size, new.plural
    else:
        return None
    rounded = plain_number(float(f"{float(result):.6g}"))
    about = "" if Fraction(str(rounded)) == result else "about "
    return Answer(
        f"{plain_number(amount)} {source} is {about}{rounded} {target}.", _REASON, str(rounded)
    )
