"""What /v1/messages refuses, and what it lets pass."""

import copy
import json
import random

import pytest

from practice_model.api.messages import Messages
from practice_model.api.wire_format import Answer, Generation, WrittenCall
from tests.practice_model.api.wire import PARAMETERS, TOOL, USER, body_of, send

WEATHER = {"name": "weather", "description": "Get the weather.", "input_schema": PARAMETERS}
USE = {"type": "tool_use", "id": "toolu_1", "name": "weather", "input": {"city": "Oslo"}}
RESULT = {"type": "tool_result", "tool_use_id": "toolu_1", "content": "sleet"}
OTHER_USE, OTHER_RESULT = USE | {"id": "toolu_2"}, RESULT | {"tool_use_id": "toolu_2"}
WORDS = {"type": "text", "text": "Thanks."}
SYSTEM = {"role": "system", "content": "Be brief."}
THOUGHT = {"type": "thinking", "thinking": "", "signature": "abc"}
USUAL = {"max_tokens": 200, "messages": [USER], "tools": [WEATHER]}


def ask(**fields):
    return send("/v1/messages", **USUAL | fields)


def model(*blocks):
    return {"role": "assistant", "content": list(blocks)}


def user(*blocks):
    return {"role": "user", "content": list(blocks)}


def after(*messages):
    return {"messages": [USER, *messages]}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"max_tokens": None}, "'max_tokens' is missing"),
        ({"max_tokens": -1}, "at least 0"),
        ({"messages": []}, "at least one message"),
        ({"stop": ["x"]}, "'stop_sequences'"),
        ({"seed": 1}, "unknown key"),
        ({"temperature": 1.5}, "at most 1"),
        ({"stop_sequences": ["\n"]}, "blank"),
        ({"system": SYSTEM}, "text of the system prompt"),
        ({"thinking": {"type": "enabled", "budget_tokens": 2000}}, "more than"),
        ({"tools": [TOOL]}, "input_schema"),
        ({"tools": [WEATHER, WEATHER]}, "Two tools"),
        ({"tools": [WEATHER | {"input_schema": {"type": "string"}}]}, "not a valid schema"),
        ({"tool_choice": "auto"}, '{"type": "auto"}'),
        ({"tool_choice": {"type": "tool", "name": "other"}}, "'tools' lacks"),
        ({"messages": [SYSTEM, USER]}, "own 'system' field"),
        (after(SYSTEM, USER), "A later one"),
        (after(model(WORDS)), "ends with an assistant"),
        (after(user()), "empty list"),
        (after(user(WORDS | {"text": " "})), "blank"),
        (after(user(USE)), "cannot be 'tool_use'"),
        (after(model(WORDS) | {"id": "msg_1"}, USER), "only 'role' and 'content'"),
        (after(model(USE), {"role": "tool", "content": "sleet"}), "this format lacks"),
        (after(model(USE), {"role": "user", "content": RESULT}), "flat list of blocks"),
        (after(model(USE), USER), "have no result: toolu_1"),
        (after(model(USE, OTHER_USE), user(RESULT)), "have no result: toolu_2"),
        (after(model(USE), user(WORDS, RESULT)), "results first"),
        (after(user(RESULT)), "Keep the model's reply"),
        (after(model(WORDS), user(RESULT)), "Keep the model's reply"),
        (after(model(USE), user(OTHER_RESULT)), "has that 'id'"),
        (after(model(USE), user(RESULT, RESULT)), "answered already"),
        (after(model(USE, USE), user(RESULT)), "Two 'tool_use' blocks"),
        (after(model(USE | {"input": "{}"}), user(RESULT)), "must be an object"),
        (after(model(USE | {"id": "a.b"}), user(RESULT)), "only letters"),
        (after(model(USE), user(RESULT | {"content": {"a": 1}})), "json.dumps"),
        (after(model(USE), user(RESULT | {"content": "", "is_error": True})), "what went wrong"),
        (after(model({"type": "thinking", "thinking": "x"}, WORDS), USER), "signature"),
    ],
)
def test_refused(fields, words):
    reply = ask(**fields)
    body = body_of(reply)
    assert (reply.status, body["type"], list(body["error"])) == (400, "error", ["type", "message"])
    assert words in body["error"]["message"]


@pytest.mark.parametrize(
    "fields",
    [
        after(USER),
        after(SYSTEM),
        after(model(THOUGHT, WORDS, USE), user(RESULT, WORDS)),
        after(model(USE, OTHER_USE), user(OTHER_RESULT), user(RESULT)),
        after(model(USE), user({"type": "tool_result", "tool_use_id": "toolu_1"})),
        after(model(USE), user(RESULT | {"content": [WORDS], "is_error": True})),
        {"system": [WORDS | {"cache_control": {"type": "ephemeral"}}]},
    ],
)
def test_accepted(fields):
    assert ask(**fields).status == 200


def test_settings_take_effect():
    question = [{"role": "user", "content": "What is the capital of Japan?"}]
    loud = body_of(ask(messages=question, system="Answer in capital letters."))
    assert "TOKYO" in loud["content"][0]["text"]
    stopped = body_of(ask(messages=question, stop_sequences=["kyo"]))
    assert (stopped["stop_reason"], stopped["stop_sequence"]) == ("stop_sequence", "kyo")
    assert body_of(ask(tool_choice={"type": "none"}))["stop_reason"] == "end_turn"
    forced = ask(messages=question, tool_choice={"type": "tool", "name": "weather"})
    assert body_of(forced)["stop_reason"] == "tool_use"


def test_a_reply_that_grows_is_streamed_block_by_block():
    wire, written = Messages({"model": "m", **USUAL}, 0), Generation("1", text="")
    stream, chunks = wire.stream(lambda text: [text]), []

    def flush():
        chunks.extend(stream.chunks(wire.body(Answer(0, 9, [written])), written.finished))

    for piece in ("One ", "moment."):
        written.text += piece
        flush()
    written.calls.append(WrittenCall("call_1", "weather", ""))
    for piece in ('{"city": ', '"Oslo"}'):
        written.calls[0].arguments += piece
        flush()
    written.finished = True
    flush()
    events = [json.loads(chunk.partition(b"data: ")[2]) for chunk in chunks]
    blocks = [(e["type"].rpartition("_")[2], e["index"]) for e in events if "index" in e]
    assert blocks == [
        *[("start", 0), ("delta", 0), ("delta", 0), ("stop", 0)],
        *[("start", 1), ("delta", 1), ("stop", 1)],
    ]
    assert events[-4]["delta"]["partial_json"] == '{"city": "Oslo"}'


def test_any_value_in_any_place_gets_an_answer_or_a_refusal():
    dice = random.Random(24)
    whole = USUAL | after(model(THOUGHT, USE), user(RESULT, WORDS))
    whole |= {"tool_choice": {"type": "auto"}, "system": [WORDS], "stop_sequences": ["x"]}
    for _ in range(400):
        holder = fields = copy.deepcopy(whole)
        while True:
            key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not isinstance(holder[key], dict | list) or dice.random() < 0.3:
                break
            holder = holder[key]
        holder[key] = dice.choice([None, True, 0, 1.5, "", "x", [], [[]], {}, {"type": []}])
        assert ask(**fields).status in (200, 400)
