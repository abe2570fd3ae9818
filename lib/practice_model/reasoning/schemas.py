"""Changes a value until it fits a JSON Schema, as constrained decoding does to a real model."""

import math
import re
from contextlib import suppress
from fractions import Fraction
from typing import Any

from .language.lexicon import table
from .types import Json

_TYPES = {dict: "object", list: "array", str: "string", int: "integer", float: "number"}
_TYPES |= {bool: "boolean", type(None): "null"}
# A schema can demand the impossible, such as an object that must contain itself.
_MOST_VALUES, _DEEPEST = 5000, 40


def is_nullable(schema: Any) -> bool:
    return isinstance(schema, dict) and "'null'" in f"{schema.get('type')}{schema.get('anyOf')}"


def _target(reference: Any, root: Any) -> Any:
    for key in str(reference).split("/")[1:]:
        root = root.get(key) if isinstance(root, dict) else None
    return root


def resolve(schema: Any, root: Json, depth: int = 3) -> Json:
    """A schema with its reference followed, and with the branch of `anyOf` that is not null."""
    if not isinstance(schema, dict) or not (depth and schema.keys() & {"$ref", "anyOf"}):
        return schema if isinstance(schema, dict) else {}
    branches = schema["anyOf"] if isinstance(schema.get("anyOf"), list) else []
    inner = next((one for one in branches if one != {"type": "null"}), None)
    inner = _target(schema["$ref"], root) if "$ref" in schema else inner
    own = {key: schema[key] for key in schema.keys() - {"$ref", "anyOf"}}
    return resolve(inner, root, depth - 1) | own


def conform(value: Any, root: Json) -> tuple[Any, list[str]]:
    """The fitted value, and the names of the places that had to take a placeholder."""
    budget = iter(range(_MOST_VALUES))

    def fit(value: Any, schema: Any, name: str, depth: int) -> tuple[Any, list[str]]:
        if not isinstance(schema, dict):
            return value, []
        if next(budget, None) is None or depth > _DEEPEST:
            return None, [name]
        if "$ref" in schema:
            return fit(value, _target(schema["$ref"], root), name, depth + 1)
        if branches := schema.get("anyOf"):
            if value is None and {"type": "null"} in branches:
                return None, []
            tries = [fit(value, branch, name, depth + 1) for branch in branches]
            return min(tries, key=lambda one: (len(one[1]), one[0] is None))
        declared = schema.get("type") or list(_TYPES.values())
        kinds = declared if isinstance(declared, list) else [declared]
        kind = _TYPES.get(type(value)) if _is_one_of(value, kinds) else None
        if options := [schema["const"]] if "const" in schema else schema.get("enum"):
            options = [one for one in options if _is_one_of(one, kinds)] or options
            if any(value == one and type(value) is type(one) for one in options):
                return value, []
            return (None, []) if None in options else (options[0], [name] * ("enum" in schema))
        if kind is None and "null" in kinds:
            return None, []
        if (kind or kinds[0]) == "object":
            given, properties = value if kind else {}, schema.get("properties", {})
            keys = [key for key in properties if key in given or key in schema.get("required", [])]
            parts = {key: fit(given.get(key), properties[key], key, depth + 1) for key in keys}
            return {k: p[0] for k, p in parts.items()}, [n for p in parts.values() for n in p[1]]
        if (kind or kinds[0]) == "array":
            items = (value if kind else [])[: schema.get("maxItems")]
            items += [None] * (min(schema.get("minItems", 0), _MOST_VALUES) - len(items))
            fitted = [fit(item, schema.get("items"), name, depth + 1) for item in items]
            return [part[0] for part in fitted], [n for part in fitted for n in part[1]]
        if kind and _within_limits(value, schema):
            return value, []
        return (None, []) if "null" in kinds else (_placeholder(kinds[0], schema), [name])

    fitted, invented = fit(value, root, "value", 0)
    return fitted, list(dict.fromkeys(invented))


def _is_one_of(value: Any, kinds: list[str]) -> bool:
    return _TYPES.get(type(value)) in kinds or (type(value) is int and "number" in kinds)


def _format_of(schema: Json) -> list[str]:
    """A pattern for the schema's format, and a placeholder that fits it."""
    return table("tables", "formats").get(str(schema.get("format")), " ").split(" ")


def _within_limits(value: Any, schema: Json) -> bool:
    if isinstance(value, str):
        fits = schema.get("minLength", 0) <= len(value) <= schema.get("maxLength", math.inf)
        fits = fits and re.search(_format_of(schema)[0], value)
        return bool(fits) and _matches(value, schema.get("pattern", ""))
    if value is None or isinstance(value, bool):
        return True
    low, high = schema.get("exclusiveMinimum", -math.inf), schema.get("exclusiveMaximum", math.inf)
    inside = schema.get("minimum", low) <= value <= schema.get("maximum", high)
    step = Fraction(str(schema.get("multipleOf") or 0))
    return bool(inside and low < value < high and not (step and Fraction(str(value)) % step))


def _matches(value: str, pattern: str) -> bool:
    """A pattern that could keep `re` busy for minutes is not run, and counts as not met."""
    work = (len(value) + 1) ** len(re.findall(r"[*+?]|,\d*\}", pattern))
    is_quick = work < 10**8 and not re.search(r"\)[*+{]", pattern)
    with suppress(re.error):
        return is_quick and bool(re.search(pattern, value))
    return False


def _placeholder(kind: str, schema: Json) -> Any:
    """False, "unknown", or zero, unless the limits call for a number next to a bound."""
    if kind == "string":
        text = "unknown".ljust(min(schema.get("minLength", 0), _MOST_VALUES), "?")
        return _format_of(schema)[1] or text[: schema.get("maxLength")]
    keys = ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum")
    bounds = [Fraction(str(schema[key])) for key in keys if key in schema]
    step = Fraction(str(schema.get("multipleOf") or 1))
    step = Fraction(step.numerator) if kind == "integer" else step
    options = [(bound // step + shift) * step for bound in bounds for shift in (0, 1, -1)]
    options += [(low + high) / 2 for low in bounds for high in bounds if kind != "integer"]
    numbers = [0, *(int(n) if n.denominator == 1 or abs(n) > 1e300 else float(n) for n in options)]
    return kind != "boolean" and next((n for n in numbers if _within_limits(n, schema)), 0)
