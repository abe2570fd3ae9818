"""Runs the simulator on a valid request: the context limit, call ids, token limits and usage."""

import json
from dataclasses import replace
from hashlib import blake2b

from practice_model.api.errors import Refusal
from practice_model.api.reply import Reply, decision_headers, json_reply, stream_reply
from practice_model.api.wire_format import Answer, Generation, Job, WireFormat, WrittenCall
from practice_model.reasoning import decide
from practice_model.reasoning.types import Decision, Prompt
from practice_model.tokens import CONTEXT_LIMIT, count_tokens, split_tokens

# A reply depends on the request alone, so it cannot carry the time.
CREATED = 1_767_225_600
FAILED = "The simulator's rules failed on this request"

_MARKUP_TOKENS = 3  # What a chat template spends on opening a message or a call.
_MAX_VARIANTS = 16


def measure(prompt: Prompt, param: str) -> int:
    """The prompt's size in tokens. Refuses a prompt that does not fit the context."""
    texts = [json.dumps(prompt.schema)] if prompt.schema else []
    for tool in prompt.tools:
        texts.append(f"{tool.name} {tool.description} {json.dumps(tool.parameters)}")
    for message in prompt.messages:
        texts.append(message.text)
        texts += [f"{call.name} {json.dumps(call.arguments)}" for call in message.calls]
    tokens = _MARKUP_TOKENS + sum(_MARKUP_TOKENS + count_tokens(text) for text in texts)
    if tokens > CONTEXT_LIMIT:
        raise Refusal(
            f"The practice model's context holds {CONTEXT_LIMIT} tokens, and this request has "
            f"{tokens}. Drop or summarise older messages, or shorten long tool results.",
            param,
            "context_length_exceeded",
        )
    return tokens


def simulate(request: WireFormat, prompt_tokens: int) -> Reply:
    job = request.job
    # Each variant is a full run of the rules, so a large `n` repeats a few.
    variants = min(job.count, _MAX_VARIANTS) if job.prompt.temperature else 1
    runs = [_generate(replace(job.prompt, seed=job.prompt.seed + n), job) for n in range(variants)]
    choices = [runs[n % variants][0] for n in range(job.count)]
    body = request.body(Answer(CREATED, prompt_tokens, choices))
    headers = decision_headers(runs[0][1])
    if job.stream:
        return stream_reply(request.stream(split_tokens).chunks(body, finished=True), headers)
    return json_reply(body, headers=headers)


def _generate(prompt: Prompt, job: Job) -> tuple[Generation, Decision]:
    decision = _decide(prompt)
    written = Generation(_digest(ascii(prompt)), finished=True)
    room = CONTEXT_LIMIT if job.limit is None else min(job.limit, CONTEXT_LIMIT)

    def spend(text: str) -> str:
        tokens = split_tokens(text)
        kept = tokens[: room - written.tokens]
        written.tokens += len(kept)
        written.cut_off |= len(kept) < len(tokens)
        return "".join(kept)

    if decision.text is not None:
        text, written.stopped_at = _before_stops(decision.text, job.stops)
        written.text = spend(text)
    for index, call in enumerate(decision.calls):
        if spend(call.name) != call.name:
            break
        arguments = spend(json.dumps(call.arguments, ensure_ascii=False))
        call_id = "call_" + _digest(f"{written.id}{index}")
        written.calls.append(WrittenCall(call_id, call.name, arguments))
    if written.text is None and not written.calls:
        written.text = ""
    if written.cut_off:
        reason = f"{decision.reason} The reply was cut off at the limit of {room} tokens."
        decision = replace(decision, reason=reason)
    return written, decision


def _decide(prompt: Prompt) -> Decision:
    try:
        return decide(prompt)
    except Exception as error:
        # A gap in the rules is no fault of the learner's program, so it must not look like one.
        text = (
            "I'm the practice model, a rule-based simulator, and my rules broke down on this "
            "request. Try other words, or connect a real model."
        )
        if prompt.json_mode:
            text = json.dumps({"error": text})
        reason = f"{FAILED}: {type(error).__name__}: {error}"
        return Decision(text, (), reason, declined="its rules failed")


def _before_stops(text: str, stops: tuple[str, ...]) -> tuple[str, str | None]:
    first = min((stop for stop in stops if stop and stop in text), key=text.index, default=None)
    return text.partition(first)[0] if first else text, first


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=12).hexdigest()
