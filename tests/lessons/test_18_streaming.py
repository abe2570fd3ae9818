import ast
import json

import pytest

from tests.lessons.reading import assert_suggestions, says, solved


@pytest.fixture(scope="module")
def run():
    return solved("18-streaming")


def test_the_old_chat_cannot_read_a_stream(run):
    assert run.cell("stream=True").text.startswith("Not JSON")


def test_the_stream_is_events_that_end_in_done(run):
    events = run.cell("def start_stream").text.strip().split("\n\n")
    assert all(event.startswith("data: ") for event in events)
    assert all('delta"' in event for event in events[:-1])
    assert events[-1] == "data: [DONE]"


def test_bars_show_the_pieces(run):
    shown = run.cell('end="|"').text
    assert shown.count("|") > 4
    assert "9 am" in shown.replace("|", "")


def test_calls_arrive_in_pieces_and_half_of_one_names_order_104(run):
    pieces = list(map(ast.literal_eval, run.cell("print(piece)").text.splitlines()))
    first, *rest = (piece for piece in pieces if piece["index"] == 0)
    parts = [piece["function"]["arguments"] for piece in rest]
    assert first["id"] and first["function"]["name"] == "get_order"
    assert json.loads("".join(parts)) == {"order_id": 1041}
    assert " 104" in parts
    assert {piece["index"] for piece in pieces} == {0, 1}


def test_the_unchanged_agent_streams(run):
    cell = run.cell('answer = await agent("Where')
    assert says(cell.text, "delivered.*being packed")
    assert [request["stream"] for request in cell.requests] == [True, True]


def test_a_cut_off_stream_is_not_taken_for_an_answer(run):
    assert "cut off" in str(run.execute("await chat(messages, max_tokens=2)").error)


def test_suggestions(run):
    assert_suggestions(
        run,
        {
            "What does delivery cost?": "4 euros",
            "Is the tea in order 1043 in stock?": r"^(?!No\b).*31",
        },
    )
