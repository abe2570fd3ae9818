import json
from urllib.parse import unquote

import pytest

from practice_model import count_tokens
from practice_model.api import generation
from practice_model.api.chat_stream import ChatStream
from practice_model.reasoning.types import Decision
from practice_model.tokens import split_tokens
from tests.practice_model.api.wire import (
    FLAT_TOOL,
    FUNCTION,
    MANY_CITIES,
    RESPONSES,
    TOOL,
    USER,
    body_of,
    events_of,
    post,
    send,
)

HELLO = {"role": "user", "content": "Hello"}
TWO_CITIES = {"role": "user", "content": "What is the weather in Oslo and in Lima?"}
CLOCK = {"type": "function", "function": {"name": "clock", "description": "Tell the time."}}


def choice(**fields):
    return post(**fields)["choices"][0]


def called(**fields):
    return [call["function"]["name"] for call in choice(**fields)["message"].get("tool_calls", [])]


def named(name):
    return {"type": "function", "function": {"name": name}}


def test_every_tool_choice():
    offer = {"messages": [USER], "tools": [TOOL, CLOCK]}
    only_clock = {"mode": "required", "tools": [named("clock")]}
    allowed = {"type": "allowed_tools", "allowed_tools": only_clock}
    assert called(**offer, tool_choice="auto") == ["weather"]
    assert called(**offer, tool_choice="none") == []
    assert called(**offer, tool_choice=named("clock")) == ["clock"]
    assert called(**offer, tool_choice=allowed) == ["clock"]
    assert called(messages=[HELLO], tools=[CLOCK]) == []
    assert called(messages=[HELLO], tools=[CLOCK], tool_choice="required") == ["clock"]


def test_parallel_calls_have_their_own_ids_and_can_be_turned_off():
    calls = choice(messages=[TWO_CITIES], tools=[TOOL])["message"]["tool_calls"]
    assert len({call["id"] for call in calls}) == 2
    assert called(messages=[TWO_CITIES], tools=[TOOL], parallel_tool_calls=False) == ["weather"]


def test_a_strict_tool_gets_every_argument():
    properties = FUNCTION["parameters"]["properties"] | {"days": {"type": ["integer", "null"]}}
    parameters = FUNCTION["parameters"] | {"properties": properties, "required": ["city", "days"]}
    tool = {"type": "function", "function": FUNCTION | {"parameters": parameters, "strict": True}}
    [call] = choice(messages=[USER], tools=[tool])["message"]["tool_calls"]
    assert json.loads(call["function"]["arguments"]) == {"city": "Oslo", "days": None}


@pytest.mark.parametrize("key", ["max_tokens", "max_completion_tokens"])
def test_a_token_limit_cuts_text(key):
    whole = choice(messages=[USER])["message"]["content"]
    cut = post(messages=[USER], **{key: 3})
    assert cut["choices"][0]["finish_reason"] == "length"
    assert whole.startswith(cut["choices"][0]["message"]["content"])
    assert cut["usage"]["completion_tokens"] == 3
    assert choice(messages=[USER], **{key: count_tokens(whole)})["finish_reason"] == "stop"


def test_a_token_limit_cuts_a_call():
    cut = choice(messages=[USER], tools=[TOOL], max_tokens=3)
    assert cut["finish_reason"] == "length"
    assert cut["message"]["tool_calls"][0]["function"]["arguments"] == '{"city'
    response = post(RESPONSES, input=[MANY_CITIES], tools=[FLAT_TOOL], max_output_tokens=16)
    assert response["status"] == "incomplete"
    assert response["incomplete_details"] == {"reason": "max_output_tokens"}


def test_stop_and_n():
    first_word = choice(messages=[USER])["message"]["content"].split()[0]
    choices = post(messages=[USER], stop=" ", n=2)["choices"]
    assert [one["message"]["content"] for one in choices] == [first_word] * 2


def test_usage_grows_with_messages_and_tools():
    requests = [{"messages": [USER]}, {"messages": [USER] * 2}]
    requests.append({"messages": [USER] * 2, "tools": [TOOL]})
    small, medium, large = (post(**fields)["usage"]["prompt_tokens"] for fields in requests)
    assert small < medium < large


def test_only_temperature_without_a_seed_varies():
    def replies(**fields):
        return {
            choice(entropy=n, messages=[HELLO], **fields)["message"]["content"] for n in range(20)
        }

    assert len(replies()) == len(replies(temperature=1, seed=7)) == 1
    assert len(replies(temperature=1)) > 1
    assert send(messages=[USER], tools=[TOOL]) == send(messages=[USER], tools=[TOOL], entropy=5)


def test_a_stream_ends_with_usage_then_done():
    reply = send(messages=[USER], stream=True, stream_options={"include_usage": True})
    *pieces, last = events_of(reply)
    whole = post(messages=[USER])
    text = "".join(piece["choices"][0]["delta"].get("content", "") for piece in pieces)
    assert text == whole["choices"][0]["message"]["content"]
    assert (last["choices"], last["usage"]) == ([], whole["usage"])
    assert reply.chunks[-1] == b"data: [DONE]\n\n"


def test_another_providers_reply_streams_with_its_extra_keys():
    call = {"id": "1", "function": {"name": "f", "arguments": {"a": 1}}, "extra_content": "sig"}
    completion = {"choices": [{"message": {"tool_calls": [call]}}]}
    chunks = ChatStream(split_tokens, include_usage=False).chunks(completion, finished=True)
    assert b'"extra_content": "sig"' in chunks[1]


def test_the_reason_travels_outside_the_message():
    reply = send(messages=[USER], tools=[TOOL])
    assert "weather" in unquote(reply.headers["X-Practice-Reason"])
    assert set(body_of(reply)["choices"][0]["message"]) == {"role", "content", "tool_calls"}


@pytest.mark.parametrize("stream", [False, True])
def test_what_was_declined_travels_in_headers(monkeypatch, stream):
    decision = Decision("No.", (), "why", declined="é?", unfollowed=("one", "two"))
    monkeypatch.setattr(generation, "decide", lambda prompt: decision)
    headers = send(messages=[USER], stream=stream).headers
    assert unquote(headers["X-Practice-Declined"]) == "é?"
    assert headers["X-Practice-Unfollowed"] == "one%0Atwo"
    assert "X-Practice-Suggestion" not in headers


def test_a_failure_in_the_rules_is_admitted(monkeypatch):
    monkeypatch.setattr(generation, "decide", lambda prompt: 1 / 0)
    reply = send(messages=[USER])
    assert "my rules broke down" in body_of(reply)["choices"][0]["message"]["content"]
    assert "ZeroDivisionError" in reply.headers["X-Practice-Reason"]
