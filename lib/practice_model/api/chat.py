"""POST /chat/completions."""

from practice_model.api import options
from practice_model.api.chat_messages import read_messages
from practice_model.api.chat_stream import ChatStream
from practice_model.api.errors import Refusal
from practice_model.api.fields import Fields, typed
from practice_model.api.reply import Json
from practice_model.api.wire_format import (
    Answer,
    Generation,
    Job,
    Splitter,
    WireFormat,
    WrittenCall,
)
from practice_model.reasoning.types import Prompt

_KEYS = """
    model messages tools tool_choice parallel_tool_calls response_format max_completion_tokens
    max_tokens temperature top_p stop n reasoning_effort stream stream_options audio
    frequency_penalty presence_penalty function_call functions logit_bias logprobs top_logprobs
    metadata modalities moderation prediction prompt_cache_key prompt_cache_options
    prompt_cache_retention safety_identifier seed service_tier store user verbosity
    web_search_options
"""
_MISPLACED = {
    "instructions": "That belongs to /responses. Here, send a message with the role 'system'.",
    "system": "Put the system prompt in 'messages', as a message with the role 'system'.",
    "max_output_tokens": "That belongs to /responses. Here it is 'max_completion_tokens'.",
}
_MAX_STOPS = 4


class ChatCompletion(WireFormat):
    conversation_field = "messages"

    def __init__(self, request: Json, entropy: int) -> None:
        body = Fields(request)
        model = options.read_model(body)
        prompt = _read_prompt(body, entropy)
        limits = [body.number(key, int, 1) for key in ("max_completion_tokens", "max_tokens")]
        stream, self._include_usage = _read_streaming(body)
        self.job = Job(
            model,
            prompt,
            limits[0] or limits[1],
            stream,
            stops=_read_stops(body),
            count=body.number("n", int, 1, 128) or 1,
            top_logprobs=options.read_logprobs(body, body.optional("logprobs", bool)),
            sampling=options.read_sampling(body),
        )

    def body(self, answer: Answer) -> Json:
        return {
            "id": f"chatcmpl-{answer.choices[0].id}",
            "object": "chat.completion",
            "created": answer.created,
            "model": self.job.model,
            "choices": [_choice(index, choice) for index, choice in enumerate(answer.choices)],
            "usage": _usage(answer),
        }

    def stream(self, split: Splitter) -> ChatStream:
        return ChatStream(split, self._include_usage)


def _read_prompt(body: Fields, entropy: int) -> Prompt:
    messages = read_messages(body)
    body.allow_only(_KEYS.split(), _MISPLACED)
    for key, successor in (("functions", "tools"), ("function_call", "tool_choice")):
        if body.has(key):
            message = f"'{key}' is deprecated, and not supported here. Use '{successor}'."
            raise Refusal(message, key, "unsupported_parameter")
    for key, kind in (("store", bool), ("user", str), ("metadata", dict)):
        body.optional(key, kind)
    options.check_effort(body, "reasoning_effort")
    prompt = options.with_tools(Prompt(messages), body, nested=True)
    if body.has("response_format"):
        output = body.child("response_format", 'Write it as {"type": "json_object"}, for example.')
        prompt = options.with_format(prompt, output, nested=True)
    return options.with_sampling(prompt, body, entropy)


def _read_stops(body: Fields) -> tuple[str, ...]:
    stops = body.optional("stop", str, list, default=[])
    if isinstance(stops, str):
        return (stops,)
    if len(stops) > _MAX_STOPS:
        message = f"'stop' may hold at most {_MAX_STOPS} strings."
        raise Refusal(message, "stop", "array_above_max_length")
    return tuple(typed(stop, f"stop[{index}]", str) for index, stop in enumerate(stops))


def _read_streaming(body: Fields) -> tuple[bool, bool]:
    stream = body.optional("stream", bool, default=False)
    if not body.has("stream_options"):
        return stream, False
    include_usage = body.child("stream_options").optional("include_usage", bool, default=False)
    if not stream:
        message = "'stream_options' needs \"stream\": true. Add that, or leave the options out."
        raise Refusal(message, "stream_options")
    return stream, include_usage


def _usage(answer: Answer) -> Json:
    written = sum(choice.tokens for choice in answer.choices)
    usage: Json = {
        "prompt_tokens": answer.prompt_tokens,
        "completion_tokens": written,
        "total_tokens": answer.prompt_tokens + written,
    }
    if answer.cached_tokens is not None:
        usage["prompt_tokens_details"] = {"cached_tokens": answer.cached_tokens}
    return usage


def _finish_reason(written: Generation) -> str | None:
    if not written.finished:
        return None
    return "length" if written.cut_off else "tool_calls" if written.calls else "stop"


def _call(call: WrittenCall) -> Json:
    function = {"name": call.name, "arguments": call.arguments}
    return {"id": call.id, "type": "function", "function": function}


def _choice(index: int, written: Generation) -> Json:
    message: Json = {"role": "assistant", "content": written.text}
    if written.calls:
        message["tool_calls"] = [_call(call) for call in written.calls]
    finish = _finish_reason(written)
    logprobs = None if written.logprobs is None else {"content": written.logprobs, "refusal": None}
    return {"index": index, "message": message, "logprobs": logprobs, "finish_reason": finish}
