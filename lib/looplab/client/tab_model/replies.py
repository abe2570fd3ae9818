"""Has the page's model write a reply, in whichever wire format the request came."""

import os
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from urllib.parse import quote

from looplab.client.tab_model import jobs
from looplab.http import Request, Response
from practice_model.api.errors import Refusal
from practice_model.api.reply import Json
from practice_model.api.wire_format import Answer, Generation, Job, WireFormat, WrittenCall, event
from practice_model.reasoning.types import Message, Prompt

TEMPLATE_HEADER = "x-chat-template-text"
# A request with this header set to "off" is answered with no grammar.
GRAMMAR_HEADER = "x-grammar"

_USUAL_SAMPLING = {"top_p": 1, "frequency_penalty": 0, "presence_penalty": 0, "logit_bias": {}}


async def reply(request: Request, wire: WireFormat) -> Response:
    answer = Answer(int(time.time()), 0, [])
    events = _write(request, wire, answer)
    # A request that is refused fails before its prompt is read, and so still gets its status.
    headers = {TEMPLATE_HEADER: quote((await anext(events))["text"], errors="replace")}
    if wire.job.stream:
        headers["content-type"] = "text/event-stream"
        return Response(200, headers, _stream(wire, answer, events))
    *_, done = [each async for each in events]
    headers["server-timing"] = f"runtime;dur={done['result']['runtime_ms']:.0f}"
    return Response.of(200, wire.body(answer), headers)


async def _stream(
    wire: WireFormat, answer: Answer, events: AsyncGenerator[Json, None]
) -> AsyncIterator[bytes]:
    stream = wire.stream(lambda text: [text])
    async with aclosing(events):
        try:
            async for _ in events:
                for chunk in stream.chunks(wire.body(answer), finished=False):
                    yield chunk
        except Refusal as refused:
            body = wire.error(refused)
            body["error"]["code"] = refused.code
            yield event(body, body.get("type", ""))
            return
    for chunk in stream.chunks(wire.body(answer), finished=True):
        yield chunk


async def _write(request: Request, wire: WireFormat, answer: Answer) -> AsyncGenerator[Json, None]:
    """Fills `answer`, and yields each event that changed it. The first is the prompt."""
    constrain = request.headers.get(GRAMMAR_HEADER, "").strip().lower() != "off"
    for number in range(wire.job.count):
        written = Generation(_new_id(), logprobs=None if wire.job.top_logprobs is None else [])
        answer.choices.append(written)
        job = _chat_job(wire.job, number) | {"constrain": constrain}
        async with aclosing(jobs.run(request, job, wire.conversation_field)) as events:
            async for each in events:
                if each["type"] == "prompt" and number == 0:
                    answer.prompt_tokens, answer.cached_tokens = each["tokens"], each["cached"]
                    yield each
                elif _record(written, each):
                    yield each


def _record(written: Generation, each: Json) -> bool:
    """Adds an event to the reply. Returns whether there is more to send."""
    match each["type"]:
        case "text":
            written.text = (written.text or "") + each["text"]
        case "call":
            written.calls.append(WrittenCall(f"call_{_new_id()}", each["name"], ""))
        case "arguments":
            written.calls[-1].arguments += each["text"]
        case "done":
            written.tokens, written.cut_off = each["result"]["tokens"], each["result"]["cut_off"]
            written.finished, written.stopped_at = True, each["result"].get("stopped_at")
            if written.text is None and not written.calls:
                written.text = ""
        case "logprob" if written.logprobs is not None:
            written.logprobs.append(each["entry"])
            return False
        case _:
            return False
    return True


def _chat_job(job: Job, number: int) -> Json:
    prompt = job.prompt
    any_object = {"type": "object"} if prompt.json_mode else None
    return {
        "kind": "chat",
        "model": job.model,
        **conversation(prompt),
        "tool_choice": prompt.tool_choice,
        "forced_tool": prompt.forced_tool,
        "parallel": prompt.parallel,
        "schema": any_object if prompt.schema is None else prompt.schema,
        "temperature": prompt.temperature,
        "seed": (prompt.seed + number) % 2**32,
        **_USUAL_SAMPLING,
        **job.sampling,
        "max_tokens": job.limit,
        "stop": job.stops,
        "top_logprobs": job.top_logprobs,
    }


def conversation(prompt: Prompt) -> Json:
    """The messages and tools in the shape that chat templates expect."""
    functions = [
        {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
        for tool in prompt.tools
    ]
    return {
        "messages": [_message(message) for message in prompt.messages],
        "tools": [{"type": "function", "function": function} for function in functions],
    }


def _message(message: Message) -> Json:
    fields: Json = {"role": message.role, "content": message.text}
    if message.calls:
        fields["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": call.arguments},
            }
            for call in message.calls
        ]
    if message.role == "tool":
        fields["tool_call_id"] = message.call_id
    return fields


def _new_id() -> str:
    return os.urandom(12).hex()
