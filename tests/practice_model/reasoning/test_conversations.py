"""The conversations that the rules were tuned on never go wrong, whatever the tools are named."""

from dataclasses import replace

import pytest

from tests.practice_model.reasoning.conversations.script import load
from tests.practice_model.reasoning.conversations.toolboxes import TOOLBOXES
from tests.practice_model.reasoning.driver import Function, ask

SEARCHES = pytest.mark.xfail(reason="It searches, where another tool would answer.", strict=True)
KNOWN_MISSES = {
    "what does Yusuf do?": SEARCHES,
    'how do I say "thank you" in Finnish?': SEARCHES,
}
SCRIPTS = load("tuned")


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(one, id=one.title[:40], marks=KNOWN_MISSES.get(one.title, ()))
        for one in SCRIPTS
    ],
)
def test_a_conversation_ends_right_or_is_declined(script):
    outcome, turn = script.play()
    assert outcome != "wrong", turn


def test_most_conversations_that_want_a_call_or_an_answer_end_right():
    wanting = [one for one in SCRIPTS if one.lines[-1].partition("=>")[2].strip(" =>")]
    assert sum(script.play()[0] == "right" for script in wanting) >= 0.6 * len(wanting)


def disguised(function, number):
    """The same tool with meaningless names. What the names said moves to the descriptions."""
    properties = function.tool.parameters["properties"]
    aliases = {name: f"p{at}" for at, name in enumerate(properties)}
    parameters = {
        "type": "object",
        "properties": {
            aliases[name]: {"description": name.replace("_", " ")} | schema
            for name, schema in properties.items()
        },
        "required": [aliases[name] for name in function.tool.parameters["required"]],
    }
    names = {alias: name for name, alias in aliases.items()}
    return Function(
        replace(function.tool, name=f"fn{number}", parameters=parameters),
        lambda **given: function.run(**{names[alias]: value for alias, value in given.items()}),
    )


@pytest.mark.parametrize(
    ("toolbox", "request_text"),
    [
        ("travel", "Check the weather in Paris, and if it is raining book a taxi to the Louvre."),
        ("travel", "Convert 200 GBP to JPY"),
        ("travel", "Is flight BA117 on time?"),
        ("home", "Turn off the kitchen light and start a timer for ten minutes"),
        ("home", "Add eggs, flour and butter to my shopping list"),
        ("office", "Send Priya an email that the report is ready"),
        ("maths", "Add 2.5 and -1, then multiply the result by four"),
        ("bank", "Move $250 from savings to checking"),
        pytest.param(
            "vet",
            "What is the phone number of Rex's owner?",
            marks=pytest.mark.xfail(reason="Only its name says that p0 is an owner.", strict=True),
        ),
        ("helpdesk", "Close tickets 301 and 302"),
        ("helpdesk", "How often do passwords expire?"),
        ("trains", "When is the next train to Hull from Leeds?"),
    ],
)
def test_renaming_every_tool_and_parameter_gives_the_same_calls_or_none(toolbox, request_text):
    functions = TOOLBOXES[toolbox]
    numbers = {function.tool.name: at for at, function in enumerate(functions)}
    plain = ask(request_text, functions)
    renamed = ask(request_text, [disguised(one, at) for at, one in enumerate(functions)])
    assert plain.calls
    same = [(f"fn{numbers[name]}", list(given.values())) for name, given in plain.calls]
    assert [(name, list(given.values())) for name, given in renamed.calls] in (same, [])
