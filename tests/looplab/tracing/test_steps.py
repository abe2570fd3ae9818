import json

import pytest

from looplab import tracing
from looplab.errors import Stopped
from looplab.hosts.headless import HeadlessHost
from looplab.tracing import recording
from tests.looplab.tracing.recorded import EARLIER_CELL, Recorded

ONE_TOOL = ["user", "request", "reply", "tool", "observe", "request", "reply"]


def test_a_cell_with_nothing_to_record_shows_nothing():
    assert Recorded("x = 1").trace is None
    assert Recorded("1 / 0").trace is None


def test_a_tool_run_is_inferred_from_the_next_request():
    run = Recorded('await agent("Use stock for tea")')
    assert run.types == ONE_TOOL
    (tool,) = run.steps("tool")
    assert tool["inferred"]
    assert tool["detail"] == 'stock(about="tea")'
    assert json.loads(run.value(tool["data"]))[0] == {"tea": "sencha", "tins": 12}
    assert run.lines(tool)[0] == "async def stock(about):"


def test_inferred_steps_point_at_the_lines_that_ran_the_tool_and_appended_its_result():
    run = Recorded("""
def stock(about):
    return "12"
messages = [user("Use stock for tea")]
messages.append(await chat(messages))
result = {"role": "tool", "tool_call_id": "call_0", "content": stock("tea")}
messages.append(result)
messages.append(user("And?"))
await chat(messages)""")
    assert run.lines(run.steps("tool")[0])[1].endswith('stock("tea")}')
    assert run.lines(run.steps("observe")[0]) == ["messages.append(result)"]


def test_looking_for_those_lines_ends_with_the_cell_or_a_busy_tool():
    run = Recorded(
        """
import sys
await chat([user("Use stock for tea")])
looking = sys.getprofile()
for n in range(10_000):
    abs(n)
busy = sys.getprofile()
with capture():
    await chat([user("Use stock for tea")])
ended = sys.getprofile()""",
        capture=tracing.capture,
    )
    assert run.names["looking"] is not None
    assert (run.names["busy"], run.names["ended"]) == (None, None)


def test_a_tool_that_was_asked_for_but_never_run_is_not_inferred():
    assert "tool" not in Recorded('await chat([user("Use stock for tea")])').types


@pytest.mark.parametrize(("label", "inferred"), [("stock", 1), ("looking", 1), (None, 2)])
def test_an_own_tool_step_replaces_the_inferred_one(label, inferred):
    run = Recorded(
        """
async def stock(about):
    if about == "tea" and label:
        trace("tool", label, 12)
await agent("Use stock stock for tea")""",
        label=label,
    )
    assert len(run.steps("tool")) == 2
    assert sum("inferred" in step for step in run.steps("tool")) == inferred


def test_a_result_with_the_wrong_id_still_counts_as_a_run():
    run = Recorded("""
messages = [user("Use stock for tea")]
messages += [await chat(messages), {"role": "tool", "tool_call_id": "oops", "content": "3"}]
await chat(messages)""")
    assert run.types == ONE_TOOL


def test_a_tool_asked_for_in_an_earlier_cell_is_inferred_but_old_history_is_not():
    history = Recorded('m = [user("Hi")]\nawait agent("Use stock for tea", m)').names["m"]
    assert Recorded("await chat(m)", m=history[:-1]).types == ONE_TOOL[3:]
    assert Recorded('await agent("Thanks", m)', m=history).types == ONE_TOOL[:3]


def test_the_users_words_are_shown_once():
    run = Recorded(
        """
from looplab import ask
question = await ask("Well?")
trace("user", question)
trace("answer", await agent(question))""",
        surroundings=HeadlessHost(["Hello"]),
    )
    assert run.types == ["user", "request", "reply", "answer"]


def test_own_steps_need_no_model_and_may_have_any_kind():
    run = Recorded("""
trace("User", "Tea, please")
with span("kitchen"):
    with span("kettle"):
        trace(7, ["boil"], {"degrees": 80})
    trace("tool", "pour")
trace("answer", "Here")""")
    assert run.text.splitlines() == [
        "Trace: 4 steps, 0 model calls",
        "  1. User     The user says: Tea, please",
        "       [kitchen > kettle]",
        "  2.     7        ['boil'] -> {\"degrees\":80}",
        "     [kitchen]",
        "  3.   tool     Your program runs a tool: pour",
        "  4. answer   Your program hands the answer to the user: Here",
    ]
    assert run.types == ["user", "note", "tool", "answer"]


