import json

import pytest

from looplab import tracing
from looplab.errors import Stopped
from looplab.hosts.headless import HeadlessHost
from looplab.providers.endpoint import Endpoint
from looplab.runtime import prompts
from tests.looplab.lab import Lab


def test_answers_reach_the_cell_and_the_trace():
    lab = Lab(HeadlessHost(["tea", True, "yes"]))
    answers = lab.run("""
        await ask("Which?", "one idea"), await approve("Pay?", {"€": 5}), await approve("Again?")
    """)
    assert answers == ("tea", True, False)
    asked, approval, _ = (request for request, _ in lab.host.prompts)
    assert asked["suggestions"] == ["one idea"]
    assert json.loads(approval["details"]) == {"€": 5}
    (trace,) = lab.shown(tracing.MIME_TYPE)
    assert [step["kind"] for step in trace["steps"] if "kind" in step] == [
        "user",
        *["approval"] * 2,
    ]


def test_with_nobody_there_a_chat_loop_tries_each_suggestion_and_stops(lab):
    with pytest.raises(Stopped):
        lab.run('said = []\nwhile True: said.append(await ask("You", ["a", "b"]))')
    assert lab.names["said"] == ["a", "b"]


def test_a_script_answers_in_child_tasks_too(lab):
    with prompts.answering(lambda request: request["prompt"].upper()):
        assert lab.run('await asyncio.gather(ask("a"), ask("b"))') == ["A", "B"]
    assert lab.host.prompts == []


def test_the_learner_sees_the_request_and_their_calls_come_back_as_a_model_reply():
    calls = [{"name": "add", "arguments": {"a": n, "b": 1}} for n in (1, 2)]
    lab = Lab(HeadlessHost([{"calls": calls}, "It is 5."]))
    lab.endpoint = Endpoint("http://127.0.0.1:1/v1", "never called")
    last = lab.run("""
        with be_the_model():
            first = (await reply(tools=TOOLS))["message"]
            results = [
                {"role": "tool", "tool_call_id": c["id"], "content": c["function"]["arguments"]}
                for c in first["tool_calls"]
            ]
            last = await reply(messages=[*QUESTION, first, *results], tools=TOOLS)
        last
    """)
    assert (last["message"], last["finish_reason"]) == (
        {"role": "assistant", "content": "It is 5."},
        "stop",
    )
    shown = lab.host.prompts[1][0]
    assert shown.keys() == {"kind", "messages", "tools", "suggestions"}
    assert shown["messages"][1]["calls"] == calls
    assert shown["messages"][3] == {
        "role": "tool",
        "text": '{"a": 2, "b": 1}',
        "calls": [],
        "result_of": "add",
    }
    assert [call["by"] for call in lab.calls] == ["human", "human"]


def test_the_suggestions_are_the_practice_models_own_and_poor_ones(lab):
    lab.run("with be_the_model(): await post(tools=TOOLS)")
    own, guess, invented = (each["reply"] for each in lab.host.prompts[0][0]["suggestions"])
    assert own["calls"] == [{"name": "add", "arguments": {"a": 2, "b": 3}}]
    assert guess["text"] and not guess["calls"]
    assert invented["calls"][0]["name"] != "add"


def test_the_learner_can_answer_a_streamed_responses_call():
    lab = Lab(HeadlessHost(["Ahoy"]))
    text = lab.run("""
        with be_the_model():
            response = await post("responses", instructions="Be brief.", input="Hi", stream=True)
        await response.string()
    """)
    assert [m["role"] for m in lab.host.prompts[0][0]["messages"]] == ["system", "user"]
    final = json.loads(text.rpartition("data: ")[2])["response"]
    assert final["output"][0]["content"][0]["text"] == "Ahoy"


def test_a_request_that_an_api_would_refuse_never_reaches_the_learner(lab):
    assert lab.run("with be_the_model(): r = await post(messages=[])\nr.status") == 400
    assert lab.host.prompts == []
