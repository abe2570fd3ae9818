"""Sums. A clause is one only if all of it can be rewritten as an expression."""

import ast
import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction

from ..language.clauses import Clause
from ..language.lexicon import table
from ..language.units import plain_number
from ..types import Answer

_SPOKEN = {"**": "to the power of", "*": "times", "/": "divided by", "+": "plus", "-": "minus"}
_NAMES = {"Add": "add", "Sub": "subtract", "Mult": "multiply", "Div": "divide", "Pow": "power"}
_MOST_TOKENS = 60
_LARGEST = 10**60

# Given an operation's name and its two numbers, a tool's answer, or None if no tool does that.
Delegate = Callable[[str, Fraction, Fraction], Fraction | None]


def _spelt(clause: Clause) -> str:
    said = (t.word or (f"{t.value}" if t.kind == "number" else "?") for t in clause.tokens)
    return " ".join(said) if len(clause.tokens) <= _MOST_TOKENS else ""


def expression_in(clause: Clause) -> str | None:
    """The clause as a Python expression, in which `it` stands for the last number."""
    text = _spelt(clause)
    for pattern, replacement in table("almanac", "sums").items():
        text = re.sub(pattern.replace("N", r"(-?[\d.]+|it)"), replacement.strip("~"), text)
    if not re.fullmatch(r"(?:it|[\d.+*/() -])+", text):
        return None
    try:
        tree = ast.parse(text.strip(), mode="eval").body
    except SyntaxError:
        return None
    allowed = {"BinOp", "UnaryOp", "USub", "Constant", "Name", "Load", *_NAMES}
    is_sum = isinstance(tree, ast.BinOp) and {type(n).__name__ for n in ast.walk(tree)} <= allowed
    return ast.unparse(tree) if is_sum and "..." not in text else None


def last_number(reply: str) -> str:
    """What "that" means after a reply: its only number, or the one that it ends on after "is"."""
    numbers = re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", reply)
    ending = re.search(r"\bis:? (?:about )?(-?\d+(?:\.\d+)?)\.", reply)
    is_sum = ending and len(re.findall(r"\bis\b", reply)) == 1
    return ending[1] if ending and is_sum else numbers[0] if len(numbers) == 1 else ""


def calculate(expression: str, delegate: Delegate) -> Answer:
    try:
        value = _evaluate(ast.parse(expression, mode="eval").body, delegate)
    except ZeroDivisionError:
        return Answer("That has no answer: nothing can be divided by zero.", "it did the sum")
    except OverflowError:
        return Answer("That has no answer that I can write down.", "it did the sum")
    spoken = re.sub(r" (\*\*|[-+*/]) ", lambda sign: f" {_SPOKEN[sign[1]]} ", expression)
    spoken = re.sub(r"^(\S+) divided by 100 times (\S+)$", r"\1% of \2", spoken)
    number = plain_number(value)
    about = "" if Fraction(str(number)) == value else "about "
    return Answer(f"{spoken} is {about}{number}.", "it did the sum", str(number))


def _evaluate(node: ast.expr, delegate: Delegate) -> Fraction:
    if isinstance(node, ast.UnaryOp):
        return -_evaluate(node.operand, delegate)
    if not isinstance(node, ast.BinOp):
        return Fraction(ast.unparse(node))
    sign = type(node.op).__name__
    name, operation = _NAMES[sign], getattr(operator, table("code", "operators")[sign])
    left, right = _evaluate(node.left, delegate), _evaluate(node.right, delegate)
    if name == "power" and (abs(right) > 200 or (left < 0 and right.denominator > 1)):
        raise OverflowError
    delegated = delegate(name, left, right)
    value = Fraction(operation(left, right)) if delegated is None else delegated
    if max(abs(value.numerator), value.denominator) > _LARGEST:
        raise OverflowError
    return value


def number_fact(clause: Clause) -> Answer | None:
    """Whether a whole number is prime, odd or even."""
    found = re.fullmatch(r"is (\d{1,10}) (?:an? )?(prime|odd|even)(?: number)?", _spelt(clause))
    if not found:
        return None
    number, quality = int(found[1]), found[2]
    prime = number > 1 and all(number % factor for factor in range(2, math.isqrt(number) + 1))
    holds = {"prime": prime, "odd": number % 2 == 1, "even": number % 2 == 0}[quality]
    word = "Yes" if holds else "No"
    return Answer(f"{word}. {number} is {'not ' * (not holds)}{quality}.", "it did the sum", word)
