import json

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.practice_model.reasoning.skills.asking import decision, reply

NOTE = "Dear Sam, this is Lena Berg. Invoice 5521 for $80.50 is due on 3 May 2027."
TASK = "Return JSON with the keys name, invoice_id and amount."
FOUND = {"name": "Lena Berg", "invoice_id": 5521, "amount": 80.5}
TEXT, WHOLE = {"type": "string"}, {"type": "integer"}


def record(**properties):
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def nullable(kind):
    return {"type": [kind, "null"]}


def fill(text, schema):
    value = json.loads(reply(text, json_mode=True, schema=schema, strict=True))
    jsonschema.validate(value, schema, format_checker=jsonschema.FormatChecker())
    return value


def test_asked_in_words_it_wraps_the_json_and_says_that_is_staged():
    first = decision(NOTE, system=TASK)
    assert json.loads(first.text.split("```")[1].removeprefix("json")) == FOUND
    assert first.reason.startswith("Staged")
    assert json.loads(reply(NOTE, system=f"{TASK} No code fence.")) == FOUND


@pytest.mark.parametrize(
    ("complaint", "change"),
    [
        ("JSONDecodeError: Expecting value: line 1 column 1 (char 0)", {}),
        ("invoice_id must be a string, not an int.", {"invoice_id": "5521"}),
        ("Missing key: due_date", {"due_date": "2027-05-03"}),
    ],
)
def test_told_of_an_error_it_corrects_itself(complaint, change):
    first = reply(NOTE, system=TASK)
    assert json.loads(reply(NOTE, first, complaint, system=TASK)) == FOUND | change


def test_json_mode_is_always_json():
    assert json.loads(reply(NOTE, system=TASK, json_mode=True)) == FOUND
    assert "Paris" in json.loads(
        reply("What is the capital of France?", system="Reply in JSON.", json_mode=True)
    ).get("answer")


def test_plain_extraction():
    assert reply(f"Extract the invoice number from this: {NOTE}") == "5521"
    assert reply("Extract the names: Tom met Sara in Paris.") == "Tom and Sara"
    assert reply("Extract the date from this: It is not on 3 May, but on 4 May.") == "4 May"
    assert '"age": "3"' in reply("Convert this to JSON: name: Al, age: 3")


@pytest.mark.parametrize(
    ("text", "schema", "expected"),
    [
        (
            "I'm Jo, 29 years old, and I live in Cork.",
            record(name=TEXT, age=WHOLE, city=TEXT),
            ["Jo", 29, "Cork"],
        ),
        ("Tom is 30 years old.", record(name=TEXT, age=WHOLE), ["Tom", 30]),
        ("Ines here, from Porto.", record(name=TEXT, city=TEXT), ["Ines", "Porto"]),
        ("hi, this is yusuf, any news?", record(name=TEXT), ["yusuf"]),
        ("it came broken. thanks, ida", record(name=TEXT), ["ida"]),
        ("it came broken.\ncheers,\nida", record(name=TEXT), ["ida"]),
        ("it came broken. thanks, bye", record(name=nullable("string")), [None]),
        ("I am furious, it came from Oslo.", record(name=nullable("string")), [None]),
        ("We have 7 left of the blue mug.", record(stock=WHOLE, colour=TEXT), [7, "blue"]),
        ("my name is kofi", record(name=TEXT, email=nullable("string")), ["kofi", None]),
        ("I ordered 3 boxes 2 weeks ago.", record(order_id=nullable("integer")), [None]),
        (
            "Send two bags of flour, ticket #77.",
            record(quantity=WHOLE, product=TEXT, ticket_id=WHOLE),
            [2, "flour", 77],
        ),
        ("Books can be kept for 21 days.", record(days=WHOLE), [21]),
        ("Colour: dark red\nSize: 9", record(colour=TEXT, size=WHOLE), ["dark red", 9]),
        (
            "It is urgent! I don't need an invoice.",
            record(urgent={"type": "boolean"}, needs_invoice={"type": "boolean"}),
            [True, False],
        ),
        ("Awful, it came broken.", record(mood={"enum": ["positive", "negative"]}), ["negative"]),
        (
            "Ask Ana, Bo and Cy.",
            record(names={"type": "array", "items": TEXT}),
            [["Ana", "Bo", "Cy"]],
        ),
        ("What is 6 times 7?", record(answer=WHOLE), [42]),
        (
            "We met Ana, aged 30, today. Then came Bo, aged 41.",
            record(people={"type": "array", "items": record(name=TEXT, age=WHOLE)}),
            [[{"name": "Ana", "age": 30}, {"name": "Bo", "age": 41}]],
        ),
    ],
)
def test_extraction_to_a_schema(text, schema, expected):
    assert list(fill(text, schema).values()) == expected


def test_a_placeholder_is_owned_up_to():
    result = decision("Hello there", json_mode=True, schema=record(seat=WHOLE), strict=True)
    assert json.loads(result.text) == {"seat": 0}
    assert "no seat" in result.reason
    assert "placeholder" in result.reason


def test_a_recursive_schema():
    schema = record(name=TEXT, boss={"anyOf": [{"$ref": "#"}, {"type": "null"}]})
    assert fill("Nothing here", schema) == {"name": "unknown", "boss": None}


LEAVES = st.sampled_from(
    [TEXT, WHOLE, nullable("number"), {"type": "boolean"}, {"enum": ["a", 2]}]
    + [TEXT | {"format": name} for name in ("date", "email", "uuid", "ipv4", "ipv6")]
    + [WHOLE | {"minimum": 7, "multipleOf": 5}, WHOLE | {"exclusiveMaximum": -2.5}]
    + [{"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}, TEXT | {"maxLength": 3}]
)
NAMES = st.sampled_from(["name", "amount", "date", "id", "summary", "answer", "label", "x"])


def records(values):
    return st.dictionaries(NAMES, values, max_size=4).map(lambda fields: record(**fields))


SCHEMAS = st.recursive(
    LEAVES,
    lambda inner: (
        records(inner)
        | inner.map(lambda items: {"type": "array", "items": items, "minItems": 2, "maxItems": 3})
        | st.lists(inner, min_size=1, max_size=2).map(lambda branches: {"anyOf": branches})
    ),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(records(SCHEMAS), st.sampled_from([NOTE, "", "What is 2 + 2?"]))
def test_a_strict_schema_always_validates(schema, text):
    assert list(fill(text, schema)) == schema["required"]


@pytest.mark.parametrize(
    ("pattern", "code"),
    [(r"^[A-Z]{2}-\d{4}$", "AB-1234"), (r"^\d+$", "unknown"), (r"^(\w+)+!$", "unknown")],
)
def test_a_value_is_kept_only_if_it_is_seen_to_fit_a_pattern(pattern, code):
    schema = record(code=TEXT | {"pattern": pattern})
    result = decision("The code is AB-1234.", json_mode=True, schema=schema, strict=True)
    assert json.loads(result.text) == {"code": code}
    assert ("need not fit a `pattern`" in result.reason) == (code == "unknown")