def test_a_step_points_at_the_learners_lines_in_this_and_earlier_cells():
    run = Recorded('x = 1\nawait chat([user("Hi")])')
    (request,) = run.steps("request")
    innermost, middle, outermost = run.lines(request)
    assert innermost.startswith("return await pyfetch(")
    assert middle.startswith("response = await post(")
    assert outermost == 'await chat([user("Hi")])'
    sources = [(each["name"], each["here"]) for each in run.trace["sources"]]
    assert sources == [("post", False), ("chat", False), ("", True)]


def test_hidden_code_is_nowhere_in_the_trace():
    with tracing.hiding([EARLIER_CELL + "\n"]):
        saved = json.dumps(Recorded('await agent("Use stock for tea")').trace)
    assert "await agent(" in saved
    assert "await chat(" not in saved
    assert "async def" not in saved
    assert "await chat(" in json.dumps(Recorded('await agent("Hi")').trace)


def test_an_error_is_the_last_step_and_points_at_its_line():
    run = Recorded("""
async def stock(about):
    return {}[about]
await agent("Use stock for tea")""")
    last = run.trace["steps"][-1]
    assert isinstance(run.error, KeyError)
    assert run.trace["status"] == "failed"
    assert (last["failed"], last["detail"]) == (True, "KeyError: 'tea'")
    assert run.lines(last)[0] == "return {}[about]"


def test_being_stopped_is_not_a_failure():
    run = Recorded('await agent("Hi")\nraise Stopped("You stopped it.")', Stopped=Stopped)
    assert (run.trace["status"], run.types[-1]) == ("stopped", "stop")
    assert "failed" not in run.trace["steps"][-1]


def test_a_capture_is_kept_apart_from_the_cells_trace():
    run = Recorded(
        """
trace("note", "before")
with capture() as inner:
    await asyncio.gather(agent("Hi"))
trace("note", "after")""",
        capture=tracing.capture,
    )
    assert run.types == ["note", "note"]
    captured = run.names["inner"].to_json()
    assert (captured["status"], len(captured["steps"])) == ("done", 3)


def test_a_runaway_loop_fills_the_trace_and_no_more(monkeypatch):
    monkeypatch.setattr(recording, "MAX_STEPS", 300)
    run = Recorded('for n in range(400):\n    trace("n", n)\nawait agent("Hi")\n1 / 0')
    assert (len(run.types), run.types[-1], run.trace["omitted"]) == (301, "error", 101)
    assert "… 101 more steps" in run.text
    assert "101 later events not recorded" in run.text


def test_large_values_fill_it_too_but_a_repeated_one_counts_once(monkeypatch):
    monkeypatch.setattr(recording, "MAX_STORED_CHARACTERS", 2500)
    run = Recorded('for letter in "aaaabcde":\n    trace("page", "read", letter * 1000)')
    assert (len(run.types), run.trace["omitted"]) == (6, 2)


class Watching(HeadlessHost):
    def __init__(self):
        super().__init__()
        self.updates = []

    def update(self, output_id, bundle):
        self.updates.append(bundle[tracing.MIME_TYPE])
        super().update(output_id, bundle)


def test_updates_are_few_and_the_latest_step_arrives_while_the_cell_waits():
    watching = Watching()
    Recorded(
        """
for n in range(200):
    trace("n", n)
async with asyncio.timeout(30):
    while len(updates[-1]["steps"]) < 200:
        await asyncio.sleep(0.01)""",
        surroundings=watching,
        updates=watching.updates,
    )
    assert len(watching.outputs) == 1
    assert len(watching.updates) < 100
    assert len(watching.updates[0]["steps"]) == 2
    assert [each["status"] for each in watching.updates[-2:]] == ["running", "done"]


def test_only_a_yes_or_a_no_is_a_verdict():
    run = Recorded('for data in [True, 0, 0.3, "no", {}, None]:\n    trace("grade", "Why?", data)')
    assert [step.get("verdict") for step in run.trace["steps"]] == ["pass", "fail", *[None] * 4]
