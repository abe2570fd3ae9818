import json

import pytest

from looplab import tracing
from tests.lessons.reading import assert_suggestions, says, solved, tools_used


@pytest.fixture(scope="module")
def run():
    return solved("23-sdks-and-frameworks")


def test_the_sdks_objects_break_code_that_wants_dicts(run):
    assert tools_used(run.cell("client = AsyncOpenAI")) == [["get_order"]]
    assert says(run.cell("await run_tool(reply").text, "TypeError.*not subscriptable")
    name, _, call = run.cell("for call in reply.tool_calls").text.partition("\n")
    assert name == json.loads(call)["function"]["name"] == "get_order"


def test_the_sdk_retries_by_itself_up_to_three_tries(run):
    cell = run.cell('faults("rate_limit")')
    assert len(cell.calls) == 2 and "42" in cell.value
    assert run.execute("client.max_retries").value == 2


def test_one_hint_gives_the_schema_and_the_check(run):
    assert "Cannot describe" in run.cell("@validate_call").text
    schema = run.cell("TypeAdapter(function)").value
    assert (schema["minimum"], schema["maximum"]) == (1, 10)
    assert "less than or equal to 10" in run.cell("greedy =").text


def without_spacing(messages):
    """Call ids are fresh at each run."""
    return [
        (
            message["role"],
            json.loads(message["content"]) if message["role"] == "tool" else message["content"],
            [
                (call["function"]["name"], json.loads(call["function"]["arguments"]))
                for call in message.get("tool_calls") or []
            ],
        )
        for message in messages
    ]


def test_the_framework_sends_the_messages_that_the_loop_sent(run):
    by_hand, framework = run.cell("await sdk_loop(by_hand"), run.cell("shop_agent(watched")
    assert tools_used(by_hand) == tools_used(framework) == [["get_order"], ["check_stock"], []]
    for ours, theirs in zip(by_hand.requests, framework.requests, strict=True):
        assert without_spacing(ours["messages"]) == without_spacing(theirs["messages"])
    ours, theirs = run.cell("def outline").text.replace(" ", "").split("PydanticAI:\n")
    assert ours.removeprefix("Yourloop:\n") == theirs and theirs.count("\n") == 6


def test_both_diagrams_have_the_same_steps(run):
    def steps(text):
        [trace] = [o[tracing.MIME_TYPE] for o in run.cell(text).outputs if tracing.MIME_TYPE in o]
        return [step["text"] for step in trace["steps"]], [call["list"] for call in trace["calls"]]

    assert steps("await sdk_loop(by_hand") == steps("shop_agent(watched")


def test_suggestions(run):
    results = assert_suggestions(
        run,
        {
            "Reserve 3 packs of assam.": "3",
            "Where are orders 1041 and 1043?": "delivered.*being packed",
            "When does the shop open?": "9 am",
        },
    )
    assert tools_used(results["Reserve 3 packs of assam."]) == [["reserve"], []]
