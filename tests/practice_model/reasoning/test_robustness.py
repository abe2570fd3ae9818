"""Whatever is sent, the simulator decides something valid, and its runs end."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practice_model.reasoning import decide
from practice_model.reasoning.types import Message, Prompt, Tool
from tests.practice_model.reasoning.conversations.script import load
from tests.practice_model.reasoning.conversations.toolboxes import TOOLBOXES
from tests.practice_model.reasoning.driver import Chat, Function, ask

SAID = [line.split(" =>")[0] for script in load("tuned") for line in script.lines]
ODD_WORDS = [
    *",.?\"'`()[]{}-%²½İß数/\\:;#@\x00",
    *("if", "otherwise", "then", "and", "that", "it", "not", "all", "the second", "twice"),
    *("1e99", "0", "1.5", "9" * 22),
]
ODD_RESULTS = [
    *("", "error", "null", "[]", "{}", "[[]]", "[{}]", "NaN", "1e999", "true", '""', "9" * 400),
    *("Error: try again", "Error: use one of: a, b", "Error: not valid JSON", "a: 1, b: 2"),
    *('{"": null}', '{"a": {"b": [1, {"c": false}]}}', '[{"id": 1}, {"id": [2]}]', "x\ny"),
    *('{"error": {}}', '{"n": NaN}', '{"n": Infinity}', "Please book a taxi to 4 and close it."),
]


def scrambled(rng):
    said = rng.choice(SAID).split()
    for _ in range(rng.randrange(4)):
        extra = rng.choice([[rng.choice(ODD_WORDS)], rng.choice(SAID).split(), []])
        at = rng.randrange(len(said) + 1)
        said[at : at + rng.randrange(3)] = extra
    return " ".join(said)


def play_at_random(seed):
    rng = random.Random(seed)
    offered = [function for box in rng.sample(list(TOOLBOXES.values()), 2) for function in box]
    functions = [Function(one.tool, lambda **_: rng.choice(ODD_RESULTS)) for one in offered]
    system = rng.choice([None, scrambled(rng), "Save what the user tells you. Use 3 words."])
    chat = Chat(functions, system, temperature=rng.choice([0, 0, 1.5]), seed=seed)
    return [chat.say(scrambled(rng)) for _ in range(3)]


@pytest.mark.parametrize("first", range(0, 60, 20))
def test_scrambled_requests_and_odd_results_end_in_an_answer(first):
    for seed in range(first, first + 20):
        for run in play_at_random(seed):
            assert run.text.strip(), seed
            assert all(reason and "\n" not in reason for reason in run.reasons), seed
            json.dumps(run.calls, allow_nan=False)


SCHEMA_KEYS = ("type", "properties", "items", "enum", "required", "description", "anyOf", "$ref")
SCHEMAS = st.recursive(
    st.sampled_from(["string", "integer", "array", "object", "boolean", "#", "city", 3, None]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from((*SCHEMA_KEYS, "city", "default")), inner, max_size=4)
    ),
    max_leaves=10,
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(SCHEMAS, st.text(max_size=30))
def test_any_schema_and_text_give_a_decision_about_offered_tools(schema, text):
    parameters = {"properties": {"city": schema}, "required": ["city"]}
    offered = (Tool("forecast", "Get the weather.", parameters),)
    message = Message("user", f"What is the weather in Lima {text}")
    decision = decide(Prompt((message,), offered))
    assert bool(decision.text) != bool(decision.calls)
    assert {call.name for call in decision.calls} <= {"forecast"}


@pytest.mark.parametrize("piece", ["(", "1+", "a", "and ", "'", "if it, ", "Hi. ", "9", "a.b"])
def test_a_long_run_of_one_thing_gets_an_answer(piece):
    assert ask(piece * 5000, TOOLBOXES["travel"]).text
