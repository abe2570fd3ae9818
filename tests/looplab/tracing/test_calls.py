import json
import random

import pytest

from looplab import providers
from looplab.hosts.headless import HeadlessHost
from looplab.http import NetworkError, Request, Response
from looplab.http.json_values import parse
from looplab.providers import redaction
from looplab.tracing import calls, capture, start_call
from looplab.tracing.bodies import BodyParser
from tests.looplab.tracing.recorded import Recorded, replying

KEY = "sk-test-4fJ8qLw2Zx9Vb7Nc3Hd6Ty1R"
STREAM = """
response = await post(json.dumps({"model": "m", "stream": True, **body}), path)
async for line in response.lines():
    if line == "data: [DONE]":
        break
"""
ORDER = {
    "name": "get_order",
    "description": "Look up an order.",
    "parameters": {
        "type": "object",
        "properties": {"order_id": {"type": "integer"}},
        "required": ["order_id"],
    },
}
QUESTION = [{"role": "user", "content": "Look up order 1042"}]


def events(*deltas):
    chunks = [json.dumps({"choices": [{"delta": delta}]}) for delta in deltas]
    return Response.of(200, [f"data: {chunk}\n\n".encode() for chunk in [*chunks, "[DONE]"]])


def test_a_call_keeps_its_reason_tokens_and_exact_response():
    run = Recorded('text = await (await post(json.dumps({"messages": [user("Hi")]}))).string()')
    (call,) = run.trace["calls"]
    assert (call["status"], call["reason"], call["tokens"]) == (200, "It was told to.", [10, 7])
    assert run.trace["texts"][call["response"]] == run.names["text"]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (
            "chat/completions",
            {"messages": QUESTION, "tools": [{"type": "function", "function": ORDER}]},
        ),
        ("responses", {"input": QUESTION, "tools": [{"type": "function", **ORDER}]}),
    ],
)
def test_a_streamed_tool_call_is_joined(path, body):
    run = Recorded(STREAM, model=None, path=path, body=body)
    (reply,) = run.steps("reply")
    assert reply["detail"] == "get_order(order_id=1042)"
    assert run.trace["calls"][0]["pieces"] > 1


def test_a_stream_with_no_usage_gets_an_estimate_and_ends_before_the_next_step():
    model = replying(events({"content": "Good "}, {"content": "tea"}))
    code = STREAM + 'trace("answer", "done")'
    run = Recorded(code, model, path="chat/completions", body={"messages": QUESTION})
    assert run.types == ["user", "request", "reply", "answer"]
    assert run.steps("reply")[0]["detail"] == "Good tea"
    assert run.trace["calls"][0]["estimated"]


def test_a_stream_is_shown_as_it_arrives_and_where_it_breaks_off(monkeypatch):
    monkeypatch.setattr(calls, "_STREAM_REFRESH_SECONDS", 0)
    with capture() as recording:
        call = start_call(Request("http://model.test/chat/completions", "POST", {}, b"{}"))
        call.receive(b'data: {"choices": [{"delta": {"content": "Good"}}]}\n\n')
        arriving = recording.to_json()["steps"]
        call.fail(NetworkError("The connection broke."))
    assert (len(arriving), arriving[-1]["detail"]) == (2, "Good")
    assert (len(recording.steps), recording.steps[-1]["text"]) == (2, "The reply breaks off")


def test_a_providers_changes_and_explanations_are_kept():
    request = Request("http://model.test/chat/completions", "POST", {"x-api-key": KEY}, b"{}")
    with capture() as recording:
        start_call(request, changes=["Left out `seed`."]).explain("Wrong key", "Check it.")
    (call,) = recording.calls
    assert call["changes"] == ["Left out `seed`."]
    assert call["explanation"] == {"title": "Wrong key", "text": "Check it."}
    assert recording.to_json()["texts"][call["headers"]] == '{"x-api-key":"$LLM_API_KEY"}'


def test_streamed_calls_that_share_an_index_are_told_apart_by_id():
    pieces = [
        {"index": 0, "id": name, "function": {"name": name, "arguments": "{}"}} for name in "ab"
    ]
    model = replying(events(*({"tool_calls": [piece]} for piece in pieces)))
    run = Recorded(STREAM, model, path="chat/completions", body={"messages": QUESTION})
    assert run.steps("reply")[0]["detail"] == "a(), b()"


@pytest.mark.parametrize(
    "next_input",
    [
        '"input": [*items, *reply["output"], result]',
        '"previous_response_id": "r1", "input": [result]',
    ],
)
def test_the_responses_api_has_the_same_steps(next_input):
    asks = {"type": "function_call", "call_id": "c", "name": "stock", "arguments": "{}"}
    says = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "12"}],
    }
    model = replying(*(Response.of(200, {"id": "r1", "output": [item]}) for item in (asks, says)))
    run = Recorded(
        f"""
items = [user("Tea?")]
reply = await (await post(json.dumps({{"input": items}}), "responses")).json()
result = {{"type": "function_call_output", "call_id": "c", "output": "12"}}
await post(json.dumps({{{next_input}}}), "responses")""",
        model,
    )
    assert run.types == ["user", "request", "reply", "tool", "observe", "request", "reply"]
    assert (run.lists, run.steps("reply")[1]["detail"]) == ([0, 0], "12")


