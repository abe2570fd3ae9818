"""POST /responses. Nothing is stored, so every request carries the whole conversation."""

from practice_model.api import options
from practice_model.api.errors import Refusal
from practice_model.api.fields import Fields
from practice_model.api.reply import Json
from practice_model.api.responses_input import read_input
from practice_model.api.responses_stream import ResponsesStream
from practice_model.api.wire_format import Answer, Generation, Job, Splitter, WireFormat
from practice_model.reasoning.types import Prompt

_KEYS = """
    model input instructions tools tool_choice parallel_tool_calls text max_output_tokens
    max_tool_calls temperature top_p top_logprobs reasoning stream stream_options store include
    metadata previous_response_id conversation background truncation service_tier user
    safety_identifier prompt_cache_key prompt_cache_options prompt_cache_retention moderation
    context_management prompt
"""
_RENAMED = {
    key: f"That belongs to Chat Completions. The Responses API calls it {name}."
    for key, name in {
        "messages": "'input'",
        "max_tokens": "'max_output_tokens'",
        "max_completion_tokens": "'max_output_tokens'",
        "response_format": '"text": {"format": ...}',
        "reasoning_effort": '"reasoning": {"effort": ...}',
    }.items()
}
_STORED = {
    "previous_response_id": "Send the whole conversation in 'input'.",
    "conversation": "Send the whole conversation in 'input'.",
    "prompt": "It names a saved template. Put your text in 'input' or 'instructions'.",
}
_FEWEST_TOKENS = 16


class Response(WireFormat):
    conversation_field = "input"

    def __init__(self, request: Json, entropy: int) -> None:
        self._request = request
        body = Fields(request)
        model = options.read_model(body)
        prompt = _read_prompt(body, entropy)
        wanted = "message.output_text.logprobs" in body.optional("include", list, default=[])
        self.job = Job(
            model,
            prompt,
            body.number("max_output_tokens", int, _FEWEST_TOKENS),
            body.optional("stream", bool, default=False),
            top_logprobs=options.read_logprobs(body, wanted),
            sampling=options.read_sampling(body),
        )

    def body(self, answer: Answer) -> Json:
        return _response(self._request, answer)

    def stream(self, split: Splitter) -> ResponsesStream:
        return ResponsesStream(split)


def _response(request: Json, answer: Answer) -> Json:
    written, cached = answer.choices[0], answer.cached_tokens or 0
    return {
        "id": f"resp_{written.id}",
        "object": "response",
        "created_at": answer.created,
        "status": "incomplete" if written.cut_off else "completed",
        "error": None,
        "incomplete_details": {"reason": "max_output_tokens"} if written.cut_off else None,
        "model": request["model"],
        "output": _output(written),
        "parallel_tool_calls": request.get("parallel_tool_calls") is not False,
        "tool_choice": request.get("tool_choice") or "auto",
        "tools": request.get("tools") or [],
        "usage": {
            "input_tokens": answer.prompt_tokens,
            "input_tokens_details": {"cached_tokens": cached, "cache_write_tokens": 0},
            "output_tokens": written.tokens,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": answer.prompt_tokens + written.tokens,
        },
    }


def _read_prompt(body: Fields, entropy: int) -> Prompt:
    body.allow_only(_KEYS.split(), _RENAMED)
    for key, advice in _STORED.items():
        if body.has(key):
            message = f"'{key}' is not supported here, as nothing is stored. {advice}"
            raise Refusal(message, key, "unsupported_parameter")
    for key, kind in (("store", bool), ("metadata", dict)):
        body.optional(key, kind)
    if body.has("reasoning"):
        options.check_effort(body.child("reasoning"), "effort")
    prompt = options.with_tools(Prompt(read_input(body)), body, nested=False)
    if body.has("text") and body.child("text").has("format"):
        prompt = options.with_format(prompt, body.child("text").child("format"), nested=False)
    return options.with_sampling(prompt, body, entropy)


def _output(written: Generation) -> list[Json]:
    items: list[Json] = []
    if written.text is not None:
        part: Json = {"type": "output_text", "text": written.text, "annotations": []}
        if written.logprobs is not None:
            part["logprobs"] = written.logprobs
        items.append(
            {
                "type": "message",
                "id": f"msg_{written.id}",
                "role": "assistant",
                "content": [part],
                "status": "completed",
            }
        )
    for index, call in enumerate(written.calls):
        items.append(
            {
                "type": "function_call",
                "id": f"fc_{written.id}{index}",
                "call_id": call.id,
                "name": call.name,
                "arguments": call.arguments,
                "status": "completed",
            }
        )
    if written.cut_off:
        items[-1]["status"] = "incomplete"
    return items
