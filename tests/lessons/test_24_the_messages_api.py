import json

import pytest

from tests.lessons.reading import assert_suggestions, says, solved


@pytest.fixture(scope="module")
def run():
    return solved("24-the-messages-api")


def test_the_usual_request_is_refused_for_three_reasons(run):
    assert run.cell("async def post_message").value == 400
    reasons = run.execute("""
        request, reasons = {"messages": usual, "tools": [schema_for(get_order)]}, []
        for fix in [{"max_tokens": 99}, {"messages": [question]}, {"tools": [tool_for(get_order)]}]:
            reasons.append(await (await post_message(**request)).text())
            request |= fix
        [*reasons, (await post_message(**request)).status]
    """).value
    assert says(" ".join(reasons[:3]), "max_tokens.*'system' field.*input_schema")
    assert reasons[3] == 200


def test_a_call_is_a_block_whose_input_is_a_dict(run):
    [block] = json.loads(run.cell("def tool_for").text)["content"]
    assert (block["type"], block["input"]) == ("tool_use", {"order_id": 1042})
    assert run.cell("asked = ").value == ("get_order", {"order_id": 1042})
    kept_whole = run.execute("await get_reply([question, reply, question], [get_order])")
    assert "only 'role' and 'content'" in kept_whole.error_text


def test_only_a_user_message_carries_a_result(run):
    printed = run.cell("for role in").text
    assert says(printed, r"(?s)tool is refused.*assistant is refused.*user is accepted")
    assert "shipped" in run.cell("async def run_block").value


def test_one_message_holds_both_results(run):
    cell = run.cell("for each in messages[1:]")
    assert cell.value == [
        ("assistant", ["tool_use"] * 2),
        ("user", ["tool_result"] * 2),
        ("assistant", ["text"]),
    ]
    assert says(cell.text, "delivered.*being packed")


def test_the_model_recovers_from_an_error(run):
    cell = run.cell('faults("invented_tool")')
    assert [block["is_error"] for block in cell.value["content"]] == [True]
    assert "shipped" in cell.text
    missing = run.execute('await run_block({**call, "input": {"order_id": 7}}, [get_order])')
    assert missing.value["is_error"]


def test_the_stream_joins_into_a_call(run):
    assert "partial_json" in run.cell("stream=True").text
    [block] = run.execute("blocks_from(events)").value
    assert (block["name"], block["input"]) == ("get_order", {"order_id": 1042})


def test_suggestions(run):
    assert_suggestions(
        run,
        {
            "Is the tea in order 1042 still in stock?": r"sencha.*\b0\b",
            "What is the total of order 1042?": "24",
        },
    )
