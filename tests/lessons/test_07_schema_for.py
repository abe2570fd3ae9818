"""`schema_for` describes a parameter truly, or says that it cannot."""

import pytest

from tests.lessons.reading import solved

NULL, INTEGER, STRING = ({"type": name} for name in ("null", "integer", "string"))


@pytest.fixture(scope="module")
def run():
    run = solved("07-designing-tools")
    run.execute("from typing import Optional")
    return run


def describe(run, parameter):
    return run.execute(f'def tool({parameter}): ...\nschema_for(tool)["function"]["parameters"]')


@pytest.mark.parametrize(
    ("parameter", "schema"),
    [
        ("x: int | None = None", {"anyOf": [INTEGER, NULL]}),
        ("x: Optional[int] = None", {"anyOf": [INTEGER, NULL]}),
        ("x: 'int | None'", {"anyOf": [INTEGER, NULL]}),
        ("x: Literal['a', 'b'] | None = None", {"anyOf": [STRING | {"enum": ["a", "b"]}, NULL]}),
        ("x: Literal[1, 2]", INTEGER | {"enum": [1, 2]}),
        ("x: Literal['a', None]", {"type": ["null", "string"], "enum": ["a", None]}),
        ("x: list[int]", {"type": "array", "items": INTEGER}),
        ("x=3", INTEGER),
        ("x", STRING),
    ],
)
def test_hints(run, parameter, schema):
    described = describe(run, parameter).value
    assert described["properties"] == {"x": schema}
    assert described["required"] == ([] if "=" in parameter else ["x"])


@pytest.mark.parametrize("hint", ["dict", "list", "set[int]", "bytes | None"])
def test_an_unknown_hint_is_an_error_and_not_a_string(run, hint):
    assert describe(run, f"x: {hint}").error_text.startswith("TypeError: Cannot describe")


def test_the_model_fills_in_an_optional_number(run):
    result = run.execute('''
        def find_order(order_id: int | None = None):
            """Look up an order."""
            return get_order(order_id)

        await agent("Where is order 1042?", [find_order])
    ''')
    assert "shipped" in result.value
