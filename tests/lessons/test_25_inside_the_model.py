"""After the run is recorded again, a failure here points at prose that has to follow it."""

import json
import re

import pytest

from looplab.client.tab_model import jobs
from tests.browser.tab_model import OFFERS
from tests.lessons.reading import solved


@pytest.fixture(scope="module")
def run():
    return solved("25-inside-the-model")


def bars(text):
    return re.findall(r"'(.*)' +(\d+)% (█*)", text)


def test_the_recording_is_labelled_and_is_of_the_model_on_offer(run):
    recording = run.namespace["recording"]
    offer = OFFERS[recording["model"]]
    assert recording["revision"] == offer["revision"]
    assert run.cell("recording = ").text.startswith(f"Recorded from {offer['title']} on 20")
    assert [cell.calls for cell in run.cells if cell.calls] == []


def test_it_makes_up_an_hour(run):
    sent, answer = run.cell("recording = ").text.split("\n\n")[1].split("\nassistant ")
    assert "open from 7" in answer and not re.search(r"\d", sent)


def test_common_words_are_whole_and_rare_ones_split(run):
    pieces = run.cell('RUNS["tokens"]').text.splitlines()[0]
    assert pieces.replace("|", "") == "Is the rooibos in order 1042 still in stock?"
    assert "| stock|" in pieces and "|104|2|" in pieces and "rooibos" not in pieces


def test_the_template_holds_the_same_conversation_and_opens_a_reply(run):
    text = run.cell('RUNS["template"]').text
    for message in run.namespace["RUNS"]["opening"]["request"]["messages"]:
        assert f"{message['role']}<|end_of_role|>{message['content']}<|end_of_text|>" in text
    assert text.endswith("<|start_of_role|>assistant<|end_of_role|>\n")


def test_seven_was_the_likeliest_of_five_hours(run):
    request = run.namespace["RUNS"]["opening"]["request"]
    assert (request["temperature"], request["logprobs"]) == (0, True)
    text = run.cell("position = 6").text
    hours = [token for token, _, _ in bars(text)]
    assert "open from ..." in text
    assert hours[0] == "7" and len(hours) == 5 and all(int(hour) < 11 for hour in hours)
    other = run.execute("chances_at(steps[3])").value
    assert list(other)[:2] == [" open", " closed"] and other[" closed"] > other[" open"] / 3


def test_temperature_sharpens_and_flattens(run):
    sevens = [int(share) for token, share, _ in bars(run.cell("rolls =").text) if token == "7"]
    assert sevens[0] >= 95 and sevens[0] > sevens[1] > sevens[2] < 40


def test_a_tool_is_in_the_system_prompt_and_its_call_is_text(run):
    system = run.cell('RUNS["tool_template"]').text.split("<|end_of_text|>")[0]
    assert "system" in system and "Look up an order." in system and "<tool_call>" in system
    written, message = run.cell("calling = ").text.split("</tool_call>")
    [call] = run.namespace["calls_in"](written + "</tool_call>")
    function = json.loads(message)["tool_calls"][0]["function"]
    assert call == {"name": function["name"], "arguments": json.loads(function["arguments"])}
    assert call["name"] == "get_order" and "call_" not in written


def test_the_grammar_forces_a_valid_and_wrong_tea(run):
    asked = run.namespace["RUNS"]["grammar"]["request"]["response_format"]["json_schema"]
    teas = asked["schema"]["properties"]["tea"]["enum"]
    assert run.namespace["REPLIES"] == [json.dumps({"tea": tea}) for tea in teas]
    assert "oolong" in run.cell("REPLIES = ").text
    assert run.execute('allowed(chances_at(forced[0]), "", REPLIES)').value == {}
    assert run.namespace["forced"][0]["token"] == "{"
    wanted, left = run.cell("The grammar leaves").text.split("The grammar leaves")
    assert wanted.startswith('After {"tea": " the') and bars(wanted)[0][0].lower() == "o"
    assert [token for token, _, _ in bars(left)] == ["a"]
    assert left.endswith('The reply: {"tea": "assam"}\n')


def test_your_own_text_needs_the_model_in_the_tab(run, monkeypatch):
    assert "In this tab" in run.interact().text

    async def engine(request, job, field="input"):
        if job["kind"] == "chat":
            yield {"type": "prompt", "text": "", "tokens": 2, "cached": 0}
            yield {"type": "logprob", "entry": run.namespace["steps"][6]}
        tokens = [{"id": 1, "bytes": [72, 105]}, {"id": 2, "bytes": [227]}]
        results = {"tokenize": {"tokens": tokens}, "template": {"prompt": "<user>Hi"}}
        reply = {"tokens": 1, "cut_off": True, "runtime_ms": 1}
        yield {"type": "done", "result": results.get(job["kind"], reply)}

    monkeypatch.setattr(jobs, "run", engine)
    run.execute('from looplab import connect\nconnect("https://tab.invalid/v1", "any")')
    text = run.interact().text
    assert text.startswith("Hi|[227]\n\n<user>Hi\n") and bars(text)[0][0] == "7"
