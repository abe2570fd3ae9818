"""Units of measure, from the almanac."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from .lexicon import table
from .text import stem


@dataclass(frozen=True)
class Unit:
    plural: str
    size: Fraction
    measures: str


@cache
def _units() -> dict[str, Unit]:
    return {
        stem(name): Unit(names.split()[0], Fraction(value.split()[0]), value.split()[1])
        for names, value in table("almanac", "units").items()
        for name in names.split()
    }


def unit_of(word: str) -> Unit | None:
    return _units().get(stem(word))


def currency_of(word: str) -> str | None:
    """The code of a currency that is given by name or by code."""
    codes = table("tables", "money")
    named = codes.get(word) or codes.get(word + "s")
    return named or (word.upper() if word.upper() in codes.values() else None)


def plain_number(number: Fraction | float) -> int | float:
    """A whole number as an int, and any other to ten significant digits."""
    return int(number) if number == int(number) else float(f"{float(number):.10g}")
