"""What the checks of several lessons expect, so that each says it in the same words."""

from collections.abc import Iterable
from typing import Any

from looplab.exercises.verdicts import expect, shown
from looplab.http.json_values import Json


def roles(messages: Iterable[Any]) -> str:
    """The role of each message, for use in advice. Anything else is named by its type."""
    names = (m.get("role") if isinstance(m, dict) else f"a {type(m).__name__}" for m in messages)
    return f"`{', '.join(map(str, names)) or 'nothing'}`"


def expect_docstring(function: Any) -> None:
    expect(
        function.__doc__,
        f"`{function.__name__}` has no docstring, and that is its description for the model. "
        "Keep the starter's, as the first line inside the function.",
    )


def expect_tool_message(message: Any, call: Json, situation: str) -> str:
    """The content of the message that answers `call`. `situation` starts each piece of advice."""
    got = f"{situation}, and you returned {shown(message)}."
    expect(
        isinstance(message, dict),
        f'{got} Return a message: a dict with `"role"`, `"tool_call_id"` and `"content"`.',
    )
    for key, value in [("role", "tool"), ("tool_call_id", call["id"])]:
        source = '`call["id"]`' if key == "tool_call_id" else f'`"{value}"`'
        expect(message.get(key) == value, f'{got} Its `"{key}"` should be {source}.')
    expect("content" in message, f'{got} It has no `"content"` key, which is where a result goes.')
    content = message["content"]
    expect(
        isinstance(content, str),
        f'{got} Its `"content"` must be text, or the provider refuses it. `json.dumps` makes text.',
    )
    return str(content)
