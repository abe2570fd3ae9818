"""Anthropic's format is a model call like the others: faults, limit, key and diagram."""

import json

import pytest

from looplab import tracing
from looplab.errors import TooManyCalls
from looplab.http import Request
from looplab.providers.endpoint import Endpoint
from tests.looplab.loopback import serving

KEY = "sk-ant-api03-Zq7Lm2Xv9Rt4Kd8Wn3Hs6Bc1"
SETUP = """
TOOL = {"name": "add", "description": "Add two numbers.", "input_schema": NUMBERS}

async def send(**body):
    headers = {"x-api-key": LLM_API_KEY, "anthropic-version": "2023-06-01"}
    headers["content-type"] = "application/json"
    text = json.dumps({"model": LLM_MODEL, "max_tokens": 99, "messages": QUESTION, **body})
    return await pyfetch(f"{LLM_BASE_URL}/messages", method="POST", headers=headers, body=text)

async def message(**body):
    return await (await send(**body)).json()
"""


@pytest.fixture
def lab(lab):
    lab.run(SETUP)
    return lab


def steps(lab):
    return lab.shown(tracing.MIME_TYPE)[0]["steps"]


@pytest.mark.parametrize(
    ("path", "headers", "api"),
    [
        ("/v1/messages?beta=true", {}, "messages"),
        ("/claude/messages", {"anthropic-version": "2023-06-01"}, "messages"),
        ("/channels/7/messages", {}, None),
    ],
)
def test_only_a_models_messages_are_a_model_call(path, headers, api):
    assert Request(f"http://127.0.0.1{path}", "POST", headers).api == api


def test_the_limit_counts_it(lab):
    with pytest.raises(TooManyCalls):
        lab.run("limit_calls(1)\nawait send()\nawait send()")


def test_faults(lab):
    limited, cut, invented, broken, again = lab.run("""
        with faults("rate_limit", "cut_off", "invented_tool", "broken_arguments", "never_stops"):
            replies = [await message(), await message()]
            replies += [await message(tools=[TOOL]) for _ in range(3)]
        replies
    """)
    assert (limited["type"], limited["error"]["type"]) == ("error", "rate_limit_error")
    assert cut["stop_reason"] == "max_tokens"
    assert invented["content"][0]["name"] == "search_the_web"
    assert (broken["content"][0]["input"], again["stop_reason"]) == ({}, "tool_use")


@pytest.mark.parametrize("stream", [False, True])
def test_the_diagram_reads_calls_and_results(lab, stream):
    lab.run(f"""
        with faults("never_stops"):
            first = await message(tools=[TOOL])
        [call] = first["content"]
        result = {{"type": "tool_result", "tool_use_id": call["id"], "content": "5"}}
        turns = [{{"role": "assistant", "content": [call]}}]
        turns += [{{"role": "user", "content": [result]}}]
        with faults("never_stops"):
            await (await send(tools=[TOOL], messages=QUESTION + turns, stream={stream})).text()
        await (await send(stream={stream})).text()
    """)
    drawn = steps(lab)
    kinds = ["user", "request", "reply", "tool", "observe", "request", "reply"]
    assert [step["type"] for step in drawn[:7]] == kinds
    assert drawn[2]["detail"] == drawn[3]["detail"] == drawn[6]["detail"]
    assert (drawn[3]["detail"][:4], drawn[3]["result"]) == ("add(", "5")
    assert "5" in drawn[-1]["detail"]
    assert [call["list"] for call in lab.calls] == [0, 0, 1]
    assert all(min(call["tokens"]) > 0 and "estimated" not in call for call in lab.calls)


def test_the_learner_can_be_the_model(lab):
    reply = lab.run("""
        from looplab.runtime import prompts
        cards = []
        def answer(card):
            cards.append(card)
            return {"calls": [{"name": "add", "arguments": {"a": 1, "b": 2}}]}
        with prompts.answering(answer), be_the_model():
            reply = await message(tools=[TOOL], system="Be brief.")
        reply
    """)
    [card] = lab.names["cards"]
    assert [each["role"] for each in card["messages"]] == ["system", "user"]
    assert card["tools"][0]["parameters"] == lab.names["NUMBERS"]
    assert (reply["stop_reason"], reply["content"][0]["input"]) == ("tool_use", {"a": 1, "b": 2})


def test_the_anthropic_preset_sends_the_key_and_nothing_shows_it(lab):
    def echo_in_pieces(handler):
        handler.begin(200, Content_Type="text/event-stream")
        key = handler.headers["x-api-key"]
        deltas = [{"type": "input_json_delta", "partial_json": p} for p in (key[:20], key[20:])]
        for delta in deltas:
            event = json.dumps({"type": "content_block_delta", "index": 0, "delta": delta})
            handler.wfile.write(f"event: content_block_delta\ndata: {event}\n\n".encode())

    with serving(echo_in_pieces) as server:
        lab.endpoint = Endpoint(server.url, "claude", "anthropic", KEY)
        text = lab.run("await (await send(stream=True, temperature=1)).text()")
    [seen] = server.seen
    assert seen.headers["x-api-key"] == KEY
    assert seen.headers["anthropic-dangerous-direct-browser-access"] == "true"
    assert "temperature" not in json.loads(seen.body)
    assert KEY[20:] not in text + json.dumps(lab.host.outputs)


@pytest.mark.parametrize(
    ("preset", "status", "words"),
    [("anthropic", 401, "key"), ("custom", 404, "do not offer the Messages API")],
)
def test_a_failure_is_explained_for_this_format(lab, preset, status, words):
    with serving(lambda handler: handler.begin(status)) as server:
        lab.endpoint = Endpoint(server.url, "claude", preset, KEY)
        lab.run("await send()")
    [note] = lab.notes
    assert words in note
    assert "did not carry" not in note
