"""POST /messages, in Anthropic's format."""

from dataclasses import replace

from practice_model import safe_json
from practice_model.api import options
from practice_model.api.errors import Refusal, shown
from practice_model.api.fields import Fields, typed
from practice_model.api.messages_input import read_conversation
from practice_model.api.messages_stream import MessagesStream
from practice_model.api.reply import Json
from practice_model.api.schemas import root_problem, schema_problem
from practice_model.api.wire_format import Answer, Generation, Job, Splitter, WireFormat
from practice_model.reasoning.types import Prompt, Tool

_KEYS = """
    model messages max_tokens system tools tool_choice output_config stop_sequences stream thinking
    temperature top_p top_k metadata service_tier cache_control container diagnostics inference_geo
    speed
"""
_RENAMED = {
    key: f"That belongs to OpenAI's formats. The Messages API calls it {name}."
    for key, name in {
        "input": "'messages'",
        "instructions": "'system'",
        "max_completion_tokens": "'max_tokens'",
        "max_output_tokens": "'max_tokens'",
        "stop": "'stop_sequences'",
        "response_format": '"output_config": {"format": ...}',
        "reasoning_effort": '"output_config": {"effort": ...}',
        "parallel_tool_calls": '"tool_choice": {"disable_parallel_tool_use": ...}',
    }.items()
}
_TOOL = 'Write a tool as {"name": ..., "description": ..., "input_schema": {...}}.'
_TOOL_KEYS = """
    type name description input_schema strict input_examples cache_control defer_loading
    allowed_callers eager_input_streaming
"""
_ERROR_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
}
_SMALLEST_BUDGET = 1024


class Messages(WireFormat):
    conversation_field = "messages"

    def __init__(self, request: Json, entropy: int) -> None:
        body = Fields(request)
        model = options.read_model(body)
        body.allow_only(_KEYS.split(), _RENAMED)
        body.required("max_tokens", int, advice="This format needs a limit, such as 1024.")
        limit = body.number("max_tokens", int, 0)
        _check_settings(body, limit)
        prompt = _with_format(_with_tools(Prompt(read_conversation(body)), body), body)
        self.job = Job(
            model,
            options.with_sampling(prompt, body, entropy),
            limit,
            body.optional("stream", bool, default=False),
            stops=_read_stops(body),
            sampling=options.read_sampling(body),
        )

    def body(self, answer: Answer) -> Json:
        written, cached = answer.choices[0], answer.cached_tokens or 0
        usage = {"input_tokens": answer.prompt_tokens - cached, "output_tokens": written.tokens}
        if answer.cached_tokens is not None:
            usage["cache_read_input_tokens"] = cached
        reason = _stop_reason(written)
        return {
            "id": f"msg_{written.id}",
            "type": "message",
            "role": "assistant",
            "model": self.job.model,
            "content": _content(written),
            "stop_reason": reason,
            "stop_sequence": written.stopped_at if reason == "stop_sequence" else None,
            "usage": usage,
        }

    def stream(self, split: Splitter) -> MessagesStream:
        return MessagesStream(split)

    @staticmethod
    def error(refused: Refusal) -> Json:
        other = "invalid_request_error" if refused.status < 500 else "api_error"
        error = {"type": _ERROR_TYPES.get(refused.status, other), "message": str(refused)}
        return {"type": "error", "error": error}


def tool_input(arguments: str) -> Json:
    """A call's `input`. It is always an object, so arguments that broke off give an empty one."""
    return safe_json.as_object(arguments) or {}


def _content(written: Generation) -> list[Json]:
    blocks: list[Json] = [{"type": "text", "text": written.text}] if written.text else []
    for call in written.calls:
        named = {"id": "toolu_" + call.id.removeprefix("call_"), "name": call.name}
        blocks.append({"type": "tool_use", **named, "input": tool_input(call.arguments)})
    return blocks


def _stop_reason(written: Generation) -> str | None:
    if not written.finished:
        return None
    if written.cut_off:
        return "max_tokens"
    return "tool_use" if written.calls else "stop_sequence" if written.stopped_at else "end_turn"


def _check_settings(body: Fields, limit: int) -> None:
    body.number("temperature", float, 0, 1)
    body.number("top_k", int, 0)
    body.optional("system", str, list, advice="Give it the text of the system prompt.")
    if body.has("metadata"):
        body.child("metadata").allow_only(["user_id"], {})
    thinking = body.child("thinking") if body.has("thinking") else None
    if thinking and thinking.required("type", str) == "enabled":
        thinking.required("budget_tokens", int)
        if thinking.number("budget_tokens", int, _SMALLEST_BUDGET) >= limit:
            raise Refusal("'max_tokens' must be more than 'thinking.budget_tokens'.", "max_tokens")


def _read_stops(body: Fields) -> tuple[str, ...]:
    stops = body.optional("stop_sequences", list, default=[])
    for index, stop in enumerate(stops):
        if not typed(stop, path := f"stop_sequences[{index}]", str).strip():
            raise Refusal(f"'{path}' is blank. It needs more than white space.", path)
    return tuple(stops)


def _read_schema(holder: Fields, key: str, advice: str) -> Json:
    schema: Json = holder.required(key, dict, advice=advice)
    problem = root_problem(schema) if key == "input_schema" else None
    if problem := problem or schema_problem(schema, strict=False):
        raise Refusal(f"'{holder.at(key)}' is not a valid schema: {problem}.", holder.at(key))
    return schema


def _read_tool(tool: Fields) -> Tool:
    if tool.has("type"):
        tool.choice("type", ["custom"], _TOOL)
    tool.allow_only(_TOOL_KEYS.split(), {"function": _TOOL, "parameters": _TOOL})
    return Tool(
        tool.name(_TOOL),
        tool.optional("description", str, default=""),
        _read_schema(tool, "input_schema", _TOOL),
        tool.optional("strict", bool, default=False),
    )


def _with_tools(prompt: Prompt, body: Fields) -> Prompt:
    listed = body.children("tools", _TOOL) if body.has("tools") else []
    tools: dict[str, Tool] = {}
    for tool in map(_read_tool, listed):
        if tools.setdefault(tool.name, tool) is not tool:
            raise Refusal(f"Two tools are named {shown(tool.name)}. Rename one.", "tools")
    prompt = replace(prompt, tools=tuple(tools.values()))
    if not body.has("tool_choice"):
        return prompt
    choice = body.child("tool_choice", 'Write it as {"type": "auto"}, for example.')
    kind = choice.choice("type", ("auto", "any", "tool", "none"))
    prompt = replace(prompt, parallel=not choice.optional("disable_parallel_tool_use", bool))
    if kind in ("auto", "none"):
        return replace(prompt, tool_choice="none" if kind == "none" else "auto")
    forced = choice.name() if kind == "tool" else None
    if not tools or (forced and forced not in tools):
        wanted = shown(forced) if forced else "a tool"
        raise Refusal(f"'tool_choice' asks for {wanted}, which 'tools' lacks.", "tool_choice")
    return replace(prompt, tool_choice="required", forced_tool=forced)


def _with_format(prompt: Prompt, body: Fields) -> Prompt:
    if not body.has("output_config"):
        return prompt
    config = body.child("output_config")
    if config.has("effort"):
        config.choice("effort", ("low", "medium", "high", "xhigh", "max"))
    if not config.has("format"):
        return prompt
    advice = 'Write {"type": "json_schema", "schema": {...}}.'
    output = config.child("format", advice)
    output.choice("type", ["json_schema"], advice)
    schema = _read_schema(output, "schema", advice)
    return replace(prompt, json_mode=True, schema=schema, strict=True)
