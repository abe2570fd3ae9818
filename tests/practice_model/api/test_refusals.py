"""Each mistake gets the status, param and code of the real API, and advice in plain words."""

import json

import pytest

from practice_model import CONTEXT_LIMIT, handle, refusal
from tests.practice_model.api.wire import (
    CHAT,
    FLAT_TOOL,
    FUNCTION,
    PARAMETERS,
    RESPONSES,
    TOOL,
    USER,
    error_of,
    post,
    send,
)

MISSING, TYPE, VALUE = "missing_required_parameter", "invalid_type", "invalid_value"
CALL = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": "{}"}}
RESULT = {"role": "tool", "tool_call_id": "c1", "content": "rain"}
TOO_LONG = "word " * CONTEXT_LIMIT


def asks(*calls):
    return {"role": "assistant", "content": None, "tool_calls": list(calls)}


def after(*messages):
    return {"messages": [USER, *messages]}


def tool(**changes):
    return {"tools": [{"type": "function", "function": FUNCTION | changes}]}


def formatted(schema, **changes):
    wrapper = {"name": "x", "schema": schema, "strict": True} | changes
    return {"response_format": {"type": "json_schema", "json_schema": wrapper}}


def holding(schema):
    return PARAMETERS | {"properties": {"city": schema}}


def echoed(**changes):
    return after(asks(CALL | {"function": CALL["function"] | changes}), RESULT)


ECHOED, NAME = "messages[1].tool_calls[0]", "tools[0].function.name"
BAD_SCHEMA = ("tools[0].function.parameters", "invalid_function_parameters")
CHAT_MISTAKES = [
    (tool(parameters=holding({"type": "array"})), *BAD_SCHEMA, 'needs "items"'),
    (tool(parameters=holding({"type": ["array", "null"]})), *BAD_SCHEMA, 'needs "items"'),
    ({"logit_bias": {"cat": 5}}, "logit_bias", "invalid_value", "token ids"),
    ({"top_logprobs": 21}, "top_logprobs", "integer_above_max_value", "at most 20"),
    (after(RESULT), "messages.[1].role", None, "Keep the model's message"),
    (after(asks(CALL)), "messages", None, "c1 (weather)"),
    (after(asks(CALL, CALL | {"id": "c2"}), RESULT, USER), "messages.[3].role", None, "c2"),
    (after(asks(CALL | {"id": "c2"}), RESULT), "messages.[2].tool_call_id", None, "no call"),
    (after(asks(CALL), RESULT, RESULT), "messages.[3].tool_call_id", None, "already"),
    (after(asks(CALL), RESULT | {"content": {}}), "messages[2].content", TYPE, "json.dumps"),
    (after(asks(CALL), RESULT | {"content": 3}), "messages[2].content", TYPE, "json.dumps"),
    (after(asks(CALL), RESULT | {"content": None}), "messages.[2].content", None, "None"),
    (after({"role": "assistant"}), "messages.[1].content", None, "tool_calls"),
    (after(USER | {"content": [{"a": 1}]}), "messages[1].content[0].type", MISSING, "json.dumps"),
    (echoed(arguments={}), f"{ECHOED}.function.arguments", TYPE, "string of JSON"),
    (echoed(name="a b"), f"{ECHOED}.function.name", VALUE, "no spaces"),
    (after(asks(CALL | {"type": None}), RESULT), f"{ECHOED}.type", MISSING, "as it arrived"),
    (after({"role": "tool", "content": "x"}), "messages[1].tool_call_id", MISSING, '"id"'),
    (after(asks()), "messages[1].tool_calls", "empty_array", "Leave the key out"),
    (after("hello"), "messages[1]", TYPE, "dicts"),
    (after({"choices": []}), "messages[1].role", MISSING, '["choices"][0]'),
    (after(USER | {"role": "bot"}), "messages[1].role", VALUE, "'assistant'"),
    ({"messages": []}, "messages", "empty_array", "at least one"),
    ({"messages": None}, "messages", MISSING, "list of dicts"),
    ({"messages": "hi"}, "messages", TYPE, "a list"),
    ({"tools": [FLAT_TOOL]}, "tools[0].function", MISSING, '"function": {'),
    ({"tools": [TOOL] * 129}, "tools", "array_above_max_length", "128"),
    (tool(name="a/b"), NAME, VALUE, "slashes"),
    (tool(name="a\n"), NAME, VALUE, "letters"),
    (tool(name="a" * 65), NAME, "string_above_max_length", "64"),
    (tool(parameters={"type": "string"}), *BAD_SCHEMA, "plain object"),
    (tool(parameters={"city": {"type": "string"}}), *BAD_SCHEMA, "plain object"),
    (tool(parameters=holding({"type": "str"})), *BAD_SCHEMA, "'properties.city'"),
    (tool(strict=True, parameters=PARAMETERS | {"required": []}), *BAD_SCHEMA, "'weather'"),
    (formatted({"type": "object"}), "response_format", None, "additionalProperties"),
    (formatted(PARAMETERS, name=None), "response_format.json_schema.name", MISSING, "name"),
    ({"response_format": {"type": "json_object"}}, "messages", None, "the word 'JSON'"),
    ({"tool_choice": "auto"}, "tool_choice", None, "needs 'tools'"),
    ({"parallel_tool_calls": False}, "parallel_tool_calls", None, "needs 'tools'"),
    (tool() | {"tool_choice": "weather"}, "tool_choice", VALUE, "To force one tool"),
    (after(USER | {"content": TOO_LONG}), "messages", "context_length_exceeded", "16000"),
    ({"temperature": -1}, "temperature", "decimal_below_min_value", "at least 0"),
    ({"temperature": 2.5}, "temperature", "decimal_above_max_value", "at most 2"),
    ({"temperature": True}, "temperature", TYPE, "a number"),
    ({"max_tokens": 0}, "max_tokens", "integer_below_min_value", "at least 1"),
    ({"stop": list("abcde")}, "stop", "array_above_max_length", "4"),
    ({"stream_options": {}}, "stream_options", None, '"stream": true'),
    ({"temprature": 1}, "temprature", "unknown_parameter", "Did you mean 'temperature'?"),
    ({"model": None}, None, None, "LLM_MODEL"),
]

