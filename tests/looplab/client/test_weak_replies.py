import json

import pytest

from looplab.client import routing
from looplab.client.weak_replies import TITLE
from looplab.exercises import calling, saying, tool_call
from looplab.http import Response
from tests.looplab.lab import Lab

ADDING = calling(tool_call("add", {"a": 1, "b": 2}))
AGAIN = f"messages=[{ADDING!r}] * 2"


@pytest.fixture
def notes_after(monkeypatch):
    """The notes under a cell that gets this reply over the network, and then raises."""

    def run(message, error, options="", ending="stop", fault=None):
        async def provider(request):
            return Response.of(200, {"choices": [{"message": message, "finish_reason": ending}]})

        monkeypatch.setattr(routing, "over_network", provider)
        lab = Lab()
        lab.run('connect("http://127.0.0.1:9/v1", "weak")')
        lab.names["error"] = error
        with pytest.raises(type(error)):
            lab.run(f"with faults({fault!r}): await post(tools=TOOLS, {options})\nraise error")
        return [note for note in lab.notes if note.startswith(TITLE)]

    return run


NOT_JSON = json.JSONDecodeError("Expecting value", "", 0)


@pytest.mark.parametrize(
    ("message", "options", "error", "words"),
    [
        (saying(""), "", RuntimeError(), "It is empty."),
        (saying("Hi"), "tool_choice='required'", KeyError(), "no tool call"),
        (saying("Hi"), "response_format={'type': 'json_object'}", NOT_JSON, "It is not JSON"),
        (calling(tool_call("sum", {})), "", KeyError(), "`sum`, which is not a tool"),
        (calling(tool_call("add", '{"a"')), "", NOT_JSON, "not a JSON object"),
        (calling(tool_call("add", {"a": 1})), "", TypeError(), "not the ones in the schema"),
        (ADDING, AGAIN, RuntimeError(), "again and again"),
    ],
)
def test_the_note_says_what_is_wrong_with_the_reply(notes_after, message, options, error, words):
    [note] = notes_after(message, error, options)
    assert words in note


def test_a_reply_that_is_cut_off_is_blamed_only_for_errors_that_it_can_cause(notes_after):
    assert "cut off" in notes_after(saying("Ha"), RuntimeError(), ending="length")[0]
    assert notes_after(saying("Ha"), NameError(), ending="length") == []


@pytest.mark.parametrize("message", [saying("Hi"), ADDING])
@pytest.mark.parametrize("error", [RuntimeError(), KeyError(), TypeError(), NOT_JSON])
def test_a_good_reply_is_never_blamed(notes_after, message, error):
    assert notes_after(message, error) == []


def test_a_staged_flaw_is_not_blamed_on_the_model(notes_after):
    assert notes_after(saying("Hello there"), RuntimeError(), fault="cut_off") == []
