"""What the simulator knows without being told. Each pattern must match a whole clause."""

import re
from fractions import Fraction

from ..language.clauses import Clause
from ..language.lexicon import table
from ..language.text import join_naturally, stem, words
from ..language.units import plain_number, unit_of
from ..types import Answer

_ASKS = r"(?:(?:what|which city) is |(?:tell|give) me |name )?(?:the )?"
_CAPITAL = re.compile(rf"{_ASKS}(?:capital(?: city)? of (.+)|(.+) 's capital)")
_DEFINE = r"(?:what (?:is(?! the \w+$)|are)|define|explain|tell me about)"
_TERM = re.compile(rf"{_DEFINE} (.+)|what does (.+) (?:mean|stand for)")
_UNIT = r"(?:° ?|degrees )?(\w+)"
_CONVERSION = re.compile(rf"(?:convert |what is |how much is )?N {_UNIT} (?:to|in|into) {_UNIT}")
_HOW_MANY = re.compile(rf"how many {_UNIT} (?:is|are|in|are in|are there in) (?:N|an?) {_UNIT}")
_SCALES = {"c": "Celsius", "celsius": "Celsius", "f": "Fahrenheit", "fahrenheit": "Fahrenheit"}
_REASON = "its almanac has the answer"


def _chat(heading: str, clause: Clause) -> str:
    listed = table("chat", heading).items()
    return next((reply for pattern, reply in listed if re.fullmatch(pattern, clause.plain)), "")


def is_courtesy(clause: Clause) -> bool:
    return bool(_chat("courtesies", clause))


def small_talk(clause: Clause, tools: list[str]) -> Answer | None:
    reply = _chat("courtesies", clause) or _chat("small_talk", clause)
    named = f" I can also call {join_naturally(tools[:20])}." if tools else ""
    return Answer(reply.replace("{tools}", named), "this is small talk") if reply else None


def look_up(clause: Clause) -> Answer | None:
    if clause.reversing or clause.is_statement:
        return None
    return _capital(clause) or _term(clause) or _conversion(clause)


def _key(name: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in words(name) if word not in ("a", "an", "the", "of"))


def _entry(heading: str, wanted: str) -> tuple[str, str]:
    """The first name and the value of the entry that has this among its names."""
    entries = ((names.split(", "), value) for names, value in table("almanac", heading).items())
    return next(((n[0], value) for n, value in entries if _key(wanted) in map(_key, n)), ("", ""))


def _capital(clause: Clause) -> Answer | None:
    found = _CAPITAL.fullmatch(clause.plain)
    country, city = _entry("capitals", found[1] or found[2]) if found else ("", "")
    text = f"The capital of {country} is {city.rstrip('.')}."
    return Answer(text, _REASON, city) if city else None


def _term(clause: Clause) -> Answer | None:
    found = _TERM.fullmatch(clause.plain)
    _, meaning = _entry("terms", found[1] or found[2]) if found else ("", "")
    return Answer(meaning, _REASON) if meaning else None


def _conversion(clause: Clause) -> Answer | None:
    numbers = [token for token in clause.tokens if token.kind == "number"]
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
    text = f"{plain_number(amount)} {source} is {about}{rounded} {target}."
    return Answer(text, _REASON, str(rounded))