@pytest.mark.parametrize(
    ("answer", "text", "detail"),
    [
        (Response.of(429, {"error": {"message": "Slow down"}}), "error 429", "Slow down"),
        (Response.of(200, {"error": {"message": "No credit"}}), "an error", "No credit"),
        (Response.of(200, "<html>Sign in</html>"), "holds no message", "<html>Sign in</html>"),
        (NetworkError("Could not reach it."), "No reply arrives", "Could not reach it."),
    ],
)
def test_a_failed_call_is_marked_and_its_retry_stays_in_the_list(answer, text, detail):
    code = 'try:\n    await agent("Hi")\nexcept Exception:\n    await agent("Hi")'
    run = Recorded(code, replying(answer))
    failed, answered = run.steps("reply")
    assert failed["failed"] and text in failed["text"] and detail in failed["detail"]
    assert "failed" not in answered
    assert run.lists == [0, 0]
    assert run.steps("request")[1]["text"].endswith("again")


def test_a_staged_fault_is_named_and_explained():
    run = Recorded('with faults("rate_limit"):\n    await agent("Hi")')
    (call,) = run.trace["calls"]
    assert (call["fault"], call["status"]) == ("rate_limit", 429)
    assert call["explanation"]["text"]


def test_a_person_playing_the_model_is_named():
    code = 'from looplab import be_the_model\nwith be_the_model():\n    await chat([user("Hi")])'
    run = Recorded(code, model=None, surroundings=HeadlessHost())
    assert run.steps("reply")[0]["text"] == "You, playing the model, answer in words"


@pytest.mark.parametrize(
    ("body", "words"),
    [("messages=Hi", "not a JSON object"), ('{"messages": "Hi"}', "no list")],
)
def test_a_malformed_request_is_shown_with_its_refusal(body, words):
    run = Recorded("await post(body)", model=None, body=body)
    assert words in run.steps("request")[0]["text"]
    assert run.steps("reply")[0]["failed"]


def test_another_web_request_is_not_a_model_call_and_is_not_given_the_key():
    code = 'await pyfetch("https://shop.test/prices", headers={"Authorization": "Bearer abc"})'
    run = Recorded(code, replying(Response.of(200, "4 euros")))
    assert (run.types, run.lists) == (["fetch", "fetch"], [None])
    assert run.value(run.trace["calls"][0]["headers"])["authorization"] == "Bearer $TOKEN"


def test_no_shape_of_request_or_reply_breaks_the_recorder():
    names = ["messages", "input", "choices", "message", "delta", "tool_calls", "function", "output"]
    names += ["role", "content", "type", "id", "usage", "error", "prompt_tokens", "arguments"]
    leaves = [None, 1, True, "", "tool", "user", "assistant", "function_call", "\ud800", 1e999]
    chance = random.Random(1)

    def anything(depth):
        kind = chance.randrange(4) if depth else 0
        if kind == 1:
            return [anything(depth - 1) for _ in range(chance.randrange(3))]
        return (
            {n: anything(depth - 1) for n in chance.sample(names, 5)}
            if kind
            else chance.choice(leaves)
        )

    with capture() as recording:
        for _ in range(300):
            body = json.dumps({"messages": anything(3)}).encode()
            call = start_call(Request("http://model.test/chat/completions", "POST", {}, body))
            call.respond(200, {})
            call.receive(f"{chance.choice(['', 'data: '])}{json.dumps(anything(4))}".encode())
            call.finish()
    saved = json.dumps(recording.to_json(), allow_nan=False, ensure_ascii=False).encode()
    assert len(json.loads(saved)["calls"]) == 300


def test_skipping_known_messages_reads_every_body_as_a_full_parse_does():
    chance, parser = random.Random(2), BodyParser()
    messages, before = [], {}
    for _ in range(3000):
        if chance.random() < 0.2:
            messages = messages[: chance.randrange(3)]
            before = chance.choice([{}, {"a": {"messages": messages}}, {"a": {"input": [1]}}])
        messages = messages + chance.choice([[], [1], [12], [{"content": '"messages": ['}]])
        text = json.dumps({**before, "messages": messages, "n": chance.random()})
        text = text if chance.random() < 0.9 else text[:-9] + "]"
        assert parser.parse(text) == parse(text)


def test_the_key_is_nowhere_in_a_trace(monkeypatch):
    monkeypatch.setattr(redaction, "_protected", {})
    providers.protect(KEY)
    run = Recorded(
        """
from looplab.tracing import record_files
with span(key):
    trace(key, "x" * 230 + key, {key: ["y" * 19_950 + key, key.encode()]})
    record_files(key, {key: key})
    await agent(f"Use stock for {key}")
    await pyfetch(f"https://shop.test/?key={key}", headers={"x-mine": key}, method="PUT",
                  body=json.dumps({"messages": [user(key)]}))
raise ValueError(key)""",
        key=KEY,
    )
    assert isinstance(run.error, ValueError)
    assert KEY[:9] not in json.dumps(run.trace) + run.text


def test_a_key_typed_into_a_cell_is_not_copied_into_its_trace():
    run = Recorded(f'LLM_API_KEY = "{KEY}"\nawait agent("Hi")')
    assert run.types[-1] == "reply"
    assert KEY not in json.dumps(run.trace)


def test_a_huge_message_is_shortened_and_says_so():
    run = Recorded('await agent("tea " * 500_000)')
    assert run.trace["calls"][0]["clipped"]
    assert len(json.dumps(run.trace)) < 120_000
    assert run.sent(0)[1]["role"] == "user"
