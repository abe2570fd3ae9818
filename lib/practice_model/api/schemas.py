"""The rules that a JSON Schema must follow to be accepted, plain or strict."""

from collections.abc import Iterator
from typing import Any

from practice_model.api.errors import shown
from practice_model.api.reply import Json

_TYPES = ("string", "number", "integer", "boolean", "object", "array", "null")
_NOT_AT_ROOT = ("anyOf", "oneOf", "allOf", "enum", "not")
_NOT_STRICT = (
    "allOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "dependentRequired",
    "dependentSchemas",
)
_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
_NUMBERS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
_COUNTS = ("minItems", "maxItems", "minLength", "maxLength")
_SHAPES: dict[str, tuple[type, str]] = {
    "properties": (dict, "an object that maps each name to its schema"),
    "$defs": (dict, "an object that maps each name to its schema"),
    "definitions": (dict, "an object that maps each name to its schema"),
    "required": (list, "a list of property names"),
    "enum": (list, "a list of values"),
    "anyOf": (list, "a list of schemas"),
    "description": (str, "a string"),
    "pattern": (str, "a string"),
    "$ref": (str, "a string"),
}
_MAX_LEVELS, _MAX_PROPERTIES, _MAX_ENUM_VALUES, _MAX_CHARACTERS = 10, 5000, 1000, 120_000


def root_problem(schema: Json) -> str | None:
    """Why `schema` cannot describe a set of named values, if it cannot."""
    if schema.get("type") != "object" or any(key in schema for key in _NOT_AT_ROOT):
        return 'the top level must be a plain object: {"type": "object", "properties": {...}}'
    return None


def schema_problem(schema: Json, strict: bool) -> str | None:
    """The first thing wrong with `schema`, with its place, or None."""
    nodes = []
    for path, node, level in _walk(schema, "", 1):
        problem = _shape_problem(node) or (strict and _strict_problem(node, level, schema))
        if problem:
            return f"at {shown(path) if path else 'the top level'}, {problem}"
        nodes.append(node)
    return _size_problem(nodes) if strict else None


def _walk(node: Any, path: str, level: int) -> Iterator[tuple[str, Any, int]]:
    """Each schema, before those inside it, so the caller can stop at a malformed one."""
    yield path.lstrip("."), node, level
    if not isinstance(node, dict):
        return
    for key in ("properties", "$defs", "definitions"):
        for name, child in node.get(key, {}).items():
            yield from _walk(child, f"{path}.{key}.{name}", level + (key == "properties"))
    for index, child in enumerate(node.get("anyOf", [])):
        yield from _walk(child, f"{path}.anyOf[{index}]", level)
    if "items" in node and not isinstance(node["items"], list):
        yield from _walk(node["items"], f"{path}.items", level)


def _types(node: Json) -> list[Any]:
    declared = node.get("type", [])
    return declared if isinstance(declared, list) else [declared]


def _shape_problem(node: Any) -> str | None:
    if isinstance(node, bool):
        return None
    if not isinstance(node, dict):
        return 'a schema must be an object, such as {"type": "string"}'
    for key, (kind, wanted) in _SHAPES.items():
        if key in node and not isinstance(node[key], kind):
            return f'"{key}" must be {wanted}'
    if not all(isinstance(name, str) for name in node.get("required", [])):
        return '"required" must be a list of property names'
    for kind in _types(node):
        if kind not in _TYPES:
            return f"{shown(str(kind))} is not a JSON Schema type. Use one of {', '.join(_TYPES)}"
    for key in _NUMBERS + _COUNTS:
        if key in node and type(node[key]) not in ((int, float) if key in _NUMBERS else (int,)):
            return f'"{key}" must be a {"number" if key in _NUMBERS else "whole number"}'
    if "array" in _types(node) and "items" not in node:
        return 'an array needs "items", the schema of what it holds. For anything, use "items": {}'
    return None


def _strict_problem(node: Json | bool, level: int, root: Json) -> str | None:
    if isinstance(node, bool):
        return 'a strict schema needs a "type"'
    for key in _NOT_STRICT:
        if key in node:
            return f'a strict schema cannot use "{key}"'
    if "$ref" in node:
        return _reference_problem(node, root)
    if not (_types(node) or node.get("anyOf") or node.get("enum") or "const" in node):
        return 'a strict schema needs a "type"'
    if node.get("enum") == []:
        return '"enum" needs at least one value'
    if "format" in node and node["format"] not in _FORMATS:
        return f'a strict schema\'s "format" must be one of {", ".join(_FORMATS)}'
    if "array" in _types(node) and not isinstance(node.get("items"), dict):
        return 'a strict array needs "items", the schema of what it holds'
    return _object_problem(node, level) if "object" in _types(node) else None


def _reference_problem(node: Json, root: Json) -> str | None:
    if len(node) > 1:
        return '"$ref" cannot have other keys beside it'
    match node["$ref"].split("/"):
        case ["#"]:
            return None
        case ["#", "$defs" | "definitions" as section, name] if name in root.get(section, {}):
            return None
    return f'{shown(node["$ref"])} points at nothing in "$defs"'


def _object_problem(node: Json, level: int) -> str | None:
    if level > _MAX_LEVELS:
        return f"objects are nested more than {_MAX_LEVELS} levels deep"
    if node.get("additionalProperties") is not False:
        return 'a strict object needs "additionalProperties": false (False in Python)'
    properties, required = set(node.get("properties", {})), set(node.get("required", []))
    if properties - required:
        return (
            f'"required" must list every property, and {shown(min(properties - required))} is not '
            'in it. To make a value optional, allow null: "type": ["string", "null"]'
        )
    if required - properties:
        return f'"required" lists {shown(min(required - properties))}, which is not a property'
    return None


def _size_problem(nodes: list[Json]) -> str | None:
    names = [name for node in nodes for name in node.get("properties", {})]
    values = [value for node in nodes for value in node.get("enum", [])]
    for count, limit, what in (
        (len(names), _MAX_PROPERTIES, "properties"),
        (len(values), _MAX_ENUM_VALUES, "enum values"),
        (sum(len(str(word)) for word in names + values), _MAX_CHARACTERS, "characters of names"),
    ):
        if count > limit:
            return f"it has {count} {what}, and a strict schema may have at most {limit}"
    return None
