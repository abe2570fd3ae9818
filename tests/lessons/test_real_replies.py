"""The lessons' code copes with the replies that real providers send."""

import json
from functools import cache
from types import SimpleNamespace

import pytest

from looplab.exercises import saying, tool_call
from looplab.http import Response
from looplab_site.authoring.answers import read_answers
from tests.lessons.reading import says, solved

lesson = cache(solved)
CHAT = 'await chat([{"role": "user", "content": "Hello"}])'
PARTS = [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "Yes."}]
MALFORMED = "function_call_filter: MALFORMED_FUNCTION_CALL"
UPSTREAM = {"error": {"code": 502, "message": "Upstream is down"}}


def completion(ending="stop", **message):
    choice = {"message": {"role": "assistant", **message}, "finish_reason": ending}
    return Response.of(200, {"choices": [choice]})


def busy(retry_after=None):
    headers = {"Retry-After": retry_after} if retry_after else {}
    return Response.of(429, {"error": {"message": "Slow down"}}, headers)


def stream(*deltas, ending="stop"):
    choices = [*({"delta": delta} for delta in deltas), {"finish_reason": ending}]
    chunks = [*({"choices": [choice]} for choice in choices), {"choices": []}]
    lines = [": waiting", *(f"data:{json.dumps(chunk)}" for chunk in chunks)]
    return Response.of(200, [f"{line}\r\n\r\n".encode() for line in lines])


def play(lesson_id, code, *replies):
    """The code's result, and the seconds that it waited. The last reply is repeated."""
    run, waits, left = lesson(lesson_id), [], list(replies)

    async def provider(request):
        return left.pop(0) if len(left) > 1 else left[0]

    async def sleep(seconds):
        waits.append(seconds)

    run.namespace.update(provider=provider, asyncio=SimpleNamespace(sleep=sleep))
    run.execute("from looplab.client.routing import intercept")
    return run.execute(f"with intercept(provider):\n    value = {code}\nvalue"), waits


@pytest.mark.parametrize("message", [{"content": PARTS}, {"content": None, "refusal": "Yes."}])
@pytest.mark.parametrize(
    ("lesson_id", "code"),
    [("01-one-call", 'await ask_llm("Hi")'), ("02-the-agent-function", 'await agent("Hi")')],
)
def test_the_first_lessons_always_get_text(lesson_id, code, message):
    assert play(lesson_id, code, completion(**message))[0].value == "Yes."


@pytest.mark.parametrize(
    "lesson_id", ["05-the-loop", "08-when-things-fail", "10-context-and-cost", "17-take-it-home"]
)
def test_every_chat_says_why_a_reply_is_no_use(lesson_id):
    for reply, why in [
        (Response.of(200, UPSTREAM), "OSError: .*Upstream is down"),
        (Response.of(200, {"error": "No such route"}), "OSError: .*No such route"),
        (completion(content=None, refusal="I will not."), "refused: I will not."),
        (completion(MALFORMED), f"empty.*{MALFORMED}"),
        (Response.of(200, {"choices": [{"finish_reason": MALFORMED}]}), f"empty.*{MALFORMED}"),
        (completion("content_filter", content="Half"), "cut off.*content_filter"),
    ]:
        assert says(play(lesson_id, CHAT, reply)[0].error_text, why)
    assert play(lesson_id, CHAT, completion(content="Yes."))[0].value == saying("Yes.")


@pytest.mark.parametrize("code", ["await extract(EMAIL)", "await fill_in(TICKET, [{}])"])
def test_a_refusal_is_not_parsed_as_json(code):
    result, _ = play("09-structured-output", code, completion(content=None, refusal="No."))
    assert result.error_text == "RuntimeError: The model refused: No."


@pytest.mark.parametrize(
    ("failures", "waits"),
    [
        ([busy("8")], [8]),
        ([busy("1.5"), busy("0")], [1.5, 1]),
        ([busy("Wed, 21 Oct 2026 07:28:00 GMT")], [0.5]),
        ([busy()] * 5, [0.5, 1, 2, 4, 8]),
        ([Response.of(200, UPSTREAM)], [0.5]),
        ([], []),
    ],
)
def test_retries_wait_as_long_as_they_are_asked_to(failures, waits):
    answer = completion(content='"error": tool_use_failed')
    result, waited = play("08-when-things-fail", CHAT, *failures, answer)
    assert (result.error, waited) == (None, waits)


def test_a_wait_of_an_hour_is_not_sat_through():
    result, waited = play("08-when-things-fail", CHAT, busy("3600"))
    assert "429" in result.error_text and waited == []


