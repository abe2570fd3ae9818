"""What the wire formats share: tools, tool_choice, output formats and sampling.

Chat Completions wraps a definition in an inner object ({"type": "function", "function": {...}});
Responses writes it flat. `nested` says which to expect.
"""

from dataclasses import replace

from practice_model import safe_json
from practice_model.api.errors import Refusal, shown
from practice_model.api.fields import Fields
from practice_model.api.reply import Json
from practice_model.api.schemas import root_problem, schema_problem
from practice_model.reasoning.types import Call, Prompt, Tool

MAX_TOOLS = 128

_NESTED_TOOL = 'Write a tool as {"type": "function", "function": {"name": ..., "parameters": ...}}.'
_FLAT_TOOL = (
    'In the Responses API a tool is flat: {"type": "function", "name": ..., "parameters": ...}, '
    'with no "function" object inside.'
)
_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


def read_model(body: Fields) -> str:
    model: str = body.optional("model", str, default="")
    if not model:
        raise Refusal('The request names no model. Add "model": LLM_MODEL to its body.')
    return model


def check_effort(fields: Fields, key: str) -> None:
    if fields.has(key):
        fields.choice(key, _EFFORTS)


def with_sampling(prompt: Prompt, body: Fields, entropy: int) -> Prompt:
    temperature = body.number("temperature", float, 0, 2) or 0.0
    seed = body.optional("seed", int, default=entropy if temperature else 0)
    return replace(prompt, temperature=float(temperature), seed=seed)


def read_sampling(body: Fields) -> Json:
    """The settings that only a real model can follow."""
    given = {
        "top_p": body.number("top_p", float, 0, 1),
        "frequency_penalty": body.number("frequency_penalty", float, -2, 2),
        "presence_penalty": body.number("presence_penalty", float, -2, 2),
        "logit_bias": _read_bias(body.child("logit_bias")) if body.has("logit_bias") else None,
    }
    return {key: value for key, value in given.items() if value is not None}


def _read_bias(bias: Fields) -> Json:
    for key in bias.values:
        if not (key.isascii() and key.isdigit()):
            message = f"The keys of 'logit_bias' are token ids, and {shown(key)} is not a number."
            raise Refusal(message, "logit_bias", "invalid_value")
    return {key: bias.number(key, float, -100, 100) or 0 for key in bias.values}


def read_logprobs(body: Fields, wanted: bool | None) -> int | None:
    """How many of the likeliest tokens to list at each step. None when none are `wanted`."""
    top: int = body.number("top_logprobs", int, 0, 20) or 0
    return top if wanted else None


def read_call(call: Fields, call_id: str) -> Call:
    """A call that the client sends back as part of the history."""
    name = call.name()
    advice = "Send it back as the model wrote it: a string of JSON, not what json.loads made of it."
    text = call.required("arguments", str, advice=advice)
    arguments = safe_json.as_object(text)
    return Call(name, arguments or {}, call_id, broken=arguments is None)


def with_tools(prompt: Prompt, body: Fields, nested: bool) -> Prompt:
    advice = _NESTED_TOOL if nested else _FLAT_TOOL
    listed = body.children("tools", advice) if body.has("tools") else []
    if len(listed) > MAX_TOOLS:
        message = f"The request offers {len(listed)} tools. Offer at most {MAX_TOOLS}."
        raise Refusal(message, "tools", "array_above_max_length")
    tools = tuple(_read_tool(tool, nested, advice) for tool in listed)
    parallel = body.optional("parallel_tool_calls", bool, default=True)
    if nested and not tools:
        for key in ("tool_choice", "parallel_tool_calls"):
            if body.has(key):
                raise Refusal(f"'{key}' needs 'tools'. Offer some tools, or leave it out.", key)
    return _with_choice(replace(prompt, tools=tools, parallel=parallel), body, nested)


def _read_tool(tool: Fields, nested: bool, advice: str) -> Tool:
    tool.choice("type", ["function"], advice)
    function = tool.child("function", advice) if nested else tool
    name = function.name(advice)
    strict = function.optional("strict", bool, default=False)
    path = function.at("parameters")
    parameters = function.values.get("parameters")
    if parameters is None or parameters == {}:
        parameters, problem = {"type": "object", "properties": {}}, None
    else:
        problem = root_problem(parameters if isinstance(parameters, dict) else {})
        problem = problem or schema_problem(parameters, strict)
    if problem:
        message = f"The parameters of the tool {name!r} are not a valid schema: {problem}."
        raise Refusal(message, path, "invalid_function_parameters")
    return Tool(name, function.optional("description", str, default=""), parameters, strict)


def _with_choice(prompt: Prompt, body: Fields, nested: bool) -> Prompt:
    value = body.optional("tool_choice", str, dict)
    if value is None:
        return prompt
    example = '"function": {"name": ...}' if nested else '"name": ...'
    advice = f'To force one tool, write {{"type": "function", {example}}}.'
    if isinstance(value, str):
        return _with_mode(prompt, body.choice("tool_choice", ("none", "auto", "required"), advice))
    choice = body.child("tool_choice")
    if choice.choice("type", ("function", "allowed_tools"), advice) == "function":
        forced = _offered_name(choice, prompt, nested, advice)
        return replace(prompt, tool_choice="required", forced_tool=forced)
    allowed = choice.child("allowed_tools") if nested else choice
    mode = allowed.choice("mode", ("auto", "required"))
    names = {_offered_name(tool, prompt, nested, "") for tool in allowed.children("tools")}
    tools = tuple(tool for tool in prompt.tools if tool.name in names)
    return _with_mode(replace(prompt, tools=tools), mode)


def _with_mode(prompt: Prompt, mode: str) -> Prompt:
    if mode != "required":
        return replace(prompt, tool_choice="none" if mode == "none" else "auto")
    if not prompt.tools:
        raise Refusal("'tool_choice' requires a tool call, but no tool is on offer.", "tool_choice")
    return replace(prompt, tool_choice="required")


def _offered_name(choice: Fields, prompt: Prompt, nested: bool, advice: str) -> str:
    name = (choice.child("function", advice) if nested else choice).name(advice)
    if all(tool.name != name for tool in prompt.tools):
        message = f"'tool_choice' names {shown(name)}, which is not in 'tools'. Name one that is."
        raise Refusal(message, "tool_choice", "invalid_value")
    return name


def with_format(prompt: Prompt, output: Fields, nested: bool) -> Prompt:
    kind = output.choice("type", ("text", "json_object", "json_schema"))
    if kind == "text":
        return prompt
    if kind == "json_object":
        if not any("json" in message.text.lower() for message in prompt.messages):
            raise Refusal(
                "In json_object mode a message must contain the word 'JSON'. "
                "Say in your instructions what JSON you want.",
                "messages" if nested else "input",
            )
        return replace(prompt, json_mode=True)
    inner = '"name": ..., "schema": {...}, "strict": true'
    inner = f'"json_schema": {{{inner}}}' if nested else inner
    advice = f'Write {{"type": "json_schema", {inner}}}.'
    wrapper = output.child("json_schema", advice) if nested else output
    name = wrapper.name(advice)
    schema = wrapper.required("schema", dict, advice=advice)
    strict = wrapper.optional("strict", bool, default=False)
    problem = (strict and root_problem(schema)) or schema_problem(schema, strict)
    if problem:
        raise Refusal(f"The schema {name!r} is not valid: {problem}.", output.path)
    return replace(prompt, json_mode=True, schema=schema, strict=strict)
