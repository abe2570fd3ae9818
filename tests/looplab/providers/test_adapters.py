import json

import pytest

from looplab.http import Request
from looplab.providers import adapt
from looplab.providers.endpoint import Endpoint
from looplab.providers.presets import all_presets, read_data
from looplab.providers.request_fixes import FIXES
from tests.looplab.providers.mock.quirks import QUIRKS

BASE = "http://127.0.0.1:9/v1"
HELLO = [{"role": "user", "content": "Hi"}]


def adapted(preset, path="/chat/completions", **body):
    body = {"model": "m", "messages": HELLO, **body}
    request = Request(BASE + path, "POST", {}, json.dumps(body).encode())
    request, changes = adapt(request, Endpoint(BASE, "m", preset))
    return request.json(), changes


def tool(name):
    return {"type": "function", "function": {"name": name}}


def turn(*ids, arguments="{}"):
    calls = [{"id": id, "function": {"name": "f", "arguments": arguments}} for id in ids]
    results = [{"role": "tool", "tool_call_id": id, "content": "done"} for id in ids]
    return [{"role": "assistant", "content": None, "tool_calls": calls}, *results]


def test_every_preset_has_a_server_that_plays_it_and_every_mend_is_used():
    assert [preset["id"] for preset in all_presets()] == list(QUIRKS)
    rules = [rule for preset in all_presets() for rule in preset.get("rules", [])]
    rules += read_data("presets")["rules_for_all"]
    assert {rule["fix"] for rule in rules if "fix" in rule} == set(FIXES)


@pytest.mark.parametrize(
    ("model", "sent", "expected"),
    [
        ("gpt-6-luna", {}, {"reasoning_effort": "none", "temperature": 0}),
        ("gpt-5.6", {}, {"reasoning_effort": "none", "temperature": 0}),
        ("gpt-6-luna", {"reasoning_effort": "high"}, {"reasoning_effort": "high"}),
        ("gpt-6-astra", {}, {}),
        ("gpt-6.2-sol", {}, {}),
        ("o3", {}, {}),
        ("gpt-4o-mini", {}, {"temperature": 0}),
    ],
)
def test_openai_options_depend_on_the_model(model, sent, expected):
    body, _ = adapted("openai", model=model, temperature=0, **sent)
    assert body == {"model": model, "messages": HELLO, **expected}


def test_the_responses_api_gets_no_chat_options():
    body, _ = adapted("openai", "/responses", model="gpt-6-luna", temperature=0)
    assert body == {"model": "gpt-6-luna", "messages": HELLO}


def test_each_change_is_described():
    assert adapted("anthropic", temperature=0)[1] == [
        "Added the header `anthropic-dangerous-direct-browser-access`: Anthropic needs it.",
        "Left out `temperature`: newer Claude models refuse it.",
    ]


@pytest.mark.parametrize(
    ("preset", "url"),
    [("practice", BASE), ("custom", BASE), ("anthropic", "http://127.0.0.1:10/v1")],
)
def test_a_request_that_needs_nothing_is_sent_byte_for_byte(preset, url):
    body = json.dumps({"messages": HELLO + turn("call_1"), "temperature": 0}, indent=3).encode()
    request = Request(f"{url}/chat/completions", "POST", {}, body)
    assert adapt(request, Endpoint(BASE, "m", preset)) == (request, [])


@pytest.mark.parametrize(
    ("preset", "ids"), [("gemini", ["", ""]), ("mistral", ["call_abc", "call00001"])]
)
def test_new_ids_are_unique_paired_and_the_same_on_the_next_turn(preset, ids):
    first, _ = adapted(preset, messages=turn(*ids))
    second, _ = adapted(preset, messages=turn(*ids) + turn(ids[0]))
    calls = [call["id"] for m in second["messages"] for call in m.get("tool_calls", [])]
    assert calls == [m["tool_call_id"] for m in second["messages"] if m["role"] == "tool"]
    assert len(set(calls)) == 3 and all(len(id) == 9 and id.isalnum() for id in calls)
    assert second["messages"][:3] == first["messages"]


@pytest.mark.parametrize(
    ("preset", "arguments", "expected"),
    [
        ("custom", "", "{}"),
        ("custom", "null", "{}"),
        ("custom", None, "{}"),
        ("custom", {"a": 1}, '{"a": 1}'),
        ("custom", '{"a": ', '{"a": '),
        ("ollama", '{"a": ', "{}"),
    ],
)
def test_echoed_arguments(preset, arguments, expected):
    body, _ = adapted(preset, messages=turn("call_1", arguments=arguments))
    assert body["messages"][0]["tool_calls"][0]["function"]["arguments"] == expected


def test_a_bound_is_dropped_but_a_property_of_that_name_is_kept():
    schema = {"type": "object", "properties": {"minimum": {"type": "integer", "minimum": 0}}}
    form = {"type": "json_schema", "json_schema": {"name": "n", "schema": schema}}
    sent = adapted("anthropic", response_format=form)[0]["response_format"]["json_schema"]
    assert sent["strict"] is True
    assert sent["schema"]["properties"] == {"minimum": {"type": "integer"}}


@pytest.mark.parametrize("model", ["claude-opus-5-5", "claude-fable-5-1", "claude-mythos-5-1"])
def test_a_forced_tool_becomes_an_instruction_where_it_would_be_refused(model):
    options = {"tools": [tool("a")], "tool_choice": tool("a")}
    body, _ = adapted("anthropic", model=model, **options)
    assert "tool_choice" not in body
    assert body["messages"][0] == {"role": "system", "content": "Reply by calling the tool a."}
    assert adapted("anthropic", model="claude-haiku-5", **options)[0]["tool_choice"] == tool("a")


@pytest.mark.parametrize("preset", QUIRKS)
def test_a_malformed_request_is_passed_on_for_the_provider_to_refuse(preset):
    odd = [None, 3, "text", [None], {"a": 1}, [{"role": "assistant", "tool_calls": [{"id": []}]}]]
    for value in odd:
        for name in ("messages", "tools", "tool_choice", "response_format", "model"):
            assert isinstance(adapted(preset, **{name: value})[0], dict)
    for raw in (b"", b"[1]", b"\xff{", b"[" * 100_000):
        request = Request(f"{BASE}/chat/completions", "POST", {}, raw)
        assert adapt(request, Endpoint(BASE, "m", preset))[0].body == raw
