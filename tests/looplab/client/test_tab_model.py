"""The API in front of the model in the tab, with a script of events in place of the page."""

import asyncio
import base64
import json
import struct

import pydantic
import pytest
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.responses import ResponseStreamEvent

import practice_model
from looplab import faults, hosts, pyfetch
from looplab.hosts.headless import HeadlessHost
from looplab.notebook import tab_model
from tests.practice_model.api.wire import FLAT_TOOL, TOOL, USER

LOGPROB = {"token": "Hi", "logprob": -0.5, "bytes": [72, 105], "top_logprobs": []}
PROMPT = {"type": "prompt", "text": "<user>é\n", "tokens": 30, "cached": 12}
REPLY = [
    PROMPT,
    {"type": "progress", "stage": "writing", "done": 1},
    {"type": "logprob", "entry": LOGPROB},
    {"type": "text", "text": "Hi"},
    {"type": "call", "name": "weather"},
    {"type": "arguments", "text": '{"city": '},
    {"type": "arguments", "text": '"Oslo"}'},
    {"type": "done", "result": {"tokens": 9, "cut_off": False, "runtime_ms": 1}},
]


class Page(HeadlessHost):
    """Also plays the link: it hands out one event for each request, after `delay` seconds."""

    def __init__(self):
        super().__init__()
        self.script, self.delay = REPLY, 0
        self.jobs, self.sent, self.closed = [], 0, 0

    def tab_model(self, job, silence):
        return tab_model.events(self, job, silence)

    async def request(self, kind, stream, job=None):
        if job:
            self.jobs.append(job)
            self.sent = 0
        await asyncio.sleep(self.delay)
        self.sent += 1
        return [self.script[self.sent - 1]]

    def post(self, kind, stream):
        self.closed += 1


@pytest.fixture
def page():
    with hosts.using(Page()) as installed:
        yield installed


def send(path="/chat/completions", timeout=60, **fields):
    body = json.dumps({"model": "m", **fields})
    return pyfetch(f"https://tab.invalid/v1{path}", method="POST", body=body, timeout=timeout)


def answer(*path, **fields):
    async def read():
        response = await send(*path, **fields)
        return response.status, await response.json()

    return asyncio.run(read())


def streamed(page, *path, **fields):
    """Each event, with how many of the page's had been sent when it arrived."""

    async def read():
        response = await send(*path, stream=True, **fields)
        lines = response.lines()
        return [(json.loads(x[6:]), page.sent) async for x in lines if x.startswith("data: {")]

    return asyncio.run(read())


def test_a_reply_has_its_words_calls_logprobs_and_true_usage(page):
    _, body = answer(messages=[USER], tools=[TOOL], logprobs=True, seed=-1, top_p=0.5)
    completion = ChatCompletion.model_validate(body, strict=True)
    [choice] = completion.choices
    assert (choice.message.content, choice.finish_reason) == ("Hi", "tool_calls")
    assert choice.message.tool_calls[0].function.arguments == '{"city": "Oslo"}'
    assert choice.logprobs.content[0].logprob == -0.5
    usage = completion.usage
    assert (usage.total_tokens, usage.prompt_tokens_details.cached_tokens) == (39, 12)
    [job] = page.jobs
    assert (job["seed"], job["top_p"], job["tools"], page.closed) == (2**32 - 1, 0.5, [TOOL], 1)


def test_a_chat_stream_arrives_while_the_model_writes(page):
    events = streamed(page, messages=[USER], tools=[TOOL], logprobs=True)
    choices = [ChatCompletionChunk.model_validate(e, strict=True).choices[0] for e, _ in events]
    assert [sent for _, sent in events] == [4, 4, 5, 6, 7, 8]
    assert [c.finish_reason for c in choices] == [None] * 5 + ["tool_calls"]
    assert (choices[1].delta.content, choices[1].logprobs.content[0].token) == ("Hi", "Hi")


def test_a_responses_stream_closes_each_item_as_the_next_opens(page):
    events = streamed(page, "/responses", input=[USER], tools=[FLAT_TOOL])
    for each, _ in events:
        pydantic.TypeAdapter(ResponseStreamEvent).validate_python(each, strict=True)
    assert [sent for e, sent in events if e["type"] == "response.output_item.done"] == [5, 8]
    assert [e["delta"] for e, _ in events if "delta" in e] == ["Hi", '{"city": ', '"Oslo"}']
    assert events[-1][0]["type"] == "response.completed"


def test_each_of_n_replies_has_its_own_seed(page):
    _, body = answer(messages=[USER], n=2, seed=5)
    assert (len(body["choices"]), [job["seed"] for job in page.jobs]) == (2, [5, 6])


def test_a_bad_history_gets_the_practice_models_own_400(page):
    request = {"model": "m", "messages": [{"role": "tool", "tool_call_id": "c", "content": "x"}]}
    expected = practice_model.handle("POST", "/chat/completions", json.dumps(request).encode())
    assert answer(**request) == (400, json.loads(expected.chunks[0]))
    assert "not as the model in this tab expects" in asyncio.run(send(**request)).problem
    assert page.jobs == []


@pytest.mark.parametrize(
    ("code", "status"),
    [("context_length_exceeded", 400), ("model_not_downloaded", 403), ("out_of_memory", 507)],
)
def test_a_failure_before_the_prompt_is_read_has_a_status(page, code, status):
    page.script = [{"type": "error", "code": code, "message": "Do this."}]
    response = asyncio.run(send(messages=[USER], stream=True))
    assert response.status == status
    assert "Do this." in response.problem


def test_a_failure_later_ends_the_stream_with_an_error(page):
    page.script = [*REPLY[:4], {"type": "error", "code": "out_of_memory", "message": "Full."}]
    assert streamed(page, messages=[USER])[-1][0]["error"]["message"] == "Full."


def test_the_timeout_counts_silence_and_stops_the_model(page):
    page.script, page.delay = [PROMPT, *[REPLY[1]] * 60, REPLY[-1]], 0.01
    assert answer(messages=[USER], timeout=0.5)[0] == 200
    page.delay = 60
    with pytest.raises(TimeoutError, match="sent nothing"):
        answer(messages=[USER], timeout=0.01)
    assert page.closed == 2


def test_faults_are_staged_in_front_of_it(page):
    async def staged():
        with faults("invented_tool"):
            return await (await send(messages=[USER], tools=[TOOL])).json()

    [call] = asyncio.run(staged())["choices"][0]["message"]["tool_calls"]
    assert call["function"] == {"name": "search_the_web", "arguments": '{"city": "Oslo"}'}


def test_embeddings_come_as_floats_or_packed(page):
    page.script = [{"type": "done", "result": {"vectors": [[0.5, -1.0]], "tokens": 3}}]
    assert answer("/embeddings", input="tea")[1]["data"][0]["embedding"] == [0.5, -1.0]
    [packed] = answer("/embeddings", input=["tea"], encoding_format="base64")[1]["data"]
    assert struct.unpack("<2f", base64.b64decode(packed["embedding"])) == (0.5, -1.0)


@pytest.mark.parametrize("given", [[], [""], [1], ["a"] * 2049, None])
def test_embeddings_refuse_what_is_not_texts(page, given):
    assert (answer("/embeddings", input=given)[0], page.jobs) == (400, [])


def test_outside_the_page_it_says_where_it_runs():
    status, body = answer(messages=[USER])
    assert (status, body["error"]["code"]) == (404, "no_page")
