"""Whether a token can be a parameter's value, and what the value then is."""

import re
from fractions import Fraction
from typing import Any

from ..language.lexicon import table
from ..language.text import words
from ..language.tokens import Token, clock_time, iso_date, month_of
from ..language.units import currency_of, plain_number, unit_of
from .signatures import Parameter

_ASKS_FOR_ISO = re.compile(r"yyyy-mm|\biso\b|\d{4}-\d\d", re.I)
SCALES = ("celsius", "fahrenheit")
_UNSIZED = ("percent", "degrees", "units", *SCALES)
_OTHER_DATE_FORMAT = re.compile(r"(?:mm|dd)[-/.](?:dd|mm)[-/.]yy", re.I)


def is_unit(word: str) -> bool:
    return bool(unit_of(word) or currency_of(word)) or word in _UNSIZED


def value_of(parameter: Parameter, token: Token, unit: str = "", notes: str = "") -> Any:
    """The value, or None. `unit` is the word after a number; `notes` describe the whole tool."""
    kind, about = parameter.kind, f"{parameter.label} {parameter.description}"
    if kind in ("choice", "boolean") or parameter.type in ("object", "array"):
        return token.value if token.kind == "number" and token.value in parameter.choices else None
    if kind == "month" and token.kind == "month" and parameter.is_numeric:
        return month_of(token.text) if token.text.isalpha() else None
    if parameter.is_numeric or (token.kind == "number" and not parameter.type):
        return _number(parameter, token, unit, about, notes) if token.kind == "number" else None
    if token.kind == "quote":
        return token.value
    if token.kind not in table("tables", "takes").get(kind or "any", "").split():
        return None
    if {"ticker": not token.text.isupper(), "place": is_unit(token.spelt)}.get(kind):
        return None
    if kind in ("date", "month"):
        formats = f"{about} {notes} {'iso' * ('format' in parameter.schema)}"
        if _OTHER_DATE_FORMAT.search(formats):
            return None
        strict = _ASKS_FOR_ISO.search(formats)
        return iso_date(token) or (None if strict else token.text)
    if kind == "time" and re.search(r"hh:mm|24.hour", f"{about} {notes}", re.I):
        return clock_time(token)
    if kind == "currency":
        code = currency_of(token.word or token.text.lower())
        if is_unit(token.spelt) and not code:
            return None
        wants_code = re.search(r"\bcode|\b[A-Z]{3}\b", f"{about} {notes}")
        return code if code and wants_code else token.word or token.text
    return token.text


def _number(parameter: Parameter, token: Token, unit: str, about: str, notes: str) -> Any:
    number = Fraction(str(token.value))
    if parameter.kind and is_unit(unit):
        return None
    if parameter.kind == "year" and not 1000 <= number <= 2999:
        return None
    if unit == "percent":
        if re.search(r"fraction|decimal|0 (?:and|to) 1\b", about, re.I):
            number /= 100
        elif not re.search(r"percent|%|\b100\b", f"{about} {notes}", re.I):
            return None
    elif currency := currency_of(unit):
        named = set(filter(None, map(currency_of, words(f"{about} {notes}"))))
        if named and currency not in named and not unit_of(unit):
            return None
    if given := unit_of(unit):
        stated = list(filter(None, map(unit_of, words(about))))
        if stated and given not in stated:
            if stated[0].measures != given.measures:
                return None
            number *= given.size / stated[0].size
    value = token.value if number == Fraction(str(token.value)) else plain_number(number)
    return None if parameter.type == "integer" and value != int(value) else value
