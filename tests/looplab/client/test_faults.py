import json

import pytest
from openai.types.chat import ChatCompletion
from openai.types.responses import Response as OpenAIResponse

from looplab.client import routing
from looplab.errors import TooManyCalls
from looplab.http import Response
from tests.looplab.loopback import serving

REQUESTS = {
    "chat": "tools=TOOLS",
    "responses": '"responses", input=QUESTION, tools=[{"type": "function", **ADD}]',
}


def events(text):
    lines = [line[6:] for line in text.splitlines() if line.startswith("data: ")]
    return [json.loads(line) for line in lines if line != "[DONE]"]


def read_chat(text, stream):
    if not stream:
        choice = ChatCompletion.model_validate_json(text).choices[0]
        call = choice.message.tool_calls[0].function
        return call.name, call.arguments, choice.finish_reason == "length"
    choices = [event["choices"][0] for event in events(text)]
    pieces = [call["function"] for each in choices for call in each["delta"].get("tool_calls", [])]
    arguments = "".join(piece["arguments"] for piece in pieces)
    return pieces[0]["name"], arguments, choices[-1]["finish_reason"] == "length"


def read_responses(text, stream):
    response = OpenAIResponse.model_validate(
        events(text)[-1]["response"] if stream else json.loads(text)
    )
    (call,) = response.output
    if stream:
        assert "".join(event.get("delta", "") for event in events(text)) == call.arguments
    return call.name, call.arguments, response.status == "incomplete"


def parsed(text):
    try:
        return json.loads(text)
    except ValueError:
        return "broken"


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", REQUESTS)
@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        (None, ("add", {"a": 2, "b": 3}, False)),
        ("broken_arguments", ("add", "broken", False)),
        ("invented_tool", ("search_the_web", {"a": 2, "b": 3}, False)),
        ("cut_off", ("add", "broken", True)),
        ("never_stops", ("add", {"a": 2, "b": 3}, False)),
    ],
)
def test_a_reply_is_damaged_in_every_format(lab, fault, expected, api, stream):
    text = lab.run(f"""
        with faults({fault!r}):
            response = await post({REQUESTS[api]}, stream={stream})
        await response.string()
    """)
    name, arguments, cut_off = (read_chat if api == "chat" else read_responses)(text, stream)
    assert (name, parsed(arguments), cut_off) == expected
    assert lab.calls[0].get("fault") == fault


def test_entries_are_used_in_order_and_end_with_the_block(lab):
    statuses = lab.run("""
        with faults("rate_limit", None, "server_error", "bad_key", "no_credit", "bad_key"):
            responses = [await post() for _ in range(5)]
        responses.append(await post())
        [each.status for each in responses]
    """)
    assert statuses == [429, 200, 500, 401, 429, 200]
    assert lab.notes == []
    limited, *_, broke, _ = lab.names["responses"]
    assert limited.headers["Retry-After"] == "1" and "retry-after" not in broke.headers
    assert lab.run("await responses[4].json()")["error"]["code"] == "insufficient_quota"


def test_a_staged_timeout_is_an_oserror_and_says_that_it_was_staged(lab):
    with pytest.raises(OSError, match="in time"):
        lab.run('with faults("timeout"): await post()')
    assert "A staged fault: timeout" in lab.notes[0]


def test_a_staged_refusal_explains_the_keyerror_that_follows(lab):
    with pytest.raises(KeyError):
        lab.run('with faults("rate_limit"): await reply()')
    assert "A staged fault: rate_limit" in lab.notes[0]


def test_cut_off_text_is_the_start_of_the_real_answer(lab):
    whole, cut = lab.run('with faults(None, "cut_off"): both = await reply(), await reply()\nboth')
    assert cut["finish_reason"] == "length"
    whole, cut = whole["message"]["content"], cut["message"]["content"]
    assert whole.startswith(cut) and 0 < len(cut) < len(whole)


def test_a_model_that_never_stops_runs_into_the_limit(lab):
    with pytest.raises(TooManyCalls):
        lab.run("""
            messages, calls = list(QUESTION), []
            with faults("never_stops"):
                while True:
                    message = (await reply(messages=messages, tools=TOOLS))["message"]
                    (call,) = message["tool_calls"]
                    calls.append(call)
                    result = {"role": "tool", "tool_call_id": call["id"], "content": "5"}
                    messages += [message, result]
        """)
    calls = lab.names["calls"]
    assert len({call["id"] for call in calls}) == 50
    assert all(call["function"] == calls[0]["function"] for call in calls)


def test_a_fault_that_needs_a_tool_says_when_there_is_none(lab):
    lab.run('with faults("never_stops"): await post()')
    assert "never_stops was skipped" in lab.notes[0]
    assert "fault" not in lab.calls[0]


def test_a_real_endpoint_is_damaged_too_and_keeps_its_own_fields(lab):
    call = {"id": "c1", "function": {"name": "add", "arguments": "{}"}, "signature": "s"}

    def answer(handler):
        handler.begin(200, Content_Type="application/json")
        handler.wfile.write(json.dumps({"choices": [{"message": {"tool_calls": [call]}}]}).encode())

    with serving(answer) as server:
        choice = lab.run(f"""
            connect("{server.url}", "m")
            with faults("rate_limit", "broken_arguments"):
                await post()
                choice = await reply(tools=TOOLS)
            choice
        """)
    assert len(server.seen) == 1
    (damaged,) = choice["message"]["tool_calls"]
    assert (damaged["id"], damaged["signature"], damaged["function"]["arguments"]) == (
        "c1",
        "s",
        "{",
    )


def test_a_fault_does_not_hide_the_endpoints_own_refusal(lab):
    assert lab.run('with faults("cut_off"): r = await post(messages=[])\nr.status') == 400


def test_a_check_sees_only_its_own_faults_and_costs_no_calls(lab):
    async def handler(request):
        return Response.of(200, {"choices": [{"message": {"content": "scripted"}}]})

    lab.names["checking"] = lambda: routing.intercept(handler)
    assert lab.run("""
        limit_calls(1)
        with faults("bad_key"):
            with checking():
                seen = [await post(), await post()]
                with faults("server_error"):
                    seen.append(await post())
            seen.append(await post())
        [each.status for each in seen]
    """) == [200, 200, 500, 401]


def test_an_unknown_fault_lists_the_known_ones(lab):
    with pytest.raises(ValueError, match="no fault 429.*rate_limit"):
        lab.run("faults(429)")
