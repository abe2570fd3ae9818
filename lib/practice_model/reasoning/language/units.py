"""Units of measure, from the almanac."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from .lexicon import table
from .text import stem


class Unit(NamedTuple):
    plural: str
    size: Fraction
    measures: str


@lru_cache(maxsize=1024)
def unit_of(word: str) -> Unit | None:
    for names, value in table("almanac", "units").items():
        if stem(word) in map(stem, names.split()):
            return Unit(names.split()[0], Fraction(value.split()[0]), value.split()[1])
    return None


def currency_of(word: str) -> str | None:
    """The code of a currency that is given by name or by code."""
    codes = table("tables", "money")
    named = codes.get(word) or codes.get(word + "s")
    return named or (word.upper() if word.upper() in codes.values() else None)


def plain_number(number: Fraction | float) -> int | float:
    """A whole number as an int, and any other to ten significant digits."""
    return int(number) if number == int(number) else float(f"{float(number):.10g}")