ITEM = {"type": "function_call", "id": "fc", "call_id": "c1", "name": "weather", "arguments": "{}"}
OUTPUT = {"type": "function_call_output", "call_id": "c1", "output": "rain"}
RESPONSES_MISTAKES = [
    ({"input": [USER, OUTPUT]}, "input", None, "output items"),
    ({"input": [USER, ITEM, OUTPUT | {"call_id": "fc"}]}, "input", None, 'not its "id"'),
    ({"input": [USER, ITEM]}, "input", None, "no result"),
    ({"input": [USER, [ITEM]]}, "input[1]", TYPE, "extend"),
    ({"input": [USER, ITEM, RESULT]}, "input[2].role", VALUE, "function_call_output"),
    ({"input": [USER, ITEM, OUTPUT | {"output": {}}]}, "input[2].output", TYPE, "json.dumps"),
    ({"tools": [TOOL]}, "tools[0].name", MISSING, "flat"),
    ({"input": TOO_LONG}, "input", "context_length_exceeded", "16000"),
    ({"messages": [USER]}, "messages", "unknown_parameter", "'input'"),
    ({"previous_response_id": "r"}, "previous_response_id", "unsupported_parameter", "stored"),
    ({"prompt": {"id": "pmpt_1"}}, "prompt", "unsupported_parameter", "not supported here"),
    ({"max_output_tokens": 15}, "max_output_tokens", "integer_below_min_value", "at least 16"),
]


@pytest.mark.parametrize(
    ("path", "fields", "param", "code", "advice"),
    [(CHAT, {"messages": [USER]} | fields, *rest) for fields, *rest in CHAT_MISTAKES]
    + [(RESPONSES, {"input": "hi"} | fields, *rest) for fields, *rest in RESPONSES_MISTAKES],
)
def test_a_mistake_is_named(path, fields, param, code, advice):
    error = error_of(send(path, **fields))
    assert (error["param"], error["code"]) == (param, code)
    assert advice in error["message"]


def nested(levels):
    return holding(nested(levels - 1)) if levels else {"type": "string"}


@pytest.mark.parametrize(
    ("schema", "advice"),
    [
        (holding({"type": "object"}), "additionalProperties"),
        (holding({"allOf": []}), "allOf"),
        (holding({"type": "array"}), "items"),
        (holding({}), '"type"'),
        (holding({"type": "string", "format": "uri"}), "format"),
        (holding({"$ref": "#", "description": "x"}), "beside"),
        (holding({"$ref": "#/$defs/gone"}), "points at nothing"),
        (holding({"enum": list(range(1001))}), "1000"),
        (PARAMETERS | {"required": ["city", "ghost"]}, "ghost"),
        (PARAMETERS | {"anyOf": []}, "plain object"),
        (nested(11), "10 levels"),
    ],
)
def test_strict_schema_rules(schema, advice):
    assert advice in error_of(send(messages=[USER], **formatted(schema)))["message"]


@pytest.mark.parametrize(
    "fields",
    [
        {"tools": []},
        {"tools": None, "temperature": None, "tool_choice": None},
        tool(parameters=None),
        formatted(nested(10)),
        echoed(arguments='{"cut'),
        after({"role": "assistant", "content": "Hi", "refusal": None, "tool_calls": None}, USER),
        after({"role": "developer", "content": [{"type": "text", "text": "[" * 99}]}, USER),
        after(asks(CALL, CALL | {"id": "c2"}), RESULT | {"tool_call_id": "c2"}, RESULT),
    ],
)
def test_what_real_apis_accept_is_accepted(fields):
    assert post(**{"messages": [USER]} | fields)["choices"]


@pytest.mark.parametrize(
    ("body", "status", "advice"),
    [
        (b"", 400, "no body"),
        (str({"model": "x"}).encode(), 400, "json.dumps"),
        (json.dumps("{}").encode(), 400, "twice"),
        (b'{"temperature": NaN}', 400, "NaN"),
        (b'{"temperature": 1e999}', 400, "1e999"),
        (b"\xff\xfe", 400, "UTF-8"),
        (b"[" * 65 + b"]" * 65, 400, "64 levels"),
        (b"[" * 64 + b"]" * 64, 400, "one JSON object"),
        (b"[" * 1_000_000, 400, "64 levels"),
        (b" " * (4 * 1024 * 1024 + 1), 413, "4 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unreadable_bodies(body, status, advice):
    assert advice in error_of(handle("POST", CHAT, body), status)["message"]


def test_wrong_path_or_method():
    assert "/v1/chat/completions" in error_of(handle("POST", "/v1/chat", b"{}"), 404)["message"]
    assert 'method="POST"' in error_of(handle("GET", CHAT, b""), 405)["message"]


def test_refusal_validates_without_answering():
    assert refusal("POST", CHAT, b"{}") == handle("POST", CHAT, b"{}")
    assert refusal("POST", CHAT, json.dumps({"model": "m", "messages": [USER]}).encode()) is None