def test_a_rate_limit_is_not_the_agents_failure():
    replies = [completion(content="14"), busy()]
    result, waited = play("13-evals", "await report(shop_agent, CASES)", *replies)
    assert says(result.error_text, "No score.*429") and "passed" not in result.text
    assert len(waited) == 5


def test_an_empty_reply_is_the_agents_failure():
    code = "await fair_rate(shop_agent, CASES[:1], 2)"
    assert play("13-evals", code, completion(MALFORMED), completion(content="14"))[0].value == 0.5


def streamed(*deltas):
    result, _ = play("18-streaming", CHAT, stream(*deltas))
    assert result.error is None, result.error_text
    return result.value


def in_deltas(*pieces):
    return [{"tool_calls": [piece]} for piece in pieces]


@pytest.mark.parametrize("index", [{}, {"index": 0}, {"index": None}])
@pytest.mark.parametrize("ids", [("a", "b"), ("", "")])
def test_whole_calls_stay_apart(index, ids):
    calls = [{**tool_call("f", {"n": n}), "id": key} for n, key in enumerate(ids)]
    assert streamed(*in_deltas(*(call | index for call in calls)))["tool_calls"] == calls


@pytest.mark.parametrize("repeated", [(), ("id",), ("name",), ("id", "name")])
def test_mixed_pieces_join_whatever_they_repeat(repeated):
    calls = [tool_call("f", "{}"), tool_call("g", "{}")]

    def piece(index, text, keys):
        name = {"name": calls[index]["function"]["name"]} if "name" in keys else {}
        key = {"id": calls[index]["id"]} if "id" in keys else {}
        return {"index": index + 1, **key, "function": {**name, "arguments": text}}

    pieces = [piece(n, "{", ("id", "name")) for n in (0, 1)]
    pieces += [piece(n, "}", repeated) for n in (0, 1)]
    assert streamed(*in_deltas(*pieces))["tool_calls"] == calls


def test_a_thought_signature_stays_on_its_call():
    one, two = tool_call("f", {}), tool_call("g", {})
    signed = {"extra_content": {"google": {"thought_signature": "abc"}}}
    for pieces in [(one | signed, two), (one, signed, two), (one, two, signed)]:
        assert streamed(*in_deltas(*pieces))["tool_calls"] == [one | signed, two]


def test_reasoning_goes_back_in_whole_blocks():
    text = {"type": "reasoning.text", "index": 0}
    sealed = [{"type": "reasoning.encrypted", "index": 0, "data": data} for data in "xy"]
    parts = [
        text | {"text": "Let ", "signature": ""},
        text | {"text": "me see."},
        text | {"signature": "abc"},
        text | {"text": "Next.", "index": 1},
        *sealed,
    ]
    deltas = [{"reasoning_details": [part], "reasoning_content": "."} for part in parts]
    reply = streamed(*deltas, {"content": "Yes."})
    whole = text | {"text": "Let me see.", "signature": "abc"}
    assert reply["reasoning_details"] == [whole, parts[3], *sealed]
    assert reply["reasoning_content"] == "......"


def test_a_stream_that_is_no_use_says_why():
    for reply, why in [
        (stream({"refusal": "I will"}, {"refusal": " not."}), "refused: I will not."),
        (stream(ending=MALFORMED), f"empty.*{MALFORMED}"),
        (Response.of(200, UPSTREAM), "Upstream is down"),
        (Response.of(200, [f"data: {json.dumps(UPSTREAM)}\n\n".encode()]), "Upstream is down"),
    ]:
        assert says(play("18-streaming", CHAT, reply)[0].error_text, why)


def test_responses_that_fail_or_refuse():
    code = "await responses_loop([question], [get_order])"
    failed, _ = play("19-the-responses-api", code, Response.of(200, UPSTREAM))
    assert "Upstream is down" in failed.error_text
    item = {"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}
    refusal = Response.of(200, {"status": "completed", "error": None, "output": [item]})
    assert play("19-the-responses-api", code, refusal)[0].value == "No."


def test_another_right_join_calls_works_with_the_later_cells():
    run = lesson("18-streaming")
    [answer] = [a for a in read_answers(run.lesson) if a.exercise == "join_calls" and not a.advice]
    reference = run.namespace["join_calls"]
    run.execute(answer.cell.source)
    signed = tool_call("f", {}) | {"index": 0, "extra_content": {"google": {}}}
    calls = streamed(*in_deltas(signed, tool_call("g", {}) | {"index": 0}))["tool_calls"]
    run.namespace["join_calls"] = reference
    assert [call["function"]["name"] for call in calls] == ["f", "g"]
    assert calls[0]["extra_content"] == signed["extra_content"]
